//! Makes and removes pods until each version has as many as its ReplicaSet should.

use super::sets::{Goal, Set, Sets};
use super::{Pass, shrink};
use crate::engine::cluster::AllocStatus;
use crate::engine::pipeline::Request;
use crate::model::AllocId;
use crate::random::Rng;
use crate::record::{Cause, DeploymentStatus, StopReason};
use crate::systems::kubernetes::model::Strategy;
use std::collections::BTreeMap;

type Pods = BTreeMap<u32, Vec<AllocId>>;

/// Counts each version's pods into its set. A version that is met for the first time has what it should.
fn take_stock(pass: &Pass, sets: &mut Sets, goal: Goal) -> Pods {
    let (cluster, mut pods) = (pass.context.cluster, Pods::new());
    pass.group
        .running()
        .for_each(|id| pods.entry(cluster.alloc(id).version).or_default().push(id));
    for (&version, ids) in &pods {
        if sets.new.version != version && sets.old.iter().all(|set| set.version != version) {
            let first = cluster.alloc(ids[0]);
            let (size, template) = (ids.len() as u32, Some(first.spec.clone()));
            sets.old
                .push(Set { version, size, on_trial: first.canary, template, ..Set::default() });
        }
    }
    sets.aim_at(pass.job.version);
    sets.new.template = Some(pass.group.spec.clone());
    for set in sets.old.iter_mut().chain([&mut sets.new]) {
        let own = pods.get(&set.version).map_or(&[][..], Vec::as_slice);
        let pending = set.size.saturating_sub(set.running);
        set.running = own.len() as u32;
        if goal.strategy == Strategy::OnDelete {
            // A lost pod is replaced from the latest template. A pending one keeps its own.
            set.size = set.size.min(set.running + pending);
        }
        set.available = own.iter().filter(|id| cluster.alloc(**id).healthy).count() as u32;
    }
    sets.old.retain(|set| set.size > 0 || set.running > 0);
    pods
}

/// Stops what each set has too many of, and says whether there was any.
fn trim(pass: &mut Pass, sets: &Sets, pods: &Pods, scaling: bool, rng: &mut Rng) -> bool {
    let before = pass.plan.stops.len();
    for set in sets.old.iter().chain([&sets.new]).filter(|set| set.running > set.size) {
        let plain = if scaling || set.version == pass.job.version {
            StopReason::ScaledDown
        } else {
            pass.replaced(set.version)
        };
        let cause = match plain {
            StopReason::ScaledDown => Cause::ScaledDown,
            StopReason::RolledBack => Cause::RolledBack,
            StopReason::Promoted => Cause::Promoted,
            _ => Cause::Updated,
        };
        let surplus = (set.running - set.size) as usize;
        for (id, why) in shrink::pick(pass.context.cluster, &pods[&set.version], surplus, pass.context.now, rng) {
            pass.stop(id, why.map_or(plain.clone(), |why| StopReason::Picked { cause, why }));
        }
    }
    pass.plan.stops.len() > before
}

/// Asks for every pod that is missing, those of the oldest version first.
fn fill(pass: &mut Pass, sets: &Sets, pods: &Pods) {
    let cluster = pass.context.cluster;
    for set in sets.old.iter().chain([&sets.new]).filter(|set| set.running < set.size) {
        let own = pods
            .get(&set.version)
            .into_iter()
            .flatten()
            .chain(&pass.group.ended)
            .map(|id| cluster.alloc(*id));
        let held = own.filter(|alloc| {
            alloc.version == set.version && matches!(alloc.status, AllocStatus::Running | AllocStatus::Finished)
        });
        let mut taken: Vec<u32> = held.map(|alloc| alloc.index).collect();
        taken.sort_unstable();
        let free = (0..).filter(|index| taken.binary_search(index).is_err());
        for index in free.take((set.size - set.running) as usize) {
            let request = match &set.template {
                Some(spec) if set.version != pass.job.version => pass.older(index, spec, set.version),
                _ => Request { canary: set.on_trial, ..pass.context.request(pass.id, index) },
            };
            pass.plan.requests.push_back(request);
        }
    }
}

pub(super) fn plan(pass: &mut Pass, sets: &mut Sets, goal: Goal, rng: &mut Rng) -> DeploymentStatus {
    let pods = take_stock(pass, sets, goal);
    let canaries = if sets.old_size() > 0 { pass.canaries() } else { 0 };
    let mut scaling = sets.rescale(goal);
    loop {
        if trim(pass, sets, &pods, scaling, rng) {
            return DeploymentStatus::Running;
        }
        let before = sets.new.size;
        if !(if canaries > 0 {
            sets.hold(goal, canaries)
        } else {
            sets.advance(goal)
        }) {
            break;
        }
        scaling = canaries > 0;
        // New pods are placed before the next old one goes.
        if sets.new.size > before.max(sets.new.running) && sets.old_size() > 0 && canaries == 0 {
            pass.plan.again = true;
            break;
        }
    }
    fill(pass, sets, &pods);
    let kept = goal.strategy == Strategy::OnDelete;
    match sets.new.available >= sets.new.size {
        true if canaries > 0 => DeploymentStatus::AwaitsPromotion,
        true if kept || sets.old_size() == 0 => DeploymentStatus::Idle,
        _ => DeploymentStatus::Running,
    }
}
