//! kube-scheduler's plugins, and the controllers that make and remove its pods.

mod allocation;
mod budgets;
mod controller;
mod fit;
mod node_affinity;
mod node_filters;
mod peers;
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
pub use controller::Controllers;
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

use crate::domain::Pod;
use crate::place::Cx;

/// What every plugin gives its best node, before its weight.
const TOP: i64 = 100;

/// The pod to be placed, unless its job is a plain one or a jobspec.
fn pod<'a>(cx: &Cx<'a>) -> Option<&'a Pod> {
    cx.spec().pod.as_deref()
}

/// A pod that names its node never meets the scheduler. Only the kubelet's own checks apply.
fn is_bound(cx: &Cx) -> bool {
    pod(cx).is_some_and(|pod| pod.node_name.is_some())
}

/// A whole number with a true minus sign.
fn signed(number: i64) -> String {
    number.to_string().replace('-', "−")
}
