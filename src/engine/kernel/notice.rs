//! The notices with which the kernel tells its actors what has happened.

use crate::model::{AllocId, JobId, NodeId};
use crate::record::DeploymentStatus;

/// Something that has just happened. It is given to [`Actor::on_notice`](super::Actor::on_notice) at once.
#[derive(Clone, Copy, Debug)]
pub enum Notice<'a> {
    /// A node was added, or was given a status or a description, which may be the one that it had.
    NodeChanged(NodeId),
    NodeRemoved(NodeId),
    /// Some nodes have changed, and that change is now whole. No job has been evaluated since.
    NodesSettled,
    /// A job has been taken in together with its allocations, as a snapshot has them.
    Adopted(JobId),
    /// A job is about to get another spec. The cluster still has the old one.
    JobAboutToChange(JobId),
    /// A job is new, or has a new revision.
    JobChanged(JobId),
    /// The canaries of a job have been promoted.
    Promoted(JobId),
    /// An allocation whose extension remembers its score has been placed, on a node with this total.
    Scored {
        alloc: AllocId,
        score: f64,
    },
    /// An evaluation has tried all its requests. `progress` is what its plan said about the job's deployment.
    Evaluated {
        job: JobId,
        progress: DeploymentStatus,
    },
    /// Some allocations have had the time to turn healthy. `newly_healthy` lists those of the job's version that did.
    WarmedUp {
        job: JobId,
        newly_healthy: &'a [AllocId],
    },
    Crashed(AllocId),
    /// An allocation that mounts volumes has been given a node.
    Placed(AllocId),
    /// Objects or allocations have been taken in as they were found, and no evaluation need follow.
    Loaded,
    /// Nothing more will happen until the next step.
    AtRest,
}
