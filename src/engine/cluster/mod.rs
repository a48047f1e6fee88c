//! The state of a run: nodes, jobs and allocations, with running counts. Only [`Cluster::apply`] changes it.

mod change;
mod domains;
mod pod_index;
mod state;
mod view;
mod watch;

pub use change::Change;
pub use domains::Domains;
pub use pod_index::{Move, PodIndex};
pub use state::{Alloc, AllocStatus, Crashes, Deployment, Group, Job, NodeState};
pub use watch::{GroupProgress, Release, Watch, WatchState};

use crate::model::{AllocId, GroupId, JobId, NodeId};
use std::{collections::BTreeMap, rc::Rc};

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    nodes: Vec<NodeState>,
    jobs: Vec<Job>,
    groups: Vec<Group>,
    /// Every allocation there has been.
    allocs: Vec<Alloc>,
    node_names: BTreeMap<String, NodeId>,
    job_names: BTreeMap<String, JobId>,
    /// For each job, every group that it has had.
    job_groups: Vec<Vec<GroupId>>,
    watches: BTreeMap<JobId, Rc<Watch>>,
    epoch: u64,
    atlas: domains::Atlas,
    pod_index: PodIndex,
    moves: Vec<Move>,
    journal: Vec<NodeId>,
    lowest_priority: Option<i64>,
}

impl Cluster {
    pub fn node(&self, id: NodeId) -> &NodeState {
        &self.nodes[id.index()]
    }

    pub fn job(&self, id: JobId) -> &Job {
        &self.jobs[id.index()]
    }

    pub fn group(&self, id: GroupId) -> &Group {
        &self.groups[id.index()]
    }

    pub fn alloc(&self, id: AllocId) -> &Alloc {
        &self.allocs[id.index()]
    }

    pub fn node_ids(&self) -> impl ExactSizeIterator<Item = NodeId> + Clone + use<> {
        (0..self.nodes.len()).map(NodeId::at)
    }

    pub fn job_ids(&self) -> impl ExactSizeIterator<Item = JobId> + use<> {
        (0..self.jobs.len()).map(JobId::at)
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn groups_of(&self, job: JobId) -> &[GroupId] {
        &self.job_groups[job.index()]
    }

    /// The job's running allocations.
    pub fn allocs_of(&self, job: JobId) -> impl Iterator<Item = AllocId> {
        self.groups_of(job).iter().flat_map(|group| self.group(*group).running())
    }

    /// What the deployment watcher knows of the job, under a policy that has one. It may be of an earlier revision.
    pub fn watch(&self, job: JobId) -> Option<&Watch> {
        self.watches.get(&job).map(Rc::as_ref)
    }

    /// The same, once the job's current revision has been evaluated.
    pub fn current_watch(&self, job: JobId) -> Option<&Watch> {
        self.watch(job).filter(|watch| watch.revision == self.job(job).revision)
    }

    /// How many allocations there have been, which is also the next one's id.
    pub fn placed(&self) -> usize {
        self.allocs.len()
    }

    pub fn name(&self, node: NodeId) -> &str {
        &self.node(node).node.name
    }

    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        self.node_names.get(name).copied()
    }

    pub fn job_named(&self, name: &str) -> Option<JobId> {
        self.job_names.get(name).copied()
    }

    /// How many of each of the node's devices are free, with some allocations imagined gone.
    pub fn free_devices(&self, node: NodeId, without: &[AllocId]) -> Vec<u32> {
        let state = self.node(node);
        let mut free: Vec<u32> = state.node.devices.iter().map(|device| device.count).collect();
        let kept = state.allocs.iter().filter(|id| !without.contains(id));
        // A node that was replaced may have lost the devices that its allocations were given.
        for grant in kept
            .flat_map(|id| &self.alloc(*id).devices)
            .filter(|it| it.device < state.node.devices.len())
        {
            free[grant.device] = free[grant.device].saturating_sub(grant.count);
        }
        free
    }

    /// Whether it is a pod that came to its node after the node's drain began, as one that tolerates the cordon can.
    /// A drain lists a node's pods only once, so it leaves such a pod alone.
    pub fn came_after_drain(&self, id: AllocId) -> bool {
        let alloc = self.alloc(id);
        alloc.spec.pod.is_some() && id >= self.node(alloc.node).since_drain
    }

    pub fn pod_index(&self) -> &PodIndex {
        &self.pod_index
    }

    /// Every start and stop so far, for a part that keeps counts from one evaluation to the next.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The node of each change so far to an allocation or a report, for whatever keeps answers about nodes.
    pub fn journal(&self) -> &[NodeId] {
        &self.journal
    }

    /// The lowest that any job's standing has been.
    pub fn lowest_priority(&self) -> i64 {
        self.lowest_priority.unwrap_or(i64::MAX)
    }

    /// Rises whenever a node is added, relabelled or changes status. Caches of facts about nodes key on it.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }
}
