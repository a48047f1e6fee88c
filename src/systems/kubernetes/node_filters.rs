//! The filters for cordons, a named node and host ports, and the one that stands in for a plain job's limits.

use super::{is_bound, pod};
use crate::cluster::Alloc;
use crate::domain::{GroupSpec, HostPort, NodeStatus, Taint};
use crate::parts::{distinct_hosts::DistinctHosts, limit::Limits};
use crate::place::{Concern, Counts, Cx, Filter, Objection, Sight, Site};
use std::borrow::Cow;

#[derive(Clone)]
pub struct Unschedulable;

impl Filter for Unschedulable {
    fn concern(&self) -> Concern {
        Concern::Status
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        !is_bound(cx) && !pod(cx).is_some_and(|pod| pod.tolerates(Taint::CORDONED))
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        site.state.status == NodeStatus::Up
    }

    fn objection(&mut self, _: &Cx, site: Site) -> Objection {
        format!("it is {}", site.state.status.word()).into()
    }
}

#[derive(Clone)]
pub struct NodeName;

fn named<'a>(cx: &Cx<'a>) -> &'a str {
    pod(cx).and_then(|pod| pod.node_name.as_deref()).unwrap_or_default()
}

impl Filter for NodeName {
    fn concern(&self) -> Concern {
        Concern::Rules
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        is_bound(cx)
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        site.node().name == named(cx)
    }

    fn objection(&mut self, cx: &Cx, _: Site) -> Objection {
        format!("the pod's nodeName is {}", named(cx)).into()
    }
}

#[derive(Clone, Default)]
pub struct NodePorts(Vec<HostPort>);

/// A jobspec's host network serves as an address.
fn host_ports(spec: &GroupSpec) -> Cow<'_, [HostPort]> {
    if let Some(pod) = &spec.pod {
        return Cow::Borrowed(&pod.host_ports);
    }
    let ports = spec.ports.iter();
    ports.map(|it| HostPort { number: it.number, protocol: "TCP".into(), address: Some(it.network.clone()) }).collect()
}

impl NodePorts {
    fn clash(&self, alloc: &Alloc) -> Option<&HostPort> {
        let held = host_ports(&alloc.spec);
        self.0.iter().find(|wanted| held.iter().any(|held| held.clashes(wanted)))
    }

    fn reserved(&self, site: Site) -> Option<&HostPort> {
        self.0.iter().find(|port| site.node().reserved_ports.contains(&port.number))
    }
}

impl Filter for NodePorts {
    fn concern(&self) -> Concern {
        Concern::Room
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        self.0 = host_ports(cx.spec()).into_owned();
        !self.0.is_empty()
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        self.reserved(site).is_none() && site.allocs().all(|(_, alloc)| self.clash(alloc).is_none())
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        if let Some(port) = self.reserved(site) {
            return format!("the node reserves port {} for itself", port.number).into();
        }
        let blockers = site.allocs_where(|alloc| self.clash(alloc).is_some());
        let held = blockers.iter().filter_map(|id| {
            let (port, holder) = (self.clash(cx.cluster.alloc(*id))?, cx.cluster.alloc_names(&[*id]));
            Some(format!("host port {}/{} is held by {holder}", port.number, port.protocol))
        });
        Objection { reason: held.collect::<Vec<_>>().join("; "), blockers }
    }
}

/// The `limit` of a job that has no manifest. A pod's own rules are left to the real plugins.
#[derive(Clone)]
pub struct JobLimits {
    limits: Limits,
    /// Whether the job is limited to one to a host, and whether it has other limits.
    active: (bool, bool),
}

impl Default for JobLimits {
    fn default() -> Self {
        Self { limits: Limits::new(Counts::running), active: (false, false) }
    }
}

impl Filter for JobLimits {
    fn concern(&self) -> Concern {
        Concern::Peers
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        let plain = pod(cx).is_none();
        self.active = (plain && DistinctHosts.prepare(cx), plain && self.limits.prepare(cx));
        self.active != (false, false)
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        (!self.active.0 || DistinctHosts.passes(cx, site)) && (!self.active.1 || self.limits.passes(cx, site))
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        match self.active.0 && !DistinctHosts.passes(cx, site) {
            true => DistinctHosts.objection(cx, site),
            false => self.limits.objection(cx, site),
        }
    }
}
