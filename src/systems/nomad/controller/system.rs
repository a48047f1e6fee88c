//! Plans a system or sysbatch job, which gives each node that suits it `count` allocations of each group.

use super::Watch;
use crate::engine::cluster::{AllocStatus, Cluster, Group, Job};
use crate::engine::controller::{ControllerContext, Plan, replacement};
use crate::engine::pipeline::{FilterKind, Request};
use crate::model::{AllocId, GroupId, JobId, NodeId, NodeStatus, Update};
use crate::record::{DeploymentStatus, StopReason};
use std::collections::BTreeSet;

pub(super) fn plan(context: &mut ControllerContext, job: JobId) -> Plan {
    let mut plan = Plan::default();
    let groups = context.cluster.groups_of(job).iter();
    plan.progress = DeploymentStatus::of_all(groups.map(|group| plan_group(context, *group, &mut plan)));
    plan.requests.make_contiguous().sort_by_key(|request| request.only);
    plan
}

fn plan_group(context: &mut ControllerContext, id: GroupId, plan: &mut Plan) -> DeploymentStatus {
    let group = context.cluster.group(id);
    let job = context.cluster.job(group.job);
    if !group.wanted {
        plan.remove(context.cluster, id);
        return DeploymentStatus::Idle;
    }
    let mut survey = Survey {
        id,
        group,
        job,
        served: BTreeSet::new(),
        outdated: Vec::new(),
        canaries: Vec::new(),
    };
    survey.sort_running(context, plan);
    survey.sort_ended(context.cluster, plan);
    survey.fill_gaps(context, plan);
    survey.update(context, plan)
}

/// One group's allocations, by what must become of them.
struct Survey<'a> {
    id: GroupId,
    group: &'a Group,
    job: &'a Job,
    /// Each node and index that needs no new allocation.
    served: BTreeSet<(NodeId, u32)>,
    /// Allocations that only a replacement can bring up to date, in node order.
    outdated: Vec<AllocId>,
    canaries: Vec<AllocId>,
}

impl Survey<'_> {
    fn sort_running(&mut self, context: &mut ControllerContext, plan: &mut Plan) {
        let cluster = context.cluster;
        let mut running: Vec<AllocId> = self.group.running().collect();
        running.sort_by_key(|id| (cluster.alloc(*id).node, cluster.alloc(*id).index));
        for id in running {
            let alloc = cluster.alloc(id);
            let is_stale = alloc.revision != self.job.revision;
            // An import gives all of a node's allocations the same index, so each takes the next that is free.
            let is_wanted = (alloc.index..self.group.spec.count).any(|index| self.served.insert((alloc.node, index)));
            // Constraints are checked again only when the job has changed.
            let checked = FilterKind::Scope..=if is_stale { FilterKind::Rules } else { FilterKind::Scope };
            match cluster.node(alloc.node).status {
                NodeStatus::Down => plan.stops.push((id, StopReason::NodeFailed)),
                _ if !is_wanted => plan.stops.push((id, StopReason::ScaledDown)),
                NodeStatus::Drained => plan.stops.push((id, StopReason::Drained)),
                NodeStatus::Cordoned if is_stale => plan.stops.push((id, StopReason::ChangedWhileCordoned)),
                NodeStatus::Draining if is_stale => {}
                _ if !context.still_passes(id, checked) => plan.stops.push((id, StopReason::NodeUnsuited)),
                _ if !is_stale => self.canaries.extend(alloc.canary.then_some(id)),
                _ if context.updates_in_place(id) => plan.updates.push(id),
                _ => self.outdated.push(id),
            }
        }
    }

    fn sort_ended(&mut self, cluster: &Cluster, plan: &mut Plan) {
        if !self.job.spec.kind.is_batch() {
            // The evaluation that follows an eviction is the one that stops the allocation, so it sees no gap yet.
            let evicted = self
                .group
                .ended
                .iter()
                .map(|id| cluster.alloc(*id))
                .filter(|it| it.status == AllocStatus::Evicted);
            self.served.extend(evicted.map(|alloc| (alloc.node, alloc.index)));
            plan.forget.extend(&self.group.ended);
            return;
        }
        // However a sysbatch allocation has ended, it runs again only with other tasks.
        let is_done = |id: &AllocId| {
            let alloc = cluster.alloc(*id);
            alloc.revision == self.job.revision || alloc.spec.same_tasks(&self.group.spec)
        };
        self.served.extend(
            self.group
                .last_runs
                .iter()
                .filter(|(_, id)| is_done(id))
                .map(|(place, _)| *place),
        );
        plan.forget.extend(self.group.ended.iter().filter(|id| !is_done(id)));
    }

    /// A gap gets the job's current version, whether or not that has been promoted.
    fn fill_gaps(&self, context: &mut ControllerContext, plan: &mut Plan) {
        let newcomer = context.request(self.id, 0);
        for (node, indexes) in context.nodes_with_indexes(self.group.spec.count) {
            let mut gaps = indexes.filter(|index| !self.served.contains(&(node, *index))).peekable();
            if gaps.peek().is_some() && context.passes(&newcomer, node, &[], FilterKind::Status..=FilterKind::Rules) {
                plan.requests
                    .extend(gaps.map(|index| Request { index, only: Some(node), ..newcomer.clone() }));
            }
        }
    }

    /// Replaces as many outdated allocations as may go now, and returns how the deployment stands.
    fn update(&self, context: &ControllerContext, plan: &mut Plan) -> DeploymentStatus {
        let cluster = context.cluster;
        let wanted_canaries = self.wanted_canaries(cluster);
        let room = self.room(context);
        let allowed = match wanted_canaries {
            0 => room,
            _ if room == 0 => 0,
            _ => wanted_canaries.saturating_sub(self.canaries.len()),
        };
        for &id in self.outdated.iter().take(allowed) {
            let request = replacement(context, id);
            // The old one stops whether or not the new one fits.
            plan.stops.extend(request.previous.zip(request.stops_previous));
            let only = Some(cluster.alloc(id).node);
            plan.requests
                .push_back(Request { canary: wanted_canaries > 0, stops_previous: None, only, ..request });
        }
        if wanted_canaries == 0 {
            let is_done = self.outdated.is_empty() && self.group.warming == 0;
            return if is_done {
                DeploymentStatus::Idle
            } else {
                DeploymentStatus::Running
            };
        }
        if room > 0 {
            plan.deferred
                .insert(self.id, self.outdated.len().saturating_sub(allowed) as u32);
        }
        match self.canaries.iter().filter(|id| cluster.alloc(**id).healthy).count() >= wanted_canaries {
            true => DeploymentStatus::AwaitsPromotion,
            false => DeploymentStatus::Running,
        }
    }

    /// The job's `canary` is a percentage of the nodes to update. It is 0 once they are promoted.
    fn wanted_canaries(&self, cluster: &Cluster) -> usize {
        if self.job.deployment.is_none_or(|deployment| deployment.promoted) {
            return 0;
        }
        if self.outdated.is_empty() {
            let progress = Watch::current(cluster, self.group.job).and_then(|watch| watch.groups.get(&self.id));
            return progress.map_or(0, |progress| progress.canaries as usize);
        }
        let Update { canary: percent, max_parallel, .. } = self.group.spec.update;
        (percent as usize * (self.outdated.len() + self.canaries.len()))
            .div_ceil(100)
            .min(max_parallel as usize)
    }

    /// Only the deployment's allocations of unknown health take up `max_parallel`. So even a failed deployment
    /// replaces another wave at each evaluation.
    fn room(&self, context: &ControllerContext) -> usize {
        let most @ 1.. = self.group.spec.update.max_parallel as usize else {
            return usize::MAX;
        };
        let Some(watch) = Watch::current(context.cluster, self.group.job) else {
            return most;
        };
        let is_awaited = |id: &AllocId| {
            let alloc = context.cluster.alloc(*id);
            watch.has_member(*id, alloc) && !alloc.healthy && !alloc.is_overdue(context.now)
        };
        most.saturating_sub(self.group.running().filter(is_awaited).count())
    }
}

/// Whether outdated allocations are left, and no deployment will ask for the next wave since one has failed.
pub(super) fn is_unattended(cluster: &Cluster, job: JobId) -> bool {
    let has_failed = Watch::current(cluster, job).is_some_and(Watch::has_failed);
    has_failed
        && cluster
            .groups_of(job)
            .iter()
            .any(|group| !cluster.group(*group).stale.is_empty())
}

/// What an unfinished update waits for. With canaries the pending count does not say, as it includes nodes to come.
pub(super) fn why_stuck(cluster: &Cluster, job: JobId) -> Option<String> {
    if is_unattended(cluster, job) {
        return Some("once a system job's deployment has failed, Nomad updates one wave at each evaluation".into());
    }
    let on_trial = Watch::current(cluster, job)?
        .groups
        .values()
        .any(|progress| progress.canaries > 0);
    let is_warming = cluster.groups_of(job).iter().any(|group| cluster.group(*group).warming > 0);
    let why = match is_warming {
        true => "a canary never turned healthy",
        false => "a canary is missing, and one starts only in place of the old version, on a node with room for it",
    };
    on_trial.then(|| why.into())
}
