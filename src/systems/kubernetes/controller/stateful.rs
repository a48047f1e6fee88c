//! A StatefulSet: numbered pods that start from the lowest up, and stop or update from the highest down.

use super::Pass;
use crate::domain::{AllocId, Strategy};
use crate::place::Request;
use crate::record::{Cause, DeploymentStatus, Picked, StopReason};
use std::collections::BTreeMap;

pub(super) fn plan(pass: &mut Pass, strategy: Strategy, ordered: bool, partition: u32) -> DeploymentStatus {
    let (cluster, job, count) = (pass.world.cluster, pass.job, pass.group.spec.count);
    let pods: BTreeMap<u32, AllocId> = pass.group.running().map(|id| (cluster.alloc(id).index, id)).collect();
    let is_ready = |index: u32| pods.get(&index).is_some_and(|id| cluster.alloc(*id).healthy);
    let is_old = |id: &AllocId| cluster.alloc(*id).version != job.version;
    let canaries = if pods.values().any(is_old) { pass.canaries() } else { 0 };
    // While canaries wait, they are the numbers past the last, and all the others keep their version.
    let (wanted, kept) = (count.saturating_add(canaries), if canaries > 0 { count } else { partition });
    let previous = job.previous.as_ref().and_then(|(spec, version)| Some((spec.groups.first()?, *version)));

    for index in (0..wanted).filter(|index| !is_ready(*index)) {
        if !pods.contains_key(&index) {
            let request = match previous.filter(|_| index < kept) {
                Some((spec, version)) => pass.older(index, spec, version),
                None => Request { canary: index >= count, ..pass.world.request(pass.id, index) },
            };
            pass.plan.requests.push_back(request);
        }
        if ordered {
            return DeploymentStatus::Running;
        }
    }
    for (_, id) in pods.range(wanted..).rev() {
        pass.stop(*id, StopReason::Picked { cause: Cause::ScaledDown, why: Picked::HighestNumber });
    }
    let mut turns = (kept..wanted).rev().filter(|_| strategy != Strategy::OnDelete);
    let Some(next) = turns.find(|index| !is_ready(*index) || pods.get(index).is_some_and(is_old)) else {
        return if canaries > 0 { DeploymentStatus::AwaitsPromotion } else { DeploymentStatus::Idle };
    };
    if let Some(id) = pods.get(&next).filter(|id| is_old(id)) {
        pass.stop(*id, pass.replaced(cluster.alloc(*id).version));
    }
    DeploymentStatus::Running
}
