//! OpenShift v2's broker, before and after the fixes of 2015. A job is one app, and an allocation one gear.

mod draw;
mod facts;
mod filters;
mod preferences;

pub use draw::{Shortlist, Weight};
pub use facts::{ActiveCapacity, Facts};
pub use filters::{Capacity, District, Region};
pub use preferences::{OwnNodes, ZoneCapacity, ZoneGears};

use crate::cluster::Domains;
use crate::domain::{Millis, NodeId, Operand};
use crate::place::Cx;
use crate::rollout::{Habits, Shrink};
use std::rc::Rc;

pub const HABITS: Habits = Habits {
    watch: Some(Millis(0)),
    keeps_forerunner: false,
    follows_job_timing: false,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::Newest,
};

const DISTRICT_UIDS: i64 = 6000;

/// How far the fixing had come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Before,
    Partial,
    Fixed,
}

fn zone<'a>(cx: &Cx<'a>, node: NodeId) -> Option<&'a str> {
    cx.cluster.node(node).node.labels.get("zone").map(String::as_str)
}

/// The zone of the app's first gear.
fn home_zone<'a>(cx: &Cx<'a>) -> Option<&'a str> {
    let group = cx.cluster.group(cx.request.group);
    let (_, first) = group.current.first().into_iter().chain(group.stale.first()).min()?;
    zone(cx, cx.cluster.alloc(*first).node)
}

/// The app's gears on a node. Unlike its load, this is always current.
fn gears(cx: &Cx, node: NodeId) -> u32 {
    cx.cluster.node(node).count(cx.request.group)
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
    fn of(cx: &Cx) -> Self {
        let [zones, districts] = ["zone", "district"].map(|key| cx.cluster.domains(&Operand::Meta(key.into())));
        Self { default: districts.named("default").unwrap_or(districts.count()), zones, districts }
    }

    fn district(&self, node: NodeId) -> Option<usize> {
        self.districts.of(node).or(self.zones.of(node).map(|_| self.default))
    }

    /// For each district.
    fn free_uids(&self, cx: &Cx) -> Vec<i64> {
        let mut free = vec![DISTRICT_UIDS; self.districts.count() + 1];
        for (district, node) in cx.cluster.node_ids().filter_map(|node| Some((self.district(node)?, node))) {
            free[district] -= cx.cluster.node(node).allocs.len() as i64;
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
