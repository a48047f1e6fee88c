//! What a part is shown: the cluster, the allocation to place, and the plan so far.

use super::Feed;
use crate::engine::cluster::{Alloc, Cluster, Crashes, NodeState};
use crate::model::{AllocId, GroupId, GroupSpec, JobId, JobSpec, Millis, Node, NodeId, Resources, Scope};
use crate::record::{StopReason, Words};
use std::{cell::Cell, rc::Rc};

/// One allocation that needs a node.
#[derive(Clone, Debug)]
pub struct Request {
    pub job: JobId,
    pub job_spec: Rc<JobSpec>,
    pub group: GroupId,
    pub spec: Rc<GroupSpec>,
    pub version: u32,
    pub revision: u32,
    pub index: u32,
    pub canary: bool,
    /// The allocation whose place it takes.
    pub previous: Option<AllocId>,
    /// Set if the previous allocation still runs, and is to stop just before this one is placed.
    pub stops_previous: Option<StopReason>,
    /// Where and when its previous allocations crashed.
    pub crashes: Crashes,
    /// The only node that it may go to.
    pub only: Option<NodeId>,
}

impl Request {
    /// Whether the two ask the same of a node, whatever their jobs, names and versions.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        fn shape(request: &Request) -> impl PartialEq {
            let (job, it) = (&request.job_spec, &request.spec);
            let takes = (it.ask, it.count, it.cores, &it.ports, &it.devices, &it.volumes, &it.drivers, &it.extension);
            let rules = (&it.constraints, it.distinct_hosts, &it.limits, &it.affinities, &it.spreads);
            (takes, rules, (job.kind, job.priority, job.production, &job.pool, &job.datacenters))
        }
        shape(self) == shape(other)
    }
}

/// What the evaluation under way has done. The cluster already shows all of it.
#[derive(Clone, Debug, Default)]
pub struct PlanSoFar {
    /// Differs for each evaluation.
    pub evaluation: u64,
    pub entries: Vec<(Entry, AllocId)>,
    /// What the parts have spent since this was last taken.
    pub work: Cell<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Stopped,
    /// Its stop was taken back, because its successor found no node.
    Restored,
    /// It had crashed before the evaluation, and is now being replaced.
    Cleared,
    Updated,
    Placed,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub cluster: &'a Cluster,
    pub request: &'a Request,
    pub plan_so_far: &'a PlanSoFar,
    pub feed: &'a dyn Feed,
    pub words: &'a Words,
    pub now: Millis,
}

impl<'a> Context<'a> {
    pub fn spec(&self) -> &'a GroupSpec {
        &self.request.spec
    }

    pub fn job(&self) -> &'a JobSpec {
        &self.request.job_spec
    }

    /// The groups whose allocations a rule of that scope counts.
    pub fn groups(&self, scope: Scope) -> &'a [GroupId] {
        match scope {
            Scope::Group => std::slice::from_ref(&self.request.group),
            Scope::Job => self.cluster.groups_of(self.request.job),
        }
    }

    /// Counts work that is far more than a look at a node. Once this is false the run will be refused, so a part may
    /// give any answer.
    pub fn spend(&self, work: u64) -> bool {
        self.plan_so_far.work.set(self.plan_so_far.work.get().saturating_add(work));
        self.plan_so_far.work.get() <= crate::limits::WORK
    }

    pub fn site(&self, id: NodeId) -> NodeInfo<'a> {
        NodeInfo { id, state: self.cluster.node(id), without: &[], cluster: self.cluster }
    }
}

/// A node, perhaps with some of its allocations imagined gone.
#[derive(Clone, Copy)]
pub struct NodeInfo<'a> {
    pub id: NodeId,
    pub state: &'a NodeState,
    pub without: &'a [AllocId],
    cluster: &'a Cluster,
}

impl<'a> NodeInfo<'a> {
    #[must_use]
    pub fn less(self, without: &'a [AllocId]) -> Self {
        Self { without, ..self }
    }

    pub fn node(self) -> &'a Node {
        &self.state.node
    }

    /// The allocations imagined gone.
    pub fn gone(self) -> impl Iterator<Item = &'a Alloc> {
        self.without.iter().map(move |id| self.cluster.alloc(*id))
    }

    pub fn allocs(self) -> impl Iterator<Item = (AllocId, &'a Alloc)> {
        let kept = self.state.allocs.iter().filter(move |id| !self.without.contains(id));
        kept.map(move |id| (*id, self.cluster.alloc(*id)))
    }

    pub fn allocs_where(self, test: impl Fn(&Alloc) -> bool) -> Vec<AllocId> {
        self.allocs().filter(|(_, alloc)| test(alloc)).map(|(id, _)| id).collect()
    }

    pub fn used(self) -> Resources {
        self.gone().fold(self.state.used, |used, alloc| used - alloc.ask)
    }

    pub fn free(self) -> Resources {
        self.node().capacity - self.used()
    }

    /// Allocations of these groups, of any version.
    pub fn count(self, groups: &[GroupId]) -> u32 {
        let all: u32 = groups.iter().map(|group| self.state.count(*group)).sum();
        all - self.gone().filter(|alloc| groups.contains(&alloc.group)).count() as u32
    }
}
