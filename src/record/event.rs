//! The log of a run. One event is one beat of the animation and one sentence of narration.

use super::{AllocView, Heard, JobView, NodeView};
use crate::domain::{AllocId, GroupId, JobId, Millis, NodeId, Resources};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The scenario's step, from 0.
    pub step: u32,
    pub time: Millis,
    pub kind: EventKind,
    /// What it changes in the picture.
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventKind {
    /// The step's own action, in a sentence. Every step begins with one.
    Action(String),
    /// A placement, whether or not it found a node.
    Placement(Decision),
    Stop {
        alloc: AllocId,
        reason: StopReason,
    },
    /// Anything else worth a sentence: an update in place, a deadline, why nothing moved.
    Note(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    /// Its number within the step, from 0.
    pub number: u32,
    pub job: JobId,
    pub group: GroupId,
    pub index: u32,
    pub version: u32,
    pub canary: bool,
    pub ask: Resources,
    /// The new allocation and its node, unless it found none.
    pub landed: Option<(AllocId, NodeId)>,
    /// The entry of the step's `pin` list that steers it, or would. `None` where no pin can.
    pub pin_slot: Option<u32>,
    pub pinned: bool,
    /// How many nodes the search looked at.
    pub examined: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// A new node, or new facts about one.
    Node(Box<NodeView>),
    /// A new job, or new facts about one.
    Job(Box<JobView>),
    /// A new allocation, or new facts about a running one.
    Alloc(AllocView),
    Stop(AllocId),
    Heard(NodeId, Option<Heard>),
    /// So many of the group now wait for room.
    Pending(GroupId, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
    ScaledDown,
    JobStopped,
    GroupRemoved,
    Updated,
    Promoted,
    RolledBack,
    CanaryCancelled,
    Crashed,
    Evicted,
    NodeFailed,
    Drained,
    NodeUnsuited,
    Preempted { by: JobId },
    Finished,
    Rebalanced,
}

impl StopReason {
    pub fn text(self) -> &'static str {
        match self {
            Self::ScaledDown => "the job was scaled down",
            Self::JobStopped => "the job was stopped",
            Self::GroupRemoved => "its group is no longer in the job",
            Self::Updated => "replaced by the new version",
            Self::Promoted => "replaced by a promoted canary",
            Self::RolledBack => "its version was rolled back",
            Self::CanaryCancelled => "the canary's deployment ended without a promotion",
            Self::Crashed => "it crashed",
            Self::Evicted => "stopped by hand",
            Self::NodeFailed => "lost with its node",
            Self::Drained => "its node is being drained",
            Self::NodeUnsuited => "its node no longer suits the job",
            Self::Preempted { .. } => "preempted by more important work",
            Self::Rebalanced => "moved by a rebalance",
            Self::Finished => "its work is done",
        }
    }
}
