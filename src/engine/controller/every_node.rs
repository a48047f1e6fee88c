//! Plans one group of a job that runs on every node that suits it.

use super::reconciler::{RolloutRules, successor, wave};
use super::{ControllerContext, Plan};
use crate::engine::cluster::AllocStatus;
use crate::engine::pipeline::{FilterKind, Request};
use crate::model::{AllocId, GroupId, NodeId, NodeStatus};
use crate::record::{DeploymentStatus, StopReason};
use std::collections::BTreeSet;

pub(super) fn plan(
    world: &mut ControllerContext,
    id: GroupId,
    rollout_rules: RolloutRules,
    plan: &mut Plan,
) -> DeploymentStatus {
    let (cluster, group) = (world.cluster, world.cluster.group(id));
    let job = cluster.job(group.job);
    let node_of = |alloc: AllocId| cluster.alloc(alloc).node;
    let mut served: BTreeSet<NodeId> = BTreeSet::new();
    let mut requests = Vec::new();
    for &ended in &group.ended {
        let alloc = cluster.alloc(ended);
        let closed = cluster.node(alloc.node).status != NodeStatus::Up;
        match alloc.status {
            status if alloc.revision != job.revision || closed && status != AllocStatus::Finished => {
                plan.forget.push(ended)
            }
            AllocStatus::Crashed(_) | AllocStatus::Evicted if !job.spec.kind.is_batch() => {
                served.insert(alloc.node);
                requests.push(Request { canary: alloc.canary, ..successor(world, ended) });
            }
            _ => drop(served.insert(alloc.node)),
        }
    }
    let mut running: Vec<AllocId> = group.running().collect();
    running.sort_by_key(|alloc| node_of(*alloc));
    let (mut outdated, mut canaries) = (Vec::new(), Vec::new());
    for alloc in running {
        let stale = cluster.alloc(alloc).revision != job.revision;
        let stop = match cluster.node(node_of(alloc)).status {
            NodeStatus::Down => Some(StopReason::NodeFailed),
            NodeStatus::Drained => Some(StopReason::Drained),
            _ if served.contains(&node_of(alloc)) => Some(StopReason::ScaledDown),
            _ if !world.still_passes(alloc, FilterKind::Scope..=FilterKind::Rules) => Some(StopReason::NodeUnsuited),
            _ => None,
        };
        served.insert(node_of(alloc));
        match stop {
            Some(reason) => plan.stops.push((alloc, reason)),
            None if stale && world.updates_in_place(alloc) => plan.updates.push(alloc),
            None if stale => outdated.extend((cluster.node(node_of(alloc)).status == NodeStatus::Up).then_some(alloc)),
            None => canaries.extend(cluster.alloc(alloc).canary.then_some(alloc)),
        }
    }
    let newcomer = world.request(id, 0);
    for node in cluster.node_ids().filter(|node| !served.contains(node)) {
        if world.passes(&newcomer, node, &[], FilterKind::Status..=FilterKind::Rules) {
            requests.push(Request { only: Some(node), ..newcomer.clone() });
        }
    }

    let failed = job
        .deployment
        .is_some_and(|deployment| deployment.status == DeploymentStatus::Failed);
    let percent = if job.deployment.is_some_and(|it| !it.promoted) {
        group.spec.update.canary as usize
    } else {
        0
    };
    let at_once = Some(group.spec.update.max_parallel as usize)
        .filter(|most| *most > 0)
        .unwrap_or(usize::MAX);
    // Only a rollout that keeps previous allocations goes on past a node that is still short.
    let others = if rollout_rules.keeps_previous { 0 } else { group.pending as usize };
    // A canary that had to wait for its node comes back as a newcomer.
    let mut fits = |it: &Request| {
        it.only
            .is_some_and(|node| world.passes(it, node, &[], FilterKind::Room..=FilterKind::Room))
    };
    let waiting: Vec<&mut Request> = requests
        .iter_mut()
        .filter(|it| percent > 0 && fits(it))
        .take(others)
        .collect();
    let untried = outdated.len() + waiting.len();
    let wanted_canaries = (percent * (untried + canaries.len())).div_ceil(100).min(at_once);
    let canaries_missing = wanted_canaries.saturating_sub(canaries.len()).min(untried);
    let allowed = match wanted_canaries {
        _ if failed => 0,
        0 => outdated.len(),
        _ => canaries_missing.saturating_sub(waiting.len()),
    };
    waiting
        .into_iter()
        .take(canaries_missing)
        .for_each(|request| request.canary = true);
    for request in wave(world, id, outdated.iter().copied().take(allowed), others, &[]) {
        // The old one stops whether or not the new one fits.
        plan.stops.extend(request.previous.zip(request.stops_previous));
        requests.push(Request { canary: wanted_canaries > 0, stops_previous: None, ..request });
    }
    requests
        .iter_mut()
        .for_each(|request| request.only = request.only.or(request.previous.map(node_of)));
    requests.sort_by_key(|request| request.only);
    plan.requests.extend(requests);

    match (wanted_canaries, canaries_missing, group.warming) {
        (1.., 0, 0) => DeploymentStatus::AwaitsPromotion,
        (0, _, 0) if outdated.is_empty() => DeploymentStatus::Idle,
        _ => DeploymentStatus::Running,
    }
}
