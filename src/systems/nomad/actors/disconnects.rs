//! The actor that follows an allocation with `lost_after` while its node is silent.
//!
//! The allocation is unknown from the failure on. It may get a replacement after its reschedule delay, and it is lost
//! when `lost_after` has passed. If its node comes back before that, `reconnect.rs` decides whether it runs again.

use super::reconnect::reconnect;
use super::silence::{Silence, is_disconnected};
use super::watch::Watch;
use crate::engine::cluster::Cluster;
use crate::engine::controller::{Absence, NodeWait, Plan, reschedule_time};
use crate::engine::kernel::{Actor, Kernel, Notice, PlanReview, TimerKind};
use crate::model::{AllocId, JobId, Millis, NodeId, NodeStatus};
use crate::problem::Problem;
use crate::record::{StopReason, Stranded};
use crate::systems::nomad::model::GroupExtras;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Disconnects;

/// The moment at which an allocation that became unknown at `since` comes to a new stage.
pub struct NextStage {
    alloc: AllocId,
    since: Millis,
    absence: Absence,
}

impl Actor for Disconnects {
    type Timer = NextStage;

    fn on_timer(
        &mut self,
        kernel: &mut Kernel,
        &NextStage { alloc: id, since, absence }: &NextStage,
    ) -> Result<(), Problem> {
        let cluster = kernel.cluster();
        let alloc = cluster.alloc(id);
        let silence = Silence::of(cluster, id);
        let still_applies = alloc.stranded().is_some() && silence.since == since && silence.absence != Absence::Over;
        if !still_applies || (absence == Absence::ToReplace && is_in_unfinished_deployment(cluster, id)) {
            return Ok(());
        }
        let job = alloc.job;
        let node = alloc.node;
        Silence::edit(kernel, id, |silence| silence.absence = absence);
        kernel.enqueue(job);
        if absence == Absence::Over {
            kernel
                .log_note(|kernel| format!("The `lost_after` of {} has passed.", kernel.cluster().alloc_names(&[id])));
            evaluate_if_down(kernel, node);
        }
        Ok(())
    }

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        match notice {
            Notice::Scored { alloc, score } => Silence::edit(kernel, alloc, |silence| silence.score = Some(score)),
            Notice::Evaluated { job, .. } => follow_evaluation(kernel, job),
            Notice::Adopted(job) => adopt(kernel, job),
            _ => {}
        }
    }

    /// The controller plans as if no node came back and every loss were final. This comes first, and has it plan again.
    fn review_plan(&mut self, kernel: &mut Kernel, job: JobId, plan: &Plan) -> PlanReview {
        let cluster = kernel.cluster();
        let is_back = |id: &AllocId| cluster.node(cluster.alloc(*id).node).status != NodeStatus::Down;
        let back: Vec<AllocId> = stranded_of(cluster, job).into_iter().filter(is_back).collect();
        let lost = plan.stops.iter().filter(|(_, reason)| *reason == StopReason::NodeFailed);
        let silent: Vec<AllocId> = lost.map(|(id, _)| *id).filter(|id| becomes_unknown(cluster, *id)).collect();
        if back.is_empty() && silent.is_empty() {
            return PlanReview::Accept;
        }
        reconnect(kernel, &back);
        for (position, &id) in silent.iter().enumerate() {
            // The return of another allocation may have stopped it.
            if kernel.cluster().alloc(id).is_running() {
                make_unknown(kernel, id, position == 0);
            }
        }
        kernel.enqueue(job);
        PlanReview::Discard
    }
}

/// A node counts as down once nothing on it is awaited. That has the jobs evaluated which still have work there.
fn evaluate_if_down(kernel: &mut Kernel, node: NodeId) {
    let cluster = kernel.cluster();
    let allocs = cluster
        .node(node)
        .allocs
        .iter()
        .filter(|id| cluster.alloc(**id).stranded().is_some());
    if allocs.clone().all(|id| Silence::of(cluster, *id).absence == Absence::Over) {
        for job in allocs.map(|id| cluster.alloc(*id).job).collect::<Vec<JobId>>() {
            kernel.enqueue(job);
        }
    }
}

fn stranded_of(cluster: &Cluster, job: JobId) -> Vec<AllocId> {
    cluster
        .groups_of(job)
        .iter()
        .flat_map(|group| &cluster.group(*group).stranded)
        .copied()
        .collect()
}

/// On a disconnected node, every allocation of a job for every node becomes unknown, with `lost_after` or without.
fn becomes_unknown(cluster: &Cluster, id: AllocId) -> bool {
    let alloc = cluster.alloc(id);
    let on_every_node = cluster.job(alloc.job).spec.kind.on_every_node();
    let has_time = GroupExtras::disconnect_of(&alloc.spec).lost_after > Millis(0);
    alloc.is_running() && (has_time || (on_every_node && is_disconnected(cluster, alloc.node)))
}

fn is_in_unfinished_deployment(cluster: &Cluster, id: AllocId) -> bool {
    let alloc = cluster.alloc(id);
    Watch::current(cluster, alloc.job).is_some_and(|watch| watch.has_member(id, alloc))
}

/// Returns when an allocation that becomes unknown now gets its replacement, or else why it gets none.
fn replacement_time(cluster: &Cluster, id: AllocId, now: Millis) -> Result<Millis, &'static str> {
    let alloc = cluster.alloc(id);
    let kind = cluster.job(alloc.job).spec.kind;
    if kind.on_every_node() {
        Err("it belongs to its node")
    } else if !GroupExtras::disconnect_of(&alloc.spec).replace {
        Err("its `disconnect` block has `replace = false`")
    } else if kind.is_batch() {
        Err("Nomad reschedules no batch work that is only unknown")
    } else if is_in_unfinished_deployment(cluster, id) {
        Err("it belongs to a deployment that has not succeeded")
    } else {
        reschedule_time(alloc, now).ok_or("its `reschedule` block allows no attempt now")
    }
}

/// `is_narrated` says whether to log what comes next. One sentence serves for all that go silent together.
fn make_unknown(kernel: &mut Kernel, id: AllocId, is_narrated: bool) {
    let now = kernel.now();
    let replacement_time = replacement_time(kernel.cluster(), id, now);
    let lost_after = GroupExtras::disconnect_of(&kernel.cluster().alloc(id).spec).lost_after;
    kernel.strand_alloc(id, Stranded::Unknown);
    begin_silence(kernel, id, Absence::JustBegun);
    if let Ok(time) = replacement_time {
        // The step lasts until the replacement, even if the allocation's time is up before its delay is.
        let absence = if time < now + lost_after {
            Absence::ToReplace
        } else {
            Absence::Over
        };
        let stage = NextStage { alloc: id, since: now, absence };
        kernel.set_timer::<Disconnects>(time.min(now + lost_after), TimerKind::Due, stage);
    }
    if !is_narrated || lost_after == Millis(0) {
        return;
    }
    kernel.log_note(|kernel| {
        let name = kernel.cluster().alloc_names(&[id]);
        let meanwhile = match replacement_time {
            Ok(time) => format!("Nomad tries once to replace it, in {}.", Millis(time.0 - now.0).min(lost_after)),
            Err(reason) => format!("Until then it is not replaced: {reason}."),
        };
        format!("{name} is lost unless its node recovers within {lost_after}. {meanwhile}")
    });
}

/// Starts the time to the allocation's `lost_after`.
fn begin_silence(kernel: &mut Kernel, id: AllocId, absence: Absence) {
    let since = kernel.now();
    Silence::edit(kernel, id, |silence| *silence = Silence { since, absence, replacement: None, ..*silence });
    let lost_after = GroupExtras::disconnect_of(&kernel.cluster().alloc(id).spec).lost_after;
    if lost_after > Millis(0) {
        let stage = NextStage { alloc: id, since, absence: Absence::Over };
        kernel.set_timer::<Disconnects>(since + lost_after, TimerKind::Deadline, stage);
    }
}

/// The first evaluation and the one for a replacement each come only once, whatever they have achieved.
fn follow_evaluation(kernel: &mut Kernel, job: JobId) {
    let stranded = stranded_of(kernel.cluster(), job);
    if stranded.is_empty() {
        return;
    }
    let placed = by_position(kernel.cluster(), kernel.placed_so_far());
    let mut unreplaced = Vec::new();
    for id in stranded {
        let absence = Silence::of(kernel.cluster(), id).absence;
        if matches!(absence, Absence::Awaited | Absence::Over) {
            continue;
        }
        let replacement = placed
            .get(&position(kernel.cluster(), id))
            .copied()
            .filter(|_| absence == Absence::ToReplace);
        if absence == Absence::ToReplace && replacement.is_none() {
            unreplaced.push(id);
        }
        let absence = absence_after_first_evaluation(kernel.cluster(), id);
        Silence::edit(kernel, id, |silence| *silence = Silence { absence, replacement, ..*silence });
    }
    if !unreplaced.is_empty() {
        kernel.log_note(|kernel| {
            let names = kernel.cluster().alloc_names(&unreplaced);
            format!("Nomad does not try again to replace {names}, even if room appears, until `lost_after` has passed.")
        });
    }
}

fn absence_after_first_evaluation(cluster: &Cluster, id: AllocId) -> Absence {
    if GroupExtras::disconnect_of(&cluster.alloc(id).spec).lost_after > Millis(0) {
        Absence::Awaited
    } else {
        Absence::Over
    }
}

/// Takes in the unknown allocations of an import. One that runs with the same index is taken to be the replacement.
fn adopt(kernel: &mut Kernel, job: JobId) {
    let cluster = kernel.cluster();
    let stranded = stranded_of(cluster, job);
    if stranded.is_empty() {
        return;
    }
    let has_replacements = !cluster.job(job).spec.kind.on_every_node();
    let running = cluster
        .allocs_of(job)
        .filter(|id| has_replacements && !cluster.alloc(*id).canary);
    let running = by_position(cluster, running.collect());
    for id in stranded {
        begin_silence(kernel, id, absence_after_first_evaluation(kernel.cluster(), id));
        let replacement = running.get(&position(kernel.cluster(), id)).copied();
        Silence::edit(kernel, id, |silence| silence.replacement = replacement);
    }
}

/// Returns an allocation's group and index, which its replacement has too.
fn position(cluster: &Cluster, id: AllocId) -> (u32, u32) {
    let alloc = cluster.alloc(id);
    (alloc.group.0, alloc.index)
}

fn by_position(cluster: &Cluster, allocs: Vec<AllocId>) -> BTreeMap<(u32, u32), AllocId> {
    let mut by_position = BTreeMap::new();
    for id in allocs {
        by_position.insert(position(cluster, id), id);
    }
    by_position
}

/// Says so if one of the job's allocations is unknown and has no replacement.
pub fn wait_for_node(cluster: &Cluster, job: JobId) -> Option<NodeWait> {
    if cluster.job(job).spec.kind.on_every_node() {
        return None;
    }
    let mut stranded = cluster
        .groups_of(job)
        .iter()
        .flat_map(|group| &cluster.group(*group).stranded);
    // A canary's place is taken by a new canary, which is no replacement.
    let is_missed = |id: &&AllocId| Silence::of(cluster, **id).replacement.is_none() && !cluster.alloc(**id).canary;
    let &id = stranded.find(is_missed)?;
    let alloc = cluster.alloc(id);
    let lost_after = GroupExtras::disconnect_of(&alloc.spec).lost_after;
    let reason = format!(
        "{} is unknown on {}, and has no replacement until a `wait` passes its `lost_after` of {lost_after}",
        cluster.alloc_names(&[id]),
        cluster.name(alloc.node)
    );
    Some(NodeWait { node: alloc.node, reason })
}
