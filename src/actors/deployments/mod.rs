//! The actor that follows a job's new version from its start to its promotion, its rollback or its deadline.
//!
//! The controller replaces the allocations, and says in each plan how the deployment stands. This actor keeps the
//! job's [`Deployment`] up to date from that, and `versions.rs` decides which changes make a new version.

mod versions;

pub use versions::Versioning;

use crate::engine::cluster::{Alloc, Change, Cluster, Deployment, Job};
use crate::engine::controller::{CanaryPhase, Controller, ControllerContext, Plan, with_count_of};
use crate::engine::kernel::{Actor, Kernel, Notice, PlanReview, TimerKind};
use crate::model::{AllocId, GroupId, JobId, JobSpec, Millis, Update};
use crate::problem::Problem;
use crate::record::{DeploymentStatus, Words, count};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Deployments {
    /// The jobs whose deployment has been running since the cluster was last at rest.
    recently_running: BTreeSet<JobId>,
    history: versions::History,
}

impl Deployments {
    /// Makes the job's canaries ordinary allocations, and lets the new version replace the rest.
    pub fn promote(&mut self, kernel: &mut Kernel, job: JobId) {
        for id in canaries(kernel.cluster(), job) {
            let alloc = Alloc { canary: false, ..kernel.cluster().alloc(id).clone() };
            kernel.commit(Change::Alloc(id, alloc));
        }
        kernel.notify(Notice::Promoted(job));
        self.begin(kernel, job, kernel.cluster().job(job).clone(), true);
    }

    /// Fails the job's deployment. If there is a `revert_to`, the job goes back to that spec and version.
    ///
    /// The `cause` continues the sentence "The deployment of web …".
    pub fn fail(&mut self, kernel: &mut Kernel, job: JobId, cause: &str, revert_to: Option<(Rc<JobSpec>, u32)>) {
        let old = kernel.cluster().job(job).clone();
        let outcome = match revert_to {
            Some((spec, version)) => {
                self.revert(kernel, job, spec, version);
                if version == old.version {
                    format!("reverts to version {version} as it last succeeded, count included")
                } else {
                    format!("reverts to version {version}")
                }
            }
            None => {
                let promoted = old.deployment.is_none_or(|deployment| deployment.promoted);
                let failed = Deployment { status: DeploymentStatus::Failed, promoted, progressed: kernel.now() };
                set_deployment(kernel, job, Some(failed));
                kernel.enqueue(job);
                "fails".into()
            }
        };
        kernel.log_note(|_| format!("The deployment of {} {cause}, and {outcome}.", old.spec.name));
    }

    /// Commits the job with a deployment that starts now.
    fn begin(&mut self, kernel: &mut Kernel, id: JobId, job: Job, promoted: bool) {
        let deployment = Deployment { status: DeploymentStatus::Running, promoted, progressed: kernel.now() };
        // A change to a job whose canaries wait does not end that wait, unless the scheduler starts afresh each time.
        let still_waits = job.deployment.is_some_and(|earlier| !earlier.promoted)
            && !kernel.settings().deployments.every_change_needs_promotion;
        kernel.commit(Change::Job(id, Job { deployment: Some(deployment), ..job }));
        mark_canary_phases(kernel, id, still_waits);
        self.mark_running(kernel, id);
        set_deadline_timer(kernel, id);
        kernel.enqueue(id);
    }

    fn mark_running(&mut self, kernel: &mut Kernel, job: JobId) {
        self.recently_running.insert(job);
        kernel.mark_active();
    }

    /// Brings the job's deployment into line with the `progress` of the controller's plan.
    fn follow(&mut self, kernel: &mut Kernel, job: JobId, deployment: Deployment, plan: &Plan) -> PlanReview {
        use DeploymentStatus::{AwaitsPromotion, Failed, Idle, Running, Stuck};
        match (deployment.status, plan.progress) {
            (Failed, _) | (AwaitsPromotion, AwaitsPromotion) | (Running, Running) => {}
            (_, Idle) => {
                set_deployment(kernel, job, None);
                kernel.log_note(|kernel| format!("The deployment of {} is complete.", title(kernel, job)));
            }
            (_, AwaitsPromotion) if promotes_itself(kernel.cluster(), job) => {
                self.promote(kernel, job);
                kernel.log_note(|kernel| {
                    format!("The canaries of {} are healthy, and are promoted unasked.", title(kernel, job))
                });
                // The plan was made for canaries that wait, and the promotion has asked for a new one.
                return PlanReview::Discard;
            }
            (_, AwaitsPromotion) => {
                set_deployment(
                    kernel,
                    job,
                    Some(Deployment { status: AwaitsPromotion, promoted: false, ..deployment }),
                );
                // A controller whose rollouts pause more than once says where they stand.
                if plan.note.is_none() {
                    kernel.log_note(|kernel| {
                        format!("The canaries of {} are healthy, and wait for promotion.", title(kernel, job))
                    });
                }
            }
            (earlier, _) => {
                set_deployment(kernel, job, Some(Deployment { status: Running, ..deployment }));
                self.mark_running(kernel, job);
                // The deadline of a stuck deployment has been running all along.
                if earlier != Stuck {
                    record_progress(kernel, job);
                    set_deadline_timer(kernel, job);
                }
            }
        }
        PlanReview::Accept
    }

    /// Marks each deployment that is still running as stuck, since nothing more will happen by itself.
    fn mark_stuck(&mut self, kernel: &mut Kernel) {
        for job in std::mem::take(&mut self.recently_running) {
            let Some(deployment) = kernel.cluster().job(job).deployment else { continue };
            if deployment.status == DeploymentStatus::Running {
                set_deployment(kernel, job, Some(Deployment { status: DeploymentStatus::Stuck, ..deployment }));
                kernel.log_note(|kernel| {
                    let name = &kernel.cluster().job(job).spec.name;
                    format!("The deployment of {name} is stuck: {}.", why_stuck(kernel, job))
                });
            }
        }
    }
}

impl Actor for Deployments {
    /// The job whose progress deadline may have passed.
    type Timer = JobId;

    fn on_timer(&mut self, kernel: &mut Kernel, &job: &JobId) -> Result<(), Problem> {
        let status = kernel.cluster().job(job).deployment.map(|deployment| deployment.status);
        if !matches!(status, Some(DeploymentStatus::Running | DeploymentStatus::Stuck)) {
            return Ok(());
        }
        if deadline(kernel, job).is_some_and(|deadline| deadline <= kernel.now()) {
            let Job { spec: live, previous, .. } = kernel.cluster().job(job);
            let asks_to_revert = update_rules(kernel.cluster(), job).any(|update| update.auto_revert);
            let reverts = asks_to_revert || live.lifecycle().has_progress_deadline;
            let previous = previous.clone().filter(|_| reverts);
            let revert_to = previous.map(|(spec, version)| (with_count_of(live, spec), version));
            self.fail(kernel, job, "misses its progress deadline", revert_to);
        } else {
            // Progress has moved the deadline since this timer was set.
            set_deadline_timer(kernel, job);
        }
        Ok(())
    }

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        match notice {
            Notice::WarmedUp { job, newly_healthy: [_, ..] } => record_progress(kernel, job),
            Notice::Adopted(job) => mark_canary_phases(kernel, job, false),
            Notice::AtRest => self.mark_stuck(kernel),
            _ => {}
        }
    }

    fn review_plan(&mut self, kernel: &mut Kernel, job: JobId, plan: &Plan) -> PlanReview {
        let Some(deployment) = kernel.cluster().job(job).deployment else {
            return PlanReview::Accept;
        };
        // A deployment is complete only once its last stops have been made, so the next evaluation completes it.
        let has_last_moves = !plan.stops.is_empty() || !plan.updates.is_empty();
        if plan.progress == DeploymentStatus::Idle && has_last_moves {
            kernel.enqueue(job);
            return PlanReview::Accept;
        }
        self.follow(kernel, job, deployment, plan)
    }

    fn waits_for_health(&self, cluster: &Cluster, job: JobId) -> bool {
        cluster.job(job).deployment.is_some()
    }
}

/// Returns what an unfinished deployment waits for, as the end of a sentence.
pub fn why_stuck(kernel: &Kernel, job: JobId) -> String {
    kernel.ask_controller(|controller, context| why_stuck_in(controller, context, kernel.words(), job))
}

/// Does the same as [`why_stuck`], for a caller that asks the controller about many jobs.
pub fn why_stuck_in(controller: &dyn Controller, context: &mut ControllerContext, words: &Words, job: JobId) -> String {
    if let Some(reason) = controller.why_stuck(context, job) {
        return reason;
    }
    let cluster = context.cluster;
    let groups = cluster.groups_of(job).iter().map(|group| cluster.group(*group));
    let pending: u32 = groups.clone().map(|group| group.pending).sum();
    let unhealthy: u32 = groups.map(|group| group.warming).sum();
    if pending > 0 {
        format!("{} found no node", count(pending, &words.alloc))
    } else if unhealthy > 0 {
        format!("{} never turned healthy", count(unhealthy, &words.alloc))
    } else {
        "there is no node to place the rest on".into()
    }
}

fn title(kernel: &Kernel, job: JobId) -> String {
    let job = kernel.cluster().job(job);
    format!("{} v{}", job.spec.name, job.version)
}

fn update_rules(cluster: &Cluster, job: JobId) -> impl Iterator<Item = Update> {
    cluster.job(job).spec.groups.iter().map(|group| group.update)
}

/// Returns whether the job has canaries, and every group with some asks for them to be promoted automatically.
fn promotes_itself(cluster: &Cluster, job: JobId) -> bool {
    let mut with_canaries = update_rules(cluster, job).filter(|update| update.canary > 0).peekable();
    with_canaries.peek().is_some() && with_canaries.all(|update| update.auto_promote)
}

/// Returns the job's canaries, including those that have ended and still hold their index.
fn canaries(cluster: &Cluster, job: JobId) -> Vec<AllocId> {
    let ended = cluster.groups_of(job).iter().flat_map(|group| &cluster.group(*group).ended);
    let allocs = cluster.present_of(job).chain(ended.copied());
    allocs.filter(|id| cluster.alloc(*id).canary).collect()
}

/// Marks the groups whose new version must wait for a promotion. `keeps_marks` leaves those that are marked already.
fn mark_canary_phases(kernel: &mut Kernel, job: JobId, keeps_marks: bool) {
    let awaits_promotion = kernel
        .cluster()
        .job(job)
        .deployment
        .is_some_and(|deployment| !deployment.promoted);
    for position in 0..kernel.cluster().groups_of(job).len() {
        let id = kernel.cluster().groups_of(job)[position];
        let was_marked = CanaryPhase::is_marked(kernel.cluster(), id);
        let spec = &kernel.cluster().group(id).spec;
        let asks_for_canaries = awaits_promotion && spec.update.canary > 0 && spec.count > 0;
        let is_marked = asks_for_canaries && ((was_marked && keeps_marks) || has_old_version(kernel, id));
        if is_marked != was_marked {
            kernel.commit(Change::Store(CanaryPhase::edit(id, is_marked)));
        }
    }
}

/// Returns whether the group has an allocation that its count leaves room for, and that only a replacement can update.
fn has_old_version(kernel: &mut Kernel, id: GroupId) -> bool {
    let mut context = kernel.fresh_context();
    let cluster = context.cluster;
    let group = cluster.group(id);
    let revision = cluster.job(group.job).revision;
    group.present().any(|id| {
        let alloc = cluster.alloc(id);
        let is_kept = !alloc.canary && alloc.index < group.spec.count;
        is_kept && alloc.revision != revision && !context.updates_in_place(id)
    })
}

fn set_deployment(kernel: &mut Kernel, id: JobId, deployment: Option<Deployment>) {
    let job = Job { deployment, ..kernel.cluster().job(id).clone() };
    kernel.commit(Change::Job(id, job));
}

/// Starts the time to the progress deadline again, if the job has a deployment.
fn record_progress(kernel: &mut Kernel, id: JobId) {
    let job = kernel.cluster().job(id);
    if let Some(deployment) = job.deployment {
        let deployment = Some(Deployment { progressed: kernel.now(), ..deployment });
        kernel.commit_job_unlogged(id, Job { deployment, ..job.clone() });
    }
}

/// Returns the time at which the job's deployment fails unless it makes progress first.
fn deadline(kernel: &Kernel, id: JobId) -> Option<Millis> {
    let job = kernel.cluster().job(id);
    let has_own_deadline = job.spec.lifecycle().has_progress_deadline;
    if !(has_own_deadline || kernel.settings().deployments.has_progress_deadline) || job.spec.kind.is_batch() {
        return None;
    }
    let shortest = update_rules(kernel.cluster(), id)
        .filter(|update| (has_own_deadline || update.max_parallel > 0) && update.progress_deadline > Millis(0))
        .map(|update| update.progress_deadline)
        .min()?;
    Some(job.deployment?.progressed + shortest)
}

fn set_deadline_timer(kernel: &mut Kernel, job: JobId) {
    if let Some(deadline) = deadline(kernel, job) {
        kernel.set_timer::<Deployments>(deadline, TimerKind::Deadline, job);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::kernel::testing::{kernel_with, run, service};
    use crate::model::GroupSpec;

    const WEB: JobId = JobId(0);

    /// Runs a job of two allocations, and then deploys a second version that has this change.
    fn deploy(change: impl FnOnce(&mut GroupSpec)) -> Kernel {
        let mut kernel = kernel_with(2, Deployments::default());
        let mut spec = service("web", 2);
        kernel.add_job(spec.clone());
        run(&mut kernel);
        let group = Rc::make_mut(&mut Rc::make_mut(&mut spec).groups[0]);
        group.fingerprint = "second".into();
        change(group);
        kernel
            .act(|deployments: &mut Deployments, kernel| deployments.revise(kernel, WEB, spec, Versioning::Automatic));
        run(&mut kernel);
        kernel
    }

    fn status(kernel: &Kernel) -> Option<DeploymentStatus> {
        kernel.cluster().job(WEB).deployment.map(|deployment| deployment.status)
    }

    fn running_versions(kernel: &Kernel) -> Vec<u32> {
        let cluster = kernel.cluster();
        cluster.allocs_of(WEB).map(|id| cluster.alloc(id).version).collect()
    }

    #[test]
    fn a_healthy_version_replaces_the_old_one() {
        let kernel = deploy(|_| {});
        assert_eq!(status(&kernel), None);
        assert_eq!(running_versions(&kernel), [2, 2]);
    }

    #[test]
    fn a_canary_waits_for_its_promotion() {
        let mut kernel = deploy(|group| group.update.canary = 1);
        assert_eq!(status(&kernel), Some(DeploymentStatus::AwaitsPromotion));
        assert_eq!(running_versions(&kernel), [1, 1, 2]);

        kernel.act(|deployments: &mut Deployments, kernel| deployments.promote(kernel, WEB));
        run(&mut kernel);
        assert_eq!(running_versions(&kernel), [2, 2]);
    }

    #[test]
    fn an_unhealthy_version_is_stuck_and_then_reverts_at_its_deadline() {
        let mut kernel = deploy(|group| {
            group.healthy = false;
            group.update.auto_revert = true;
        });
        assert_eq!(status(&kernel), Some(DeploymentStatus::Stuck));
        assert_eq!(why_stuck(&kernel, WEB), "1 allocation never turned healthy");

        kernel.wait_until(kernel.now() + Update::default().progress_deadline);
        run(&mut kernel);
        assert_eq!(running_versions(&kernel), [1, 1]);
    }
}
