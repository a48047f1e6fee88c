//! The filter for static ports, each of which fits once on a node.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{AllocId, Port};

#[derive(Clone)]
pub struct Ports;

/// The allocations that hold a port which the request needs.
pub fn holders(context: &Context, site: NodeInfo) -> Vec<AllocId> {
    site.allocs_where(|alloc| alloc.spec.ports.iter().any(|port| context.spec().ports.contains(port)))
}

fn reserved<'a>(context: &Context<'a>, site: NodeInfo) -> Option<&'a Port> {
    context
        .spec()
        .ports
        .iter()
        .find(|port| site.node().reserved_ports.contains(&port.number))
}

impl Filter for Ports {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&mut self, context: &Context) -> bool {
        !context.spec().ports.is_empty()
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        reserved(context, site).is_none() && holders(context, site).is_empty()
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        if let Some(port) = reserved(context, site) {
            return format!("the node reserves port {} for itself", port.number).into();
        }
        let blockers = holders(context, site);
        let held = blockers.iter().flat_map(|id| {
            let ports = context
                .cluster
                .alloc(*id)
                .spec
                .ports
                .iter()
                .filter(|port| context.spec().ports.contains(port));
            ports.map(|port| format!("port {} is held by {}", port.number, context.cluster.alloc_names(&[*id])))
        });
        Objection { reason: held.collect::<Vec<_>>().join("; "), blockers }
    }
}
