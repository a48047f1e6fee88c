//! What Nomad's deployment watcher knows about a job.
//!
//! A job's [`Deployment`](super::Deployment) is a new version on its way in, under any policy. Nomad also makes a
//! deployment of a first submission and of a change in place, which shows only if it fails.

use super::{Alloc, Cluster};
use crate::model::{AllocId, GroupId, GroupSpec, JobId, JobSpec, Millis, StoreEdit, Table, TableEdit};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// The revision of the job that is watched, and its version.
    pub revision: u32,
    pub version: u32,
    pub state: WatchState,
    /// The groups that take part in the deployment.
    pub groups: BTreeMap<GroupId, GroupProgress>,
    /// The newest spec whose deployment succeeded, with its version. `auto_revert` returns to it.
    pub stable: Option<(Rc<JobSpec>, u32)>,
    /// For each group, the newest spec that did not wait for a promotion.
    pub released: BTreeMap<GroupId, Release>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WatchState {
    /// The deployment has succeeded, or the revision needed none.
    #[default]
    Over,
    Running,
    /// It failed when the run had made so many allocations. Later ones are not its own.
    Failed {
        placed: usize,
    },
}

/// How far one group's part of a deployment has come.
#[derive(Clone, Copy, Debug)]
pub struct GroupProgress {
    /// How many allocations it wants in all.
    pub wanted: u32,
    /// How many canaries it wants, until they are promoted.
    pub canaries: u32,
    /// How many of its allocations have turned healthy, including those that have stopped since.
    pub healthy: u32,
    /// Its progress deadline, which starts when the first allocation joins.
    pub deadline: Option<Millis>,
}

/// A group as one revision of its job had it.
#[derive(Clone, Debug)]
pub struct Release {
    pub spec: Rc<GroupSpec>,
    pub version: u32,
    pub revision: u32,
}

impl GroupProgress {
    /// Whether a deadline that passes now fails the deployment. Healthy canaries may wait for ever.
    pub fn is_behind(&self) -> bool {
        self.healthy < if self.canaries > 0 { self.canaries } else { self.wanted }
    }
}

impl Watch {
    /// Whether the allocation joined the deployment, which is running or has failed.
    pub fn has_member(&self, id: AllocId, alloc: &Alloc) -> bool {
        let joined_in_time = match self.state {
            WatchState::Over => false,
            WatchState::Running => true,
            WatchState::Failed { placed } => id.index() < placed,
        };
        joined_in_time && alloc.revision == self.revision && self.groups.contains_key(&alloc.group)
    }

    /// Whether the deployment keeps a crashed allocation from being replaced. A running deployment
    /// replaces only those that were never healthy, and a failed one replaces none of its own.
    pub fn holds_back(&self, id: AllocId, alloc: &Alloc) -> bool {
        self.has_member(id, alloc) && (alloc.healthy || self.state != WatchState::Running)
    }
}

type Watches = Table<JobId, Rc<Watch>>;

impl Watch {
    pub(super) fn into_edit(self, job: JobId) -> StoreEdit {
        StoreEdit::new::<Watches>(TableEdit::Put(job, self.into()))
    }

    pub(super) fn clear_all() -> StoreEdit {
        StoreEdit::new::<Watches>(TableEdit::Replace(BTreeMap::new()))
    }
}

impl Cluster {
    /// Returns what the deployment watcher knows of the job. It may be of an earlier revision.
    pub fn watch(&self, job: JobId) -> Option<&Watch> {
        self.store().get::<Watches>()?.get(&job).map(Rc::as_ref)
    }

    /// Returns the watch only if the job's current revision has been evaluated.
    pub fn current_watch(&self, job: JobId) -> Option<&Watch> {
        self.watch(job).filter(|watch| watch.revision == self.job(job).revision)
    }
}
