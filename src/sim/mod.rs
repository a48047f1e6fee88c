//! The simulation: a clock, a queue of jobs to evaluate, and a scenario's steps played one after another.
//! A checkpoint is a clone, in the middle of a step too.

mod adopt;
mod agenda;
mod bundle;
mod churn;
mod clock;
mod deployment;
mod drain;
mod evaluation;
mod expect;
mod jobs;
mod log;
mod nodes;
mod rebalance;
mod start;
mod step;
mod triggers;
mod versions;
mod watcher;

pub use crate::script::Script;
pub use log::{Log, RecordedSearches};

use crate::catalog::Policy;
use crate::engine::cluster::{AllocStatus, Change, Cluster};
use crate::engine::controller::ControllerContext;
use crate::engine::pipeline::{Detail, NodeEvent, PlanSoFar};
use crate::limits;
use crate::model::{GroupSpec, JobId, Millis, NodeId, NodeStatus};
use crate::problem::Problem;
use crate::random::Rng;
use crate::record::{Decision, Effect, Explanation, NodeView, Verdict, Words};
use crate::script::Demand;
use agenda::Agenda;
use evaluation::Evaluation;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use step::Current;

/// The work of a placement, a plan or a tick of the clock, beside that of its nodes and allocations.
const TURN: u64 = 50;

const TOO_MUCH_WORK: &str = "the run is past the limit on simulated work, which is about a billion looks at a node; \
                             use fewer nodes or allocations, or a larger `max_parallel`";

#[derive(Clone)]
pub struct Sim {
    script: Rc<Script>,
    cluster: Cluster,
    policy: Policy,
    seed: u64,
    rng: Rng,
    now: Millis,
    agenda: Agenda,
    /// Whether the starting state has been loaded.
    started: bool,
    /// The step under way or, between steps, the next.
    step: usize,
    current: Option<Current>,
    evaluation: Option<Evaluation>,
    plan_so_far: PlanSoFar,
    every_node_jobs: BTreeSet<JobId>,
    /// The copies, launches or arrivals that go by each name.
    families: BTreeMap<Rc<str>, BTreeSet<JobId>>,
    /// The nodes that are draining, each with its deadline.
    draining: BTreeMap<NodeId, Millis>,
    demand: Demand,
    /// The last few versions of each job that came as a manifest.
    history: BTreeMap<JobId, Vec<(Rc<GroupSpec>, u32)>>,
    /// How many allocations came with their jobs, and were never placed.
    adopted: usize,
    /// How many times the pipeline has been asked for a node.
    searches: u64,
    /// The work so far, less what the policy's judge has counted since the last placement or plan.
    work: u64,
}

/// What a tick got to.
#[derive(Debug)]
pub enum Progress {
    /// A placement was made or found no node. It is explained if the tick was asked to.
    Decided(Decision, Option<Box<Explanation>>),
    /// The cluster is at rest after a step.
    StepDone(Option<Verdict>),
    Finished,
}

impl Sim {
    pub fn new(script: Rc<Script>, seed: u64) -> Self {
        Self::with_rng(script, seed, Rng::seeded(seed))
    }

    pub fn with_rng(script: Rc<Script>, seed: u64, rng: Rng) -> Self {
        let mut sim = Self {
            policy: script.policy.clone(),
            script: script.clone(),
            cluster: Cluster::default(),
            seed,
            rng,
            now: Millis(0),
            agenda: Agenda::new(&script.policy),
            started: false,
            step: 0,
            current: None,
            evaluation: None,
            plan_so_far: PlanSoFar::default(),
            every_node_jobs: BTreeSet::new(),
            families: BTreeMap::new(),
            draining: BTreeMap::new(),
            demand: Demand::default(),
            history: BTreeMap::new(),
            adopted: 0,
            searches: 0,
            work: 0,
        };
        sim.put_nodes(&script.nodes, &mut Log::mute());
        sim
    }

    /// Runs until the next placement, or until the step comes to rest.
    pub fn tick(&mut self, log: &mut Log, explain: Option<Detail>) -> Result<Progress, Problem> {
        if let Some(refusal) = &self.script.refusal {
            return Err(refusal.clone());
        }
        self.load_start(log)?;
        if self.step == self.script.steps.len() {
            return Ok(Progress::Finished);
        }
        let step = self.step;
        self.advance(log, explain)
            .map_err(|problem| self.script.place_in_step(problem, step))
    }

    fn advance(&mut self, log: &mut Log, explain: Option<Detail>) -> Result<Progress, Problem> {
        if self.current.is_none() {
            self.begin_step(log)?;
        }
        loop {
            self.work += self.policy.pipeline.take_work() + TURN;
            if self.work > limits::WORK {
                return Err(Problem::new(TOO_MUCH_WORK));
            }
            if log.entries > limits::LOGGED {
                return Err(Problem::new(format!(
                    "the run is past the limit of {} changes that can be recorded; `run --summary`, `sweep` and `check` record none",
                    limits::LOGGED
                )));
            }
            if self.evaluation.is_some() {
                if let Some(progress) = self.place_next(log, explain)? {
                    return Ok(progress);
                }
            } else if let Some(job) = self.agenda.next_job(&self.cluster) {
                self.evaluate(job, log);
            } else if !self.finish_drains(log) && !self.advance_clock(log)? && !self.move_next(log) {
                return Ok(Progress::StepDone(self.end_step(log)));
            }
        }
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// How much of [`limits::WORK`] the run has taken.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// How many placements have found a node.
    pub fn placed(&self) -> usize {
        self.cluster.placed() - self.adopted
    }

    pub fn words(&self) -> &Words {
        &self.policy.words
    }

    /// The step under way or next, and how many of its placements have been made.
    pub fn position(&self) -> (u32, u32) {
        (self.step as u32, self.current.as_ref().map_or(0, |current| current.decisions))
    }

    /// The same run so far, to go on with other dice.
    #[must_use]
    pub fn rerolled(&self, seed: u64) -> Self {
        Self { rng: Rng::seeded(seed), ..self.clone() }
    }

    pub fn into_rng(self) -> Rng {
        self.rng
    }

    pub fn node_view(&self, id: NodeId) -> NodeView {
        self.cluster.node_view(id, self.policy.view.report(&self.cluster, id))
    }

    fn world(&mut self) -> ControllerContext<'_> {
        self.policy.planner(&self.cluster, &self.plan_so_far, self.now).1
    }

    /// Changes the cluster, and tells the feed and the log.
    fn change(&mut self, change: Change, log: &mut Log) {
        match change {
            Change::Node(id, ..) => {
                self.cluster.apply(change);
                self.policy
                    .view
                    .notify(&self.cluster, id, NodeEvent::Arrived, self.now, &mut self.rng);
                log.effect(|| Effect::Node(self.node_view(id).into()));
            }
            Change::Job(id, _) => {
                self.cluster.apply(change);
                log.effect(|| Effect::Job(self.cluster.job_view(id).into()));
            }
            Change::Alloc(id, ref alloc) => {
                let (new, node) = (id.index() == self.cluster.placed(), alloc.node);
                let (runs, ran) = (
                    alloc.status == AllocStatus::Running,
                    !new && self.cluster.alloc(id).status == AllocStatus::Running,
                );
                self.cluster.apply(change);
                if runs {
                    log.effect(|| Effect::Alloc(self.cluster.alloc_view(id)));
                } else if ran {
                    log.effect(|| Effect::Stop(id));
                    if let Some(warning) = self.policy.warning_at_first_stop.take() {
                        log.warn(warning);
                    }
                    if self.cluster.node(node).status != NodeStatus::Down {
                        self.agenda.room_appeared();
                    }
                }
                if runs != ran {
                    self.tell_feed(node, if runs { NodeEvent::AllocStarted } else { NodeEvent::AllocStopped }, log);
                }
            }
            Change::Pending { group, count, .. } if count != self.cluster.group(group).pending => {
                self.cluster.apply(change);
                log.effect(|| Effect::Pending(group, count));
            }
            Change::Pending { .. } => {}
            Change::RemoveNode(id) => {
                for alloc in self.cluster.node(id).allocs.clone() {
                    self.change(self.cluster.with_status(alloc, AllocStatus::Stopped), log);
                }
                self.cluster.apply(change);
                log.effect(|| Effect::NodeRemoved(id));
            }
            Change::Healthy(_) | Change::NodeReport(_) | Change::Store(_) | Change::Watch(..) | Change::EndWatches => {
                self.cluster.apply(change)
            }
            Change::Object(_) => {
                self.cluster.apply(change);
                self.agenda.room_appeared();
            }
        }
    }

    fn tell_feed(&mut self, node: NodeId, news: NodeEvent, log: &mut Log) {
        self.policy.view.notify(&self.cluster, node, news, self.now, &mut self.rng);
        if log.is_kept()
            && let heard @ Some(_) = self.policy.view.report(&self.cluster, node)
        {
            log.effect(|| Effect::NodeReport(node, heard));
        }
    }
}
