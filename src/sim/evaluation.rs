//! Carries out one job's plan, a placement at a time.

use super::{Log, Progress, RecordedSearches, Sim, TOO_MUCH_WORK, agenda::Timer};
use crate::engine::cluster::{Alloc, AllocStatus, Change, Cluster};
use crate::engine::controller::{Plan, Trigger};
use crate::engine::pipeline::{Detail, Environment, Landing, Outcome, PlanChange, Request, Trace};
use crate::limits;
use crate::model::{AllocId, DeviceAsk, GroupId, JobId, Millis};
use crate::problem::Problem;
use crate::record::{Decision, DeploymentStatus, EventKind, StopReason, alloc_name, count};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Evaluation {
    job: JobId,
    /// Checkpoints share them, so those that have been tried stay.
    requests: Rc<VecDeque<Request>>,
    tried: usize,
    pending: BTreeMap<GroupId, u32>,
    deferred: BTreeMap<GroupId, u32>,
    progress: DeploymentStatus,
    waits: bool,
    forgets_untried: bool,
    /// A failure leaves the groups' counts of pending work as they were, less what has been placed.
    keeps_pending_count: bool,
    /// New and updated allocations, by when they will be healthy.
    warming: BTreeMap<Millis, Vec<AllocId>>,
}

impl Evaluation {
    fn new(job: JobId, requests: VecDeque<Request>) -> Self {
        Self {
            job,
            requests: requests.into(),
            tried: 0,
            pending: BTreeMap::new(),
            deferred: BTreeMap::new(),
            progress: DeploymentStatus::Running,
            waits: false,
            forgets_untried: false,
            keeps_pending_count: false,
            warming: BTreeMap::new(),
        }
    }
}

/// The crashed allocation that a request replaces because of its crash, and not as part of an update.
fn rescheduled(cluster: &Cluster, request: &Request) -> Option<AllocId> {
    let has_crashed = |id: &AllocId| matches!(cluster.alloc(*id).status, AllocStatus::Crashed(_));
    request
        .previous
        .filter(|id| request.stops_previous.is_none() && has_crashed(id))
}

impl Sim {
    pub(super) fn evaluate(&mut self, job: JobId, log: &mut Log) {
        self.start_plan();
        let (controller, mut world) = self.policy.planner(&self.cluster, &self.plan_so_far, self.now);
        let plan = controller.plan(&mut world, job, &mut self.rng);
        // Parts that count by label begin each evaluation with a recount.
        let groups = self.cluster.groups_of(job).iter().map(|group| self.cluster.group(*group));
        let counted = groups.filter(|group| !(group.spec.spreads.is_empty() && group.spec.limits.is_empty()));
        let recount: usize = counted.map(|group| group.running_count() / 3).sum();
        self.world()
            .spend(plan.requests.len() + plan.stops.len() + plan.updates.len() + recount);
        if let Some(time) = plan.not_before {
            self.agenda.set_timer(time, Timer::Evaluate(job));
            return;
        }
        self.set_timers(job, &plan);
        self.watch_plan(job, &plan, log);
        // A deployment is complete only once its last stops have been made.
        let last_moves =
            self.cluster.job(job).deployment.is_some() && !(plan.stops.is_empty() && plan.updates.is_empty());
        if plan.progress == DeploymentStatus::Idle && last_moves {
            self.agenda.enqueue(&self.cluster, job);
        } else if self.follow_deployment(job, plan.progress, log) {
            return;
        }
        self.start_plan();
        let mut evaluation = Evaluation {
            deferred: plan.deferred,
            progress: plan.progress,
            waits: plan.waits,
            forgets_untried: plan.forgets_untried,
            keeps_pending_count: plan.keeps_pending_count && self.agenda.is_retry(job),
            ..Evaluation::new(job, plan.requests)
        };
        for id in plan.forget {
            self.cluster.apply(self.cluster.with_status(id, AllocStatus::Stopped));
        }
        for (id, reason) in plan.stops {
            self.stop_alloc(id, AllocStatus::Stopped, reason, log);
            self.plan_so_far.changes.push((PlanChange::Stopped, id));
        }
        let crashed = evaluation
            .requests
            .iter()
            .filter_map(|request| rescheduled(&self.cluster, request));
        self.plan_so_far.changes.extend(crashed.map(|id| (PlanChange::Cleared, id)));
        for &id in &plan.updates {
            let (old, state) = (self.cluster.alloc(id), self.cluster.job(job));
            let spec = self.cluster.group(old.group).spec.clone();
            let alloc = Alloc {
                spec,
                version: state.version,
                revision: state.revision,
                in_breach: false,
                ..old.clone()
            };
            self.change(Change::Alloc(id, Alloc { production: state.spec.production, ..alloc }), log);
            self.plan_so_far.changes.push((PlanChange::Updated, id));
        }
        if let Some(note) = plan.note {
            log.note(|| note);
        }
        log.settle();
        if plan.again {
            self.agenda.enqueue(&self.cluster, job);
            if evaluation.requests.is_empty() {
                return;
            }
        }
        // An update in place is watched like a new allocation, so the job gets a second look.
        if let Some(&id) = plan.updates.first()
            && let delay @ Millis(1..) = self.warm_up(id)
        {
            evaluation.warming.entry(self.now + delay).or_default();
        }
        self.evaluation = Some(evaluation);
    }

    /// Sets the timers that a plan asks for.
    pub(super) fn set_timers(&mut self, job: JobId, plan: &Plan) {
        if let Some(time) = plan.wake_at {
            self.agenda.set_timer(time, Timer::Evaluate(job));
        }
        if let Some(time) = plan.deadline {
            self.agenda.set_timer(time, Timer::JobDeadline(job));
        }
    }

    /// Makes one placement that no controller planned. The job is evaluated after it.
    pub(super) fn evaluate_alone(&mut self, request: Request) {
        self.start_plan();
        self.agenda.enqueue(&self.cluster, request.job);
        self.evaluation = Some(Evaluation::new(request.job, [request].into()));
    }

    /// Starts an empty plan so far, which tells the parts to count afresh.
    pub(super) fn start_plan(&mut self) {
        self.plan_so_far.evaluation += 1;
        self.plan_so_far.changes.clear();
    }

    pub(super) fn stop_alloc(&mut self, alloc: AllocId, status: AllocStatus, reason: StopReason, log: &mut Log) {
        self.change(self.cluster.with_status(alloc, status), log);
        log.event(|| EventKind::Stop { alloc, reason });
        self.current_mut().moved = true;
    }

    fn warm_up(&self, id: AllocId) -> Millis {
        let (alloc, job) = (self.cluster.alloc(id), self.cluster.job(self.cluster.alloc(id).job));
        self.policy
            .controller
            .warm_up(&alloc.spec, job.spec.kind.is_batch(), job.deployment.is_some())
    }

    /// Tries the next request. Returns `None` if there is nothing to report about it, or there is none.
    pub(super) fn place_next(&mut self, log: &mut Log, explain: Option<Detail>) -> Result<Option<Progress>, Problem> {
        let Some(mut evaluation) = self.evaluation.take() else { return Ok(None) };
        let Some(request) = evaluation.requests.get(evaluation.tried).cloned() else {
            self.close(evaluation, log);
            return Ok(None);
        };
        evaluation.tried += 1;
        let progress = self.place(&request, &mut evaluation, log, explain);
        self.evaluation = Some(evaluation);
        progress
    }

    fn place(
        &mut self,
        request: &Request,
        evaluation: &mut Evaluation,
        log: &mut Log,
        explain: Option<Detail>,
    ) -> Result<Option<Progress>, Problem> {
        let mut leaving = request.previous.zip(request.stops_previous.clone());
        // One that has crashed for good takes its turn in an update too, with nothing to stop.
        if let Some((old, _)) = leaving.take_if(|(old, _)| self.cluster.alloc(*old).status != AllocStatus::Running) {
            self.plan_so_far.changes.push((PlanChange::Cleared, old));
        }
        if let Some((old, reason)) = leaving.clone() {
            match self.policy.controller.keeps_previous() || reason == StopReason::Rebalanced {
                true => self.cluster.apply(self.cluster.with_status(old, AllocStatus::Stopped)),
                false => {
                    self.stop_alloc(old, AllocStatus::Stopped, reason, log);
                    leaving = None;
                }
            }
            self.plan_so_far.changes.push((PlanChange::Stopped, old));
        }
        let pin = if request.only.is_none() { self.next_pin()? } else { None };
        let (cluster, plan_so_far, policy) = (&self.cluster, &self.plan_so_far, &mut self.policy);
        let environment = Environment {
            cluster,
            plan_so_far,
            view: &*policy.view,
            words: &policy.words,
            now: self.now,
        };
        let mut trace = explain.map(|_| Trace::default());
        self.searches += 1;
        let (outcome, examined) = match log.recorded_searches.to_follow(self.searches).filter(|_| trace.is_none()) {
            Some(precedent) => policy.pipeline.replay_search(precedent, &mut self.rng),
            None => policy
                .pipeline
                .decide(environment, request, pin, &mut self.rng, trace.as_mut())?,
        };
        if let RecordedSearches::Gathered(all) = &mut log.recorded_searches
            && pin.is_none()
        {
            let precedent = policy.pipeline.record_search(request, &outcome, examined, &self.rng);
            all.extend(precedent.map(|it| (self.searches, it)));
        }
        let affordable = || {
            if !policy.pipeline.is_over_work_limit() {
                Ok(())
            } else {
                Err(Problem::new(TOO_MUCH_WORK))
            }
        };
        affordable()?;
        let landing = if let Outcome::Landed(landing) = &outcome {
            Some(landing)
        } else {
            None
        };
        let explanation = trace
            .zip(explain)
            .map(|(trace, detail)| policy.pipeline.explain(environment, request, &trace, landing, detail));
        affordable()?;

        // The previous allocation was only imagined gone. It stops for good, in the log too, if there is a successor.
        if let Some((old, reason)) = leaving {
            self.cluster.apply(self.cluster.with_status(old, AllocStatus::Running));
            match landing {
                Some(_) => self.stop_alloc(old, AllocStatus::Stopped, reason, log),
                None => self.plan_so_far.changes.push((PlanChange::Restored, old)),
            }
        }
        let landed = match landing {
            Some(landing) => Some((self.start(request, landing, evaluation, log)?, landing.node)),
            None if self.give_up(request, &outcome, evaluation, log) => None,
            None => return Ok(None),
        };
        let current = self.current_mut();
        let pin_slot = landed.filter(|_| request.only.is_none()).map(|_| current.pins_passed);
        let decision = Decision {
            number: current.decisions,
            job: request.job,
            group: request.group,
            index: request.index,
            version: request.version,
            canary: request.canary,
            ask: request.spec.ask,
            landed,
            pin_slot,
            pinned: pin.and(landed).is_some(),
            examined,
        };
        current.decisions += 1;
        current.pins_passed += u32::from(pin_slot.is_some());
        let decision = Decision {
            ask: landed.map_or(decision.ask, |(id, _)| self.cluster.alloc(id).ask),
            ..decision
        };
        log.event(|| EventKind::Placement(decision));
        Ok(Some(Progress::Decided(decision, explanation.map(Box::new))))
    }

    fn start(
        &mut self,
        request: &Request,
        landing: &Landing,
        evaluation: &mut Evaluation,
        log: &mut Log,
    ) -> Result<AllocId, Problem> {
        if self.placed() == limits::PLACEMENTS {
            return Err(Problem::new(format!("the run is past the limit of {} placements", limits::PLACEMENTS)));
        }
        for &victim in &landing.victims {
            self.stop_alloc(victim, AllocStatus::Stopped, StopReason::Preempted { by: request.job }, log);
            self.agenda.enqueue(&self.cluster, self.cluster.alloc(victim).job);
        }
        let follows_crash = rescheduled(&self.cluster, request).is_some();
        if let Some(old) = request
            .previous
            .filter(|old| self.cluster.alloc(*old).status != AllocStatus::Stopped)
        {
            self.cluster.apply(self.cluster.with_status(old, AllocStatus::Stopped));
        }
        let (id, node, spec) =
            (AllocId::at(self.cluster.placed()), &self.cluster.node(landing.node).node, &request.spec);
        let devices = match spec.devices.is_empty() {
            true => Vec::new(),
            false => DeviceAsk::grant(&spec.devices, &node.devices, self.cluster.free_devices(landing.node, &[]))
                .unwrap_or_default(),
        };
        let alloc = Alloc {
            job: request.job,
            group: request.group,
            node: landing.node,
            index: request.index,
            version: request.version,
            revision: request.revision,
            spec: spec.clone(),
            ask: spec.ask_on(node),
            devices: devices.into(),
            production: request.job_spec.production,
            canary: request.canary,
            healthy: false,
            in_breach: false,
            crashes: if follows_crash { request.crashes.clone() } else { Vec::new() },
            started: self.now,
            status: AllocStatus::Running,
        };
        self.agenda.company_arrived();
        self.change(Change::Alloc(id, alloc), log);
        self.plan_so_far.changes.push((PlanChange::Placed, id));
        evaluation.warming.entry(self.now + self.warm_up(id)).or_default().push(id);
        if let Some(duration) = spec.duration {
            self.agenda.set_timer(self.now + duration, Timer::Finish(id));
        }
        self.set_pending(request.group, self.cluster.group(request.group).pending.saturating_sub(1), log);
        self.current_mut().moved = true;
        Ok(id)
    }

    /// Leaves the request pending, and with it the rest of its group. Says whether that is news.
    fn give_up(&mut self, request: &Request, outcome: &Outcome, evaluation: &mut Evaluation, log: &mut Log) -> bool {
        if *outcome == Outcome::Unsuited {
            return false;
        }
        let pending = evaluation.pending.entry(request.group).or_default();
        *pending += 1;
        if request.only.is_none() {
            // Where the old allocation is killed first, one that has not had its turn is not missing.
            let counts = |other: &Request| self.policy.controller.keeps_previous() || other.stops_previous.is_none();
            let each_differs = self.cluster.allocs_differ(&request.spec);
            let alike = |other: &Request| {
                !each_differs
                    && other.group == request.group
                    && (other.version == request.version || !self.policy.controller.tries_each_version())
            };
            let requests = Rc::make_mut(&mut evaluation.requests);
            requests.drain(..std::mem::take(&mut evaluation.tried));
            *pending += requests.iter().filter(|it| alike(it) && counts(it)).count() as u32;
            let untried = requests.iter().filter(|it| evaluation.forgets_untried && alike(it));
            let forgotten: Vec<AllocId> = untried.filter_map(|it| rescheduled(&self.cluster, it)).collect();
            requests.retain(|other| !alike(other));
            for id in forgotten {
                self.cluster.apply(self.cluster.with_status(id, AllocStatus::Stopped));
            }
        }
        if evaluation.keeps_pending_count {
            *pending = self.cluster.group(request.group).pending;
        }
        let pending = *pending;
        self.set_pending(request.group, pending, log);
        let Outcome::Later(time, why) = *outcome else {
            let waiting = if request.only.is_some() { 0 } else { pending };
            return self.current_mut().failures.insert((request.group, request.only, waiting));
        };
        if self.agenda.set_timer(time, Timer::Evaluate(request.job)) {
            log.note(|| {
                let name = alloc_name(&request.job_spec.name, &request.spec.name, request.index);
                let others = if pending > 1 {
                    format!(", with {}", count(pending - 1, "other"))
                } else {
                    String::new()
                };
                format!("{name} waits {} {why}{others}.", Millis(time.0 - self.now.0))
            });
        }
        false
    }

    fn set_pending(&mut self, group: GroupId, count: u32, log: &mut Log) {
        self.change(Change::Pending { group, count, now: self.now }, log);
    }

    fn close(&mut self, evaluation: Evaluation, log: &mut Log) {
        let job = evaluation.job;
        for group in self.cluster.groups_of(job).to_vec() {
            let pending = [&evaluation.pending, &evaluation.deferred]
                .into_iter()
                .filter_map(|it| it.get(&group));
            self.set_pending(group, pending.sum(), log);
        }
        self.watch_evaluation(job, evaluation.progress);
        log.settle();
        self.agenda
            .set_blocked(&self.cluster, job, evaluation.waits || !evaluation.pending.is_empty());
        for (time, allocs) in evaluation.warming {
            if time > self.now {
                self.agenda.set_timer(time, Timer::Healthy(job, allocs));
                continue;
            }
            self.turn_healthy(job, &allocs);
            let outdated = self
                .cluster
                .groups_of(job)
                .iter()
                .any(|group| !self.cluster.group(*group).stale.is_empty());
            let deploying = self.cluster.job(job).deployment.is_some() || self.running_watch(job).is_some();
            if outdated || deploying || !self.draining.is_empty() {
                self.trigger(job, Trigger::WarmedUp(&allocs));
            }
        }
    }
}
