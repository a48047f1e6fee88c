//! Why an allocation stopped, and the words that say so.

use super::Stranded;
use crate::model::JobId;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    NodeRemoved,
    /// It no longer counts as running, but stays on its node. It may resume later, or stop a second time for good.
    Stranded(Stranded),
    /// It was Terminating, and is now gone for this reason.
    Cleared(Rc<str>),
    Drained,
    /// Batch work was still there when the drain of its node reached its deadline. Nothing takes its place.
    DrainDeadline,
    NodeUnsuited,
    /// A job for every node changed, and its new revision may not go to a cordoned node.
    ChangedWhileCordoned,
    Preempted {
        by: JobId,
    },
    Finished,
    Rebalanced,
    /// A descheduler evicted it.
    Descheduled {
        /// The plugin that chose it.
        plugin: Rc<str>,
        /// Why the plugin did so, as the end of a sentence.
        why: Rc<str>,
    },
    /// A reason that only one system has, in that system's words. They follow "web\[0\] v1 stops on node-1: ".
    System(Rc<str>),
    /// Only some allocations of its version had to stop, and this one was chosen.
    Picked {
        cause: Cause,
        why: Picked,
    },
}

/// Why some allocations of a version had to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    ScaledDown,
    Updated,
    Promoted,
    RolledBack,
}

/// Why an allocation was chosen to stop before one that stayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Picked {
    NotReady,
    /// Its node had this many allocations of the job, which was more than the other's had.
    Crowded(u32),
    /// It was the younger, and the two nodes were equally crowded.
    Younger,
    /// It was the younger, and crowding was not considered.
    Newer,
    /// It was drawn at random among nodes with this many allocations of the job. 0 if crowding was not considered.
    Chance(u32),
    HighestNumber,
}

impl StopReason {
    /// Returns the descheduler's plugin that chose the allocation, if one did.
    pub fn plugin(&self) -> Option<&str> {
        match self {
            Self::Descheduled { plugin, .. } => Some(plugin),
            _ => None,
        }
    }

    /// Returns the reason as the end of a sentence about the allocation.
    pub fn text(&self) -> String {
        let text = match self {
            Self::Picked { cause, why } => return format!("{}; it was picked {}", cause.reason().text(), why.text()),
            Self::Descheduled { plugin, why } => return format!("evicted by {plugin}: {why}"),
            Self::Stranded(state) => return format!("{}: {}", state.word(), state.meaning()),
            Self::System(text) | Self::Cleared(text) => &**text,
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
            Self::NodeRemoved => "its node has left the cluster",
            Self::Drained => "its node is being drained",
            Self::DrainDeadline => "the drain's time is up, and it is not replaced until its job is next evaluated",
            Self::ChangedWhileCordoned => "its job changed while its node was cordoned",
            Self::NodeUnsuited => "its node no longer suits the job",
            Self::Preempted { .. } => "preempted by more important work",
            Self::Rebalanced => "moved by a rebalance",
            Self::Finished => "its work is done",
        };
        text.into()
    }
}

impl Cause {
    fn reason(self) -> StopReason {
        match self {
            Self::ScaledDown => StopReason::ScaledDown,
            Self::Updated => StopReason::Updated,
            Self::Promoted => StopReason::Promoted,
            Self::RolledBack => StopReason::RolledBack,
        }
    }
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
