//! Sorts the allocations of a service or batch group by what must become of them.

use super::{Absence, Postponement, RolloutRules, Subject};
use crate::engine::cluster::{Alloc, AllocStatus};
use crate::engine::controller::context::sort_by_index;
use crate::engine::controller::{ControllerContext, Plan};
use crate::model::{AllocId, GroupId, Millis, NodeStatus};
use crate::record::StopReason;

/// One group's allocations. Each list is in order of index.
pub(super) struct Survey<'a> {
    pub subject: Subject<'a>,
    /// These run or are stranded, and may stay where they are, or have crashed for good and wait for an update.
    pub staying: Vec<AllocId>,
    /// These are running canaries that wait for promotion.
    pub canaries: Vec<AllocId>,
    /// These must move to another node now.
    pub migrating: Vec<AllocId>,
    /// These ran on a node that has failed.
    pub lost: Vec<AllocId>,
    /// These have crashed, are stranded or were stopped by hand, and are due to be replaced.
    pub crashed: Vec<AllocId>,
    /// These have crashed or finished, and are not to be replaced now.
    pub resting: Vec<AllocId>,
    /// These are the resting ones that would be due if their deployment had not failed.
    pub withheld: Vec<AllocId>,
    /// How many of the members are stranded, and so do not make the group too large.
    pub absent: usize,
    /// Whether a loss keeps this evaluation from replacing anything.
    pub is_postponed: bool,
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
            absent: 0,
            is_postponed: false,
        };
        let mut may_migrate = migration_room(context, subject.id, subject.watch.is_some());
        for id in context.allocs_by_index(subject.id) {
            if subject.cluster.alloc(id).status == AllocStatus::Running {
                survey.sort_running(id, &mut may_migrate, plan);
            } else {
                survey.sort_ended(id, context.now, plan);
            }
        }
        if !subject.group.stranded.is_empty() {
            survey.sort_all_stranded(plan);
        }
        survey.postpone_after_loss(context.now, plan);
        survey
    }

    fn sort_all_stranded(&mut self, plan: &mut Plan) {
        let Subject { cluster, group, outage_rules, .. } = self.subject;
        for &id in &group.stranded {
            self.sort_stranded(id, (outage_rules.absence)(cluster, id), plan);
        }
        for list in [&mut self.staying, &mut self.lost, &mut self.crashed] {
            sort_by_index(cluster, list);
        }
    }

    fn sort_stranded(&mut self, id: AllocId, absence: Absence, plan: &mut Plan) {
        let alloc = self.subject.cluster.alloc(id);
        match absence {
            Absence::Over => self.sort_lost(id, plan),
            _ if self.is_cancelled_canary(alloc) => plan.stops.push((id, StopReason::CanaryCancelled)),
            Absence::JustBegun => self.staying.push(id),
            _ if alloc.canary => self.canaries.push(id),
            Absence::Awaited => {
                self.absent += 1;
                self.staying.push(id);
            }
            Absence::ToReplace => {
                self.absent += 1;
                self.crashed.push(id);
            }
        }
    }

    fn sort_lost(&mut self, id: AllocId, plan: &mut Plan) {
        plan.stops.push((id, StopReason::NodeFailed));
        if !self.subject.cluster.alloc(id).canary {
            self.lost.push(id);
        }
    }

    /// Only this evaluation is held back. Any later one fills the group, even before the time is up.
    fn postpone_after_loss(&mut self, now: Millis, plan: &mut Plan) {
        let Subject { cluster, outage_rules, .. } = self.subject;
        let specs = self.lost.iter().map(|id| &*cluster.alloc(*id).spec);
        let Some(postponement) = specs.filter_map(outage_rules.postponement).min() else {
            return;
        };
        self.is_postponed = true;
        let lost = cluster.alloc_names(&self.lost);
        plan.note = Some(match postponement {
            Postponement::For(delay) => {
                plan.deadline = Some(plan.deadline.map_or(now + delay, |earlier| earlier.min(now + delay)));
                format!(
                    "Nothing replaces {lost} for {delay}, by which time a node that is only cut off has stopped it. \
                     Any other evaluation of the job ends that wait."
                )
            }
            Postponement::Indefinite => format!("Nothing replaces {lost} until its job is next evaluated."),
        });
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
        let cluster = self.subject.cluster;
        self.index_holders()
            .filter(|id| !cluster.alloc(*id).canary || cluster.alloc(*id).stranded().is_some())
    }

    /// Returns whether this is a canary of a deployment that has failed or been superseded.
    fn is_cancelled_canary(&self, alloc: &Alloc) -> bool {
        alloc.canary && (self.subject.deployment_failed() || alloc.revision != self.subject.job.revision)
    }

    fn sort_running(&mut self, id: AllocId, may_migrate: &mut usize, plan: &mut Plan) {
        let Subject { cluster, job, .. } = self.subject;
        let alloc = cluster.alloc(id);
        match cluster.node(alloc.node).status {
            NodeStatus::Down => self.sort_lost(id, plan),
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
    reschedule_time(alloc, crashed_at)
}

/// Returns when an allocation that fails at this time is replaced, or `None` if its job allows no attempt then.
pub fn reschedule_time(alloc: &Alloc, failed_at: Millis) -> Option<Millis> {
    let reschedule = alloc.spec.reschedule;
    let recent_crashes = alloc
        .crashes
        .iter()
        .filter(|(_, time)| *time + reschedule.interval > failed_at);
    let has_attempts_left = reschedule
        .attempts
        .is_none_or(|attempts| recent_crashes.count() < attempts as usize);
    has_attempts_left.then(|| failed_at + reschedule.delay_after(alloc.crashes.len()))
}
