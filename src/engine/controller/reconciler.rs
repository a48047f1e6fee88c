//! The controller for schedulers that number a group's allocations and replace them in waves.

use super::{Controller, ControllerContext, Plan, every_node, survey::Survey};
use crate::engine::cluster::AllocStatus;
use crate::engine::pipeline::Request;
use crate::model::{AllocId, GroupId, GroupSpec, JobId, Millis};
use crate::random::Rng;
use crate::record::{DeploymentStatus, StopReason};
use std::collections::BTreeMap;

/// Where such schedulers differ.
#[derive(Clone, Copy, Debug)]
pub struct RolloutRules {
    /// How long a new allocation is watched in an update. `None`: as long as the job says, update or not.
    pub watch: Option<Millis>,
    /// An old allocation keeps running if its successor finds no node.
    pub keeps_previous: bool,
    /// The job's reschedule delays and limits, and its progress deadline, apply.
    pub follows_job_timing: bool,
    /// While canaries wait or after a deployment has failed, a group that is short of its count stays short. A
    /// canary starts only beside an allocation that it is to replace, and a failed version stays the job's own.
    pub deployments_hold_back: bool,
    /// Batch work that a drain's deadline stops is placed again at once.
    pub replaces_drained_batch: bool,
    /// An allocation that has crashed for good keeps its index until its turn in an update, and scaling down
    /// cannot stop it. Otherwise any new version or smaller count clears it away.
    pub keeps_crashed: bool,
    /// An eviction is a migration, and an allocation that migrates or is lost takes up none of `max_parallel`.
    pub migrates_beside_waves: bool,
    pub shrink: Shrink,
}

/// Which allocations stop when there are too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shrink {
    HighestIndex,
    Newest,
    /// One at a time, from wherever the group is thickest.
    MostCrowded,
}

#[derive(Clone)]
pub struct Reconciler {
    rollout_rules: RolloutRules,
    /// Groups in the middle of a plain rolling update, with the job's revision and the cluster's epoch
    /// at which that was found. Their next waves need no survey.
    rolling: BTreeMap<GroupId, (u32, u64)>,
    /// Groups whose canaries have yet to be promoted, with the job's revision.
    canarying: BTreeMap<GroupId, u32>,
}

impl Reconciler {
    pub fn new(rollout_rules: RolloutRules) -> Self {
        Self { rollout_rules, rolling: BTreeMap::new(), canarying: BTreeMap::new() }
    }

    fn plan_group(&mut self, world: &mut ControllerContext, id: GroupId, plan: &mut Plan) -> DeploymentStatus {
        let (cluster, group) = (world.cluster, world.cluster.group(id));
        let job = cluster.job(group.job);
        if !group.wanted {
            plan.remove(cluster, id);
            return DeploymentStatus::Idle;
        }
        if job.spec.kind.on_every_node() {
            world.spend(cluster.node_ids().len());
            return every_node::plan(world, id, self.rollout_rules, plan);
        }
        let stamp = (job.revision, cluster.epoch());
        let whole = group.ended.is_empty() && group.running_count() == group.spec.count as usize;
        let failed = job
            .deployment
            .is_some_and(|deployment| deployment.status == DeploymentStatus::Failed);
        if self.rolling.remove(&id) == Some(stamp) && whole && !failed && !group.stale.is_empty() {
            self.rolling.insert(id, stamp);
            let outdated = group.stale.iter().map(|(_, alloc)| *alloc);
            plan.requests.extend(wave(world, id, outdated, 0, &[]));
            return DeploymentStatus::Running;
        }
        world.spend(2 * (group.running_count() + group.ended.len()));
        let survey = Survey::new(world, id, self.rollout_rules, plan);
        let mut canarying = self.canarying.remove(&id) == Some(job.revision);
        let (status, plain) = survey.plan(world, plan, &mut canarying);
        self.canarying.extend(canarying.then_some((id, job.revision)));
        if plain {
            self.rolling.insert(id, stamp);
        }
        status
    }
}

/// Successors for as many of the outdated allocations as may be replaced now, beside `others` new ones.
/// Those that are `leaving` are not waited for.
pub(super) fn wave(
    world: &ControllerContext,
    id: GroupId,
    outdated: impl Iterator<Item = AllocId>,
    others: usize,
    leaving: &[AllocId],
) -> Vec<Request> {
    let (cluster, group) = (world.cluster, world.cluster.group(id));
    let is_warming =
        |id: &&AllocId| group.current.contains(&(cluster.alloc(**id).index, **id)) && !cluster.alloc(**id).healthy;
    let warming = group.warming as usize - leaving.iter().filter(is_warming).count();
    // A watched deployment stands still once it is told that one of its allocations is unhealthy.
    let is_unhealthy = |(_, id): &(u32, AllocId)| cluster.alloc(*id).is_overdue(world.now) && !leaving.contains(id);
    let halted = warming > 0 && cluster.current_watch(group.job).is_some() && group.current.iter().any(is_unhealthy);
    let room = match group.spec.update.max_parallel {
        0 => usize::MAX,
        _ if halted => 0,
        most => (most as usize).saturating_sub(warming + others),
    };
    outdated.take(room).map(|alloc| replacement(world, alloc)).collect()
}

/// The request that stops an outdated allocation, and starts the job's version in its place.
pub fn replacement(world: &ControllerContext, id: AllocId) -> Request {
    let alloc = world.cluster.alloc(id);
    let rolled_back = alloc.version > world.cluster.job(alloc.job).version;
    let reason = if rolled_back { StopReason::RolledBack } else { StopReason::Updated };
    Request { stops_previous: Some(reason), ..successor(world, id) }
}

/// The request that takes over an allocation's index and its record of crashes.
pub(super) fn successor(world: &ControllerContext, id: AllocId) -> Request {
    const REMEMBERED: usize = 6;
    let alloc = world.cluster.alloc(id);
    let mut crashes = alloc.crashes.clone();
    if let AllocStatus::Crashed(at) = alloc.status {
        crashes.push((alloc.node, at));
    }
    let allowed = alloc.spec.reschedule.attempts.map_or(0, |attempts| attempts as usize + 1);
    crashes.drain(..crashes.len().saturating_sub(REMEMBERED.max(allowed) + 1));
    Request { previous: Some(id), crashes, ..world.request(alloc.group, alloc.index) }
}

impl Controller for Reconciler {
    fn plan(&mut self, world: &mut ControllerContext, job: JobId, _: &mut Rng) -> Plan {
        let mut plan = Plan::default();
        let groups = world.cluster.groups_of(job).iter();
        plan.progress = DeploymentStatus::of_all(groups.map(|group| self.plan_group(world, *group, &mut plan)));
        // Successors of running allocations go first, in all groups.
        plan.requests
            .make_contiguous()
            .sort_by_key(|request| request.stops_previous.is_none());
        plan
    }

    fn warm_up(&self, spec: &GroupSpec, batch: bool, updating: bool) -> Millis {
        match self.rollout_rules.watch {
            None if !batch => spec.update.min_healthy_time,
            Some(watch) if updating => watch,
            _ => Millis(0),
        }
    }

    fn keeps_previous(&self) -> bool {
        self.rollout_rules.keeps_previous
    }

    fn has_deadlines(&self) -> bool {
        self.rollout_rules.follows_job_timing
    }

    fn holdup(&self, world: &mut ControllerContext, job: JobId) -> Option<String> {
        let cluster = world.cluster;
        let lacks_canaries = |id: &GroupId| {
            let group = cluster.group(*id);
            let canaries = group.running().filter(|alloc| cluster.alloc(*alloc).canary).count();
            let is_idle = group.pending == 0 && group.warming == 0;
            is_idle && self.canarying.contains_key(id) && canaries < group.spec.update.canary as usize
        };
        let why = "a canary is missing, and one starts only when the job is evaluated while the old version runs";
        (self.rollout_rules.deployments_hold_back && cluster.groups_of(job).iter().any(lacks_canaries))
            .then(|| why.into())
    }
}
