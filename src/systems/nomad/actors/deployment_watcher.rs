//! Nomad's deployment watcher. It follows every change of a job, marks the versions that prove stable, and fails a
//! deployment that misses a deadline.
//!
//! It keeps what it knows about each job in a [`Watch`], which Nomad's controller reads when it plans.

use super::garbage;
use super::watch::{GroupProgress, Watch, WatchState};
use crate::actors::deployments::Deployments;
use crate::actors::drains::Drains;
use crate::engine::cluster::{AllocStatus, Cluster};
use crate::engine::controller::{Plan, Release, Trigger};
use crate::engine::kernel::{Actor, Kernel, Notice, PlanReview, TimerKind};
use crate::engine::pipeline::Request;
use crate::model::{AllocId, GroupId, JobId, Millis};
use crate::problem::Problem;
use crate::record::DeploymentStatus;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct DeploymentWatcher;

/// A deadline in the deployment of one revision of a job.
pub enum Deadline {
    /// The group's `progress_deadline`.
    Progress { group: GroupId, revision: u32 },
    /// The allocation's `healthy_deadline`.
    Healthy { alloc: AllocId, revision: u32 },
}

impl Actor for DeploymentWatcher {
    type Timer = Deadline;

    fn on_timer(&mut self, kernel: &mut Kernel, deadline: &Deadline) -> Result<(), Problem> {
        match *deadline {
            Deadline::Progress { group, revision } => check_progress_deadline(kernel, group, revision),
            Deadline::Healthy { alloc, revision } => pass_healthy_deadline(kernel, alloc, revision),
        }
        Ok(())
    }

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        match notice {
            Notice::JobAboutToChange(job) if is_watched(kernel, job) => adopt_unwatched_job(kernel, job),
            Notice::Evaluated { job, progress } if is_watched(kernel, job) => follow_evaluation(kernel, job, progress),
            Notice::WarmedUp { job, newly_healthy } => count_members(kernel, job, newly_healthy),
            Notice::Promoted(job) => follow_promotion(kernel, job),
            Notice::Crashed(alloc) => handle_unhealthy(kernel, alloc),
            _ => {}
        }
    }

    fn review_plan(&mut self, kernel: &mut Kernel, job: JobId, plan: &Plan) -> PlanReview {
        if kernel.keeps_log()
            && let Some(caveat) = garbage::caveat(kernel.cluster(), job, kernel.now())
        {
            kernel.log_note(|_| caveat);
        }
        if is_watched(kernel, job) {
            adopt_unwatched_job(kernel, job);
            note_skipped_promotion(kernel, job, plan);
            if Watch::current(kernel.cluster(), job).is_none() {
                first_watch(kernel.cluster(), job, plan).save(kernel, job);
            }
        }
        PlanReview::Accept
    }

    fn waits_for_health(&self, cluster: &Cluster, job: JobId) -> bool {
        Watch::running(cluster, job).is_some()
    }

    fn on_dismissal(&mut self, kernel: &mut Kernel) {
        Watch::delete_all(kernel);
    }
}

/// Nomad makes no deployments of batch work.
fn is_watched(kernel: &Kernel, job: JobId) -> bool {
    !kernel.cluster().job(job).spec.kind.is_batch()
}

/// Starts to watch a job that was running before anything watched it: an imported one, or one of an earlier policy.
/// Whatever it ran before its latest deployment began is taken to be stable.
fn adopt_unwatched_job(kernel: &mut Kernel, id: JobId) {
    let cluster = kernel.cluster();
    if Watch::latest(cluster, id).is_some() || cluster.allocs_of(id).next().is_none() {
        return;
    }
    let job = cluster.job(id);
    let watch = match job.deployment {
        Some(_) => Watch { stable: job.previous.clone(), ..Watch::default() },
        None => Watch { stable: Some((job.spec.clone(), job.version)), ..Watch::of_revision(job) },
    };
    watch.save(kernel, id);
}

/// Returns the watch for a new revision. Its first plan says how much the deployment is to place.
fn first_watch(cluster: &Cluster, id: JobId, plan: &Plan) -> Watch {
    let job = cluster.job(id);
    let earlier = Watch::latest(cluster, id).cloned().unwrap_or_default();
    let mut watch = Watch::of_revision(job);
    // Nomad never puts a system job's failed deployment aside, so no later revision gets one of its own.
    if job.spec.kind.on_every_node() && earlier.has_failed() {
        watch.state = earlier.state;
        return watch;
    }
    watch.stable = earlier.stable.filter(|(spec, _)| spec.kind == job.spec.kind);
    watch.released = earlier.released;
    for &group_id in cluster.groups_of(id) {
        let group = cluster.group(group_id);
        if !group.wanted {
            continue;
        }
        let progress = starting_progress(cluster, group_id, plan);
        if progress.canaries == 0 {
            Rc::make_mut(&mut watch.released).insert(group_id, Release::latest(cluster, group_id));
        }
        if progress.wanted > 0 && group.spec.update.max_parallel > 0 {
            watch.groups.insert(group_id, progress);
        }
    }
    watch.state = match job.deployment.map(|deployment| deployment.status) {
        Some(DeploymentStatus::Failed) => WatchState::Failed { placed: cluster.placed() },
        _ if watch.groups.is_empty() => WatchState::Over,
        _ => WatchState::Running,
    };
    watch
}

fn starting_progress(cluster: &Cluster, id: GroupId, plan: &Plan) -> GroupProgress {
    let group = cluster.group(id);
    let requests = plan.requests.iter().filter(|request| request.group == id);
    let current = group.current.iter().map(|(_, alloc)| cluster.alloc(*alloc));
    let planned_canaries = requests.clone().filter(|request| request.canary).count();
    let canaries = planned_canaries + current.clone().filter(|alloc| alloc.canary).count();
    let healthy = current.filter(|alloc| alloc.healthy).count() as u32;

    let mut progress = GroupProgress { wanted: 0, canaries: 0, healthy, deadline: None };
    if !cluster.job(group.job).spec.kind.on_every_node() {
        progress.wanted = group.spec.count;
        progress.canaries = if canaries > 0 { group.spec.update.canary } else { 0 };
    } else if group.spec.count > 0 {
        progress.wanted = group.running_count().max(requests.count()) as u32;
        progress.canaries = canaries as u32;
    }
    progress
}

/// Logs the two ways in which Nomad runs a version that was never promoted as if it had been.
fn note_skipped_promotion(kernel: &mut Kernel, id: JobId, plan: &Plan) {
    let job = kernel.cluster().job(id);
    let Some(watch) = Watch::latest(kernel.cluster(), id) else { return };
    let skips_promotion = |request: &Request| {
        let awaits_promotion = watch
            .groups
            .get(&request.group)
            .is_some_and(|progress| progress.canaries > 0);
        awaits_promotion && !request.canary && request.revision == job.revision
    };
    if watch.version != job.version || !plan.requests.iter().any(skips_promotion) {
        return;
    }
    kernel.log_note(|kernel| {
        let job = kernel.cluster().job(id);
        let name = &job.spec.name;
        let version = job.version;
        if job.spec.kind.on_every_node() {
            format!("Nomad gives version {version} to each node that lacks {name}, though it is not promoted.")
        } else {
            format!(
                "Nothing of the old version of {name} is left, so Nomad asks for no canaries: \
                 version {version} takes over without a promotion."
            )
        }
    });
}

/// Counts the allocations that an evaluation has placed or updated in place, and ends a deployment that is complete.
fn follow_evaluation(kernel: &mut Kernel, job: JobId, progress: DeploymentStatus) {
    let joined = kernel.placed_or_updated();
    for &id in &joined {
        let alloc = kernel.cluster().alloc(id);
        if !alloc.spec.healthy {
            let time = kernel.now() + alloc.spec.update.healthy_deadline;
            let deadline = Deadline::Healthy { alloc: id, revision: alloc.revision };
            kernel.set_timer::<DeploymentWatcher>(time, TimerKind::Deadline, deadline);
        }
    }
    count_members(kernel, job, &joined);

    let cluster = kernel.cluster();
    let all_healthy = cluster
        .groups_of(job)
        .iter()
        .all(|group| cluster.group(*group).warming == 0);
    if progress == DeploymentStatus::Idle
        && all_healthy
        && let Some(watch) = Watch::running(cluster, job)
    {
        let stable = Some((cluster.job(job).spec.clone(), watch.version));
        Watch { state: WatchState::Over, groups: BTreeMap::new(), stable, ..watch.clone() }.save(kernel, job);
    }
}

/// Counts allocations that have just joined the deployment, or have just turned healthy. The first to join starts its
/// group's progress deadline, and each healthy one starts it again.
fn count_members(kernel: &mut Kernel, job: JobId, allocs: &[AllocId]) {
    let cluster = kernel.cluster();
    let Some(watch) = Watch::running(cluster, job) else { return };
    let is_progress = |id: &AllocId| {
        let alloc = cluster.alloc(*id);
        alloc.healthy
            || watch
                .groups
                .get(&alloc.group)
                .is_some_and(|progress| progress.deadline.is_none())
    };
    if !allocs.iter().any(is_progress) {
        return;
    }
    let mut watch = watch.clone();
    for &id in allocs {
        let alloc = kernel.cluster().alloc(id);
        if alloc.revision != watch.revision {
            continue;
        }
        let Some(progress) = watch.groups.get_mut(&alloc.group) else { continue };
        progress.healthy += u32::from(alloc.healthy);
        if alloc.healthy || progress.deadline.is_none() {
            restart_progress_deadline(kernel, alloc.group, progress);
        }
    }
    watch.save(kernel, job);
}

fn follow_promotion(kernel: &mut Kernel, job: JobId) {
    let Some(mut watch) = Watch::running(kernel.cluster(), job).cloned() else {
        return;
    };
    for (&group, progress) in &mut watch.groups {
        progress.canaries = 0;
        Rc::make_mut(&mut watch.released).insert(group, Release::latest(kernel.cluster(), group));
        if progress.deadline.is_some() {
            restart_progress_deadline(kernel, group, progress);
        }
    }
    watch.save(kernel, job);
}

fn restart_progress_deadline(kernel: &mut Kernel, id: GroupId, progress: &mut GroupProgress) {
    let group = kernel.cluster().group(id);
    let allowed = group.spec.update.progress_deadline;
    if allowed == Millis(0) {
        return;
    }
    let time = kernel.now() + allowed;
    // A timer that is already set will find the later deadline when it fires.
    if progress.deadline.is_none_or(|earlier| earlier <= kernel.now()) {
        let deadline = Deadline::Progress { group: id, revision: kernel.cluster().job(group.job).revision };
        kernel.set_timer::<DeploymentWatcher>(time, TimerKind::Deadline, deadline);
    }
    progress.deadline = Some(time);
}

/// Fails the deployment of that revision, if this group's progress deadline has passed and any group is behind.
fn check_progress_deadline(kernel: &mut Kernel, id: GroupId, revision: u32) {
    let cluster = kernel.cluster();
    let group = cluster.group(id);
    let Some(watch) = Watch::running(cluster, group.job).filter(|watch| watch.revision == revision) else {
        return;
    };
    let Some(&GroupProgress { wanted, canaries, deadline: Some(time), .. }) = watch.groups.get(&id) else {
        return;
    };
    if time > kernel.now() {
        kernel.set_timer::<DeploymentWatcher>(time, TimerKind::Deadline, Deadline::Progress { group: id, revision });
        return;
    }
    let healthy = group.current.len() as u32 - group.warming;
    let is_done = canaries == 0 && healthy >= wanted;
    let behind = watch.groups_behind();
    if !is_done && !behind.is_empty() {
        let reverts = behind.iter().any(|group| cluster.group(*group).spec.update.auto_revert);
        fail(kernel, group.job, reverts, "misses its progress deadline");
    }
}

fn pass_healthy_deadline(kernel: &mut Kernel, id: AllocId, revision: u32) {
    let alloc = kernel.cluster().alloc(id);
    if alloc.status != AllocStatus::Running || alloc.revision != revision {
        return;
    }
    let job = alloc.job;
    handle_unhealthy(kernel, id);
    // A drain that was waiting to learn the allocation's health can go on.
    if kernel.actor::<Drains>().in_progress() {
        kernel.trigger(job, Trigger::WarmedUp(&[id]));
    }
}

/// Handles an allocation that has crashed before it was healthy, or has passed its `healthy_deadline`. That fails its
/// deployment at once, unless there is both a progress deadline to wait for and a way to replace the allocation.
fn handle_unhealthy(kernel: &mut Kernel, id: AllocId) {
    let cluster = kernel.cluster();
    let alloc = cluster.alloc(id);
    let is_member = Watch::running(cluster, alloc.job).is_some_and(|watch| watch.has_member(id, alloc));
    if !is_member || alloc.healthy {
        return;
    }
    let attempts = alloc.spec.reschedule.attempts;
    let has_attempts_left = attempts.is_none_or(|most| alloc.crashes.len() < most as usize);
    let can_be_replaced = has_attempts_left && !cluster.job(alloc.job).spec.kind.on_every_node();
    if can_be_replaced && alloc.spec.update.progress_deadline > Millis(0) {
        kernel.enqueue(alloc.job);
    } else {
        fail(kernel, alloc.job, alloc.spec.update.auto_revert, "has an unhealthy allocation");
    }
}

fn fail(kernel: &mut Kernel, job: JobId, reverts: bool, cause: &str) {
    let cluster = kernel.cluster();
    let Some(watch) = Watch::running(cluster, job).cloned() else { return };
    let spec = &cluster.job(job).spec;
    // To return to the very spec that has just failed would go on for ever.
    let revert_to = watch.stable.clone().filter(|(stable, _)| reverts && stable != spec);
    let has_nowhere_to_go = reverts && revert_to.is_none();
    let has_pending = cluster.groups_of(job).iter().any(|group| cluster.group(*group).pending > 0);
    let gives_up = revert_to.is_none() && has_pending && !spec.kind.on_every_node();

    Watch { state: WatchState::Failed { placed: cluster.placed() }, ..watch }.save(kernel, job);
    kernel.act(|deployments: &mut Deployments, kernel| deployments.fail(kernel, job, cause, revert_to));
    if has_nowhere_to_go {
        kernel.log_note(|_| "Nothing reverts: no other version of the job has had a deployment that succeeded.".into());
    }
    if gives_up {
        kernel.log_note(|_| "Nomad gives up on what was pending, even if room appears, until the job changes.".into());
    }
}

#[cfg(test)]
mod tests {
    use super::super::super::controller::Controllers;
    use super::*;
    use crate::actors::{self, deployments::Versioning};
    use crate::engine::kernel::testing::{kernel_with_actors, run, scheduler, service};
    use crate::engine::kernel::{BoxedActor, Scheduler};
    use crate::model::Update;
    use std::rc::Rc;

    const WEB: JobId = JobId(0);

    /// Returns a kernel under Nomad's controller, in which the first version of a job runs.
    fn watched_kernel() -> Kernel {
        let mut kernel = kernel_with_actors(2, actors::all());
        let controller = Box::new(Controllers::default());
        kernel.set_scheduler(Scheduler { controller, actors: vec![BoxedActor::new(DeploymentWatcher)], ..scheduler() });
        kernel.add_job(service("web", 2));
        run(&mut kernel);
        kernel
    }

    #[test]
    fn a_first_submission_that_turns_healthy_is_stable() {
        let kernel = watched_kernel();
        assert_eq!(kernel.controller().stable_version(kernel.cluster(), WEB), Some(1));
    }

    #[test]
    fn a_version_that_misses_its_deadline_reverts_to_the_stable_one() {
        let mut kernel = watched_kernel();
        let mut spec = service("web", 2);
        let group = Rc::make_mut(&mut Rc::make_mut(&mut spec).groups[0]);
        group.healthy = false;
        group.update.auto_revert = true;
        kernel
            .act(|deployments: &mut Deployments, kernel| deployments.revise(kernel, WEB, spec, Versioning::Automatic));
        run(&mut kernel);
        assert_eq!(kernel.cluster().job(WEB).version, 2);

        kernel.wait_until(kernel.now() + Update::default().progress_deadline);
        run(&mut kernel);
        assert_eq!(kernel.cluster().job(WEB).version, 1);
    }

    #[test]
    fn the_watches_end_when_the_policy_changes_to_another() {
        let mut kernel = watched_kernel();
        kernel.set_scheduler(scheduler());
        assert!(Watch::latest(kernel.cluster(), WEB).is_none());
    }
}
