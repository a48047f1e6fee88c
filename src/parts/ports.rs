//! The filter for static ports, each of which fits once on a node.

use crate::domain::{AllocId, Port};
use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};

#[derive(Clone)]
pub struct Ports;

/// The allocations that hold a port which the request needs.
pub fn holders(cx: &Cx, site: Site) -> Vec<AllocId> {
    site.allocs_where(|alloc| alloc.spec.ports.iter().any(|port| cx.spec().ports.contains(port)))
}

fn reserved<'a>(cx: &Cx<'a>, site: Site) -> Option<&'a Port> {
    cx.spec().ports.iter().find(|port| site.node().reserved_ports.contains(&port.number))
}

impl Filter for Ports {
    fn concern(&self) -> Concern {
        Concern::Room
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        !cx.spec().ports.is_empty()
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        reserved(cx, site).is_none() && holders(cx, site).is_empty()
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        if let Some(port) = reserved(cx, site) {
            return format!("the node reserves port {} for itself", port.number).into();
        }
        let blockers = holders(cx, site);
        let held = blockers.iter().flat_map(|id| {
            let ports = cx.cluster.alloc(*id).spec.ports.iter().filter(|port| cx.spec().ports.contains(port));
            ports.map(|port| format!("port {} is held by {}", port.number, cx.cluster.alloc_names(&[*id])))
        });
        Objection { reason: held.collect::<Vec<_>>().join("; "), blockers }
    }
}
