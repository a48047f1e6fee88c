//! A `submit` of manifests: any number of workloads, nodes and other objects in one step.

use super::{Log, Sim};
use crate::engine::cluster::{Change, Job};
use crate::model::{GroupSpec, JobSpec, StoreEdit};
use crate::problem::Problem;
use crate::record::list;
use crate::scenario::Submit;
use crate::script::Bundle;
use std::rc::Rc;

impl Sim {
    /// Applies all of the manifests that are no workloads.
    pub(super) fn put_objects(&mut self, bundle: &Bundle, log: &mut Log) {
        bundle
            .objects
            .iter()
            .for_each(|object| self.change(Change::Object(object.clone()), log));
        let rules = bundle.objects.iter().filter_map(StoreEdit::rule).collect();
        self.policy.unhonoured_objects(rules).for_each(|warning| log.warn(warning));
        if !bundle.nodes.is_empty() {
            self.add_quietly(&bundle.nodes, log);
        }
    }

    pub(super) fn apply_bundle(&mut self, submit: &Submit, bundle: &Bundle, log: &mut Log) -> Result<(), Problem> {
        self.put_objects(bundle, log);
        if let (Some(running), [spec]) = (&submit.running, &bundle.jobs[..]) {
            // Only the work that waited before is tried again.
            if !bundle.objects.is_empty() {
                self.agenda.wake_blocked(&self.cluster);
            }
            return self.adopt(spec, running, false, log);
        }
        let mut sentences = Vec::new();
        for spec in &bundle.jobs {
            self.revive(spec, log);
            sentences.push(self.submit_quietly(&self.as_applied(spec), log)?);
        }
        let others = &bundle.others;
        log.action(|| {
            if sentences.len() > 3 {
                sentences = vec![format!("Submit {}.", list(bundle.jobs.iter().map(|job| &job.name)))];
            }
            match (sentences.is_empty(), others.is_empty()) {
                (true, true) => bundle.sentence_if_empty.into(),
                (true, false) => format!("Submit {}.", list(others)),
                (false, true) => sentences.join(" "),
                (false, false) => format!("{} Also {}.", sentences.join(" "), list(others)),
            }
        });
        Ok(())
    }

    /// `kubectl apply` leaves the count alone if neither this manifest nor the one before it has `replicas`.
    fn as_applied(&self, spec: &Rc<JobSpec>) -> Rc<JobSpec> {
        let omits_replicas = |spec: &JobSpec| spec.lifecycle().keeps_live_count;
        let live = self
            .cluster
            .job_named(&spec.name)
            .map(|id| self.cluster.job(id))
            .filter(|job| !job.stopped);
        match live {
            Some(live) if omits_replicas(&live.spec) && omits_replicas(spec) => with_count_of(&live.spec, spec),
            _ => spec.clone(),
        }
    }

    /// A bare pod that has gone is made again when it is submitted again, changed or not.
    fn revive(&mut self, spec: &JobSpec, log: &mut Log) {
        let is_bare = spec.lifecycle().recreated_on_resubmit;
        let Some(id) = self.cluster.job_named(&spec.name).filter(|_| is_bare) else {
            return;
        };
        if self.cluster.allocs_of(id).next().is_none() {
            let job = self.cluster.job(id);
            self.put_job(id, Job { revision: job.revision + 1, ..job.clone() }, log);
        }
    }
}

/// A manifest's job with the count that it has as it runs. Any other job is returned as it is.
pub(super) fn with_count_of(live: &JobSpec, spec: &Rc<JobSpec>) -> Rc<JobSpec> {
    match (&live.groups[..], &spec.groups[..]) {
        ([old], [new]) if new.lifecycle().versions_by_template => {
            let group = GroupSpec { count: old.count, ..(**new).clone() };
            JobSpec { groups: vec![group.into()], ..(**spec).clone() }.into()
        }
        _ => spec.clone(),
    }
}
