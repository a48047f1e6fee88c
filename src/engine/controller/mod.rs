//! What a job's evaluation stops and places. A controller only plans: it never changes the cluster.

mod every_node;
mod reconciler;
mod survey;
mod trigger;

pub use reconciler::{Reconciler, RolloutRules, Shrink, replacement};
pub use survey::migration_room;
pub use trigger::{NodeEvent, Trigger};

use crate::engine::cluster::{Alloc, Cluster};
use crate::engine::pipeline::{ClusterView, Environment, FilterKind, NODE_CHECK_COST, Pipeline, PlanSoFar, Request};
use crate::model::{AllocId, GroupId, GroupSpec, JobId, JobKind, JobSpec, Millis, NodeId};
use crate::random::Rng;
use crate::record::{DeploymentStatus, StopReason, Words};
use dyn_clone::DynClone;
use std::collections::{BTreeMap, VecDeque};
use std::{any::Any, ops::RangeInclusive, rc::Rc};

/// The work of one evaluation, done in the order of these fields.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Crashed or finished allocations that give up their index.
    pub forget: Vec<AllocId>,
    pub stops: Vec<(AllocId, StopReason)>,
    /// Allocations that take on the job's new spec where they are.
    pub updates: Vec<AllocId>,
    pub requests: VecDeque<Request>,
    /// How many of each group count as pending, though no request is made for them yet.
    pub deferred: BTreeMap<GroupId, u32>,
    /// A crashed allocation waits out its delay, and the whole plan is made afresh then.
    pub not_before: Option<Millis>,
    /// How the job's deployment stands before the plan. `Idle` means that it is complete.
    pub progress: DeploymentStatus,
    /// This is one move of several: the job is evaluated again once it is made.
    pub again: bool,
    /// Something other than a request waits for the cluster to change.
    pub waits: bool,
    /// A crashed allocation whose successor is given up untried is forgotten, as if it had been replaced.
    pub forgets_untried: bool,
    /// If this is only another try of pending work, and some still finds no node, the count of it is not renewed.
    pub keeps_pending_count: bool,
    /// The plan is carried out, and the job is evaluated again at this time.
    pub wake_at: Option<Millis>,
    /// The controller is to be told when a wait takes the clock past this time.
    pub deadline: Option<Millis>,
    /// A sentence for the log, about something that no stop or placement shows.
    pub note: Option<String>,
}

impl Plan {
    /// Stops all of a group that its job no longer wants.
    pub fn remove(&mut self, cluster: &Cluster, id: GroupId) {
        let group = cluster.group(id);
        let reason = if cluster.job(group.job).stopped {
            StopReason::JobStopped
        } else {
            StopReason::GroupRemoved
        };
        self.stops.extend(group.running().map(|alloc| (alloc, reason.clone())));
        self.forget.extend(&group.ended);
    }
}

pub trait Controller: DynClone + Any {
    fn plan(&mut self, world: &mut ControllerContext, job: JobId, rng: &mut Rng) -> Plan;

    /// Takes over what the controller of the policy before knew, if that is of the same kind.
    fn succeed(&mut self, _earlier: &dyn Controller) {}

    /// A plan's `deadline` has passed. The job is evaluated next.
    fn pass_deadline(&mut self, _cluster: &Cluster, _job: JobId, _now: Millis) {}

    /// How long a new allocation takes to turn healthy. `updating` says whether a deployment is under way.
    fn warm_up(&self, spec: &GroupSpec, batch: bool, updating: bool) -> Millis;

    /// Whether an allocation keeps running when its successor finds no node.
    fn keeps_previous(&self) -> bool;

    /// Whether a new version fails when its job's progress deadline passes, counted from its submission.
    fn has_deadlines(&self) -> bool;

    /// Whether every change of a job is a deployment, which a watcher follows as Nomad's does.
    fn watches_every_change(&self) -> bool {
        false
    }

    /// How many times in a row an event has the job evaluated: 0, 1 or 2.
    fn evaluations(&self, _world: &mut ControllerContext, _job: JobId, trigger: Trigger) -> u32 {
        u32::from(trigger.usually_evaluates())
    }

    /// Whether a drain leaves such a job until all else has gone.
    fn outlasts_drain(&self, kind: JobKind) -> bool {
        kind.on_every_node()
    }

    /// Whether a drain that has waited long enough takes what is left by force.
    fn forces_drains(&self) -> bool {
        true
    }

    /// Whether a drain of several nodes closes them all, and then empties one after another.
    fn drains_in_turn(&self) -> bool {
        false
    }

    /// Whether a group's other versions are still tried after one has found no node.
    fn tries_each_version(&self) -> bool {
        false
    }

    /// How a new version comes in, where that is not in waves of the job's `max_parallel`.
    fn describe(&self, _job: &JobSpec) -> Option<String> {
        None
    }

    /// What a stuck deployment waits for, where there is more to say than how much is pending.
    fn holdup(&self, _world: &mut ControllerContext, _job: JobId) -> Option<String> {
        None
    }

    /// Why an allocation of the job that has just ended is not replaced, where the controller has a reason.
    fn why_not_replaced(&self, _world: &ControllerContext, _job: JobId) -> Option<&'static str> {
        None
    }

    /// Why an allocation may not leave its draining node, where it has a reason of its own.
    fn drain_holdup(&self, _world: &ControllerContext, _alloc: AllocId) -> Option<String> {
        None
    }
}

dyn_clone::clone_trait_object!(Controller);

/// The cluster, with the policy's filters at hand.
pub struct ControllerContext<'a> {
    pub cluster: &'a Cluster,
    pub pipeline: &'a mut Pipeline,
    pub plan_so_far: &'a PlanSoFar,
    pub view: &'a dyn ClusterView,
    pub words: &'a Words,
    pub now: Millis,
}

impl ControllerContext<'_> {
    /// Counts a pass over so many nodes or allocations toward the run's work.
    pub fn spend(&mut self, items: usize) {
        self.pipeline.add_work(items as u64 * NODE_CHECK_COST);
    }

    /// A new allocation of the group as its job now has it.
    pub fn request(&self, group: GroupId, index: u32) -> Request {
        let state = self.cluster.group(group);
        let job = self.cluster.job(state.job);
        Request {
            job: state.job,
            job_spec: job.spec.clone(),
            group,
            spec: state.spec.clone(),
            version: job.version,
            revision: job.revision,
            index,
            canary: false,
            previous: None,
            stops_previous: None,
            crashes: Vec::new(),
            only: None,
        }
    }

    /// Whether a node passes the filters with these concerns, with some allocations imagined gone.
    pub fn passes(
        &mut self,
        request: &Request,
        node: NodeId,
        without: &[AllocId],
        concerns: RangeInclusive<FilterKind>,
    ) -> bool {
        let Self { cluster, plan_so_far, view, words, now, .. } = *self;
        self.pipeline
            .passes(Environment { cluster, plan_so_far, view, words, now }, request, node, without, concerns)
    }

    /// Each filter that rejects nodes: its name, how many, the first of them, and its reason there.
    pub fn objections(&mut self, request: &Request) -> Vec<(Rc<str>, usize, NodeId, String)> {
        let Self { cluster, plan_so_far, view, words, now, .. } = *self;
        let rejections = self
            .pipeline
            .rejections(Environment { cluster, plan_so_far, view, words, now }, request);
        rejections
            .into_iter()
            .map(|each| (each.filter, each.nodes, each.first_node, each.reason))
            .collect()
    }

    /// Whether a running allocation's node passes these filters for the group as its job now has it.
    pub fn still_passes(&mut self, id: AllocId, concerns: RangeInclusive<FilterKind>) -> bool {
        let Alloc { group, index, node, .. } = *self.cluster.alloc(id);
        self.passes(&self.request(group, index), node, &[id], concerns)
    }

    /// Whether a running allocation can take on its group's spec without being replaced.
    pub fn updates_in_place(&mut self, id: AllocId) -> bool {
        let alloc = self.cluster.alloc(id);
        alloc.spec.same_tasks(&self.cluster.group(alloc.group).spec)
            && self.still_passes(id, FilterKind::Scope..=FilterKind::Peers)
    }
}
