//! Decides what a changed spec does to a job's version.
//!
//! A job's *revision* rises with every change. Its *version* changes only when allocations must be replaced.

use super::Deployments;
use crate::engine::cluster::Job;
use crate::engine::kernel::{Kernel, Notice};
use crate::model::{GroupSpec, JobId, JobSpec};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How many of a job's earlier templates are remembered.
const HISTORY_LENGTH: usize = 10;

/// Says whether a changed spec is a new version.
#[derive(Clone, Copy, PartialEq)]
pub enum Versioning {
    NewVersion,
    SameVersion,
    /// It is a new version if any allocation has to be replaced.
    Automatic,
}

impl Deployments {
    /// Gives a job that the cluster knows a new spec, and starts a deployment if that makes a new version.
    pub fn revise(&mut self, kernel: &mut Kernel, id: JobId, spec: Rc<JobSpec>, versioning: Versioning) {
        let old = kernel.cluster().job(id).clone();
        if spec == old.spec && !old.stopped {
            kernel.enqueue(id);
            return;
        }
        kernel.notify(Notice::JobAboutToChange(id));
        kernel.put_job(id, Job { spec, revision: old.revision + 1, stopped: false, ..old.clone() });
        let is_new_version = match versioning {
            Versioning::NewVersion => true,
            Versioning::SameVersion => false,
            Versioning::Automatic => replaces_allocs(kernel, id, &old),
        };
        if is_new_version {
            self.begin_version(kernel, id, old);
        } else if let Some(deployment) = old.deployment {
            self.restart(kernel, id, deployment.promoted);
        }
    }

    /// Returns the job to an earlier spec and version.
    pub fn revert(&mut self, kernel: &mut Kernel, id: JobId, spec: Rc<JobSpec>, version: u32) {
        kernel.notify(Notice::JobAboutToChange(id));
        let old = kernel.cluster().job(id).clone();
        self.history.remember(id, &old);
        // A rollback goes back only one version.
        let previous = old.previous.clone().filter(|_| version == old.version);
        kernel.put_job(id, Job { spec, version, revision: old.revision + 1, previous, ..old });
        self.restart(kernel, id, true);
    }

    /// Numbers the spec that the job has just been given, and starts its deployment.
    fn begin_version(&mut self, kernel: &mut Kernel, id: JobId, old: Job) {
        let job = kernel.cluster().job(id).clone();
        let version = self.history.recall(id, &job).unwrap_or(old.highest_version + 1);
        self.history.remember(id, &old);

        // A version that never took over is no place to roll back to, so the one before it keeps that role.
        let stable_version = kernel.controller().stable_version(kernel.cluster(), id);
        let old_took_over = old.deployment.is_none() || stable_version == Some(old.version);
        let previous = match old.previous {
            Some((spec, earlier)) if !old_took_over && earlier != version => (spec, earlier),
            _ => (old.spec, old.version),
        };
        let highest_version = old.highest_version.max(version);
        self.begin(kernel, id, Job { version, highest_version, previous: Some(previous), ..job }, false);
    }

    /// Starts a deployment for a revision that brings no new version.
    fn restart(&mut self, kernel: &mut Kernel, id: JobId, was_promoted: bool) {
        let promoted = was_promoted && !kernel.settings().deployments.every_change_needs_promotion;
        self.begin(kernel, id, kernel.cluster().job(id).clone(), promoted);
    }
}

/// Returns whether the job's new spec replaces any allocation that its `old` spec would have kept.
fn replaces_allocs(kernel: &mut Kernel, id: JobId, old: &Job) -> bool {
    let mut context = kernel.fresh_context();
    let cluster = context.cluster;
    let groups = cluster.groups_of(id).iter().map(|group| cluster.group(*group));
    groups.filter(|group| group.wanted).any(|group| {
        let before = old.spec.groups.iter().find(|before| before.name == group.spec.name);
        let tasks_changed = before.is_some_and(|before| !before.same_tasks(&group.spec));
        if group.spec.lifecycle().versions_by_template {
            return tasks_changed;
        }
        group.running().any(|alloc| {
            tasks_changed || (cluster.alloc(alloc).version == old.version && !context.updates_in_place(alloc))
        })
    })
}

/// The earlier versions of the jobs that are versioned by template. A template that comes back gets its old number.
#[derive(Clone, Default)]
pub(super) struct History(BTreeMap<JobId, Vec<PastVersion>>);

#[derive(Clone)]
struct PastVersion {
    number: u32,
    template: Rc<GroupSpec>,
}

impl History {
    /// Returns the number of another version of the job that had the same template as it has now.
    fn recall(&self, id: JobId, job: &Job) -> Option<u32> {
        let template = template_of(job)?;
        let mut versions = self.0.get(&id)?.iter();
        let same = versions.find(|past| past.number != job.version && past.template.same_tasks(template))?;
        Some(same.number)
    }

    /// Remembers a version that is about to be replaced.
    fn remember(&mut self, id: JobId, job: &Job) {
        let Some(template) = template_of(job) else { return };
        let versions = self.0.entry(id).or_default();
        versions.retain(|past| past.number != job.version);
        versions.push(PastVersion { number: job.version, template: template.clone() });
        if versions.len() > HISTORY_LENGTH {
            versions.remove(0);
        }
    }
}

fn template_of(job: &Job) -> Option<&Rc<GroupSpec>> {
    job.spec
        .groups
        .first()
        .filter(|group| group.lifecycle().versions_by_template)
}
