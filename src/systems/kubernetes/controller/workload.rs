//! Decides which kind of Kubernetes workload a group is, and so which controller looks after it.

use crate::model::{GroupSpec, JobKind};
use crate::systems::kubernetes::model::{JobRules, Share, Strategy, Workload};

/// Returns the kind that the group's manifest gives. A job with no manifest gets the nearest kind, and its
/// `max_parallel` decides the strategy.
pub(super) fn workload_of(kind: JobKind, spec: &GroupSpec) -> Workload {
    if let Some(pod) = spec.pod() {
        return pod.workload;
    }
    let max_parallel = spec.update.max_parallel;
    let in_waves_of = |unavailable| Strategy::Rolling { surge: Share::Count(0), unavailable };
    match kind {
        JobKind::Batch => Workload::Job(JobRules::default()),
        JobKind::Service => {
            let strategy = match max_parallel {
                0 => Strategy::Recreate,
                // A job has 1 unless it says otherwise, so it gets Kubernetes' own default of 25% and 25%.
                1 => Strategy::QUARTERS,
                pods => in_waves_of(Share::Count(pods)),
            };
            Workload::Deployment { strategy, paused: false }
        }
        JobKind::System | JobKind::Sysbatch => {
            let unavailable = if max_parallel == 0 {
                Share::Percent(100)
            } else {
                Share::Count(max_parallel)
            };
            Workload::DaemonSet { strategy: in_waves_of(unavailable) }
        }
    }
}
