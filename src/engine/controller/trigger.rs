//! The events that may have a job evaluated. Each controller says which of them do.

use crate::model::{AllocId, NodeId, NodeStatus};

/// An event that the kernel puts to [`Controller::evaluations`](super::Controller::evaluations) for one job.
#[derive(Clone, Copy, Debug)]
pub enum Trigger<'a> {
    /// This many of the nodes that run the job have changed.
    Hosts(u32, NodeEvent),
    /// These nodes have changed. Only jobs for every node and jobs with pending work are told.
    Nodes(&'a [NodeId], NodeEvent),
    /// These new allocations have had the time to turn healthy. Updates in place are not listed.
    WarmedUp(&'a [AllocId]),
    /// One of the job's allocations has crashed.
    Crash,
}

/// What has happened to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeEvent {
    /// The node was added, or has recovered.
    Joined,
    Relabelled,
    Cordoned,
    DrainBegan,
    DrainEnded,
    Failed,
}

impl NodeEvent {
    /// Returns the event that brings a node to this status.
    pub fn reaching(status: NodeStatus) -> Self {
        match status {
            NodeStatus::Up => Self::Joined,
            NodeStatus::Cordoned => Self::Cordoned,
            NodeStatus::Draining => Self::DrainBegan,
            NodeStatus::Drained => Self::DrainEnded,
            NodeStatus::Down => Self::Failed,
        }
    }

    /// Returns whether the node may now take work that it could not take before.
    pub fn may_offer_room(self) -> bool {
        matches!(self, Self::Joined | Self::Relabelled)
    }
}

impl Trigger<'_> {
    /// Most schedulers evaluate a job after any event, unless the job merely runs on a node that keeps its work.
    pub fn usually_evaluates(self) -> bool {
        !matches!(self, Self::Hosts(_, NodeEvent::Joined | NodeEvent::Relabelled | NodeEvent::Cordoned))
    }
}
