//! Plans one group of a service or batch job: sorts its allocations by what must become of them, then acts.

use super::reconciler::{RolloutRules, Shrink, successor, wave};
use super::{ControllerContext, Plan};
use crate::engine::cluster::{Alloc, AllocStatus, Cluster, Release};
use crate::engine::pipeline::Request;
use crate::model::{AllocId, GroupId, Millis, NodeId, NodeStatus};
use crate::record::{DeploymentStatus, StopReason};
use std::collections::{BTreeMap, BTreeSet};

/// Each list is in order of index.
pub(super) struct Survey {
    group: GroupId,
    rollout_rules: RolloutRules,
    /// Running, and free to stay where they are; or crashed for good, and waiting to be updated.
    staying: Vec<AllocId>,
    /// Running canaries that wait for promotion.
    canaries: Vec<AllocId>,
    migrating: Vec<AllocId>,
    lost: Vec<AllocId>,
    /// Crashed or stopped by hand, and due to be replaced.
    crashed: Vec<AllocId>,
    /// Crashed or finished, and not to be replaced now.
    resting: Vec<AllocId>,
    /// Those of the resting that would be due, but for their deployment having failed.
    withheld: Vec<AllocId>,
}

impl Survey {
    pub fn new(world: &ControllerContext, id: GroupId, rollout_rules: RolloutRules, plan: &mut Plan) -> Self {
        let (cluster, group) = (world.cluster, world.cluster.group(id));
        let job = cluster.job(group.job);
        let failed = job
            .deployment
            .is_some_and(|deployment| deployment.status == DeploymentStatus::Failed);
        let cancelled = |alloc: &Alloc| alloc.canary && (failed || alloc.revision != job.revision);
        let [staying, canaries, migrating, lost, crashed, resting, withheld] = Default::default();
        let mut survey = Self {
            group: id,
            rollout_rules,
            staying,
            canaries,
            migrating,
            lost,
            crashed,
            resting,
            withheld,
        };
        let watch = cluster.current_watch(group.job);

        let mut allocs: Vec<AllocId> = group.running().chain(group.ended.iter().copied()).collect();
        allocs.sort_by_key(|id| (cluster.alloc(*id).index, *id));
        let mut may_migrate = migration_room(world, id);
        for id in allocs {
            let alloc = cluster.alloc(id);
            match (alloc.status, cluster.node(alloc.node).status) {
                (AllocStatus::Running, NodeStatus::Down) => {
                    plan.stops.push((id, StopReason::NodeFailed));
                    survey.lost.extend((!alloc.canary).then_some(id));
                }
                (AllocStatus::Running, _) if cancelled(alloc) => {
                    let rolled_back = alloc.version > job.version;
                    plan.stops.push((
                        id,
                        if rolled_back {
                            StopReason::RolledBack
                        } else {
                            StopReason::CanaryCancelled
                        },
                    ));
                }
                (AllocStatus::Running, NodeStatus::Drained) => survey.migrating.push(id),
                (AllocStatus::Running, NodeStatus::Draining) if may_migrate > 0 => {
                    may_migrate -= 1;
                    survey.migrating.push(id);
                }
                (AllocStatus::Running, _) if alloc.canary => survey.canaries.push(id),
                (AllocStatus::Running, _) => survey.staying.push(id),
                (status, _) => match replacement_time(alloc, status, rollout_rules) {
                    _ if cancelled(alloc) => plan.forget.push(id),
                    None if alloc.revision != job.revision && job.spec.kind.is_batch() => plan.forget.push(id),
                    None if alloc.revision != job.revision && !alloc.spec.same_tasks(&group.spec) => {
                        if rollout_rules.keeps_crashed {
                            &mut survey.staying
                        } else {
                            &mut plan.forget
                        }
                        .push(id)
                    }
                    Some(_) if status == AllocStatus::Evicted && rollout_rules.migrates_beside_waves => {
                        plan.forget.push(id);
                        survey.migrating.push(id);
                    }
                    Some(_)
                        if status != AllocStatus::Evicted && watch.is_some_and(|watch| watch.holds_back(id, alloc)) =>
                    {
                        survey.resting.push(id);
                        survey.withheld.extend(failed.then_some(id));
                    }
                    Some(time) if time <= world.now => survey.crashed.push(id),
                    time => {
                        plan.not_before = plan.not_before.into_iter().chain(time).min();
                        survey.resting.push(id);
                    }
                },
            }
        }
        survey
    }

    /// Returns how the group's deployment stands, and whether all that is left is a plain rolling update.
    /// Once `canarying` is set it lasts until the promotion, even if every allocation is lost.
    pub fn plan(
        mut self,
        world: &mut ControllerContext,
        plan: &mut Plan,
        canarying: &mut bool,
    ) -> (DeploymentStatus, bool) {
        let (cluster, group) = (world.cluster, world.cluster.group(self.group));
        let job = cluster.job(group.job);
        let is_canary = |id: &&AllocId| cluster.alloc(**id).canary;
        let quiet = plan.stops.is_empty() && self.migrating.is_empty() && self.canaries.is_empty();
        self.stop_surplus(cluster, plan);

        let stale = self
            .staying
            .iter()
            .copied()
            .filter(|id| cluster.alloc(*id).revision != job.revision);
        let (in_place, outdated): (Vec<AllocId>, Vec<AllocId>) = stale.partition(|id| world.updates_in_place(*id));
        plan.updates.extend(&in_place);

        let failed = job
            .deployment
            .is_some_and(|deployment| deployment.status == DeploymentStatus::Failed);
        let away = self
            .migrating
            .iter()
            .chain(&self.crashed)
            .chain(&self.resting)
            .filter(is_canary);
        let canaries: Vec<AllocId> = self.canaries.iter().chain(away).copied().collect();
        let unpromoted = job.deployment.is_some_and(|deployment| !deployment.promoted);
        let wanted_canaries = if unpromoted { group.spec.update.canary as usize } else { 0 };
        *canarying = wanted_canaries > 0 && (*canarying || !outdated.is_empty() || !canaries.is_empty());
        let canarying = *canarying;
        let held = canarying || failed;

        let mut taken: BTreeSet<u32> = self.occupants().map(|id| cluster.alloc(id).index).collect();
        let mut requests = Vec::new();
        if canarying && !failed && !(outdated.is_empty() && self.rollout_rules.deployments_hold_back) {
            let used: BTreeSet<u32> = canaries.iter().map(|id| cluster.alloc(*id).index).collect();
            let to_replace: BTreeSet<u32> = outdated.iter().map(|id| cluster.alloc(*id).index).collect();
            let free = (0..).filter(|index| outdated.is_empty() || !taken.contains(index));
            let indexes = to_replace.into_iter().chain(free);
            let indexes = indexes.filter(|index| !used.contains(index));
            let missing = indexes.take(wanted_canaries.saturating_sub(canaries.len()));
            requests.extend(missing.map(|index| Request { canary: true, ..world.request(self.group, index) }));
        }

        let keeps_old_version = canarying || failed && !self.rollout_rules.deployments_hold_back;
        let follow = |id: &AllocId| self.follow(world, *id, keeps_old_version);
        let present = self.occupants().filter(|id| !cluster.alloc(*id).canary).count();
        let short = (group.spec.count as usize).saturating_sub(present);
        // A failed deployment places one allocation for each that is lost, and its own crashes are first in line.
        let for_lost = self
            .withheld
            .iter()
            .chain(self.lost.iter().take(short))
            .take(self.lost.len());
        let mut fresh: Vec<Request> = self.crashed.iter().chain(for_lost).map(follow).collect();
        taken.extend(fresh.iter().map(|request| request.index));
        if !(held && self.rollout_rules.deployments_hold_back) {
            let indexes = (0..)
                .filter(|index| !taken.contains(index))
                .take(short.saturating_sub(self.lost.len()));
            fresh.extend(indexes.map(|index| self.newcomer(world, index, held)));
        }
        if !held {
            let leaving = self
                .migrating
                .iter()
                .chain(&self.lost)
                .filter(|_| self.rollout_rules.migrates_beside_waves);
            let leaving: Vec<AllocId> = leaving.copied().collect();
            plan.requests
                .extend(wave(world, self.group, outdated.iter().copied(), fresh.len(), &leaving));
        }
        let settled = outdated.is_empty() && fresh.is_empty() && self.migrating.is_empty() && group.warming == 0;
        requests.extend(fresh);
        for id in &self.migrating {
            let is_drained = cluster.alloc(*id).status == AllocStatus::Running;
            if is_drained && job.spec.kind.is_batch() && !self.rollout_rules.replaces_drained_batch {
                plan.stops.push((*id, StopReason::DrainDeadline));
            } else {
                plan.stops.extend(is_drained.then_some((*id, StopReason::Drained)));
                requests.push(follow(id));
            }
        }
        if self.rollout_rules.deployments_hold_back {
            // One plan starts no more than the group's count, canaries included.
            requests.truncate(group.spec.count as usize);
        }
        plan.requests.extend(requests);

        let ready = self.canaries.iter().filter(|id| cluster.alloc(**id).healthy).count() >= wanted_canaries;
        let status = match canarying {
            true if ready => DeploymentStatus::AwaitsPromotion,
            false if settled => DeploymentStatus::Idle,
            _ => DeploymentStatus::Running,
        };
        let by_tasks = outdated.iter().all(|id| !cluster.alloc(*id).spec.same_tasks(&group.spec));
        let at_home = self
            .staying
            .iter()
            .all(|id| cluster.node(cluster.alloc(*id).node).status.keeps_work());
        (status, quiet && !held && in_place.is_empty() && by_tasks && at_home)
    }

    /// The allocations that hold an index.
    fn occupants(&self) -> impl Iterator<Item = AllocId> {
        [&self.staying, &self.migrating, &self.crashed, &self.resting]
            .into_iter()
            .flatten()
            .copied()
    }

    /// While the group `keeps_old_version`, only canaries run the new one. Any other gets the newest version
    /// that a deployment watcher has seen released, or else its previous allocation's.
    fn follow(&self, world: &ControllerContext, id: AllocId, keeps_old_version: bool) -> Request {
        let (alloc, request) = (world.cluster.alloc(id), successor(world, id));
        if alloc.canary || !keeps_old_version {
            return Request { canary: alloc.canary, ..request };
        }
        let released = world
            .cluster
            .watch(alloc.job)
            .and_then(|watch| watch.released.get(&self.group));
        let own = || Release { spec: alloc.spec.clone(), version: alloc.version, revision: alloc.revision };
        let Release { spec, version, revision } = released.cloned().unwrap_or_else(own);
        Request { spec, version, revision, ..request }
    }

    fn newcomer(&self, world: &ControllerContext, index: u32, held: bool) -> Request {
        let request = world.request(self.group, index);
        let previous = world.cluster.job(request.job).previous.as_ref().filter(|_| held);
        let old = previous.and_then(|(job, version)| {
            Some((job.groups.iter().find(|group| group.name == request.spec.name)?.clone(), *version))
        });
        match old {
            Some((spec, version)) => Request { spec, version, revision: 0, ..request },
            None => request,
        }
    }

    fn stop_surplus(&mut self, cluster: &Cluster, plan: &mut Plan) {
        let group = cluster.group(self.group);
        let revision = cluster.job(group.job).revision;
        let members = || self.occupants().filter(|id| !cluster.alloc(*id).canary);
        let surplus = members().count().saturating_sub(group.spec.count as usize);
        if surplus == 0 {
            return;
        }
        let renewed: BTreeSet<u32> = group.current.iter().map(|(index, _)| *index).collect();
        let superseded = |alloc: &Alloc| alloc.revision != revision && renewed.contains(&alloc.index);
        let leaving: BTreeSet<AllocId> = self.migrating.iter().copied().collect();
        let crowding = if self.rollout_rules.shrink == Shrink::MostCrowded {
            crowding(cluster, self.group)
        } else {
            [].into()
        };
        let is_kept = |id: &AllocId| {
            let has_crashed =
                matches!(cluster.alloc(*id).status, AllocStatus::Crashed(_)) && !self.crashed.contains(id);
            self.rollout_rules.keeps_crashed && has_crashed && group.spec.count > 0
        };
        let mut order: Vec<AllocId> = members().filter(|id| !is_kept(id)).collect();
        order.sort_by_cached_key(|id| {
            let alloc = cluster.alloc(*id);
            let first = match self.rollout_rules.shrink {
                _ if superseded(alloc) => u32::MAX - alloc.index,
                Shrink::HighestIndex => alloc.index,
                Shrink::Newest => id.0,
                Shrink::MostCrowded => crowding.get(id).copied().unwrap_or(u32::MAX),
            };
            std::cmp::Reverse((superseded(alloc), leaving.contains(id), first, alloc.revision != revision, *id))
        });
        order.truncate(surplus);
        for id in &order {
            match cluster.alloc(*id) {
                alloc if alloc.status != AllocStatus::Running => plan.forget.push(*id),
                alloc if superseded(alloc) => plan.stops.push((*id, StopReason::Promoted)),
                _ => plan.stops.push((*id, StopReason::ScaledDown)),
            }
        }
        let gone: BTreeSet<AllocId> = order.into_iter().collect();
        for list in [&mut self.staying, &mut self.migrating, &mut self.crashed, &mut self.resting] {
            list.retain(|id| !gone.contains(id));
        }
    }
}

/// How many of a group's allocations a drain may move now, before its deadline.
pub fn migration_room(world: &ControllerContext, id: GroupId) -> usize {
    let (cluster, group) = (world.cluster, world.cluster.group(id));
    if cluster.job(group.job).spec.kind.is_batch() {
        return 0;
    }
    // Nomad's drains ask only that an allocation's health be known, so one that is overdue counts as well.
    let is_watched = cluster.watch(group.job).is_some();
    let has_health = |alloc: &Alloc| alloc.healthy || is_watched && alloc.is_overdue(world.now);
    let healthy = group.running().filter(|id| has_health(cluster.alloc(*id))).count();
    healthy.saturating_sub(group.spec.count.saturating_sub(group.spec.migrate_parallel) as usize)
}

/// Ranks a group's allocations so that stopping from the highest down always takes one from the fullest
/// value of its spread and, within that, from the node with the most, and then the busiest with other work.
fn crowding(cluster: &Cluster, id: GroupId) -> BTreeMap<AllocId, u32> {
    /// Numbers each item within its bin, and sorts by that number: round by round, one from each bin.
    fn deal<K: Ord>(items: Vec<AllocId>, bin: impl Fn(AllocId) -> K) -> Vec<AllocId> {
        let mut heights: BTreeMap<K, u32> = BTreeMap::new();
        let mut height = |id| *heights.entry(bin(id)).and_modify(|height| *height += 1).or_default();
        let mut dealt: Vec<(u32, AllocId)> = items.into_iter().map(|id| (height(id), id)).collect();
        dealt.sort_by_key(|(height, _)| *height);
        dealt.into_iter().map(|(_, id)| id).collect()
    }
    let group = cluster.group(id);
    let node = |alloc: AllocId| -> NodeId { cluster.alloc(alloc).node };
    let mut order: Vec<AllocId> = group.running().collect();
    let mut others: BTreeMap<NodeId, u64> = BTreeMap::new();
    for alloc in order.iter().map(|id| cluster.alloc(*id)) {
        *others.entry(alloc.node).or_insert(cluster.node(alloc.node).used.cpu) -= alloc.ask.cpu;
    }
    order.sort_by_cached_key(|alloc| (others[&node(*alloc)], node(*alloc)));
    order = deal(order, node);
    for spread in group.spec.spreads.iter().rev() {
        order = deal(order, |alloc| spread.attribute.on(&cluster.node(node(alloc)).node));
    }
    order.into_iter().zip(0..).collect()
}

/// When an allocation that has ended is to be replaced, if ever.
fn replacement_time(alloc: &Alloc, status: AllocStatus, rollout_rules: RolloutRules) -> Option<Millis> {
    let AllocStatus::Crashed(at) = status else {
        return (status == AllocStatus::Evicted).then_some(Millis(0));
    };
    if !rollout_rules.follows_job_timing {
        return Some(at);
    }
    let rules = alloc.spec.reschedule;
    let recent = alloc
        .crashes
        .iter()
        .filter(|(_, earlier)| *earlier + rules.interval > at)
        .count();
    let delay = Millis(rules.delay.0 << alloc.crashes.len().min(16)).min(rules.max_delay.max(rules.delay));
    rules
        .attempts
        .is_none_or(|attempts| recent < attempts as usize)
        .then_some(at + delay)
}
