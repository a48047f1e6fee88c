//! The plugins of kube-scheduler 1.34. Each has a file or a folder with the name that Kubernetes gives it.
//!
//! A plugin that both filters and scores has two types, such as `NodeAffinity` and `NodeAffinityScore`. Every scorer
//! gives a node a whole number from 0 to 100, and rounds where the real one does.
//!
//! These plugins also place jobs that did not come from a manifest. Such a job has no [`Pod`], and each plugin reads
//! the job's own rules in the nearest way that Kubernetes has.

mod default_preemption;
mod image_locality;
mod inter_pod_affinity;
mod job_limit;
mod message;
mod node_affinity;
mod node_name;
mod node_ports;
mod node_resources;
mod node_status;
mod node_unschedulable;
mod node_volume_limits;
mod pod_claims;
mod pod_topology_spread;
mod search;
mod selection;
mod taint_toleration;
#[cfg(test)]
mod testing;
mod topology;
mod volume_binding;
mod volume_restrictions;
mod volume_zone;

pub(super) use default_preemption::DefaultPreemption;
pub(super) use image_locality::ImageLocality;
pub(super) use inter_pod_affinity::{InterPodAffinity, InterPodAffinityScore};
pub(super) use job_limit::job_limit;
pub(super) use message::failure_message;
pub(super) use node_affinity::{NodeAffinity, NodeAffinityScore, describe_unmet_node_rule, meets_node_affinity};
pub(super) use node_name::NodeName;
pub(super) use node_ports::NodePorts;
pub(super) use node_resources::{
    BalancedAllocation, NodeResourcesFit, NodeResourcesFitScore, extended_capacity, slots_of,
};
pub(super) use node_status::NodeIsUp;
pub(super) use node_unschedulable::NodeUnschedulable;
pub(super) use node_volume_limits::NodeVolumeLimits;
pub(super) use pod_topology_spread::{PodTopologySpread, PodTopologySpreadScore};
pub(super) use search::{RotatingSearch, region_and_zone};
pub(super) use selection::{PodIdentity, describe_peers};
pub(super) use taint_toleration::{taint_toleration_filter, taint_toleration_score};
pub(super) use topology::{HOSTNAME, domain_name, is_hostname};
pub(super) use volume_binding::VolumeBinding;
pub(super) use volume_restrictions::VolumeRestrictions;
pub(super) use volume_zone::VolumeZone;

use crate::engine::pipeline::Shape;
use crate::systems::kubernetes::model::Pod;

/// The highest score that a plugin gives, before its weight is applied.
const MAX_SCORE: i64 = 100;

/// Returns the pod to be placed, or `None` if its job did not come from a manifest.
fn pod<'a>(shape: &Shape<'a>) -> Option<&'a Pod> {
    shape.extension()
}

/// Returns whether the pod names its node. The scheduler never sees such a pod, so only the checks that the kubelet
/// makes apply to it.
fn is_bound(shape: &Shape) -> bool {
    pod(shape).is_some_and(|pod| pod.node_name.is_some())
}
