//! The part of the Job controller that deals with failure: the back-off after a lost pod, `backoffLimit` and
//! `activeDeadlineSeconds`. A Job's pods are made as a Deployment's are.

use super::pass::Pass;
use crate::engine::cluster::AllocStatus;
use crate::model::{AllocId, Millis};
use crate::sorting::CollectSorted;
use crate::systems::kubernetes::model::{JobFailure, JobRules, OnDisruption};
use std::collections::BTreeSet;

const FIRST_BACK_OFF: Millis = Millis::seconds(10);
const LONGEST_BACK_OFF: Millis = Millis::seconds(600);
/// The longest back-off is reached well before this many doublings. The cap only keeps the shift from overflowing.
const MAX_DOUBLINGS: u32 = 16;

/// What the controller remembers about one Job.
#[derive(Clone, Default)]
pub(super) struct State {
    /// The version that this state is about. A Job's template cannot change, so a new one makes a new Job.
    version: u32,
    waits_for_terminating: bool,
    /// How many pods it had after the last pass: placed, pending, or Terminating and waited for.
    active: u32,
    succeeded: u32,
    /// How many lost pods count toward its `backoffLimit`.
    failed: u32,
    /// How many pods it has lost since one last succeeded.
    lost_in_a_row: u32,
    back_off_ends: Millis,
    deadline: Option<Millis>,
    failure: Option<JobFailure>,
    failure_is_logged: bool,
}

impl State {
    /// Counts the pods that have ended since the last pass, and those that this pass evicts. If the Job has failed, its
    /// other pods are stopped too.
    pub fn review(&mut self, pass: &mut Pass, rules: JobRules) {
        if self.version != pass.job.version {
            *self = Self { version: pass.job.version, ..Self::default() };
        }
        self.waits_for_terminating = rules.waits_for_terminating;
        let succeeded = pass.succeeded_pods().count() as u32;
        let newly_succeeded = succeeded.saturating_sub(self.succeeded);
        self.succeeded = succeeded;
        if newly_succeeded > 0 {
            self.lost_in_a_row = 0;
        }
        // A preempted pod leaves no trace, so the lost pods are found by subtraction.
        let still_active = self.placed_after_stops(pass) + pass.group.pending;
        let lost = self.active.saturating_sub(still_active + newly_succeeded);
        self.active = self.active.min(still_active);
        if lost > 0 && self.failure.is_none() {
            self.count_losses(pass, rules, lost);
        }
        match self.failure {
            Some(failure) => self.stop_all_pods(pass, failure),
            None => self.update_deadline(pass, rules),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Fails the Job if its deadline has passed.
    pub fn pass_deadline(&mut self, now: Millis) {
        if self.deadline.is_some_and(|deadline| deadline <= now) {
            self.failure.get_or_insert(JobFailure::Deadline);
        }
    }

    /// Returns how many of the `wanted` pods the Job may have now. It makes no new pod while it backs off.
    pub fn pods_allowed(&self, pass: &mut Pass, wanted: u32) -> u32 {
        if self.failure.is_some() {
            return 0;
        }
        if pass.context.now < self.back_off_ends && wanted > self.active {
            pass.plan.wake_at = Some(self.back_off_ends);
            return self.active;
        }
        wanted
    }

    /// Remembers how many pods the finished plan leaves the Job with.
    pub fn record_plan(&mut self, pass: &Pass) {
        self.active = self.placed_after_stops(pass) + pass.plan.requests.len() as u32;
    }

    /// A refused pod is not active, so it is not lost either.
    pub fn forget_refused(&mut self, pods: u32) {
        self.active = self.active.saturating_sub(pods);
    }

    /// Returns how many Terminating pods the Job will replace only once they are gone.
    pub fn awaited_pods(&self, pass: &Pass) -> u32 {
        pass.count_terminating(|version| self.waits_for_terminating && version == self.version)
    }

    /// Returns how many placed pods the plan so far leaves. A Job has one group, so all the plan's stops are its own.
    fn placed_after_stops(&self, pass: &Pass) -> u32 {
        let given_up = if self.waits_for_terminating { 0 } else { pass.plan.strands.len() };
        pass.placed_count() + self.awaited_pods(pass) - (pass.plan.stops.len() + given_up) as u32
    }

    fn count_losses(&mut self, pass: &Pass, rules: JobRules, lost: u32) {
        // A pod that crashed or was stopped by hand is still listed. The others were drained, preempted or lost with
        // their node, which is what a `podFailurePolicy` calls a disruption.
        let ended = pass.group.ended.iter().map(|id| pass.cluster.alloc(*id));
        let listed = ended
            .filter(|pod| pass.cluster.has_node(pod.node))
            .filter(|pod| matches!(pod.status, AllocStatus::Crashed(_) | AllocStatus::Evicted))
            .count();
        let disrupted = lost.saturating_sub(listed as u32);
        let ignored = if rules.on_disruption == OnDisruption::Ignore {
            disrupted
        } else {
            0
        };
        self.failed += lost - ignored;
        self.lost_in_a_row += lost;
        self.back_off_ends = pass.context.now + back_off(self.lost_in_a_row);
        if disrupted > 0 && rules.on_disruption == OnDisruption::FailJob {
            self.failure = Some(JobFailure::PodFailurePolicy);
        } else if self.failed > rules.backoff_limit {
            self.failure = Some(JobFailure::BackoffLimit);
        }
    }

    fn stop_all_pods(&mut self, pass: &mut Pass, failure: JobFailure) {
        let mut already_stopping: BTreeSet<AllocId> = pass.plan.stops.iter().map(|(id, _)| *id).collect_sorted();
        already_stopping.extend(pass.plan.strands.iter().map(|(id, _)| *id));
        for id in pass.placed_pods().filter(|id| !already_stopping.contains(id)) {
            pass.stop(id, failure.stop_reason());
        }
        if !self.failure_is_logged {
            self.failure_is_logged = true;
            let name = &pass.job.spec.name;
            pass.plan.note = Some(format!("The Job {name} fails, and makes no more pods: {}.", failure.text()));
        }
    }

    /// The time allowed runs from the Job's start. It begins again when a suspended Job, which has no pods, resumes.
    fn update_deadline(&mut self, pass: &mut Pass, rules: JobRules) {
        let parallelism = pass.group.spec.count;
        let is_complete = self.succeeded >= rules.completions.unwrap_or(parallelism);
        if parallelism == 0 || is_complete {
            self.deadline = None;
        } else if self.deadline.is_none() {
            self.deadline = rules.active_deadline.map(|allowed| pass.context.now + allowed);
            pass.plan.deadline = self.deadline;
        }
    }
}

/// Returns how long a Job waits to make a pod once it has lost this many in a row, which is at least one.
fn back_off(lost_in_a_row: u32) -> Millis {
    let doublings = (lost_in_a_row - 1).min(MAX_DOUBLINGS);
    Millis(FIRST_BACK_OFF.0 << doublings).min(LONGEST_BACK_OFF)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_back_off_after_lost_pods() {
        let cases = [
            ("the first loss waits ten seconds", 1, 10),
            ("each further loss doubles the wait", 2, 20),
            ("the sixth loss is the last to double it", 6, 320),
            ("the wait stops at ten minutes", 7, 600),
            ("a huge number of losses does not overflow", 1000, 600),
        ];
        for (rule, lost_in_a_row, seconds) in cases {
            assert_eq!(back_off(lost_in_a_row), Millis::seconds(seconds), "{rule}");
        }
    }
}
