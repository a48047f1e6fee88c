//! A `submit` that holds any number of jobs, nodes and other objects.

use super::Nodes;
use crate::model::{GroupSpec, JobSpec, StoreEdit};
use crate::problem::Problem;
use crate::scenario::Submit;
use crate::systems::kubernetes::manifest::Manifests;
use crate::systems::kubernetes::model::{Object, Pod};
use std::rc::Rc;

pub(crate) struct Bundle {
    pub jobs: Vec<Rc<JobSpec>>,
    pub objects: Vec<StoreEdit>,
    pub nodes: Nodes,
    pub others: Vec<String>,
    /// The sentence for a step whose text holds nothing that bears on placement.
    pub sentence_if_empty: &'static str,
    /// The note for a step that starts and stops nothing.
    pub note_if_nothing_moves: &'static str,
}

impl Bundle {
    /// Refuses the keys that make no sense beside manifests.
    pub fn check_keys(submit: &Submit) -> Result<(), Problem> {
        let (kubernetes, healthy, duration, running) = Default::default();
        match (Submit { kubernetes, healthy, duration, running, ..submit.clone() }) == Submit::default() {
            true => Ok(()),
            false => Err(Problem::new(
                "manifests describe their workloads in full; beside them go only `healthy`, `duration` and `running`",
            )),
        }
    }

    pub fn new(submit: &Submit, read: Manifests, nodes: Nodes) -> Result<Self, Problem> {
        if submit.duration.is_some() && !read.jobs.iter().any(|(_, job)| job.kind.is_batch()) {
            return Err(Problem::new("only a Job, or a Pod that is not restarted, ends by itself").within("duration"));
        }
        if submit.running.is_some() && read.jobs.len() != 1 {
            return Err(Problem::new("`running` goes with the manifest of one workload").within("running"));
        }
        let jobs = read.jobs.into_iter().map(|(_, job)| {
            let (healthy, duration) = (submit.healthy.unwrap_or(true), submit.duration.filter(|_| job.kind.is_batch()));
            let groups = job.groups.iter().map(|group| {
                let mut group = GroupSpec { healthy, duration, ..(**group).clone() };
                // The `replicas` of a workload that is found running is its live count, which nobody has applied.
                if let Some(pod) = group.pod().filter(|_| submit.running.is_some()) {
                    group.set_pod(Pod { omits_replicas: pod.workload.is_scalable(), ..pod.clone() });
                }
                group.into()
            });
            JobSpec { groups: groups.collect(), ..job }.into()
        });
        Ok(Self {
            jobs: jobs.collect(),
            objects: read.objects.into_iter().map(Object::into_edit).collect(),
            nodes,
            others: read.others,
            sentence_if_empty: "Submit manifests, none of which bears on placement.",
            note_if_nothing_moves: "Nothing moves: no pod needs starting or stopping.",
        })
    }
}
