//! The steps that change a job's version: `deploy`, `promote` and `rollback`. The deployments actor does the rest.

use super::jobs::{check_accepted, with_groups};
use crate::actors::deployments::{Deployments, Versioning, why_stuck};
use crate::engine::cluster::Job;
use crate::engine::kernel::Kernel;
use crate::model::{GroupSpec, JobId, Update};
use crate::problem::Problem;
use crate::record::DeploymentStatus;
use crate::scenario::Deploy;
use crate::sim::{names, narration};

pub fn deploy(kernel: &mut Kernel, deploy: &Deploy, step: usize) -> Result<(), Problem> {
    let id = names::live_job(kernel.cluster(), &deploy.job).map_err(|problem| problem.within("job"))?;
    let spec = with_groups(&kernel.cluster().job(id).spec, |group| GroupSpec {
        // The step's number stands for a new image, which no other version has.
        fingerprint: format!("deploy {step}"),
        healthy: deploy.healthy.unwrap_or(true),
        update: Update { canary: deploy.canary.unwrap_or(0), ..group.update },
        ..group.clone()
    });
    check_accepted(&spec).map_err(|problem| problem.within("canary"))?;
    kernel.act(|deployments: &mut Deployments, kernel| deployments.revise(kernel, id, spec, Versioning::NewVersion));
    kernel.log_action(|kernel| narration::deploy(kernel, id));
    Ok(())
}

pub fn promote(kernel: &mut Kernel, name: &str) -> Result<(), Problem> {
    let id = names::live_job(kernel.cluster(), name)?;
    check_promotion(kernel, id)?;
    kernel.act(|deployments: &mut Deployments, kernel| deployments.promote(kernel, id));
    kernel.log_action(|kernel| narration::promote(kernel.cluster().job(id)));
    Ok(())
}

/// Refuses a promotion unless canaries wait for it. The problem says whether another seed might have allowed it.
fn check_promotion(kernel: &Kernel, id: JobId) -> Result<(), Problem> {
    let job = kernel.cluster().job(id);
    let name = &job.spec.name;
    let asks_for_canaries = job.spec.groups.iter().any(|group| group.update.canary > 0);
    let reason = match job.deployment {
        Some(deployment) if deployment.status == DeploymentStatus::AwaitsPromotion => return Ok(()),
        Some(deployment) if deployment.status == DeploymentStatus::Failed => "its deployment has failed".into(),
        Some(deployment) if !deployment.promoted && asks_for_canaries => {
            format!("every canary must be placed and healthy, and {}", why_stuck(kernel, id))
        }
        Some(deployment) if deployment.status == DeploymentStatus::Stuck => {
            format!("its deployment is stuck, and waits for no promotion: {}", why_stuck(kernel, id))
        }
        _ if was_reverted(job) => "its deployment was reverted".into(),
        // Canaries are made only beside an older allocation, and whether one runs can be a matter of luck.
        _ if asks_for_canaries => "it has no canaries that wait".into(),
        _ => {
            let advice = "deploy it with `canary` first";
            return Err(Problem::new(format!("cannot promote {name}: it has no canaries that wait; {advice}")));
        }
    };
    Err(Problem::of_this_run(format!("cannot promote {name}: {reason}")))
}

pub fn rollback(kernel: &mut Kernel, name: &str) -> Result<(), Problem> {
    let id = names::live_job(kernel.cluster(), name)?;
    let job = kernel.cluster().job(id);
    let Some((earlier, version)) = job.previous.clone() else {
        let message =
            format!("cannot roll {name} back: it has no earlier version to go to, and a rollback goes back only one");
        return Err(if was_reverted(job) {
            Problem::of_this_run(message)
        } else {
            Problem::new(message)
        });
    };
    let spec = kernel.controller().rollback_spec(&job.spec, earlier);
    kernel.act(|deployments: &mut Deployments, kernel| deployments.revert(kernel, id, spec, version));
    kernel.log_action(|kernel| narration::rollback(kernel.cluster().job(id)));
    Ok(())
}

/// Returns whether the job has gone back to an earlier version, which one with `auto_revert` does in some runs only.
fn was_reverted(job: &Job) -> bool {
    job.version < job.highest_version
}
