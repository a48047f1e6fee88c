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

    fn reported_as(&self, _: &Shape, _: NodeInfo) -> Vec<String> {
        vec!["node(s) didn't have free ports for the requested pod ports".into()]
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
    wanted.iter().find(|port| node.spec().reserves_port(port.number))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::scheduler::testing::WithPods;

    fn port(number: u16, protocol: &str, address: Option<&str>) -> HostPort {
        HostPort { number, protocol: protocol.into(), address: address.map(String::from) }
    }

    #[test]
    fn which_ports_clash_with_tcp_port_80_on_one_address() {
        let cases = [
            ("the same port on the same address clashes", port(80, "TCP", Some("10.0.0.1")), false),
            ("the same port on every address clashes", port(80, "TCP", None), false),
            ("another address is free", port(80, "TCP", Some("10.0.0.2")), true),
            ("another protocol is free", port(80, "UDP", None), true),
            ("another number is free", port(81, "TCP", None), true),
        ];
        for (rule, wanted, passes) in cases {
            let fixture = Fixture::new(2)
                .pods("proxy", &[0], |pod| pod.host_ports.push(port(80, "TCP", Some("10.0.0.1"))))
                .pod(|pod| pod.host_ports.push(wanted));
            assert_eq!(fixture.passes(NodePorts), [passes, true], "{rule}");
        }
    }

    #[test]
    fn a_port_that_the_node_reserves_is_not_free() {
        let fixture = Fixture::new(2)
            .node(0, |node| node.reserved_ports.push(22.into()))
            .pod(|pod| pod.host_ports.push(port(22, "TCP", None)));
        assert_eq!(fixture.reasons(NodePorts), ["the node reserves port 22 for itself", ""]);
    }
}
