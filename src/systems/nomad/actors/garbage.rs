//! Says so when a run meets a case that Nomad's garbage collection, which is not modelled, may have changed.

use crate::engine::cluster::Cluster;
use crate::model::{JobId, JobKind, Millis};
use crate::record::DeploymentStatus;

/// A server's default `deployment_gc_threshold` and `batch_eval_gc_threshold`.
const DEPLOYMENT_THRESHOLD: Millis = Millis::seconds(3600);
const BATCH_THRESHOLD: Millis = Millis::seconds(24 * 3600);

/// Returns a sentence if an evaluation of the job now goes by something that a real server may have forgotten.
pub(super) fn caveat(cluster: &Cluster, id: JobId, now: Millis) -> Option<String> {
    let job = cluster.job(id);
    let name = &job.spec.name;
    let mut groups = cluster.groups_of(id).iter().map(|group| cluster.group(*group));
    if job.spec.kind == JobKind::Sysbatch {
        let mut last_runs = groups
            .flat_map(|group| group.last_runs.values())
            .map(|run| cluster.alloc(*run));
        let is_forgotten =
            !job.stopped && last_runs.any(|run| !run.is_present() && run.started + BATCH_THRESHOLD <= now);
        return is_forgotten.then(|| {
            format!(
                "By now a real server's garbage collection may have forgotten where {name} has run, and so run it \
                 there again. That is not modelled."
            )
        });
    }
    let failure = job
        .deployment
        .filter(|deployment| deployment.status == DeploymentStatus::Failed)?;
    // A deployment is kept for as long as any of its allocations runs.
    let is_forgotten = failure.progressed + DEPLOYMENT_THRESHOLD <= now && groups.all(|group| group.current.is_empty());
    is_forgotten.then(|| {
        format!(
            "By now a real server's garbage collection may have forgotten that the deployment of {name} failed, and \
             so start it again. That is not modelled."
        )
    })
}
