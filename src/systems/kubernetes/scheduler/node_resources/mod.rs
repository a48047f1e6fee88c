//! The plugins that go by resource requests: NodeResourcesFit, which filters and scores, and
//! NodeResourcesBalancedAllocation. This file has the amounts that they all read.
//!
//! kube-scheduler counts only what pods request. What they really use plays no part.

mod balanced_allocation;
mod fit;
mod fit_score;
mod load;

pub use balanced_allocation::BalancedAllocation;
pub use fit::{NodeResourcesFit, slots_of};
pub use fit_score::NodeResourcesFitScore;

use super::pod;
use crate::engine::pipeline::{NodeInfo, Shape};
use crate::model::{MEBIBYTE, Node};
use crate::record::short;
use crate::systems::kubernetes::model::{Pod, Requests};

/// Returns what the incoming pod would request on this node.
fn incoming_requests(shape: &Shape, node: NodeInfo) -> Requests {
    let ask = shape.ask_on(node.spec());
    match pod(shape) {
        Some(pod) => pod.requests_for(ask),
        None => ask.into(),
    }
}

/// Returns what the pods on the node request, without the victims.
fn placed_requests(node: NodeInfo) -> Requests {
    node.victims()
        .fold(node.state.requested(), |sum, victim| sum.zip(victim.requests(), u64::wrapping_sub))
}

/// Returns how much of an extended resource, such as a GPU, a pod requests.
fn extended_request(pod: Option<&Pod>, name: &str) -> u64 {
    pod.and_then(|pod| pod.extended.get(name)).copied().unwrap_or(0)
}

/// Returns how much of an extended resource the pods on the node request, without the victims.
fn extended_placed(node: NodeInfo, name: &str) -> u64 {
    node.allocs()
        .map(|(_, alloc)| extended_request(alloc.spec.pod(), name))
        .fold(0, u64::saturating_add)
}

/// Returns how much of an extended resource the node offers.
pub fn extended_capacity(node: &Node, name: &str) -> u64 {
    node.allocatable
        .get(name)
        .copied()
        .or_else(|| device_count(node, name))
        .unwrap_or(0)
}

/// Counts a node's devices as an extended resource: a device named `nvidia/gpu/T4` is an `nvidia.com/gpu`.
fn device_count(node: &Node, resource: &str) -> Option<u64> {
    let (domain, kind) = resource.split_once('/')?;
    let vendor = domain.split('.').next()?;
    let devices = node
        .devices
        .iter()
        .filter(|device| device.name.split('/').take(2).eq([vendor, kind]));
    Some(devices.map(|device| u64::from(device.count)).sum())
}

/// Formats a number of bytes as MiB, without the unit.
fn mebibytes(bytes: u64) -> String {
    short(bytes as f64 / MEBIBYTE as f64)
}
