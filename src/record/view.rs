//! Nodes, jobs and allocations as a reader of the run sees them.

use crate::model::{AllocId, GroupId, JobId, JobKind, Millis, Node, NodeId, NodeStatus, Resources};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeView {
    pub id: NodeId,
    pub node: Node,
    pub status: NodeStatus,
    /// What the scheduler has been told about it, where that can differ from the truth.
    pub heard: Option<NodeReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NodeReport {
    Offer {
        /// What offers are sorted by, lowest first. The last is the random rank.
        keys: Vec<f64>,
        /// Whether the policy tries them in that order. It does not if it has other scorers or another search.
        tried_in_order: bool,
        /// The offer was used or handed back, and the next comes then.
        away_until: Option<Millis>,
    },
    Load {
        /// The allocations that it last reported, out of its `slots`.
        allocs: u32,
        slots: u32,
        /// All nodes report at each multiple of this.
        every: Millis,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobView {
    pub id: JobId,
    pub name: String,
    pub kind: JobKind,
    pub priority: u32,
    pub production: bool,
    /// The name of the churn that brought it.
    pub stream: Option<String>,
    pub version: u32,
    pub stopped: bool,
    /// It runs only when launched.
    pub on_demand: bool,
    pub deployment: DeploymentStatus,
    /// Every group that the job has had. One that it no longer has wants 0.
    pub groups: Vec<GroupView>,
}

impl JobView {
    /// The name that it is charted under: its stream's, or else its own.
    pub fn line(&self) -> &str {
        self.stream.as_deref().unwrap_or(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupView {
    pub id: GroupId,
    pub name: String,
    /// For a job that runs on every node, how many each node gets.
    pub count: u32,
    pub ask: Resources,
    /// Whole cores, on top of `ask`.
    pub cores: u32,
}

/// How the job's latest new version is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeploymentStatus {
    /// None is under way.
    #[default]
    Idle,
    Running,
    /// Every canary is healthy: promote or roll back.
    AwaitsPromotion,
    /// At rest and unfinished, for lack of room or health. It can be rolled back.
    Stuck,
    /// Its deadline passed. It can be rolled back.
    Failed,
}

impl DeploymentStatus {
    /// How a job stands, from how its groups do.
    pub fn of_all(groups: impl IntoIterator<Item = Self>) -> Self {
        groups
            .into_iter()
            .fold(Self::Idle, |all, one| if all == Self::Running || one == Self::Idle { all } else { one })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AllocView {
    pub id: AllocId,
    pub job: JobId,
    pub group: GroupId,
    pub node: NodeId,
    /// Its number within the group, from 0, as in `web[2]`.
    pub index: u32,
    pub version: u32,
    pub ask: Resources,
    /// A canary that has not been promoted.
    pub canary: bool,
    /// Its version never turns healthy.
    pub unhealthy: bool,
    /// Its node no longer meets the job's rules.
    pub in_breach: bool,
}
