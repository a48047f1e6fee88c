//! Sorts the allocations of a service or batch group by what must become of them.

use super::{RolloutRules, Subject};
use crate::engine::cluster::{Alloc, AllocStatus};
use crate::engine::controller::{ControllerContext, Plan};
use crate::model::{AllocId, GroupId, Millis, NodeStatus};
use crate::record::StopReason;

/// The delay after a crash doubles at most this many times, so that it cannot overflow.
const MOST_DOUBLINGS: usize = 16;

/// One group's allocations. Each list is in order of index.
pub(super) struct Survey<'a> {
    pub subject: Subject<'a>,
    /// These run and may stay where they are, or have crashed for good and wait for their turn in an update.
    pub staying: Vec<AllocId>,
    /// These are running canaries that wait for promotion.
    pub canaries: Vec<AllocId>,
    /// These must move to another node now.
    pub migrating: Vec<AllocId>,
    /// These ran on a node that has failed.
    pub lost: Vec<AllocId>,
    /// These have crashed or were stopped by hand, and are due to be replaced.
    pub crashed: Vec<AllocId>,
    /// These have crashed or finished, and are not to be replaced now.
    pub resting: Vec<AllocId>,
    /// These are the resting ones that would be due if their deployment had not failed.
    pub withheld: Vec<AllocId>,
}

impl<'a> Survey<'a> {
    /// Sorts the group's allocations. Those that must simply stop or be forgotten go straight into the plan.
    pub fn take(context: &mut ControllerContext, subject: Subject<'a>, plan: &mut Plan) -> Self {
        let mut survey = Self {
            subject,
            staying: Vec::with_capacity(subject.group.running_count()),
            canaries: Vec::new(),
            migrating: Vec::new(),
            lost: Vec::new(),
            crashed: Vec::new(),
            resting: Vec::new(),
            withheld: Vec::new(),
        };
        let mut may_migrate = migration_room(context, subject.id, subject.watch.is_some());
        for id in context.allocs_by_index(subject.id) {
            if subject.cluster.alloc(id).status == AllocStatus::Running {
                survey.sort_running(id, &mut may_migrate, plan);
            } else {
                survey.sort_ended(id, context.now, plan);
            }
        }
        survey
    }

    /// Returns the allocations that hold an index.
    pub fn index_holders(&self) -> impl Iterator<Item = AllocId> {
        [&self.staying, &self.migrating, &self.crashed, &self.resting]
            .into_iter()
            .flatten()
            .copied()
    }

    /// Returns the allocations that count toward the group's `count`.
    pub fn members(&self) -> impl Iterator<Item = AllocId> {
        self.index_holders().filter(|id| !self.subject.cluster.alloc(*id).canary)
    }

    /// Returns whether this is a canary of a deployment that has failed or been superseded.
    fn is_cancelled_canary(&self, alloc: &Alloc) -> bool {
        alloc.canary && (self.subject.deployment_failed() || alloc.revision != self.subject.job.revision)
    }

    fn sort_running(&mut self, id: AllocId, may_migrate: &mut usize, plan: &mut Plan) {
        let Subject { cluster, job, .. } = self.subject;
        let alloc = cluster.alloc(id);
        match cluster.node(alloc.node).status {
            NodeStatus::Down => {
                plan.stops.push((id, StopReason::NodeFailed));
                if !alloc.canary {
                    self.lost.push(id);
                }
            }
            _ if self.is_cancelled_canary(alloc) => {
                let is_rolled_back = alloc.version > job.version;
                let reason = if is_rolled_back {
                    StopReason::RolledBack
                } else {
                    StopReason::CanaryCancelled
                };
                plan.stops.push((id, reason));
            }
            NodeStatus::Drained => self.migrating.push(id),
            NodeStatus::Draining if *may_migrate > 0 => {
                *may_migrate -= 1;
                self.migrating.push(id);
            }
            _ if alloc.canary => self.canaries.push(id),
            _ => self.staying.push(id),
        }
    }

    fn sort_ended(&mut self, id: AllocId, now: Millis, plan: &mut Plan) {
        let Subject { cluster, rules, .. } = self.subject;
        let alloc = cluster.alloc(id);
        if self.is_cancelled_canary(alloc) {
            plan.forget.push(id);
            return;
        }
        let Some(due) = replacement_time(alloc, rules) else {
            self.sort_ended_for_good(id, plan);
            return;
        };
        let was_evicted = alloc.status == AllocStatus::Evicted;
        let is_held_back = self
            .subject
            .current_watch()
            .is_some_and(|watch| watch.holds_back(id, alloc));
        if was_evicted && rules.migrates_beside_waves {
            plan.forget.push(id);
            self.migrating.push(id);
        } else if !was_evicted && is_held_back {
            self.resting.push(id);
            if self.subject.deployment_failed() {
                self.withheld.push(id);
            }
        } else if due <= now {
            self.crashed.push(id);
        } else {
            plan.not_before = Some(plan.not_before.map_or(due, |earliest| earliest.min(due)));
            self.resting.push(id);
        }
    }

    /// Sorts an allocation that has finished, or has no attempts left. Only a change of its job brings it back.
    fn sort_ended_for_good(&mut self, id: AllocId, plan: &mut Plan) {
        let Subject { cluster, group, job, rules, .. } = self.subject;
        let alloc = cluster.alloc(id);
        if alloc.revision == job.revision {
            self.resting.push(id);
        } else if job.spec.kind.is_batch() {
            plan.forget.push(id);
        } else if alloc.spec.same_tasks(&group.spec) {
            self.resting.push(id);
        } else if rules.keeps_crashed {
            self.staying.push(id);
        } else {
            plan.forget.push(id);
        }
    }
}

/// Returns how many of a group's allocations a drain may move now, before its deadline.
pub fn migration_room(context: &ControllerContext, id: GroupId, is_watched: bool) -> usize {
    let cluster = context.cluster;
    let group = cluster.group(id);
    if cluster.job(group.job).spec.kind.is_batch() {
        return 0;
    }
    // Nomad's drains ask only that an allocation's health be known, so one that is reported unhealthy counts as well.
    let has_known_health = |alloc: &Alloc| alloc.healthy || (is_watched && alloc.is_overdue(context.now));
    let available = group.running().filter(|id| has_known_health(cluster.alloc(*id))).count();
    let must_stay = group.spec.count.saturating_sub(group.spec.migrate_parallel);
    available.saturating_sub(must_stay as usize)
}

/// Returns when an allocation that has ended is to be replaced, or `None` if it never is.
fn replacement_time(alloc: &Alloc, rules: RolloutRules) -> Option<Millis> {
    let crashed_at = match alloc.status {
        AllocStatus::Crashed(time) => time,
        AllocStatus::Evicted => return Some(Millis(0)),
        _ => return None,
    };
    if !rules.follows_job_timing {
        return Some(crashed_at);
    }
    let reschedule = alloc.spec.reschedule;
    let recent_crashes = alloc
        .crashes
        .iter()
        .filter(|(_, time)| *time + reschedule.interval > crashed_at)
        .count();
    if reschedule
        .attempts
        .is_some_and(|attempts| recent_crashes >= attempts as usize)
    {
        return None;
    }
    let doubled = Millis(reschedule.delay.0 << alloc.crashes.len().min(MOST_DOUBLINGS));
    let longest = reschedule.max_delay.max(reschedule.delay);
    Some(crashed_at + doubled.min(longest))
}
