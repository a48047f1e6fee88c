//! The filters for cordons, a named node and host ports, and the one that stands in for a plain job's limits.

use super::{is_bound, pod};
use crate::engine::cluster::Alloc;
use crate::engine::pipeline::{Context, Counts, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{GroupSpec, NodeStatus};
use crate::plugins::{distinct_hosts::DistinctHosts, limit::Limits};
use crate::systems::kubernetes::model::{HostPort, Taint};
use std::borrow::Cow;

#[derive(Clone)]
pub struct Unschedulable;

impl Filter for Unschedulable {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn prepare(&mut self, context: &Context) -> bool {
        !is_bound(context) && !pod(context).is_some_and(|pod| pod.tolerates(Taint::CORDONED))
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        site.state.status == NodeStatus::Up
    }

    fn objection(&mut self, _: &Context, site: NodeInfo) -> Objection {
        format!("it is {}", site.state.status.word()).into()
    }
}

#[derive(Clone)]
pub struct NodeName;

fn named<'a>(context: &Context<'a>) -> &'a str {
    pod(context).and_then(|pod| pod.node_name.as_deref()).unwrap_or_default()
}

impl Filter for NodeName {
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn prepare(&mut self, context: &Context) -> bool {
        is_bound(context)
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        site.node().name == named(context)
    }

    fn objection(&mut self, context: &Context, _: NodeInfo) -> Objection {
        format!("the pod's nodeName is {}", named(context)).into()
    }
}

#[derive(Clone, Default)]
pub struct NodePorts(Vec<HostPort>);

/// A jobspec's host network serves as an address.
fn host_ports(spec: &GroupSpec) -> Cow<'_, [HostPort]> {
    if let Some(pod) = spec.pod() {
        return Cow::Borrowed(&pod.host_ports);
    }
    let ports = spec.ports.iter();
    ports
        .map(|it| HostPort { number: it.number, protocol: "TCP".into(), address: Some(it.network.clone()) })
        .collect()
}

impl NodePorts {
    fn clash(&self, alloc: &Alloc) -> Option<&HostPort> {
        let held = host_ports(&alloc.spec);
        self.0.iter().find(|wanted| held.iter().any(|held| held.clashes(wanted)))
    }

    fn reserved(&self, site: NodeInfo) -> Option<&HostPort> {
        self.0.iter().find(|port| site.node().reserved_ports.contains(&port.number))
    }
}

impl Filter for NodePorts {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&mut self, context: &Context) -> bool {
        self.0 = host_ports(context.spec()).into_owned();
        !self.0.is_empty()
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        self.reserved(site).is_none() && site.allocs().all(|(_, alloc)| self.clash(alloc).is_none())
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        if let Some(port) = self.reserved(site) {
            return format!("the node reserves port {} for itself", port.number).into();
        }
        let blockers = site.allocs_where(|alloc| self.clash(alloc).is_some());
        let held = blockers.iter().filter_map(|id| {
            let (port, holder) = (self.clash(context.cluster.alloc(*id))?, context.cluster.alloc_names(&[*id]));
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
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let plain = pod(context).is_none();
        self.active = (plain && DistinctHosts.prepare(context), plain && self.limits.prepare(context));
        self.active != (false, false)
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        (!self.active.0 || DistinctHosts.passes(context, site)) && (!self.active.1 || self.limits.passes(context, site))
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        match self.active.0 && !DistinctHosts.passes(context, site) {
            true => DistinctHosts.objection(context, site),
            false => self.limits.objection(context, site),
        }
    }
}
