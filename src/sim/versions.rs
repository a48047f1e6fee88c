//! What a changed spec does to a job's version.

use super::{Log, Sim};
use crate::engine::cluster::{Change, Job};
use crate::model::{JobId, JobSpec};
use crate::record::count;
use std::rc::Rc;

/// How many of a manifest's earlier templates are known again.
const REMEMBERED: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Versioning {
    Rises,
    RisesIfItReplaces,
    Stays,
}

impl Sim {
    pub(super) fn revise(&mut self, id: JobId, spec: Rc<JobSpec>, versioning: Versioning, log: &mut Log) {
        let old = self.cluster.job(id).clone();
        if spec == old.spec && !old.stopped {
            return self.agenda.enqueue(&self.cluster, id);
        }
        self.meet_watcher(id);
        self.put_job(id, Job { spec, revision: old.revision + 1, stopped: false, ..old.clone() }, log);
        if versioning == Versioning::Rises || versioning == Versioning::RisesIfItReplaces && self.replaces(id, &old) {
            // A version that never took over is no place to roll back to.
            let version = self.recall(id, &old).unwrap_or(old.highest_version + 1);
            self.remember(id, &old);
            let stable = self.cluster.watch(id).and_then(|watch| watch.stable.as_ref());
            let took_over = old.deployment.is_none() || stable.is_some_and(|(_, stable)| *stable == old.version);
            let unfinished = old.previous.filter(|(_, earlier)| !took_over && *earlier != version);
            let (previous, highest_version) =
                (unfinished.or(Some((old.spec, old.version))), old.highest_version.max(version));
            let job = Job { version, highest_version, previous, ..self.cluster.job(id).clone() };
            self.cluster.apply(Change::Job(id, job));
            self.begin_deployment(id, false, log);
        } else if let Some(deployment) = old.deployment {
            self.redeploy(id, deployment.promoted, log);
        }
    }

    /// Whether the job's new spec makes any allocation go that its `old` one would have kept.
    fn replaces(&mut self, id: JobId, old: &Job) -> bool {
        self.start_plan();
        let mut world = self.world();
        let cluster = world.cluster;
        let mut groups = cluster
            .groups_of(id)
            .iter()
            .map(|group| cluster.group(*group))
            .filter(|group| group.wanted);
        groups.any(|group| {
            let before = old.spec.groups.iter().find(|before| before.name == group.spec.name);
            let changed = before.is_some_and(|before| !before.same_tasks(&group.spec));
            if group.spec.lifecycle().versions_by_template {
                return changed;
            }
            group
                .running()
                .any(|id| changed || cluster.alloc(id).version == old.version && !world.updates_in_place(id))
        })
    }

    /// The version that a manifest's template had, if it has been seen before.
    fn recall(&self, id: JobId, old: &Job) -> Option<u32> {
        let now = self
            .cluster
            .job(id)
            .spec
            .groups
            .first()
            .filter(|group| group.lifecycle().versions_by_template)?;
        let mut known = self.history.get(&id)?.iter();
        known
            .find(|(spec, version)| *version != old.version && spec.same_tasks(now))
            .map(|it| it.1)
    }

    /// Keeps the template of a manifest's outgoing version.
    pub(super) fn remember(&mut self, id: JobId, old: &Job) {
        let Some(before) = old
            .spec
            .groups
            .first()
            .filter(|group| group.lifecycle().versions_by_template)
        else {
            return;
        };
        let known = self.history.entry(id).or_default();
        known.retain(|(_, version)| *version != old.version);
        known.push((before.clone(), old.version));
        known.drain(..known.len().saturating_sub(REMEMBERED));
    }

    pub(super) fn describe_rollout(&self, id: JobId) -> String {
        let job = self.cluster.job(id);
        let update = job
            .spec
            .groups
            .iter()
            .map(|group| group.update)
            .max_by_key(|it| it.canary)
            .unwrap_or_default();
        let own = self.policy.controller.describe(&job.spec).filter(|_| update.canary == 0);
        let how = own.unwrap_or_else(|| match (update.canary, update.max_parallel) {
            (0, 0) => "replaces the old one all at once".into(),
            (0, most) => format!("replaces the old one, {most} at a time"),
            (percent, _) if job.spec.kind.on_every_node() => format!("starts as a canary on {percent}% of its nodes"),
            (canaries, _) => format!("starts as {} beside the old one", count(canaries, "canary")),
        });
        format!("version {} {how}.", job.version)
    }
}
