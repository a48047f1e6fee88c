//! A new version from its start to its promotion, rollback or deadline.

use super::{Log, Sim, agenda::Timer, bundle::with_count_of};
use crate::engine::cluster::{Alloc, Change, Deployment, Job};
use crate::model::{AllocId, JobId, JobSpec, Millis, Update};
use crate::problem::Problem;
use crate::record::{DeploymentStatus, count};
use crate::systems::kubernetes::model::PodRule;
use std::rc::Rc;

impl Sim {
    fn updates(&self, job: JobId) -> impl Iterator<Item = Update> {
        self.cluster.job(job).spec.groups.iter().map(|group| group.update)
    }

    fn canaries(&self, job: JobId) -> Vec<AllocId> {
        let ended = self
            .cluster
            .groups_of(job)
            .iter()
            .flat_map(|group| &self.cluster.group(*group).ended)
            .copied();
        self.cluster
            .allocs_of(job)
            .chain(ended)
            .filter(|id| self.cluster.alloc(*id).canary)
            .collect()
    }

    fn set_deployment(&mut self, job: JobId, deployment: Option<Deployment>, log: &mut Log) {
        self.change(Change::Job(job, Job { deployment, ..self.cluster.job(job).clone() }), log);
    }

    /// Starts the job's deployment, or starts it again.
    pub(super) fn begin_deployment(&mut self, job: JobId, promoted: bool, log: &mut Log) {
        let deployment = Deployment { status: DeploymentStatus::Running, promoted, progressed: self.now };
        self.set_deployment(job, Some(deployment), log);
        self.current_mut().deploying.insert(job);
        self.arm_deadline(job);
        self.agenda.enqueue(&self.cluster, job);
    }

    fn deadline(&self, job: JobId) -> Option<Millis> {
        let watched = self.updates(job).filter(|update| update.max_parallel > 0);
        let allowed = watched
            .map(|update| update.progress_deadline)
            .filter(|limit| limit.0 > 0)
            .min()?;
        let applies = self.policy.controller.has_deadlines() && !self.cluster.job(job).spec.kind.is_batch();
        Some(self.cluster.job(job).deployment.filter(|_| applies)?.progressed + allowed)
    }

    fn arm_deadline(&mut self, job: JobId) {
        if let Some(deadline) = self.deadline(job) {
            self.agenda.set_timer(deadline, Timer::ProgressDeadline(job));
        }
    }

    pub(super) fn note_progress(&mut self, job: JobId) {
        let state = self.cluster.job(job);
        if let Some(deployment) = state.deployment {
            let deployment = Some(Deployment { progressed: self.now, ..deployment });
            self.cluster.apply(Change::Job(job, Job { deployment, ..state.clone() }));
        }
    }

    /// Takes in how the controller found the deployment. Returns `true` if its plan is out of date now.
    pub(super) fn follow_deployment(&mut self, job: JobId, progress: DeploymentStatus, log: &mut Log) -> bool {
        use DeploymentStatus::{AwaitsPromotion, Failed, Idle, Running, Stuck};
        let Some(deployment) = self.cluster.job(job).deployment else { return false };
        let title = |sim: &Self| format!("{} v{}", sim.cluster.job(job).spec.name, sim.cluster.job(job).version);
        match (deployment.status, progress) {
            (Failed, _) | (AwaitsPromotion, AwaitsPromotion) | (Running, Running) => {}
            (_, Idle) => {
                self.set_deployment(job, None, log);
                log.note(|| format!("The deployment of {} is complete.", title(self)));
            }
            (_, AwaitsPromotion) if self.updates(job).filter(|it| it.canary > 0).all(|it| it.auto_promote) => {
                self.lift_canaries(job, log);
                log.note(|| format!("The canaries of {} are healthy, and are promoted unasked.", title(self)));
                return true;
            }
            (_, AwaitsPromotion) => {
                self.set_deployment(job, Some(Deployment { status: AwaitsPromotion, ..deployment }), log);
                log.note(|| format!("The canaries of {} are healthy, and wait for promotion.", title(self)));
            }
            (was, _) => {
                self.set_deployment(job, Some(Deployment { status: Running, ..deployment }), log);
                self.current_mut().deploying.insert(job);
                if was != Stuck {
                    self.note_progress(job);
                    self.arm_deadline(job);
                }
            }
        }
        false
    }

    /// At rest, a deployment that is still running is stuck.
    pub(super) fn mark_if_stuck(&mut self, job: JobId, log: &mut Log) {
        let running = self
            .cluster
            .job(job)
            .deployment
            .filter(|it| it.status == DeploymentStatus::Running);
        let Some(deployment) = running else { return };
        self.set_deployment(job, Some(Deployment { status: DeploymentStatus::Stuck, ..deployment }), log);
        if log.is_kept() {
            let holdup = self.holdup(job);
            log.note(|| format!("The deployment of {} is stuck: {holdup}.", self.cluster.job(job).spec.name));
        }
    }

    /// What an unfinished deployment waits for.
    fn holdup(&self, job: JobId) -> String {
        // A copy of the parts is asked, so that keeping a log changes nothing.
        let mut policy = self.policy.clone();
        let (controller, mut world) = policy.planner(&self.cluster, &self.plan_so_far, self.now);
        if let Some(holdup) = controller.holdup(&mut world, job) {
            return holdup;
        }
        let groups = || self.cluster.groups_of(job).iter().map(|group| self.cluster.group(*group));
        match (groups().map(|it| it.pending).sum::<u32>(), groups().map(|it| it.warming).sum::<u32>()) {
            (0, 0) => "there is no node to place the rest on".into(),
            (0, unhealthy) => format!("{} never turned healthy", count(unhealthy, &self.policy.words.alloc)),
            (pending, _) => format!("{} found no node", count(pending, &self.policy.words.alloc)),
        }
    }

    fn lift_canaries(&mut self, job: JobId, log: &mut Log) {
        for id in self.canaries(job) {
            self.change(Change::Alloc(id, Alloc { canary: false, ..self.cluster.alloc(id).clone() }), log);
        }
        self.watch_promotion(job);
        self.begin_deployment(job, true, log);
    }

    /// Whether the job has gone back to an earlier version, as one with `auto_revert` does in some runs only.
    fn was_reverted(&self, job: JobId) -> bool {
        let job = self.cluster.job(job);
        job.version < job.highest_version
    }

    pub(super) fn promote(&mut self, name: &str, log: &mut Log) -> Result<(), Problem> {
        let job = self.live_job(name)?;
        let refusal = match self.cluster.job(job).deployment {
            Some(Deployment { status: DeploymentStatus::AwaitsPromotion, .. }) => None,
            Some(Deployment { status: DeploymentStatus::Failed, .. }) => Some("its deployment has failed".into()),
            Some(Deployment { promoted: false, .. }) if self.updates(job).any(|update| update.canary > 0) => {
                Some(format!("every canary must be placed and healthy, and {}", self.holdup(job)))
            }
            _ if self.was_reverted(job) => Some("its deployment was reverted".into()),
            // Canaries are made only beside an older allocation, and whether one runs can be a matter of luck.
            _ if self.updates(job).any(|update| update.canary > 0) => Some("it has no canaries that wait".into()),
            _ => {
                let advice = "deploy it with `canary` first";
                return Err(Problem::new(format!("cannot promote {name}: it has no canaries that wait; {advice}")));
            }
        };
        if let Some(refusal) = refusal {
            return Err(Problem::of_this_run(format!("cannot promote {name}: {refusal}")));
        }
        self.lift_canaries(job, log);
        log.action(|| format!("Promote {name}: version {} takes over.", self.cluster.job(job).version));
        Ok(())
    }

    pub(super) fn rollback(&mut self, name: &str, log: &mut Log) -> Result<(), Problem> {
        let job = self.live_job(name)?;
        let reverted = self.was_reverted(job);
        let refusal = || {
            let message = format!(
                "cannot roll {name} back: it has no earlier version to go to, and a rollback goes back only one"
            );
            if reverted {
                Problem::of_this_run(message)
            } else {
                Problem::new(message)
            }
        };
        let (spec, version) = self.cluster.job(job).previous.clone().ok_or_else(refusal)?;
        // `kubectl rollout undo` brings back only the template.
        let spec = match self.policy.honours(PodRule::Strategy.rule()) {
            true => with_count_of(&self.cluster.job(job).spec, &spec),
            false => spec,
        };
        self.revert(job, spec, version, log);
        log.action(|| format!("Roll {name} back to version {version}."));
        Ok(())
    }

    fn revert(&mut self, job: JobId, spec: Rc<JobSpec>, version: u32, log: &mut Log) {
        self.meet_watcher(job);
        let old = self.cluster.job(job).clone();
        self.remember(job, &old);
        let previous = old.previous.clone().filter(|_| version == old.version);
        self.put_job(job, Job { spec, version, revision: old.revision + 1, previous, ..old }, log);
        self.redeploy(job, true, log);
    }

    /// Starts a deployment for a revision that brings no new version. To Nomad it is a change like any other,
    /// which begins with canaries if the job asks for them, whatever was `promoted` before.
    pub(super) fn redeploy(&mut self, job: JobId, promoted: bool, log: &mut Log) {
        self.begin_deployment(job, promoted && !self.policy.controller.watches_every_change(), log);
    }

    pub(super) fn check_progress(&mut self, job: JobId, log: &mut Log) {
        let unfinished = |it: &Deployment| matches!(it.status, DeploymentStatus::Running | DeploymentStatus::Stuck);
        if self.cluster.job(job).deployment.filter(unfinished).is_none() {
            return;
        }
        if self.deadline(job).is_none_or(|deadline| deadline > self.now) {
            return self.arm_deadline(job);
        }
        let reverts = self.updates(job).any(|update| update.auto_revert);
        let target = self.cluster.job(job).previous.clone().filter(|_| reverts);
        self.fail_deployment(job, "misses its progress deadline", target, log);
    }

    /// Fails the job's deployment, and returns the job to the `target` spec and version if there is one.
    pub(super) fn fail_deployment(
        &mut self,
        job: JobId,
        cause: &str,
        target: Option<(Rc<JobSpec>, u32)>,
        log: &mut Log,
    ) {
        let old = self.cluster.job(job).clone();
        let outcome = match target {
            Some((spec, version)) => {
                self.revert(job, spec, version, log);
                match version == old.version {
                    true => format!("reverts to version {version} as it last succeeded, count included"),
                    false => format!("reverts to version {version}"),
                }
            }
            None => {
                let promoted = old.deployment.is_none_or(|deployment| deployment.promoted);
                let failed = Deployment { status: DeploymentStatus::Failed, promoted, progressed: self.now };
                self.set_deployment(job, Some(failed), log);
                self.agenda.enqueue(&self.cluster, job);
                "fails".into()
            }
        };
        log.note(|| format!("The deployment of {} {cause}, and {outcome}.", old.spec.name));
    }
}
