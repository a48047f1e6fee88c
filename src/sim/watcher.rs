//! Nomad's deployment watcher. It follows every change of a job, marks the versions that prove stable, and fails
//! a deployment that misses a deadline.

use super::{Log, Sim, agenda::Timer};
use crate::engine::cluster::{AllocStatus, Change, GroupProgress, Release, Watch, WatchState};
use crate::engine::controller::{Plan, Trigger};
use crate::engine::pipeline::PlanChange;
use crate::model::{AllocId, GroupId, JobId, Millis};
use crate::record::DeploymentStatus;

impl Sim {
    fn is_watched(&self, job: JobId) -> bool {
        self.policy.controller.watches_every_change() && !self.cluster.job(job).spec.kind.is_batch()
    }

    /// The watch on the job's current revision, while its deployment runs.
    pub(super) fn running_watch(&self, job: JobId) -> Option<&Watch> {
        self.cluster
            .current_watch(job)
            .filter(|watch| watch.state == WatchState::Running)
    }

    fn release(&self, id: GroupId) -> Release {
        let group = self.cluster.group(id);
        let job = self.cluster.job(group.job);
        Release { spec: group.spec.clone(), version: job.version, revision: job.revision }
    }

    /// Takes in a job that was running before anything watched it: an imported one, or one of another policy.
    /// Whatever it ran before its latest deployment began is taken to be stable.
    pub(super) fn meet_watcher(&mut self, id: JobId) {
        let job = self.cluster.job(id);
        if !self.is_watched(id) || self.cluster.watch(id).is_some() || self.cluster.allocs_of(id).next().is_none() {
            return;
        }
        let watch = match job.deployment {
            Some(_) => Watch { stable: job.previous.clone(), ..Watch::default() },
            None => Watch {
                revision: job.revision,
                version: job.version,
                stable: Some((job.spec.clone(), job.version)),
                ..Watch::default()
            },
        };
        self.cluster.apply(Change::Watch(id, watch));
    }

    /// The first plan for a revision starts its deployment, and says how much that is to place.
    pub(super) fn watch_plan(&mut self, id: JobId, plan: &Plan, log: &mut Log) {
        if !self.is_watched(id) {
            return;
        }
        self.meet_watcher(id);
        self.note_skipped_promotion(id, plan, log);
        if self.cluster.current_watch(id).is_some() {
            return;
        }
        let job = self.cluster.job(id);
        let earlier = self.cluster.watch(id).cloned().unwrap_or_default();
        // Nomad never puts a system job's failed deployment aside, so no later revision gets one of its own.
        if job.spec.kind.on_every_node() && matches!(earlier.state, WatchState::Failed { .. }) {
            let watch = Watch {
                revision: job.revision,
                version: job.version,
                state: earlier.state,
                ..Watch::default()
            };
            return self.cluster.apply(Change::Watch(id, watch));
        }
        let mut watch = Watch {
            revision: job.revision,
            version: job.version,
            stable: earlier.stable.filter(|(spec, _)| spec.kind == job.spec.kind),
            released: earlier.released,
            ..Watch::default()
        };
        for &group in self
            .cluster
            .groups_of(id)
            .iter()
            .filter(|group| self.cluster.group(**group).wanted)
        {
            let progress = self.starting_progress(group, plan);
            if progress.canaries == 0 {
                watch.released.insert(group, self.release(group));
            }
            if progress.wanted > 0 && self.cluster.group(group).spec.update.max_parallel > 0 {
                watch.groups.insert(group, progress);
            }
        }
        watch.state = match job.deployment.map(|deployment| deployment.status) {
            Some(DeploymentStatus::Failed) => WatchState::Failed { placed: self.cluster.placed() },
            _ if watch.groups.is_empty() => WatchState::Over,
            _ => WatchState::Running,
        };
        self.cluster.apply(Change::Watch(id, watch));
    }

    fn starting_progress(&self, id: GroupId, plan: &Plan) -> GroupProgress {
        let group = self.cluster.group(id);
        let requests = || plan.requests.iter().filter(|request| request.group == id);
        let current = || group.current.iter().map(|(_, alloc)| self.cluster.alloc(*alloc));
        let canaries = requests().filter(|it| it.canary).count() + current().filter(|it| it.canary).count();
        let healthy = current().filter(|alloc| alloc.healthy).count() as u32;
        let (wanted, canaries) = match self.cluster.job(group.job).spec.kind.on_every_node() {
            true if group.spec.count == 0 => (0, 0),
            true => (group.running_count().max(requests().count()) as u32, canaries as u32),
            false => (group.spec.count, if canaries > 0 { group.spec.update.canary } else { 0 }),
        };
        GroupProgress { wanted, canaries, healthy, deadline: None }
    }

    /// Names the two ways in which Nomad runs a version that was never promoted as if it had been.
    fn note_skipped_promotion(&self, id: JobId, plan: &Plan, log: &mut Log) {
        let job = self.cluster.job(id);
        let Some(watch) = self.cluster.watch(id).filter(|watch| watch.version == job.version) else {
            return;
        };
        let on_trial = |group: GroupId| watch.groups.get(&group).is_some_and(|progress| progress.canaries > 0);
        if !plan
            .requests
            .iter()
            .any(|it| on_trial(it.group) && !it.canary && it.revision == job.revision)
        {
            return;
        }
        let (name, version) = (&job.spec.name, job.version);
        log.note(|| match job.spec.kind.on_every_node() {
            true => format!("Nomad gives version {version} to each node that lacks {name}, though it is not promoted."),
            false => format!(
                "Nothing of the old version of {name} is left, so Nomad asks for no canaries: \
                 version {version} takes over without a promotion."
            ),
        });
    }

    /// Takes in the allocations that an evaluation has placed or updated in place, and whether work is left.
    pub(super) fn watch_evaluation(&mut self, job: JobId, progress: DeploymentStatus) {
        if !self.is_watched(job) {
            return;
        }
        let entries = self
            .plan_so_far
            .changes
            .iter()
            .filter(|(entry, _)| matches!(entry, PlanChange::Placed | PlanChange::Updated));
        let joined: Vec<AllocId> = entries.map(|(_, alloc)| *alloc).collect();
        for &id in &joined {
            let alloc = self.cluster.alloc(id);
            if !alloc.spec.healthy {
                let timer = Timer::HealthyDeadline(id, alloc.revision);
                self.agenda.set_timer(self.now + alloc.spec.update.healthy_deadline, timer);
            }
        }
        self.watch_allocs(job, &joined);
        let is_warm = |group: &GroupId| self.cluster.group(*group).warming == 0;
        let complete = progress == DeploymentStatus::Idle && self.cluster.groups_of(job).iter().all(is_warm);
        if let Some(watch) = self.running_watch(job).filter(|_| complete) {
            let stable = Some((self.cluster.job(job).spec.clone(), watch.version));
            let watch = Watch { state: WatchState::Over, groups: Default::default(), stable, ..watch.clone() };
            self.cluster.apply(Change::Watch(job, watch));
        }
    }

    /// Takes in allocations that have just joined the deployment, or just turned healthy. The first to join
    /// starts its group's progress deadline, and each healthy one starts it again.
    pub(super) fn watch_allocs(&mut self, job: JobId, allocs: &[AllocId]) {
        let Some(mut watch) = self.running_watch(job).filter(|_| !allocs.is_empty()).cloned() else {
            return;
        };
        for &id in allocs {
            let alloc = self.cluster.alloc(id);
            let Some(progress) = watch
                .groups
                .get_mut(&alloc.group)
                .filter(|_| alloc.revision == watch.revision)
            else {
                continue;
            };
            progress.healthy += u32::from(alloc.healthy);
            if alloc.healthy || progress.deadline.is_none() {
                self.restart_deadline(alloc.group, progress);
            }
        }
        self.cluster.apply(Change::Watch(job, watch));
    }

    pub(super) fn watch_promotion(&mut self, job: JobId) {
        let Some(mut watch) = self.running_watch(job).cloned() else { return };
        for (&group, progress) in &mut watch.groups {
            progress.canaries = 0;
            watch.released.insert(group, self.release(group));
            if progress.deadline.is_some() {
                self.restart_deadline(group, progress);
            }
        }
        self.cluster.apply(Change::Watch(job, watch));
    }

    fn restart_deadline(&mut self, id: GroupId, progress: &mut GroupProgress) {
        let group = self.cluster.group(id);
        let allowed @ Millis(1..) = group.spec.update.progress_deadline else { return };
        // A timer that is already set will find the later deadline when it goes off.
        if progress.deadline.is_none_or(|deadline| deadline <= self.now) {
            self.agenda
                .set_timer(self.now + allowed, Timer::GroupDeadline(id, self.cluster.job(group.job).revision));
        }
        progress.deadline = Some(self.now + allowed);
    }

    /// Fails the deployment of that revision, if the group's progress deadline has passed and any group is behind.
    pub(super) fn check_group_deadline(&mut self, id: GroupId, revision: u32, log: &mut Log) {
        let group = self.cluster.group(id);
        let Some(watch) = self.running_watch(group.job).filter(|watch| watch.revision == revision) else {
            return;
        };
        let Some(&GroupProgress { wanted, canaries, deadline: Some(deadline), .. }) = watch.groups.get(&id) else {
            return;
        };
        if deadline > self.now {
            self.agenda.set_timer(deadline, Timer::GroupDeadline(id, revision));
            return;
        }
        let is_done = canaries == 0 && group.current.len() as u32 - group.warming >= wanted;
        let behind: Vec<GroupId> = watch
            .groups
            .iter()
            .filter(|(_, it)| it.is_behind())
            .map(|(id, _)| *id)
            .collect();
        if !is_done && !behind.is_empty() {
            let reverts = behind
                .iter()
                .any(|group| self.cluster.group(*group).spec.update.auto_revert);
            self.fail_watched(group.job, reverts, "misses its progress deadline", log);
        }
    }

    pub(super) fn pass_healthy_deadline(&mut self, id: AllocId, revision: u32, log: &mut Log) {
        let alloc = self.cluster.alloc(id);
        if alloc.status == AllocStatus::Running && alloc.revision == revision {
            let job = alloc.job;
            self.watch_unhealthy(id, log);
            // A drain that was waiting to hear of its health can go on.
            if !self.draining.is_empty() {
                self.trigger(job, Trigger::WarmedUp(&[id]));
            }
        }
    }

    /// An allocation has crashed before it was healthy, or has passed its `healthy_deadline`. That fails its
    /// deployment at once, unless there is both a progress deadline to wait for and a way to replace it.
    pub(super) fn watch_unhealthy(&mut self, id: AllocId, log: &mut Log) {
        let alloc = self.cluster.alloc(id);
        let job = alloc.job;
        if !self
            .running_watch(job)
            .is_some_and(|watch| watch.has_member(id, alloc) && !alloc.healthy)
        {
            return;
        }
        let is_out_of_attempts = alloc
            .spec
            .reschedule
            .attempts
            .is_some_and(|most| alloc.crashes.len() >= most as usize);
        let is_final = is_out_of_attempts || self.cluster.job(job).spec.kind.on_every_node();
        match is_final || alloc.spec.update.progress_deadline == Millis(0) {
            true => self.fail_watched(job, alloc.spec.update.auto_revert, "has an unhealthy allocation", log),
            false => self.agenda.enqueue(&self.cluster, job),
        }
    }

    fn fail_watched(&mut self, job: JobId, reverts: bool, cause: &str, log: &mut Log) {
        let Some(watch) = self.running_watch(job).cloned() else { return };
        // To return to the very spec that has just failed would go on for ever.
        let target = watch
            .stable
            .clone()
            .filter(|(spec, _)| reverts && *spec != self.cluster.job(job).spec);
        let has_nowhere_to_go = reverts && target.is_none();
        let is_pending = |group: &GroupId| self.cluster.group(*group).pending > 0;
        let gives_up = target.is_none() && self.cluster.groups_of(job).iter().any(is_pending);
        let state = WatchState::Failed { placed: self.cluster.placed() };
        self.cluster.apply(Change::Watch(job, Watch { state, ..watch }));
        self.fail_deployment(job, cause, target, log);
        if has_nowhere_to_go {
            log.note(|| "Nothing reverts: no other version of the job has had a deployment that succeeded.".into());
        }
        if gives_up && !self.cluster.job(job).spec.kind.on_every_node() {
            log.note(|| "Nomad gives up on what was pending, even if room appears, until the job changes.".into());
        }
    }
}
