//! The controllers of Deployments, StatefulSets, DaemonSets and Jobs, and what `kubectl drain` does.
//!
//! A plan makes one move, as a real controller's pass does, and asks to be run again. So the scheduler sees
//! the cluster as it is between any two moves.

mod daemon;
mod holdup;
mod job;
mod replicas;
mod sets;
mod shrink;
mod stateful;
mod unplaced;

use super::budgets::Allowances;
use crate::engine::cluster::{AllocStatus, Cluster, Group, Job};
use crate::engine::controller::{Controller, ControllerContext, ControllerSettings, DrainRules, Plan, with_count_of};
use crate::engine::pipeline::Request;
use crate::model::{AllocId, GroupId, GroupSpec, JobId, JobKind, JobSpec, Millis, NodeStatus};
use crate::random::Rng;
use crate::record::{DeploymentStatus, StopReason};
use crate::systems::kubernetes::model::{JobRules, Share, Strategy, Workload};
use std::{
    any::Any,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

#[derive(Clone, Default)]
pub struct Controllers {
    sets: BTreeMap<GroupId, sets::Sets>,
    daemons: BTreeMap<GroupId, daemon::Memory>,
    stateful: BTreeMap<GroupId, stateful::Memory>,
    jobs: BTreeMap<GroupId, job::Memory>,
    /// The revision of each bare pod that has been made, and so is not made again.
    made: BTreeMap<GroupId, u32>,
    /// The groups with a pod whose eviction a budget has refused, and is not yet due to be asked for again.
    refused: BTreeSet<GroupId>,
}

/// What looks after the group. A job with no manifest gets the nearest kind, with its defaults unless the job
/// sets a `max_parallel` other than 1.
fn workload(kind: JobKind, spec: &GroupSpec) -> Workload {
    let in_waves = |unavailable| Strategy::Rolling { surge: Share::Count(0), unavailable };
    match (spec.pod(), kind, spec.update.max_parallel) {
        (Some(pod), ..) => pod.workload,
        (_, JobKind::Batch, _) => Workload::Job(JobRules::default()),
        (_, JobKind::Service, 0) => Workload::Deployment { strategy: Strategy::Recreate, paused: false },
        (_, JobKind::Service, 1) => Workload::Deployment { strategy: Strategy::QUARTERS, paused: false },
        (_, JobKind::Service, most) => Workload::Deployment { strategy: in_waves(Share::Count(most)), paused: false },
        (.., 0) => Workload::DaemonSet { strategy: in_waves(Share::Percent(100)) },
        (.., most) => Workload::DaemonSet { strategy: in_waves(Share::Count(most)) },
    }
}

/// One group's pass.
struct Pass<'a, 'w> {
    context: &'a mut ControllerContext<'w>,
    id: GroupId,
    group: &'w Group,
    job: &'w Job,
    plan: &'a mut Plan,
}

impl Pass<'_, '_> {
    fn stop(&mut self, id: AllocId, reason: StopReason) {
        self.plan.stops.push((id, reason));
        self.plan.again = true;
    }

    /// A pod of an older version.
    fn older(&self, index: u32, spec: &Rc<GroupSpec>, version: u32) -> Request {
        Request {
            spec: spec.clone(),
            version,
            revision: 0,
            ..self.context.request(self.id, index)
        }
    }

    /// How many canaries must be promoted before any old pod goes.
    fn canaries(&self) -> u32 {
        if self.job.deployment.is_some_and(|it| !it.promoted) {
            self.group.spec.update.canary
        } else {
            0
        }
    }

    /// Why a pod of this version makes way.
    fn replaced(&self, version: u32) -> StopReason {
        match self.group.spec.update.canary {
            _ if version > self.job.version => StopReason::RolledBack,
            0 => StopReason::Updated,
            _ => StopReason::Promoted,
        }
    }

    /// Takes pods off nodes that have failed and, as far as budgets allow, off those being drained. Says whether a
    /// budget refused an eviction.
    fn evacuate(&mut self, drains: bool) -> bool {
        let mut refused = false;
        let (cluster, mut budgets) = (self.context.cluster, Allowances::default());
        let daemon = self.job.spec.kind.on_every_node();
        for id in self.context.running(self.id) {
            let alloc = cluster.alloc(id);
            match cluster.node(alloc.node).status {
                NodeStatus::Down => self.stop(id, StopReason::NodeFailed),
                NodeStatus::Drained if daemon && alloc.spec.pod().is_none() => self.stop(id, StopReason::Drained),
                NodeStatus::Draining | NodeStatus::Drained if drains && !daemon && !cluster.came_after_drain(id) => {
                    match budgets.evict(cluster, id) {
                        Ok(()) => self.stop(id, StopReason::Drained),
                        Err(_) => refused = true,
                    }
                }
                _ if alloc.canary && alloc.version != self.job.version => {
                    let back = alloc.version > self.job.version;
                    self.stop(
                        id,
                        if back {
                            StopReason::RolledBack
                        } else {
                            StopReason::CanaryCancelled
                        },
                    );
                }
                _ => {}
            }
        }
        self.plan.waits |= refused;
        refused
    }

    /// Brings the pods that need no replacing to the job's revision. Says whether any changes its version so.
    fn refresh(&mut self) -> bool {
        let mut renumbered = false;
        for &(_, id) in &self.group.stale {
            let outdated = self.context.cluster.alloc(id).version != self.job.version;
            if !outdated || self.group.spec.pod().is_none() && self.context.updates_in_place(id) {
                self.plan.updates.push(id);
                self.plan.again = true;
                renumbered |= outdated;
            }
        }
        renumbered
    }
}

impl Controllers {
    /// kubectl repeats a refused eviction only every few seconds, so the controller and the scheduler go first.
    fn plan_group(&mut self, pass: &mut Pass, rng: &mut Rng) -> DeploymentStatus {
        if !self.refused.contains(&pass.id) {
            return self.plan_move(pass, true, rng);
        }
        let status = self.plan_move(pass, false, rng);
        if !std::mem::replace(&mut pass.plan.again, true) {
            self.refused.remove(&pass.id);
        }
        status
    }

    /// Plans the group's next move. `drains` says whether evictions are asked for.
    fn plan_move(&mut self, pass: &mut Pass, drains: bool, rng: &mut Rng) -> DeploymentStatus {
        let (cluster, group, job) = (pass.context.cluster, pass.group, pass.job);
        let done = |id: &AllocId| {
            cluster.alloc(*id).status == AllocStatus::Finished && cluster.alloc(*id).version == job.version
        };
        pass.plan
            .forget
            .extend(group.ended.iter().filter(|id| !(group.wanted && done(id))));
        if !group.wanted {
            let reason = if job.stopped {
                StopReason::JobStopped
            } else {
                StopReason::GroupRemoved
            };
            pass.plan.stops.extend(group.running().map(|id| (id, reason.clone())));
            self.sets.remove(&pass.id);
            self.daemons.remove(&pass.id);
            self.stateful.remove(&pass.id);
            self.jobs.remove(&pass.id);
            return DeploymentStatus::Idle;
        }
        let moves = pass.plan.stops.len() + pass.plan.updates.len();
        let workload = workload(job.spec.kind, &group.spec);
        let finished = group.ended.iter().filter(|id| done(id)).count() as u32;
        if pass.evacuate(drains) {
            self.refused.insert(pass.id);
        }
        // A batch job with no manifest has no limit on its failures.
        if let (Workload::Job(rules), Some(_)) = (workload, group.spec.pod()) {
            self.jobs.entry(pass.id).or_default().review(pass, rules, finished);
        }
        if pass.plan.stops.len() + pass.plan.updates.len() == moves && pass.refresh() {
            self.sets.remove(&pass.id);
        }
        if pass.plan.stops.len() + pass.plan.updates.len() > moves {
            return DeploymentStatus::Running;
        }
        let count = group.spec.count;
        let (replicas, strategy, paused) = match workload {
            Workload::DaemonSet { strategy } => {
                return daemon::plan(pass, self.daemons.entry(pass.id).or_default(), strategy);
            }
            Workload::StatefulSet(rules) => {
                return stateful::plan(pass, self.stateful.entry(pass.id).or_default(), rules);
            }
            Workload::Deployment { strategy, paused } => (count, strategy, paused),
            Workload::ReplicaSet => (count, Strategy::OnDelete, false),
            Workload::Job(rules) => {
                // Work that is done counts toward no more than is asked for now.
                let completions = rules.completions.unwrap_or(count);
                pass.plan
                    .forget
                    .extend(group.ended.iter().filter(|id| done(id)).skip(completions as usize));
                let wanted = count.min(completions.saturating_sub(finished));
                let allowed = self
                    .jobs
                    .get(&pass.id)
                    .map_or(wanted, |memory| memory.allowed(pass, wanted));
                (allowed, Strategy::Recreate, false)
            }
            Workload::Operated => (count.saturating_sub(finished), Strategy::Recreate, false),
            Workload::Bare if self.made.get(&pass.id) == Some(&job.revision) => {
                (count.min(group.running_count() as u32 + group.pending), Strategy::Recreate, false)
            }
            Workload::Bare => {
                if group.stale.is_empty() {
                    self.made.insert(pass.id, job.revision);
                }
                (count, Strategy::Recreate, false)
            }
        };
        let goal = sets::Goal { replicas, strategy, paused };
        let status = replicas::plan(pass, self.sets.entry(pass.id).or_default(), goal, rng);
        if let Some(memory) = self.jobs.get_mut(&pass.id) {
            memory.planned(pass);
        }
        status
    }
}

impl Controller for Controllers {
    fn settings(&self) -> ControllerSettings {
        // `kubectl drain` cordons all its nodes and then empties them in turn. It waits for a budget for ever.
        let drains = DrainRules { one_node_at_a_time: true, forced_at_deadline: false, ..DrainRules::default() };
        ControllerSettings { tries_each_version: true, drains, ..ControllerSettings::default() }
    }

    fn plan(&mut self, context: &mut ControllerContext, job: JobId, rng: &mut Rng) -> Plan {
        let (cluster, mut plan) = (context.cluster, Plan::default());
        let statuses = cluster.groups_of(job).iter().map(|&id| {
            let mut pass = Pass {
                context,
                id,
                group: cluster.group(id),
                job: cluster.job(job),
                plan: &mut plan,
            };
            self.plan_group(&mut pass, rng)
        });
        plan.progress = DeploymentStatus::of_all(statuses);
        plan
    }

    fn take_over_from(&mut self, earlier: &dyn Controller) {
        if let Some(earlier) = (earlier as &dyn Any).downcast_ref::<Self>() {
            self.clone_from(earlier);
            self.daemons.values_mut().for_each(daemon::Memory::forget_nodes);
        }
    }

    fn pass_deadline(&mut self, cluster: &Cluster, job: JobId, now: Millis) {
        for group in cluster.groups_of(job) {
            self.jobs.entry(*group).and_modify(|memory| memory.pass_deadline(now));
        }
    }

    fn warm_up(&self, spec: &GroupSpec, batch: bool, _: bool) -> Millis {
        if batch {
            Millis(0)
        } else {
            spec.update.min_healthy_time.max(Millis(1))
        }
    }

    /// `kubectl rollout undo` brings back only the template.
    fn rollback_spec(&self, current: &JobSpec, earlier: Rc<JobSpec>) -> Rc<JobSpec> {
        with_count_of(current, earlier)
    }

    fn describe_rollout(&self, job: &JobSpec) -> Option<String> {
        job.groups
            .first()
            .map(|spec| holdup::describe(workload(job.kind, spec), spec.count))
    }

    fn why_stuck(&self, context: &mut ControllerContext, job: JobId) -> Option<String> {
        context.cluster.groups_of(job).iter().find_map(|id| {
            let stateful = self
                .stateful
                .get(id)
                .and_then(|memory| holdup::of_stateful_set(context, *id, memory));
            stateful.or_else(|| holdup::of_group(context, *id))
        })
    }

    fn why_not_evicted(&self, cluster: &Cluster, pod: AllocId) -> Option<String> {
        Allowances::default().evict(cluster, pod).err()
    }
}
