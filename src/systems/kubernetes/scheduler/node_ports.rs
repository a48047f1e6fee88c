//! NodePorts: no two pods on a node may claim the same host port.

use super::pod;
use crate::engine::cluster::Alloc;
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::Port;
use crate::systems::kubernetes::model::{HostPort, Pod};
use std::borrow::Cow;

pub struct NodePorts;

impl Filter for NodePorts {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn applies(&self, shape: &Shape) -> bool {
        !wanted_ports(shape).is_empty()
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        let wanted = wanted_ports(shape);
        first_reserved(&wanted, node).is_none() && node.allocs().all(|(_, alloc)| first_clash(&wanted, alloc).is_none())
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let wanted = wanted_ports(&context.shape);
        if let Some(port) = first_reserved(&wanted, node) {
            return format!("the node reserves port {} for itself", port.number).into();
        }
        let mut reasons = Vec::new();
        let mut blockers = Vec::new();
        for (id, alloc) in node.allocs() {
            if let Some(port) = first_clash(&wanted, alloc) {
                let holder = context.cluster.alloc_names(&[id]);
                reasons.push(format!("host port {}/{} is held by {holder}", port.number, port.protocol));
                blockers.push(id);
            }
        }
        Objection { reason: reasons.join("; "), blockers }
    }
}

fn wanted_ports<'a>(shape: &Shape<'a>) -> Cow<'a, [HostPort]> {
    host_ports(pod(shape), shape.ports)
}

/// Returns a pod's host ports. For any other job, each static port counts as a TCP port whose address is its network.
fn host_ports<'a>(pod: Option<&'a Pod>, static_ports: &[Port]) -> Cow<'a, [HostPort]> {
    let as_host_port = |port: &Port| HostPort {
        number: port.number,
        protocol: "TCP".into(),
        address: Some(port.network.clone()),
    };
    match pod {
        Some(pod) => Cow::Borrowed(&pod.host_ports),
        None => static_ports.iter().map(as_host_port).collect(),
    }
}

/// Returns the first wanted port that the allocation already holds.
fn first_clash<'a>(wanted: &'a [HostPort], alloc: &Alloc) -> Option<&'a HostPort> {
    let held = host_ports(alloc.spec.pod(), &alloc.spec.ports);
    wanted
        .iter()
        .find(|port| held.iter().any(|held_port| held_port.clashes(port)))
}

/// Returns the first wanted port that the node keeps for itself.
fn first_reserved<'a>(wanted: &'a [HostPort], node: NodeInfo) -> Option<&'a HostPort> {
    wanted.iter().find(|port| node.spec().reserved_ports.contains(&port.number))
}
