//! The plugins of OpenShift v2's broker. A job is one app, and an allocation is one gear.
//!
//! The broker ignores CPU and memory. It goes by a node's load, which is the share of its slots that it last reported
//! taken. To place a gear, it takes these steps:
//!
//! 1. It rules out nodes with the filters `capacity`, `district` and `region`.
//! 2. It chooses zones, with `zone_gears` and then `zone_capacity`.
//! 3. It avoids the nodes that already host the app, with `least_preferred`. The bug of 2015 is there.
//! 4. It cuts a long list down, with `shortlist`.
//! 5. It draws one of the remaining nodes, each with a chance that `weight` sets.

mod active_capacity;
mod app;
mod areas;
mod capacity;
mod district;
mod least_preferred;
mod load;
mod region;
mod reports;
mod shortlist;
mod weight;
mod zone_capacity;
mod zone_gears;

pub(super) use active_capacity::ActiveCapacity;
pub(super) use capacity::Capacity;
pub(super) use district::District;
pub(super) use least_preferred::LeastPreferred;
pub(super) use region::Region;
pub(super) use reports::Reports;
pub(super) use shortlist::Shortlist;
pub(super) use weight::Weight;
pub(super) use zone_capacity::ZoneCapacity;
pub(super) use zone_gears::ZoneGears;

use crate::model::NodeId;

/// What an explanation adds for the node that [`drop_but_keep_last`] spared.
const SPARED_NOTE: &str = "; every node was to go, so this one is kept only as the last in the list";

/// Which version of the broker runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The broker with the bug. Once an app is on every node, the last node in the list gets all its new gears.
    Before,
    /// The broker after the first fix. Once an app is on every node, the draw decides.
    Partial,
    /// The broker after the second fix, which counts the app's gears on each node and in each zone.
    Fixed,
}

/// Drops the nodes that match. If all match, the last one stays, and this returns it.
///
/// The broker deletes nodes one by one for as long as more than one is left, which comes to the same.
fn drop_but_keep_last(nodes: &mut Vec<NodeId>, should_drop: impl Fn(NodeId) -> bool) -> Option<NodeId> {
    let last = *nodes.last()?;
    nodes.retain(|node| !should_drop(*node));
    if !nodes.is_empty() {
        return None;
    }
    nodes.push(last);
    Some(last)
}
