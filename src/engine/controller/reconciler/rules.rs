//! The points on which the schedulers that share the reconciler differ.

use crate::model::Millis;

/// One system's choices for the [`Reconciler`](super::Reconciler).
#[derive(Clone, Copy, Debug)]
pub struct RolloutRules {
    /// How long a new allocation takes to count as healthy during an update. With `None`, it takes as long as its job
    /// says, whether or not there is an update.
    pub fixed_warm_up: Option<Millis>,
    /// An old allocation keeps running if its replacement finds no node.
    pub keeps_previous: bool,
    /// The job's reschedule delays and limits apply, and so does its progress deadline.
    pub follows_job_timing: bool,
    /// While canaries wait, or after a deployment has failed, a group that is short of its count stays short. A canary
    /// starts only beside an allocation that it is to replace, and a failed version stays the job's own.
    pub deployments_hold_back: bool,
    /// Batch work that a drain's deadline stops is placed again at once.
    pub replaces_drained_batch: bool,
    /// An allocation that has crashed for good keeps its index until its turn in an update, and scaling down cannot
    /// stop it. Otherwise any new version or smaller count clears it away.
    pub keeps_crashed: bool,
    /// An eviction is a migration, and an allocation that migrates or is lost takes up none of `max_parallel`.
    pub migrates_beside_waves: bool,
    pub shrink: Shrink,
}

/// Says which allocations stop when a group has too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shrink {
    HighestIndex,
    Newest,
    /// They stop one at a time, each from the place where the group then has the most.
    MostCrowded,
}
