//! Builds the requests that replace allocations.

use super::Subject;
use crate::engine::cluster::{AllocStatus, Job};
use crate::engine::controller::ControllerContext;
use crate::engine::pipeline::Request;
use crate::model::AllocId;
use crate::record::StopReason;

/// A replacement remembers at least this many crashes before the latest, and more if its job's limit needs them.
const REMEMBERED_CRASHES: usize = 6;

/// Returns the replacements for as many of the outdated allocations as may go now.
///
/// `other_new` is the number of other new allocations that count toward `max_parallel`. The wave does not wait for
/// the allocations in `leaving` to turn healthy.
pub(super) fn wave(
    context: &ControllerContext,
    subject: Subject,
    outdated: impl Iterator<Item = AllocId>,
    other_new: usize,
    leaving: &[AllocId],
) -> Vec<Request> {
    let Subject { cluster, group, .. } = subject;
    let is_warming = |id: AllocId| {
        let alloc = cluster.alloc(id);
        group.current.contains(&(alloc.index, id)) && !alloc.healthy
    };
    let warming = group.warming as usize - leaving.iter().filter(|id| is_warming(**id)).count();

    // A watched deployment stands still once it is told that one of its allocations is unhealthy.
    let is_unhealthy = |id: AllocId| cluster.alloc(id).is_overdue(context.now) && !leaving.contains(&id);
    let is_halted =
        warming > 0 && subject.current_watch().is_some() && group.current.iter().any(|(_, id)| is_unhealthy(*id));

    let size = match group.spec.update.max_parallel {
        0 => usize::MAX,
        _ if is_halted => 0,
        most => (most as usize).saturating_sub(warming + other_new),
    };
    outdated.take(size).map(|alloc| replacement(context, alloc)).collect()
}

/// Returns the request that stops an outdated allocation, and starts the job's version in its place.
pub fn replacement(context: &ControllerContext, id: AllocId) -> Request {
    let alloc = context.cluster.alloc(id);
    let is_rolled_back = alloc.version > context.cluster.job(alloc.job).version;
    let reason = if is_rolled_back {
        StopReason::RolledBack
    } else {
        StopReason::Updated
    };
    Request { stops_previous: Some(reason), ..successor(context, id) }
}

/// Returns the request that takes over an allocation's index and its record of crashes.
pub(super) fn successor(context: &ControllerContext, id: AllocId) -> Request {
    let alloc = context.cluster.alloc(id);
    let mut crashes = alloc.crashes.clone();
    match alloc.status {
        AllocStatus::Crashed(time) => crashes.push((alloc.node, time)),
        AllocStatus::Stranded(_) => crashes.push((alloc.node, context.now)),
        _ => {}
    }
    let needed_for_limit = alloc.spec.reschedule.attempts.map_or(0, |attempts| attempts as usize + 1);
    let kept = REMEMBERED_CRASHES.max(needed_for_limit) + 1;
    crashes.drain(..crashes.len().saturating_sub(kept));
    Request { previous: Some(id), crashes, ..context.request(alloc.group, alloc.index) }
}

/// Returns the request with the version that came before the job's own, if that had the group.
pub(super) fn with_previous_version(job: &Job, request: Request) -> Request {
    if let Some((old_job, version)) = &job.previous
        && let Some(spec) = old_job.groups.iter().find(|group| group.name == request.spec.name)
    {
        // No job has revision 0, so the allocation counts as stale.
        return Request { spec: spec.clone(), version: *version, revision: 0, ..request };
    }
    request
}
