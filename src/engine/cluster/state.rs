//! What the cluster holds about each node, job, group and allocation.

use crate::model::{AllocId, DeviceGrant, GroupId, GroupSpec, JobId, JobSpec, Millis, Node, NodeId};
use crate::model::{NodeStatus, Requests, Resources};
use crate::record::DeploymentStatus;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct NodeState {
    pub node: Rc<Node>,
    pub status: NodeStatus,
    /// What its allocations take, and what it started with.
    pub used: Resources,
    /// What its production work takes.
    pub production: Resources,
    /// Its capacity and `used`, to the byte.
    pub offered: Requests,
    pub requested: Requests,
    pub allocs: BTreeSet<AllocId>,
    /// The first allocation to be placed, anywhere, since its last drain began.
    pub since_drain: AllocId,
    /// Running allocations by group and version, in order.
    pub tally: Vec<((GroupId, u32), u32)>,
}

impl NodeState {
    /// Running allocations of a group, of any version.
    pub fn count(&self, group: GroupId) -> u32 {
        let first = self.tally.partition_point(|((known, _), _)| *known < group);
        self.tally[first..]
            .iter()
            .take_while(|((known, _), _)| *known == group)
            .map(|(_, count)| count)
            .sum()
    }

    pub fn count_version(&self, group: GroupId, version: u32) -> u32 {
        self.tally
            .binary_search_by_key(&(group, version), |(key, _)| *key)
            .map_or(0, |at| self.tally[at].1)
    }
}

#[derive(Clone, Debug)]
pub struct Job {
    pub spec: Rc<JobSpec>,
    /// Rises with every change to the spec.
    pub revision: u32,
    /// Rises only with a change that replaces allocations.
    pub version: u32,
    pub highest_version: u32,
    pub stopped: bool,
    pub deployment: Option<Deployment>,
    /// The spec and version that a rollback returns to.
    pub previous: Option<(Rc<JobSpec>, u32)>,
}

/// A new version on its way in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deployment {
    pub status: DeploymentStatus,
    /// No canaries are asked for any more.
    pub promoted: bool,
    /// When it began, or one of its allocations last turned healthy.
    pub progressed: Millis,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub job: JobId,
    /// The last spec that it had.
    pub spec: Rc<GroupSpec>,
    /// Whether its job still wants it.
    pub wanted: bool,
    /// Running allocations of the job's revision, by index.
    pub current: BTreeSet<(u32, AllocId)>,
    /// Running allocations of earlier revisions, by index.
    pub stale: BTreeSet<(u32, AllocId)>,
    /// How many of the `current` ones are not healthy.
    pub warming: u32,
    /// Allocations that have ended, and still hold their index.
    pub ended: BTreeSet<AllocId>,
    /// For a sysbatch job, the latest allocation of each node and index, whatever has become of it.
    pub last_runs: BTreeMap<(NodeId, u32), AllocId>,
    pub pending: u32,
    pub pending_since: Option<Millis>,
}

impl Group {
    pub fn running(&self) -> impl Iterator<Item = AllocId> {
        self.stale.iter().chain(&self.current).map(|(_, id)| *id)
    }

    pub fn running_count(&self) -> usize {
        self.stale.len() + self.current.len()
    }
}

/// Where and when an allocation's previous allocations crashed, oldest first.
pub type Crashes = Vec<(NodeId, Millis)>;

#[derive(Clone, Debug)]
pub struct Alloc {
    pub job: JobId,
    pub group: GroupId,
    pub node: NodeId,
    pub index: u32,
    pub version: u32,
    pub revision: u32,
    pub spec: Rc<GroupSpec>,
    pub ask: Resources,
    pub devices: Box<[DeviceGrant]>,
    pub production: bool,
    pub canary: bool,
    pub healthy: bool,
    pub in_breach: bool,
    pub crashes: Crashes,
    pub started: Millis,
    pub status: AllocStatus,
}

impl Alloc {
    pub fn requests(&self) -> Requests {
        self.spec.requests(self.ask)
    }

    /// Whether it has passed its `healthy_deadline`, so that it is known to be unhealthy.
    pub fn is_overdue(&self, now: Millis) -> bool {
        !self.spec.healthy && self.started + self.spec.update.healthy_deadline <= now
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AllocStatus {
    Running,
    Crashed(Millis),
    /// Stopped by hand, and to be replaced at once.
    Evicted,
    Finished,
    Stopped,
}
