//! The log of a run. One event is one beat of the animation and one sentence of narration.

use super::{AllocView, JobView, NodeReport, NodeView};
use crate::model::{AllocId, GroupId, JobId, Millis, NodeId, Resources};
use crate::systems::kubernetes::model::JobFailure;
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
    /// Anything else worth a sentence: a deadline, why nothing moved.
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
    /// The node has left the cluster. Whatever ran there has been stopped by earlier effects.
    NodeRemoved(NodeId),
    /// A new job, or new facts about one.
    Job(Box<JobView>),
    /// A new allocation, or new facts about a running one.
    Alloc(AllocView),
    Stop(AllocId),
    NodeReport(NodeId, Option<NodeReport>),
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
    /// Batch work was still there when the drain of its node reached its deadline, and nothing takes its place.
    DrainDeadline,
    NodeUnsuited,
    /// A job for every node changed, and its new revision may not go to a cordoned node.
    ChangedWhileCordoned,
    Preempted {
        by: JobId,
    },
    Finished,
    Rebalanced,
    JobFailed(JobFailure),
    /// Some of its version had to go, and it was among the first.
    Picked {
        cause: Cause,
        why: Picked,
    },
}

/// Why some of a version had to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    ScaledDown,
    Updated,
    Promoted,
    RolledBack,
}

/// What put an allocation ahead of one that stayed. The numbers count its job's allocations on its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Picked {
    NotReady,
    Crowded(u32),
    Younger,
    /// The younger, where crowding plays no part.
    Newer,
    Chance(u32),
    HighestNumber,
}

impl Picked {
    fn text(self) -> String {
        match self {
            Self::NotReady => "because it was not ready".into(),
            Self::Crowded(crowd) => format!("because its node was more crowded, with {crowd} of the job"),
            Self::Younger => "as the younger, of those on equally crowded nodes".into(),
            Self::Newer => "as the younger".into(),
            Self::Chance(0) => "by chance".into(),
            Self::Chance(crowd) => format!("by chance, from nodes with {crowd} of the job each"),
            Self::HighestNumber => "because it had the highest number".into(),
        }
    }
}

impl StopReason {
    pub fn text(self) -> String {
        let plain = match self {
            Self::Picked { cause, why } => {
                let cause = match cause {
                    Cause::ScaledDown => Self::ScaledDown,
                    Cause::Updated => Self::Updated,
                    Cause::Promoted => Self::Promoted,
                    Cause::RolledBack => Self::RolledBack,
                };
                return format!("{}; it was picked {}", cause.text(), why.text());
            }
            Self::JobFailed(failure) => return format!("its Job failed: {}", failure.text()),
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
            Self::DrainDeadline => "the drain's time is up, and it is not replaced until its job is next evaluated",
            Self::ChangedWhileCordoned => "its job changed while its node was cordoned",
            Self::NodeUnsuited => "its node no longer suits the job",
            Self::Preempted { .. } => "preempted by more important work",
            Self::Rebalanced => "moved by a rebalance",
            Self::Finished => "its work is done",
        };
        plain.into()
    }
}
