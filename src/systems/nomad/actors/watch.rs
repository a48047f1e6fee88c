//! What Nomad's deployment watcher knows about a job. It is kept in the cluster's store, where the controller reads it.
//!
//! A job's [`Deployment`](crate::engine::cluster::Deployment) is a new version on its way in, under any policy. Nomad
//! also makes a deployment of a first submission and of a change in place, which shows only if it fails.

use crate::engine::cluster::{Alloc, Change, Cluster, Job};
use crate::engine::controller::{DeploymentWatch, Release};
use crate::engine::kernel::Kernel;
use crate::model::{AllocId, GroupId, JobId, JobSpec, Millis, StoreEdit, Table, TableEdit};
use std::collections::BTreeMap;
use std::rc::Rc;

type Watches = Table<JobId, Rc<Watch>>;

/// Nomad's deployment of one revision of a job.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub revision: u32,
    pub version: u32,
    pub state: WatchState,
    /// The groups that take part in the deployment.
    pub groups: BTreeMap<GroupId, GroupProgress>,
    /// The newest spec whose deployment succeeded, with its version. `auto_revert` returns to it.
    pub stable: Option<(Rc<JobSpec>, u32)>,
    /// For each group, the newest spec that did not wait for a promotion. It seldom changes, so copies share it.
    pub released: Rc<BTreeMap<GroupId, Release>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WatchState {
    /// The deployment has succeeded, or the revision needed none.
    #[default]
    Over,
    Running,
    /// The deployment failed when the run had made this many allocations. Later ones do not belong to it.
    Failed {
        placed: usize,
    },
}

/// How far the deployment of one group has come.
#[derive(Clone, Copy, Debug)]
pub struct GroupProgress {
    /// How many allocations the group wants in all.
    pub wanted: u32,
    /// How many canaries it wants. This is 0 once they are promoted.
    pub canaries: u32,
    /// How many of its allocations have turned healthy, including those that have stopped since.
    pub healthy: u32,
    /// Its progress deadline, which starts when the first allocation joins.
    pub deadline: Option<Millis>,
}

impl GroupProgress {
    /// Returns whether a deadline that passes now fails the deployment. Healthy canaries may wait for ever.
    fn is_behind(&self) -> bool {
        let needed = if self.canaries > 0 { self.canaries } else { self.wanted };
        self.healthy < needed
    }
}

impl Watch {
    /// Returns the job's newest watch, which may be of an earlier revision.
    pub fn latest(cluster: &Cluster, job: JobId) -> Option<&Self> {
        cluster.store().get::<Watches>()?.get(&job).map(Rc::as_ref)
    }

    /// Returns the watch on the job's present revision. There is none until that revision has been evaluated.
    pub fn current(cluster: &Cluster, job: JobId) -> Option<&Self> {
        Self::latest(cluster, job).filter(|watch| watch.revision == cluster.job(job).revision)
    }

    /// Returns the watch on the job's present revision, while its deployment runs.
    pub(super) fn running(cluster: &Cluster, job: JobId) -> Option<&Self> {
        Self::current(cluster, job).filter(|watch| watch.state == WatchState::Running)
    }

    /// Returns an empty watch on the job as it is now.
    pub(super) fn of_revision(job: &Job) -> Self {
        Self { revision: job.revision, version: job.version, ..Self::default() }
    }

    pub(super) fn save(self, kernel: &mut Kernel, job: JobId) {
        kernel.commit(Change::Store(StoreEdit::new::<Watches>(TableEdit::Put(job, self.into()))));
    }

    pub(super) fn delete_all(kernel: &mut Kernel) {
        kernel.commit(Change::Store(StoreEdit::new::<Watches>(TableEdit::Replace(BTreeMap::new()))));
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.state, WatchState::Failed { .. })
    }

    pub(super) fn groups_behind(&self) -> Vec<GroupId> {
        self.groups
            .iter()
            .filter(|(_, progress)| progress.is_behind())
            .map(|(group, _)| *group)
            .collect()
    }

    /// Returns whether the allocation joined the deployment, which is running or has failed.
    pub fn has_member(&self, id: AllocId, alloc: &Alloc) -> bool {
        let joined_in_time = match self.state {
            WatchState::Over => false,
            WatchState::Running => true,
            WatchState::Failed { placed } => id.index() < placed,
        };
        joined_in_time && alloc.revision == self.revision && self.groups.contains_key(&alloc.group)
    }
}

impl DeploymentWatch for Watch {
    fn revision(&self) -> u32 {
        self.revision
    }

    /// A running deployment replaces only those that were never healthy, and a failed one replaces none of its own.
    fn holds_back(&self, id: AllocId, alloc: &Alloc) -> bool {
        self.has_member(id, alloc) && (alloc.healthy || self.state != WatchState::Running)
    }

    fn released(&self, group: GroupId) -> Option<&Release> {
        self.released.get(&group)
    }
}
