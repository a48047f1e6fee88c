//! kube-scheduler's plugins.

mod allocation;
mod fit;
pub(super) mod node_affinity;
mod node_filters;
pub(super) mod peers;
mod pod_affinity;
mod pod_affinity_score;
mod preemption;
mod search;
mod skew;
mod spread;
mod spread_score;
mod taints;
mod topology;

pub use allocation::{BalancedAllocation, FitScore};
pub use fit::Fit;
pub use node_affinity::{NodeAffinity, NodeAffinityScore};
pub use node_filters::{JobLimits, NodeName, NodePorts, Unschedulable};
pub use pod_affinity::PodAffinity;
pub use pod_affinity_score::PodAffinityScore;
pub use preemption::Preemption;
pub use search::Rotation;
pub use spread::Spread;
pub use spread_score::SpreadScore;
pub use taints::{TaintScore, Taints};

use crate::engine::pipeline::Context;
use crate::systems::kubernetes::model::Pod;

/// What every plugin gives its best node, before its weight.
const TOP: i64 = 100;

/// The pod to be placed, unless its job is a plain one or a jobspec.
fn pod<'a>(context: &Context<'a>) -> Option<&'a Pod> {
    context.spec().pod()
}

/// A pod that names its node never meets the scheduler. Only the kubelet's own checks apply.
fn is_bound(context: &Context) -> bool {
    pod(context).is_some_and(|pod| pod.node_name.is_some())
}

/// A whole number with a true minus sign.
fn signed(number: i64) -> String {
    number.to_string().replace('-', "−")
}
