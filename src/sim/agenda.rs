//! Work to come: jobs to evaluate now, jobs that wait for room, and timers.

use crate::catalog::Policy;
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::Rule;
use crate::model::{AllocId, GroupId, JobId, JobSpec, Millis, NodeId};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Timer {
    /// These allocations of the job turn healthy, and it is evaluated again.
    Healthy(JobId, Vec<AllocId>),
    Evaluate(JobId),
    Finish(AllocId),
    /// A job of a churn arrives, with the churn's name.
    Arrive(Rc<JobSpec>, Rc<str>),
    ProgressDeadline(JobId),
    /// A watched group's progress deadline, in the deployment of that revision.
    GroupDeadline(GroupId, u32),
    /// An allocation of that revision passes its `healthy_deadline`.
    HealthyDeadline(AllocId, u32),
    DrainDeadline(NodeId),
    /// A time that the job's controller has asked to be told of.
    JobDeadline(JobId),
}

/// What makes a timer go off.
#[derive(Clone, Copy)]
enum Pace {
    /// The step goes on until it has.
    Due,
    /// It does if the clock gets there, and keeps no step going.
    Passing,
    /// Only a wait does.
    Deadline,
}

/// Production first, then by priority, then jobs for every node.
type Urgency = Reverse<(bool, i64, bool)>;

#[derive(Clone, Debug, Default)]
pub struct Agenda {
    /// By urgency, then in order of arrival.
    queue: BTreeMap<(Urgency, u64), JobId>,
    queued: BTreeSet<JobId>,
    /// Which parts of a job's urgency the policy heeds.
    heeds_production: bool,
    heeds_priority: bool,
    /// The jobs whose latest turn in the queue is only another try of their pending work.
    retries: BTreeSet<JobId>,
    blocked: BTreeSet<JobId>,
    room: bool,
    /// The blocked jobs that a placement can help, and whether there has been one.
    lonely: BTreeSet<JobId>,
    company: bool,
    timers: [BTreeMap<(Millis, u64), Timer>; 3],
    wakes: BTreeSet<(Millis, JobId)>,
    tickets: u64,
    /// For each drain that takes its nodes in turn, those that are not yet empty.
    pub drain_turns: Vec<VecDeque<NodeId>>,
}

impl Agenda {
    pub fn new(policy: &Policy) -> Self {
        let mut agenda = Self::default();
        agenda.order_by(policy);
        agenda
    }

    /// From now on, only what this policy honours puts one job ahead of another.
    pub fn order_by(&mut self, policy: &Policy) {
        self.heeds_production = policy.honours(Rule::Production);
        self.heeds_priority = policy.honours(Rule::Priority);
    }

    fn urgency(&self, job: &JobSpec) -> Urgency {
        let priority = if self.heeds_priority { job.signed_priority() } else { 0 };
        Reverse((self.heeds_production && job.production, priority, job.kind.on_every_node()))
    }

    pub fn enqueue(&mut self, cluster: &Cluster, job: JobId) {
        self.retries.remove(&job);
        if self.queued.insert(job) {
            self.tickets += 1;
            self.queue.insert((self.urgency(&cluster.job(job).spec), self.tickets), job);
        }
    }

    /// Has a job's pending work tried again, unless the job is to be evaluated anyway.
    pub fn retry(&mut self, cluster: &Cluster, job: JobId) {
        if !self.queued.contains(&job) {
            self.enqueue(cluster, job);
            self.retries.insert(job);
        }
    }

    pub fn is_retry(&self, job: JobId) -> bool {
        self.retries.contains(&job)
    }

    /// Pending work is tried again only once all else has been evaluated.
    pub fn next_job(&mut self, cluster: &Cluster) -> Option<JobId> {
        if self.queue.is_empty() && self.room {
            self.wake_blocked(cluster);
        }
        if self.queue.is_empty() && std::mem::take(&mut self.company) {
            std::mem::take(&mut self.lonely)
                .into_iter()
                .for_each(|job| self.enqueue(cluster, job));
        }
        let (_, job) = self.queue.pop_first()?;
        self.queued.remove(&job);
        Some(job)
    }

    pub fn wake_blocked(&mut self, cluster: &Cluster) {
        self.take_blocked().into_iter().for_each(|job| self.retry(cluster, job));
    }

    /// Hands over the jobs that wait for room, to be evaluated or blocked again.
    pub fn take_blocked(&mut self) -> BTreeSet<JobId> {
        self.room = false;
        std::mem::take(&mut self.blocked)
    }

    pub fn set_blocked(&mut self, cluster: &Cluster, job: JobId, blocked: bool) {
        match blocked && cluster.job(job).spec.lifecycle().waits_for_other_allocs {
            true => self.lonely.insert(job),
            false => self.lonely.remove(&job),
        };
        match blocked {
            true => self.blocked.insert(job),
            false => self.blocked.remove(&job),
        };
    }

    pub fn any_blocked(&self) -> bool {
        !self.blocked.is_empty()
    }

    pub fn room_appeared(&mut self) {
        self.room = true;
    }

    pub fn company_arrived(&mut self) {
        self.company = true;
    }

    /// Returns `false` if that very timer was already set.
    pub fn set_timer(&mut self, time: Millis, timer: Timer) -> bool {
        let pace = match timer {
            Timer::Evaluate(job) if !self.wakes.insert((time, job)) => return false,
            Timer::Healthy(..) | Timer::Evaluate(_) => Pace::Due,
            Timer::Finish(_) | Timer::Arrive(..) => Pace::Passing,
            Timer::ProgressDeadline(_)
            | Timer::GroupDeadline(..)
            | Timer::HealthyDeadline(..)
            | Timer::DrainDeadline(_)
            | Timer::JobDeadline(_) => Pace::Deadline,
        };
        self.tickets += 1;
        self.timers[pace as usize].insert((time, self.tickets), timer);
        true
    }

    /// The first time at which a timer keeps the step going.
    pub fn next_due(&self) -> Option<Millis> {
        self.timers[Pace::Due as usize]
            .first_key_value()
            .map(|((time, _), _)| *time)
    }

    /// The earliest timer's time and pace.
    fn earliest(&self, deadlines: bool) -> Option<((Millis, u64), usize)> {
        let paces = self.timers.iter().take(if deadlines { 3 } else { 2 }).enumerate();
        paces
            .filter_map(|(pace, timers)| Some((*timers.first_key_value()?.0, pace)))
            .min()
    }

    pub fn next_time(&self, deadlines: bool) -> Option<Millis> {
        self.earliest(deadlines).map(|((time, _), _)| time)
    }

    /// Takes the earliest timer that is set for `now` or before.
    pub fn take_timer(&mut self, now: Millis, deadlines: bool) -> Option<Timer> {
        let (key, pace) = self.earliest(deadlines).filter(|((time, _), _)| *time <= now)?;
        let timer = self.timers[pace].remove(&key)?;
        if let Timer::Evaluate(job) = timer {
            self.wakes.remove(&(key.0, job));
        }
        Some(timer)
    }
}
