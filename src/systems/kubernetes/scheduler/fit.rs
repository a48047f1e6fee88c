//! The NodeResourcesFit filter, and the amounts that it shares with the scores.

use super::pod;
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{GroupSpec, MEBIBYTE, Node};
use crate::record::{count, short};
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::model::Requests;
use std::rc::Rc;

const DEFAULT_SLOTS: u32 = 110;

/// What the pod would take on the node.
pub fn asked(context: &Context, site: NodeInfo) -> Requests {
    context.spec().requests(context.spec().ask_on(site.node()))
}

pub fn requested(site: NodeInfo) -> Requests {
    site.gone()
        .fold(site.state.requested(), |sum, alloc| sum.zip(alloc.requests(), u64::wrapping_sub))
}

pub fn extended_ask(spec: &GroupSpec, name: &str) -> u64 {
    spec.pod().and_then(|pod| pod.extended.get(name)).copied().unwrap_or(0)
}

pub fn extended_use(site: NodeInfo, name: &str) -> u64 {
    site.allocs()
        .fold(0, |sum, (_, alloc)| sum.saturating_add(extended_ask(&alloc.spec, name)))
}

/// The node's devices count too: `nvidia/gpu/T4` is an `nvidia.com/gpu`.
pub fn extended_offer(node: &Node, name: &str) -> u64 {
    let as_device = || {
        let (domain, kind) = name.split_once('/')?;
        let vendor = domain.split('.').next()?;
        let devices = node
            .devices
            .iter()
            .filter(|device| device.name.split('/').take(2).eq([vendor, kind]));
        Some(devices.map(|device| u64::from(device.count)).sum())
    };
    node.allocatable.get(name).copied().or_else(as_device).unwrap_or(0)
}

pub fn mebibytes(bytes: u64) -> String {
    short(bytes as f64 / MEBIBYTE as f64)
}

#[derive(Clone)]
pub struct Fit {
    profile: Rc<Profile>,
    /// The pod's extended resources, less those that the scheduler is told to ignore.
    extended: Vec<(String, u64)>,
}

/// A request of 0 fits even on a node that is overdrawn.
fn is_short(ask: u64, used: u64, all: u64) -> bool {
    ask > all.saturating_sub(used)
}

fn slots(site: NodeInfo) -> usize {
    site.node().slots.unwrap_or(DEFAULT_SLOTS) as usize
}

fn is_full(site: NodeInfo) -> bool {
    site.state.allocs.len() - site.without.len() >= slots(site)
}

impl Fit {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self { profile, extended: Vec::new() }
    }
}

impl Filter for Fit {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let asks = pod(context).into_iter().flat_map(|pod| &pod.extended);
        self.extended = asks
            .filter(|it| !self.profile.ignores(it.0))
            .map(|(name, ask)| (name.clone(), *ask))
            .collect();
        true
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        let (ask, used, all) = (asked(context, site), requested(site), site.state.offered());
        let lacks =
            |(name, ask): &(String, u64)| is_short(*ask, extended_use(site, name), extended_offer(site.node(), name));
        !(is_short(ask.cpu, used.cpu, all.cpu)
            || is_short(ask.memory, used.memory, all.memory)
            || is_short(ask.disk, used.disk, all.disk)
            || is_full(site)
            || self.extended.iter().any(lacks))
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let (ask, used, all) = (asked(context, site), requested(site), site.state.offered());
        let mut reasons = Vec::new();
        if is_full(site) {
            reasons.push(format!("it has room for {}, and no slot is free", count(slots(site), "pod")));
        }
        let mut could_fit = true;
        let mut check = |name: &str, [ask, used, all]: [u64; 3], show: &dyn Fn(u64) -> String| {
            let needs = format!("needs {} of {name}", show(ask));
            if ask > all {
                could_fit = false;
                reasons.push(format!("{needs}, has {} in all", show(all)));
            } else if is_short(ask, used, all) {
                let (free, used) = (show(all.saturating_sub(used)), show(used));
                reasons.push(format!("{needs}, has {free} free ({used} is requested already, used or not)"));
            }
        };
        let size = |bytes| format!("{} MiB", mebibytes(bytes));
        check("CPU", [ask.cpu, used.cpu, all.cpu], &|cpu| format!("{cpu}m"));
        check("memory", [ask.memory, used.memory, all.memory], &size);
        check("ephemeral storage", [ask.disk, used.disk, all.disk], &size);
        for (name, ask) in &self.extended {
            check(name, [*ask, extended_use(site, name), extended_offer(site.node(), name)], &|it| it.to_string());
        }
        Objection { reason: reasons.join("; "), blockers: site.allocs_where(|_| could_fit) }
    }
}
