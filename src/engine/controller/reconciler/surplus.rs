//! Chooses the allocations that stop when a group has more than its count.

use super::survey::Survey;
use super::{Shrink, Subject};
use crate::engine::cluster::{Alloc, AllocStatus};
use crate::engine::controller::Plan;
use crate::model::{AllocId, NodeId};
use crate::record::StopReason;
use crate::sorting::{CollectSorted, Sort};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// How readily an allocation stops. The fields are compared in this order, and the greatest stops first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StopOrder {
    /// A promoted canary has taken its index.
    is_superseded: bool,
    is_migrating: bool,
    /// The order that the system's [`Shrink`] rule gives.
    rank: u32,
    is_stale: bool,
    id: AllocId,
}

/// Plans to stop the allocations that are too many, and takes them out of the survey.
pub(super) fn stop(survey: &mut Survey, plan: &mut Plan) {
    let Subject { cluster, group, job, rules, .. } = survey.subject;
    let surplus = (survey.members().count() - survey.absent).saturating_sub(group.spec.count as usize);
    if surplus == 0 {
        return;
    }
    let renewed_indexes: BTreeSet<u32> = group.current.iter().map(|(index, _)| *index).collect_sorted();
    let is_superseded = |alloc: &Alloc| alloc.revision != job.revision && renewed_indexes.contains(&alloc.index);
    let migrating: BTreeSet<AllocId> = survey.migrating.iter().copied().collect_sorted();
    let crowding = if rules.shrink == Shrink::MostCrowded {
        crowding_ranks(survey.subject)
    } else {
        BTreeMap::new()
    };
    let stop_order = |id: AllocId| {
        let alloc = cluster.alloc(id);
        let rank = match rules.shrink {
            _ if is_superseded(alloc) => u32::MAX - alloc.index,
            Shrink::HighestIndex => alloc.index,
            Shrink::Newest => id.0,
            // An allocation that does not run has no rank, and goes first.
            Shrink::MostCrowded => crowding.get(&id).copied().unwrap_or(u32::MAX),
        };
        StopOrder {
            is_superseded: is_superseded(alloc),
            is_migrating: migrating.contains(&id),
            rank,
            is_stale: alloc.revision != job.revision,
            id,
        }
    };

    let mut chosen: Vec<AllocId> = survey.members().filter(|id| !must_keep(survey, *id)).collect();
    chosen.stable_sort_by_key(|id| Reverse(stop_order(*id)));
    chosen.truncate(surplus);
    let has_silent_canary = survey.members().any(|id| cluster.alloc(id).canary);
    let reason = |is_superseded: bool| {
        if has_silent_canary {
            StopReason::System(
                "a canary that has just gone silent is counted as one of the group, which makes one too many".into(),
            )
        } else if !is_superseded {
            StopReason::ScaledDown
        } else if group.spec.update.canary > 0 {
            StopReason::Promoted
        } else {
            StopReason::Updated
        }
    };
    for &id in &chosen {
        let alloc = cluster.alloc(id);
        if alloc.is_present() {
            plan.stops.push((id, reason(is_superseded(alloc))));
        } else {
            plan.forget.push(id);
        }
    }
    let chosen: BTreeSet<AllocId> = chosen.into_iter().collect_sorted();
    for list in [&mut survey.staying, &mut survey.migrating, &mut survey.crashed, &mut survey.resting] {
        list.retain(|id| !chosen.contains(id));
    }
}

/// Returns whether this is a crashed allocation that the system keeps until its group's count is 0.
fn must_keep(survey: &Survey, id: AllocId) -> bool {
    let Subject { cluster, group, rules, .. } = survey.subject;
    let has_crashed = matches!(cluster.alloc(id).status, AllocStatus::Crashed(_));
    rules.keeps_crashed && has_crashed && !survey.crashed.contains(&id) && group.spec.count > 0
}

/// Ranks the group's running allocations for [`Shrink::MostCrowded`].
///
/// Stopping them from the highest rank down always takes one from the fullest value of the group's spread. Within that
/// value it takes one from the node that has the most, and then from the node that is busiest with other work.
fn crowding_ranks(subject: Subject) -> BTreeMap<AllocId, u32> {
    let Subject { cluster, group, .. } = subject;
    let node_of = |alloc: AllocId| cluster.alloc(alloc).node;
    let mut order: Vec<AllocId> = group.running().collect();
    let mut cpu_of_other_work: BTreeMap<NodeId, u64> = BTreeMap::new();
    for alloc in order.iter().map(|id| cluster.alloc(*id)) {
        *cpu_of_other_work
            .entry(alloc.node)
            .or_insert(cluster.node(alloc.node).used.cpu) -= alloc.ask.cpu;
    }
    order.stable_sort_by_key(|alloc| (cpu_of_other_work[&node_of(*alloc)], node_of(*alloc)));
    // Each pass is stable, so the last one has the most say.
    order = interleave(order, node_of);
    for spread in group.spec.spreads.iter().rev() {
        order = interleave(order, |alloc| spread.attribute.on(&cluster.node(node_of(alloc)).node));
    }
    order.into_iter().zip(0..).collect_sorted()
}

/// Reorders allocations into rounds: the first of each domain, then the second of each domain, and so on.
fn interleave<Domain: Ord>(allocs: Vec<AllocId>, domain_of: impl Fn(AllocId) -> Domain) -> Vec<AllocId> {
    let mut seen: BTreeMap<Domain, u32> = BTreeMap::new();
    let mut with_rounds = Vec::with_capacity(allocs.len());
    for alloc in allocs {
        let round = seen.entry(domain_of(alloc)).or_default();
        with_rounds.push((*round, alloc));
        *round += 1;
    }
    with_rounds.stable_sort_by_key(|(round, _)| *round);
    with_rounds.into_iter().map(|(_, alloc)| alloc).collect()
}
