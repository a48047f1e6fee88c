//! Moves the clock from one timer to the next.

use super::{Log, Sim, agenda::Timer};
use crate::engine::cluster::{Alloc, AllocStatus, Change};
use crate::engine::controller::Trigger;
use crate::model::{AllocId, JobId};
use crate::problem::Problem;
use crate::record::{Effect, StopReason};

impl Sim {
    /// Goes to the next instant at which something happens. Returns `false` if the cluster is at rest.
    pub(super) fn advance_clock(&mut self, log: &mut Log) -> Result<bool, Problem> {
        let waiting_until = self.current.as_ref().and_then(|current| current.waiting_until);
        let Some(horizon) = waiting_until.or(self.agenda.next_due()) else {
            return Ok(false);
        };
        let (waiting, refresh) = (waiting_until.is_some(), self.policy.view.next_refresh());
        let next = self
            .agenda
            .next_time(waiting)
            .into_iter()
            .chain(refresh)
            .min()
            .filter(|time| *time <= horizon);
        log.settle();
        let before = self.now;
        self.now = self.now.max(next.unwrap_or(horizon));
        log.time = self.now;
        for node in self.policy.view.advance(&self.cluster, self.now, &mut self.rng) {
            // A feed goes through what it has missed, at most a day's worth.
            self.work += 10 + (self.now.0 - before.0).min(24 * 3_600_000) / 10_000;
            self.cluster.apply(Change::NodeReport(node));
            log.effect(|| Effect::NodeReport(node, self.policy.view.report(&self.cluster, node)));
        }
        if refresh.is_some_and(|refresh| refresh <= self.now) {
            log.note(|| "The nodes report their load.".into());
            self.agenda.room_appeared();
        }
        if next.is_none() {
            self.current_mut().waiting_until = None;
            log.note(|| format!("The clock stands at {}.", self.now));
        }
        while let Some(timer) = self.agenda.take_timer(self.now, waiting) {
            self.fire(timer, log)?;
        }
        Ok(true)
    }

    fn fire(&mut self, timer: Timer, log: &mut Log) -> Result<(), Problem> {
        match timer {
            Timer::Healthy(job, allocs) => {
                self.turn_healthy(job, &allocs);
                self.trigger(job, Trigger::WarmedUp(&allocs));
            }
            Timer::Evaluate(job) => self.agenda.enqueue(&self.cluster, job),
            Timer::Finish(alloc) if self.cluster.alloc(alloc).status == AllocStatus::Running => {
                // Work that is done counts as done for the job as it now stands, whichever version did it.
                let done = self.cluster.alloc(alloc);
                let revision = self.cluster.job(done.job).revision;
                self.cluster.apply(Change::Alloc(alloc, Alloc { revision, ..done.clone() }));
                self.stop_alloc(alloc, AllocStatus::Finished, StopReason::Finished, log);
                // A Job may have more completions to make than it runs side by side.
                if self.cluster.alloc(alloc).spec.lifecycle().evaluates_on_finish {
                    self.agenda.enqueue(&self.cluster, self.cluster.alloc(alloc).job);
                }
            }
            Timer::Finish(_) => {}
            Timer::Arrive(spec, family) => self.arrive(spec, family, log)?,
            Timer::ProgressDeadline(job) => self.check_progress(job, log),
            Timer::GroupDeadline(group, revision) => self.check_group_deadline(group, revision, log),
            Timer::HealthyDeadline(alloc, revision) => self.pass_healthy_deadline(alloc, revision, log),
            Timer::DrainDeadline(node) => self.force_drain(node, log),
            Timer::JobDeadline(job) => {
                self.policy.controller.pass_deadline(&self.cluster, job, self.now);
                self.agenda.enqueue(&self.cluster, job);
            }
        }
        Ok(())
    }

    /// Health shows in no picture, so this passes the log by.
    pub(super) fn turn_healthy(&mut self, job: JobId, allocs: &[AllocId]) {
        let mut progressed = Vec::new();
        for &id in allocs {
            let alloc = self.cluster.alloc(id);
            if alloc.status == AllocStatus::Running && alloc.spec.healthy && !alloc.healthy {
                progressed.extend((alloc.version == self.cluster.job(job).version).then_some(id));
                self.cluster.apply(Change::Healthy(id));
            }
        }
        if !progressed.is_empty() {
            self.note_progress(job);
            self.watch_allocs(job, &progressed);
        }
        self.reconsider_budgets();
    }
}
