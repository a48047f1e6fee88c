//! OpenShift v2's broker, before and after the fixes of 2015. A job is one app, and an allocation one gear.

mod draw;
mod facts;
mod filters;
mod preferences;

pub use draw::{Shortlist, Weight};
pub use facts::{ActiveCapacity, Facts};
pub use filters::{Capacity, District, Region};
pub use preferences::{OwnNodes, ZoneCapacity, ZoneGears};

use crate::engine::cluster::Domains;
use crate::engine::pipeline::Context;
use crate::model::{NodeId, Operand};
use std::rc::Rc;

const DISTRICT_UIDS: i64 = 6000;

/// How far the fixing had come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Before,
    Partial,
    Fixed,
}

fn zone<'a>(context: &Context<'a>, node: NodeId) -> Option<&'a str> {
    context.cluster.node(node).node.labels.get("zone").map(String::as_str)
}

/// The zone of the app's first gear.
fn home_zone<'a>(context: &Context<'a>) -> Option<&'a str> {
    let group = context.cluster.group(context.request.group);
    let (_, first) = group.current.first().into_iter().chain(group.stale.first()).min()?;
    zone(context, context.cluster.alloc(*first).node)
}

/// The app's gears on a node. Unlike its load, this is always current.
fn gears(context: &Context, node: NodeId) -> u32 {
    context.cluster.node(node).count(context.request.group)
}

/// Every node's zone and district, as numbers.
#[derive(Clone)]
struct Areas {
    zones: Rc<Domains>,
    districts: Rc<Domains>,
    /// The district of nodes that name only a zone.
    default: usize,
}

impl Areas {
    fn of(context: &Context) -> Self {
        let [zones, districts] = ["zone", "district"].map(|key| context.cluster.domains(&Operand::Meta(key.into())));
        Self {
            default: districts.named("default").unwrap_or(districts.count()),
            zones,
            districts,
        }
    }

    fn district(&self, node: NodeId) -> Option<usize> {
        self.districts.of(node).or(self.zones.of(node).map(|_| self.default))
    }

    /// For each district.
    fn free_uids(&self, context: &Context) -> Vec<i64> {
        let mut free = vec![DISTRICT_UIDS; self.districts.count() + 1];
        for (district, node) in context
            .cluster
            .node_ids()
            .filter_map(|node| Some((self.district(node)?, node)))
        {
            free[district] -= context.cluster.node(node).allocs.len() as i64;
        }
        free
    }
}

/// Drops nodes in list order for as long as another is left. So if all are to go, the last stays,
/// and this returns it.
fn drop_but_one(nodes: &mut Vec<NodeId>, goes: impl Fn(NodeId) -> bool) -> Option<NodeId> {
    let last = nodes.last().copied();
    nodes.retain(|node| !goes(*node));
    let spared = last.filter(|_| nodes.is_empty());
    nodes.extend(spared);
    spared
}
