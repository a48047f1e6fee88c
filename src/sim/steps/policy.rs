//! The `policy` step, which changes the scheduler in the middle of a run.

use super::nodes::mark_breaches_on;
use crate::actors::autoscalers::Autoscalers;
use crate::catalog::Policy;
use crate::engine::cluster::AllocStatus;
use crate::engine::kernel::Kernel;
use crate::model::{AllocId, NodeId};
use crate::problem::Problem;
use crate::record::StopReason;
use crate::sim::narration;

pub fn change(kernel: &mut Kernel, policy: &Policy) {
    kernel.set_scheduler(policy.scheduler.clone());
    kernel.warn_all(ignored_rules(kernel, policy));
    let nodes: Vec<NodeId> = kernel.cluster().node_ids().collect();
    mark_breaches_on(kernel, &nodes);
    kernel.log_action(|_| narration::change_policy(&policy.summary));
    give_up_stranded(kernel);
    kernel.act(|autoscalers: &mut Autoscalers, kernel| {
        autoscalers.set_peak(policy.at_peak);
        autoscalers.scale_all(kernel);
    });
}

/// Stops the stranded allocations whose state the new scheduler does not have, since nothing else ever would.
fn give_up_stranded(kernel: &mut Kernel) {
    let known_states = kernel.settings().strands;
    let stranded: Vec<AllocId> = kernel.cluster().stranded().collect();
    for id in stranded {
        let alloc = kernel.cluster().alloc(id);
        if alloc.stranded().is_some_and(|state| known_states.contains(&state)) {
            continue;
        }
        let job = alloc.job;
        let reason = if alloc.is_terminating() {
            StopReason::Cleared("the new policy does not wait for its node".into())
        } else {
            StopReason::NodeFailed
        };
        kernel.stop_alloc(id, AllocStatus::Stopped, reason);
        kernel.enqueue(job);
    }
}

/// Returns a warning for each rule in the cluster that the new policy does not honour.
fn ignored_rules(kernel: &Kernel, policy: &Policy) -> Vec<Problem> {
    let cluster = kernel.cluster();
    let nodes = cluster.node_ids().map(|node| &*cluster.node(node).node);
    let mut warnings = policy.unhonoured_nodes(nodes);
    for job in cluster.job_ids().map(|job| cluster.job(job)) {
        if !job.stopped {
            warnings.extend(policy.unhonoured(&job.spec));
        }
    }
    warnings.extend(policy.unhonoured_objects(cluster.store().rules()));
    warnings
}
