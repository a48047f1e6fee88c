//! The filter for static ports, each of which only one allocation on a node can hold.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::{AllocId, Node, Port};

pub struct Ports;

/// Returns the allocations that hold a port which the request needs.
pub fn holders(shape: &Shape, node: NodeInfo) -> Vec<AllocId> {
    node.allocs_where(|alloc| alloc.spec.ports.iter().any(|port| shape.ports.contains(port)))
}

/// Returns a port that the request needs, and that the node keeps for itself.
pub fn reserved<'a>(shape: &Shape<'a>, node: &Node) -> Option<&'a Port> {
    shape.ports.iter().find(|port| node.reserves_port(port.number))
}

impl Filter for Ports {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn applies(&self, shape: &Shape) -> bool {
        !shape.ports.is_empty()
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        reserved(shape, node.spec()).is_none() && holders(shape, node).is_empty()
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let shape = &context.shape;
        if let Some(port) = reserved(shape, node.spec()) {
            return format!("the node reserves port {} for itself", port.number).into();
        }
        let blockers = holders(shape, node);
        let mut clashes = Vec::new();
        for &id in &blockers {
            let holder = context.cluster.alloc_names(&[id]);
            for port in context
                .cluster
                .alloc(id)
                .spec
                .ports
                .iter()
                .filter(|port| shape.ports.contains(port))
            {
                clashes.push(format!("port {} is held by {holder}", port.number));
            }
        }
        Objection { reason: clashes.join("; "), blockers }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    fn port(number: u16, network: &str) -> Vec<Port> {
        vec![Port { number, network: network.into() }]
    }

    #[test]
    fn ports() {
        for (rule, wanted, expected) in [
            ("a port that is held is not free", port(80, "public"), "port 80 is held by proxy[0] v2"),
            ("another number is free", port(81, "public"), ""),
            ("the same number on another network is free", port(80, "private"), ""),
            ("a node's own port is never free", port(22, "private"), "the node reserves port 22 for itself"),
        ] {
            let fixture = Fixture::new(1)
                .node(0, |node| node.reserved_ports = vec![22.into()])
                .other("proxy", &[0], |_, group| group.ports = port(80, "public"))
                .group(|group| group.ports = wanted);
            assert_eq!(fixture.reasons(Ports), [expected], "{rule}");
        }
    }
}
