//! Plans one group of a job that runs on every node that suits it.

use super::reconciler::{Habits, successor, wave};
use super::{Plan, World};
use crate::cluster::Fate;
use crate::domain::{AllocId, GroupId, NodeId, NodeStatus};
use crate::place::{Concern, Request};
use crate::record::{DeploymentStatus, StopReason};
use std::collections::BTreeSet;

pub(super) fn plan(world: &mut World, id: GroupId, habits: Habits, plan: &mut Plan) -> DeploymentStatus {
    let (cluster, group) = (world.cluster, world.cluster.group(id));
    let job = cluster.job(group.job);
    let node_of = |alloc: AllocId| cluster.alloc(alloc).node;
    let mut served: BTreeSet<NodeId> = BTreeSet::new();
    let mut requests = Vec::new();
    for &ended in &group.ended {
        let (alloc, status) = (cluster.alloc(ended), cluster.node(node_of(ended)).status);
        match alloc.fate {
            fate if alloc.revision != job.revision || status != NodeStatus::Up && fate != Fate::Finished => {
                plan.forget.push(ended)
            }
            Fate::Crashed(_) | Fate::Evicted if !job.spec.kind.is_batch() => {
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
            _ if !world.still_passes(alloc, Concern::Scope..=Concern::Rules) => Some(StopReason::NodeUnsuited),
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
        if world.passes(&newcomer, node, &[], Concern::Status..=Concern::Rules) {
            requests.push(Request { only: Some(node), ..newcomer.clone() });
        }
    }

    let failed = job.deployment.is_some_and(|deployment| deployment.status == DeploymentStatus::Failed);
    let percent = if job.deployment.is_some_and(|it| !it.promoted) { group.spec.update.canary as usize } else { 0 };
    let at_once = Some(group.spec.update.max_parallel as usize).filter(|most| *most > 0).unwrap_or(usize::MAX);
    // Only a rollout that keeps forerunners goes on past a node that is still short.
    let others = if habits.keeps_forerunner { 0 } else { group.pending as usize };
    // A canary that had to wait for its node comes back as a newcomer.
    let mut fits =
        |it: &Request| it.only.is_some_and(|node| world.passes(it, node, &[], Concern::Room..=Concern::Room));
    let waiting: Vec<&mut Request> = requests.iter_mut().filter(|it| percent > 0 && fits(it)).take(others).collect();
    let untried = outdated.len() + waiting.len();
    let wanted_canaries = (percent * (untried + canaries.len())).div_ceil(100).min(at_once);
    let canaries_missing = wanted_canaries.saturating_sub(canaries.len()).min(untried);
    let allowed = match wanted_canaries {
        _ if failed => 0,
        0 => outdated.len(),
        _ => canaries_missing.saturating_sub(waiting.len()),
    };
    waiting.into_iter().take(canaries_missing).for_each(|request| request.canary = true);
    for request in wave(world, id, outdated.iter().copied().take(allowed), others, &[]) {
        // The old one stops whether or not the new one fits.
        plan.stops.extend(request.forerunner.zip(request.stops_forerunner));
        requests.push(Request { canary: wanted_canaries > 0, stops_forerunner: None, ..request });
    }
    requests.iter_mut().for_each(|request| request.only = request.only.or(request.forerunner.map(node_of)));
    requests.sort_by_key(|request| request.only);
    plan.requests.extend(requests);

    match (wanted_canaries, canaries_missing, group.warming) {
        (1.., 0, 0) => DeploymentStatus::AwaitsPromotion,
        (0, _, 0) if outdated.is_empty() => DeploymentStatus::Idle,
        _ => DeploymentStatus::Running,
    }
}
