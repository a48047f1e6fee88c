//! A DaemonSet: one pod on every node that suits it, updated a few nodes at a time.

use super::Pass;
use super::unplaced::{Template, Unplaced};
use crate::engine::cluster::AllocStatus;
use crate::engine::pipeline::{FilterKind, Request};
use crate::model::{AllocId, NodeId};
use crate::record::{DeploymentStatus, StopReason};
use crate::systems::kubernetes::model::Strategy;
use crate::systems::kubernetes::scheduler::meets_node_affinity;

/// What the controller remembers of one DaemonSet.
#[derive(Clone, Default)]
pub(super) struct Memory {
    /// The nodes that should have a pod.
    nodes: Vec<NodeId>,
    /// The job's revision and the cluster's epoch at which those were found.
    stamp: (u32, u64),
    unplaced: Unplaced<NodeId>,
}

impl Memory {
    /// Has the nodes found afresh, as they must be under other filters.
    pub fn forget_nodes(&mut self) {
        self.stamp = Default::default();
    }
}

/// What a node has.
#[derive(Clone, Copy, Default)]
struct Berth {
    old: Option<AllocId>,
    new: Option<AllocId>,
    done: bool,
}

/// Finds the nodes afresh if anything has changed, and stops the pods on those that no longer suit.
fn survey(pass: &mut Pass, memory: &mut Memory) {
    let cluster = pass.context.cluster;
    let stamp = (pass.job.revision, cluster.epoch());
    if std::mem::replace(&mut memory.stamp, stamp) == stamp {
        return;
    }
    let request = pass.context.request(pass.id, 0);
    // A cluster has a static pod or two for each node, and each of them need look at only its own.
    let candidates: Vec<NodeId> = match pass.job.spec.only_node() {
        Some(name) => cluster.node_named(name).into_iter().collect(),
        None => cluster.node_ids().collect(),
    };
    let welcome = |node: &NodeId| {
        pass.context
            .passes(&request, *node, &[], FilterKind::Status..=FilterKind::Rules)
    };
    memory.nodes = candidates.into_iter().filter(welcome).collect();
    for id in pass.group.running() {
        let node = cluster.alloc(id).node;
        let in_scope = pass
            .context
            .passes(&request, node, &[], FilterKind::Scope..=FilterKind::Scope);
        if !in_scope
            || !meets_node_affinity(pass.group.spec.pod(), &pass.group.spec.constraints, &cluster.node(node).node)
        {
            pass.stop(id, StopReason::NodeUnsuited);
        }
    }
}

pub(super) fn plan(pass: &mut Pass, memory: &mut Memory, strategy: Strategy) -> DeploymentStatus {
    let (cluster, stops) = (pass.context.cluster, pass.plan.stops.len());
    survey(pass, memory);
    if pass.plan.stops.len() > stops {
        return DeploymentStatus::Running;
    }
    let mut berths: Vec<Berth> = pass.context.node_table();
    for id in pass.group.running().chain(pass.group.ended.iter().copied()) {
        let alloc = cluster.alloc(id);
        let berth = &mut berths[alloc.node.index()];
        match (alloc.status, alloc.version == pass.job.version) {
            (AllocStatus::Running, true) => berth.new = Some(id),
            (AllocStatus::Running, false) => berth.old = Some(id),
            (status, current) => berth.done |= current && status == AllocStatus::Finished,
        }
    }
    let ready = |pod: Option<AllocId>| pod.is_some_and(|id| cluster.alloc(id).healthy);
    let open = || {
        memory
            .nodes
            .iter()
            .map(|node| (*node, berths[node.index()]))
            .filter(|(_, berth)| !berth.done)
    };
    let (all, outdated) = (memory.nodes.len() as u32, open().filter(|(_, berth)| berth.old.is_some()).count() as u32);
    let canaries = (u64::from(pass.canaries().min(100)) * u64::from(outdated)).div_ceil(100) as u32;
    let (surge, unavailable) = match strategy {
        _ if canaries > 0 => (canaries, 0),
        Strategy::Rolling { surge, unavailable } => match surge.rounded_up(all) {
            0 => (0, unavailable.rounded_up(all).max(1)),
            surge => (surge, 0),
        },
        Strategy::Recreate | Strategy::OnDelete => (0, 0),
    };
    let doubled = open().filter(|(_, berth)| berth.old.and(berth.new).is_some()).count() as u32;
    let down = open().filter(|(_, berth)| !ready(berth.old) && !ready(berth.new)).count() as u32;
    let (mut may_add, mut may_stop) = (surge.saturating_sub(doubled), unavailable.saturating_sub(down));

    let mut wanting = Vec::new();
    for (node, berth) in open() {
        let Some(old) = berth.old else {
            wanting.extend(berth.new.is_none().then_some((node, false)));
            continue;
        };
        let spent = canaries == 0 && strategy != Strategy::OnDelete && (ready(berth.new) || !ready(berth.old));
        if spent || berth.new.is_none() && may_stop > 0 {
            may_stop -= u32::from(!spent);
            pass.stop(old, pass.replaced(cluster.alloc(old).version));
        } else if berth.new.is_none() && may_add > 0 {
            may_add -= 1;
            wanting.push((node, canaries > 0));
        }
    }
    // Only a rolling update replaces a pending pod that was made from an older template.
    let mut earlier = std::mem::take(&mut memory.unplaced);
    for (node, canary) in wanting {
        let kept = earlier.remove(&node).filter(|_| strategy == Strategy::OnDelete);
        let template = kept.unwrap_or_else(|| Template::latest(pass));
        let request = Request { only: Some(node), canary, ..template.request(pass, 0) };
        pass.plan.requests.push_back(request);
        memory.unplaced.insert(node, template);
    }

    let tried = open().filter(|(_, berth)| berth.old.is_some() && ready(berth.new)).count() as u32;
    match strategy {
        _ if canaries > 0 && tried >= canaries => DeploymentStatus::AwaitsPromotion,
        Strategy::OnDelete if canaries == 0 => DeploymentStatus::Idle,
        _ if outdated + down == 0 => DeploymentStatus::Idle,
        _ => DeploymentStatus::Running,
    }
}
