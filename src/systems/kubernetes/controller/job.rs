//! A Job's failures: its back-off after each, its `backoffLimit` and its `activeDeadlineSeconds`.

use super::Pass;
use crate::engine::cluster::AllocStatus;
use crate::model::Millis;
use crate::systems::kubernetes::model::{JobFailure, JobRules, OnDisruption};
use std::collections::BTreeSet;

/// The wait after a first lost pod. It doubles with each further one, until a pod succeeds.
const FIRST_BACK_OFF: Millis = Millis::seconds(10);
const LONGEST_BACK_OFF: Millis = Millis::seconds(600);

/// What the controller remembers of one Job.
#[derive(Clone, Default)]
pub(super) struct Memory {
    /// A new template makes a new Job.
    version: u32,
    /// Its pods after the last pass, placed or pending.
    active: u32,
    succeeded: u32,
    /// The lost pods that count toward its limit.
    failed: u32,
    lost_in_a_row: u32,
    back_off_ends: Millis,
    deadline: Option<Millis>,
    failure: Option<JobFailure>,
    failure_told: bool,
}

impl Memory {
    /// Takes in the pods that have ended since the last pass, and those that this pass evicts. If that is the end
    /// of the Job, its other pods are stopped too.
    pub fn review(&mut self, pass: &mut Pass, rules: JobRules, succeeded: u32) {
        if self.version != pass.job.version {
            *self = Self { version: pass.job.version, ..Self::default() };
        }
        let newly_done = succeeded.saturating_sub(self.succeeded);
        self.succeeded = succeeded;
        if newly_done > 0 {
            self.lost_in_a_row = 0;
        }
        let left = placed_after(pass) + pass.group.pending;
        let lost = self.active.saturating_sub(left + newly_done);
        self.active = self.active.min(left);
        if lost > 0 && self.failure.is_none() {
            self.count_losses(pass, rules, lost);
        }
        match self.failure {
            Some(failure) => self.wind_up(pass, failure),
            None => self.watch_deadline(pass, rules),
        }
    }

    fn count_losses(&mut self, pass: &Pass, rules: JobRules, lost: u32) {
        let fates = pass.group.ended.iter().map(|id| pass.context.cluster.alloc(*id).status);
        let undisrupted = fates
            .filter(|status| matches!(status, AllocStatus::Crashed(_) | AllocStatus::Evicted))
            .count() as u32;
        let disrupted = lost.saturating_sub(undisrupted);
        self.failed += if rules.on_disruption == OnDisruption::Ignore {
            lost - disrupted
        } else {
            lost
        };
        self.lost_in_a_row += lost;
        let doubled = FIRST_BACK_OFF.0 << (self.lost_in_a_row - 1).min(16);
        self.back_off_ends = pass.context.now + Millis(doubled).min(LONGEST_BACK_OFF);
        if disrupted > 0 && rules.on_disruption == OnDisruption::FailJob {
            self.failure = Some(JobFailure::PodFailurePolicy);
        } else if self.failed > rules.backoff_limit {
            self.failure = Some(JobFailure::BackoffLimit);
        }
    }

    fn wind_up(&mut self, pass: &mut Pass, failure: JobFailure) {
        let leaving: BTreeSet<_> = pass.plan.stops.iter().map(|(id, _)| *id).collect();
        for id in pass.group.running().filter(|id| !leaving.contains(id)) {
            pass.stop(id, failure.stop_reason());
        }
        if !std::mem::replace(&mut self.failure_told, true) {
            let name = &pass.job.spec.name;
            pass.plan.note = Some(format!("The Job {name} fails, and makes no more pods: {}.", failure.text()));
        }
    }

    /// The time allowed runs from the Job's start, and begins again when a suspended Job resumes.
    fn watch_deadline(&mut self, pass: &mut Pass, rules: JobRules) {
        let count = pass.group.spec.count;
        if count == 0 || self.succeeded >= rules.completions.unwrap_or(count) {
            self.deadline = None;
        } else if self.deadline.is_none() {
            self.deadline = rules.active_deadline.map(|allowed| pass.context.now + allowed);
            pass.plan.deadline = self.deadline;
        }
    }

    pub fn pass_deadline(&mut self, now: Millis) {
        if self.deadline.is_some_and(|deadline| deadline <= now) {
            self.failure.get_or_insert(JobFailure::Deadline);
        }
    }

    /// How many of the `wanted` pods it may have now. It makes no new one while it backs off.
    pub fn allowed(&self, pass: &mut Pass, wanted: u32) -> u32 {
        if self.failure.is_some() {
            return 0;
        }
        if pass.context.now < self.back_off_ends && wanted > self.active {
            pass.plan.wake_at = Some(self.back_off_ends);
            return self.active;
        }
        wanted
    }

    /// Notes the pods that the finished plan leaves it with.
    pub fn planned(&mut self, pass: &Pass) {
        self.active = placed_after(pass) + pass.plan.requests.len() as u32;
    }
}

/// How many placed pods the plan so far leaves. A Job has one group, so the whole plan is about that.
fn placed_after(pass: &Pass) -> u32 {
    (pass.group.running_count() - pass.plan.stops.len()) as u32
}
