//! The work that still waits when a step has come to rest, and what it waits for.

use crate::model::{GroupId, JobId, NodeId};
use serde::{Deserialize, Serialize};

/// Why the pending allocations of one group have no node. It is about the first of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingReason {
    pub group: GroupId,
    /// One or more plain sentences.
    pub reason: String,
    /// The real scheduler's own message, if it has one.
    pub message: Option<String>,
}

/// A rollout or a drain that cannot go on by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stuck {
    pub job: JobId,
    /// The node that the job holds up, or that holds the job up.
    pub node: Option<NodeId>,
    /// One or more plain sentences.
    pub reason: String,
}
