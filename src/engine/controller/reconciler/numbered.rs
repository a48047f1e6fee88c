//! Plans one group of a service or batch job, from the survey of its allocations.

use super::requests::{successor, wave, with_previous_version};
use super::survey::Survey;
use super::{Release, Subject, surplus};
use crate::engine::cluster::AllocStatus;
use crate::engine::controller::{ControllerContext, Plan};
use crate::engine::pipeline::Request;
use crate::model::AllocId;
use crate::record::{DeploymentStatus, StopReason};
use crate::sorting::CollectSorted;
use std::collections::BTreeSet;

/// What the reconciler learns about a group from planning it.
pub(super) struct Outcome {
    pub status: DeploymentStatus,
    /// All that is left to do is to replace the stale allocations, wave by wave.
    pub is_plain_rolling_update: bool,
}

/// A group after its surplus has been stopped and its updates in place have been planned.
struct Planner<'a> {
    subject: Subject<'a>,
    survey: Survey<'a>,
    /// The allocations that only a replacement can bring up to date.
    outdated: Vec<AllocId>,
    /// The canaries, including those that are moving or have ended.
    all_canaries: Vec<AllocId>,
    /// The group has canaries to promote. That lasts until the promotion, even if every allocation is lost.
    in_canary_phase: bool,
}

pub(super) fn plan(context: &mut ControllerContext, mut survey: Survey, plan: &mut Plan) -> Outcome {
    let subject = survey.subject;
    let Subject { cluster, group, job, .. } = subject;
    let is_quiet = plan.stops.is_empty() && survey.migrating.is_empty() && survey.canaries.is_empty();
    surplus::stop(&mut survey, plan);

    let stale = survey
        .staying
        .iter()
        .copied()
        .filter(|id| cluster.alloc(*id).revision != job.revision);
    let (in_place, outdated): (Vec<AllocId>, Vec<AllocId>) = stale.partition(|id| context.updates_in_place(*id));
    plan.updates.extend(&in_place);

    let others = survey.migrating.iter().chain(&survey.crashed).chain(&survey.resting);
    let other_canaries = others.filter(|id| cluster.alloc(**id).canary);
    let all_canaries: Vec<AllocId> = survey.canaries.iter().chain(other_canaries).copied().collect();
    let has_reason_for_canaries = subject.began_with_canaries() || !outdated.is_empty() || !all_canaries.is_empty();
    let in_canary_phase = subject.canary_setting() > 0 && has_reason_for_canaries;

    let planner = Planner { subject, survey, outdated, all_canaries, in_canary_phase };
    let status = planner.request_all(context, plan);

    let all_have_other_tasks = planner
        .outdated
        .iter()
        .all(|id| !cluster.alloc(*id).spec.same_tasks(&group.spec));
    let may_stay = |id: &AllocId| cluster.node(cluster.alloc(*id).node).status.keeps_work();
    let is_plain_rolling_update = is_quiet
        && !planner.is_held()
        && in_place.is_empty()
        && all_have_other_tasks
        && planner.survey.staying.iter().all(may_stay);
    Outcome { status, is_plain_rolling_update }
}

/// Returns the indexes that are not taken, from the lowest.
fn free_indexes(mut taken: Vec<u32>) -> impl Iterator<Item = u32> {
    taken.sort_unstable();
    taken.dedup();
    let mut taken = taken.into_iter().peekable();
    (0..).filter(move |index| taken.next_if_eq(index).is_none())
}

impl Planner<'_> {
    /// Returns the indexes that allocations hold.
    fn taken_indexes(&self) -> Vec<u32> {
        self.survey
            .index_holders()
            .map(|id| self.subject.cluster.alloc(id).index)
            .collect()
    }

    /// Returns whether the new version may not replace the old one now.
    fn is_held(&self) -> bool {
        self.in_canary_phase || self.subject.deployment_failed()
    }

    /// Adds all of the group's requests to the plan, and returns how its deployment stands.
    fn request_all(&self, context: &ControllerContext, plan: &mut Plan) -> DeploymentStatus {
        let Subject { group, rules, .. } = self.subject;
        let mut requests = self.new_canaries(context);
        let missing = if self.survey.is_postponed {
            Vec::new()
        } else {
            self.missing(context)
        };
        if !self.is_held() {
            plan.requests.extend(self.next_wave(context, missing.len()));
        }
        let status = self.status(missing.is_empty() && !self.survey.is_postponed);
        requests.extend(missing);
        requests.extend(self.migrations(context, plan));
        if rules.deployments_hold_back {
            // One plan starts no more than the group's count, canaries included.
            requests.truncate(group.spec.count as usize);
        }
        plan.requests.extend(requests);
        status
    }

    fn status(&self, none_missing: bool) -> DeploymentStatus {
        let Subject { cluster, group, .. } = self.subject;
        if self.in_canary_phase {
            let canaries = self.survey.canaries.iter().map(|id| cluster.alloc(*id));
            let healthy = canaries.filter(|canary| canary.healthy && canary.is_running()).count();
            if healthy >= self.subject.canary_setting() {
                return DeploymentStatus::AwaitsPromotion;
            }
        } else if none_missing && self.outdated.is_empty() && self.survey.migrating.is_empty() && group.warming == 0 {
            return DeploymentStatus::Idle;
        }
        DeploymentStatus::Running
    }

    /// Returns the requests for the canaries that are still missing.
    fn new_canaries(&self, context: &ControllerContext) -> Vec<Request> {
        let Subject { cluster, id, rules, .. } = self.subject;
        let has_nothing_to_replace = self.outdated.is_empty();
        let wanted = self.subject.canary_setting().saturating_sub(self.all_canaries.len());
        if !self.in_canary_phase
            || wanted == 0
            || self.subject.deployment_failed()
            || (has_nothing_to_replace && rules.deployments_hold_back)
        {
            return Vec::new();
        }
        let indexes_of =
            |allocs: &[AllocId]| -> BTreeSet<u32> { allocs.iter().map(|id| cluster.alloc(*id).index).collect_sorted() };
        let of_canaries = indexes_of(&self.all_canaries);
        // A canary takes the index of an allocation that it is to replace, or else a free one.
        let taken = if has_nothing_to_replace { Vec::new() } else { self.taken_indexes() };
        indexes_of(&self.outdated)
            .into_iter()
            .chain(free_indexes(taken))
            .filter(|index| !of_canaries.contains(index))
            .take(wanted)
            .map(|index| Request { canary: true, ..context.request(id, index) })
            .collect()
    }

    /// Returns the requests that replace crashed and lost allocations, and those that bring the group to its count.
    fn missing(&self, context: &ControllerContext) -> Vec<Request> {
        let Subject { group, rules, .. } = self.subject;
        let Survey { crashed, lost, withheld, .. } = &self.survey;
        let shortfall = (group.spec.count as usize).saturating_sub(self.survey.members().count());
        // A failed deployment places one allocation for each that is lost, and its own crashes are first in line.
        let for_lost = withheld.iter().chain(lost.iter().take(shortfall)).take(lost.len());
        let mut requests: Vec<Request> = crashed
            .iter()
            .chain(for_lost)
            .map(|id| self.successor(context, *id))
            .collect();
        let additional = shortfall.saturating_sub(lost.len());
        if additional > 0 && !(self.is_held() && rules.deployments_hold_back) {
            let mut taken = self.taken_indexes();
            taken.extend(requests.iter().map(|request| request.index));
            requests.reserve(additional);
            requests.extend(
                free_indexes(taken)
                    .take(additional)
                    .map(|index| self.additional(context, index)),
            );
        }
        requests
    }

    fn next_wave(&self, context: &ControllerContext, other_new: usize) -> Vec<Request> {
        let mut leaving = Vec::new();
        if self.subject.rules.migrates_beside_waves {
            leaving.extend(self.survey.migrating.iter().chain(&self.survey.lost));
        }
        wave(context, self.subject, self.outdated.iter().copied(), other_new, &leaving)
    }

    /// Plans to stop the allocations that must move, and returns the requests for their new places.
    fn migrations(&self, context: &ControllerContext, plan: &mut Plan) -> Vec<Request> {
        let Subject { cluster, job, rules, .. } = self.subject;
        let mut requests = Vec::new();
        for &id in &self.survey.migrating {
            // One that was evicted has stopped already.
            let is_drained = cluster.alloc(id).status == AllocStatus::Running;
            if is_drained && job.spec.kind.is_batch() && !rules.replaces_drained_batch {
                plan.stops.push((id, StopReason::DrainDeadline));
                continue;
            }
            if is_drained {
                plan.stops.push((id, StopReason::Drained));
            }
            requests.push(self.successor(context, id));
        }
        requests
    }

    /// Returns the request that takes the place of an allocation that has ended or must move.
    ///
    /// While only canaries may run the new version, any other allocation gets the newest version that was released,
    /// or else the version of the previous allocation.
    fn successor(&self, context: &ControllerContext, id: AllocId) -> Request {
        let Subject { cluster, rules, watch, .. } = self.subject;
        let alloc = cluster.alloc(id);
        let request = successor(context, id);
        let keeps_old_version =
            self.in_canary_phase || (self.subject.deployment_failed() && !rules.deployments_hold_back);
        if alloc.canary || !keeps_old_version {
            return Request { canary: alloc.canary, ..request };
        }
        let Release { spec, version, revision } = match watch.and_then(|watch| watch.released(alloc.group)) {
            Some(release) => release.clone(),
            None => Release { spec: alloc.spec.clone(), version: alloc.version, revision: alloc.revision },
        };
        Request { spec, version, revision, ..request }
    }

    /// Returns the request for an allocation that replaces none. It gets the old version while the new one is held.
    fn additional(&self, context: &ControllerContext, index: u32) -> Request {
        let request = context.request(self.subject.id, index);
        if self.is_held() {
            return with_previous_version(self.subject.job, request);
        }
        request
    }
}
