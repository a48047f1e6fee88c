//! The events that may have a job evaluated. Each controller says which of them do.

use crate::model::{AllocId, NodeId, NodeStatus};

#[derive(Clone, Copy, Debug)]
pub enum Trigger<'a> {
    /// So many of the nodes that run the job have changed.
    Hosts(u32, NodeEvent),
    /// These nodes have changed. It is put to jobs for every node, and to jobs with pending work.
    Nodes(&'a [NodeId], NodeEvent),
    /// These new allocations have had the time to turn healthy. Updates in place are not listed.
    WarmedUp(&'a [AllocId]),
    /// One of the job's allocations has crashed.
    Crash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeEvent {
    /// It was added, or has recovered.
    Joined,
    Relabelled,
    Cordoned,
    DrainBegan,
    DrainEnded,
    Failed,
}

impl NodeEvent {
    /// The event that brings a node to this status.
    pub fn reaching(status: NodeStatus) -> Self {
        match status {
            NodeStatus::Up => Self::Joined,
            NodeStatus::Cordoned => Self::Cordoned,
            NodeStatus::Draining => Self::DrainBegan,
            NodeStatus::Drained => Self::DrainEnded,
            NodeStatus::Down => Self::Failed,
        }
    }

    /// Whether the node may now take work that it could not take before.
    pub fn may_offer_room(self) -> bool {
        matches!(self, Self::Joined | Self::Relabelled)
    }
}

impl Trigger<'_> {
    /// Most schedulers look at a job after any event, unless it merely runs on a node that keeps its work.
    pub fn usually_evaluates(self) -> bool {
        !matches!(self, Self::Hosts(_, NodeEvent::Joined | NodeEvent::Relabelled | NodeEvent::Cordoned))
    }
}
