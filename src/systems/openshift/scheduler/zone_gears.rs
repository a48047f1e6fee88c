//! The preference for zones that have none of the app's gears or, after the second fix, the fewest.

use super::app::home_zone;
use super::areas::{zone_name, zones};
use super::{SPARED_NOTE, Stage, drop_but_keep_last};
use crate::engine::cluster::Domains;
use crate::engine::pipeline::{ClusterPreference, Context, CountedAlloc, Counter, Evidence, NodeInfo};
use crate::model::{GroupId, NodeId};
use crate::record::count;
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct ZoneGears {
    pub stage: Stage,
}

pub struct State {
    gears: Rc<GearsByZone>,
    /// The node that was kept only because it is the last in the list.
    spared: Option<NodeId>,
}

#[derive(Clone)]
struct GearsByZone {
    zones: Rc<Domains>,
    /// The number of the app's gears in each zone, by the zone's number.
    counts: Vec<i64>,
}

#[derive(Clone, PartialEq)]
struct GearCounter;

impl Counter for GearCounter {
    type Counts = GearsByZone;
    type Key = ();

    fn key(&self, _: &Context) {}

    fn empty(&self, context: &Context) -> GearsByZone {
        let zones = zones(context.cluster);
        GearsByZone { counts: vec![0; zones.count()], zones }
    }

    fn groups(&self, context: &Context, _: &GearsByZone) -> BTreeSet<GroupId> {
        [context.request.group].into()
    }

    fn add(&self, context: &Context, gears: &mut GearsByZone, alloc: CountedAlloc, change: i64) {
        if alloc.group == context.request.group
            && let Some(zone) = gears.zones.of(alloc.node)
        {
            gears.counts[zone] += change;
        }
    }
}

impl ClusterPreference for ZoneGears {
    type State = State;

    fn prepare(&self, context: &Context) -> Option<State> {
        home_zone(context)?;
        Some(State { gears: context.counts(&GearCounter), spared: None })
    }

    fn keep(&self, state: &mut State, context: &Context, nodes: &mut Vec<NodeId>) {
        let gears = &state.gears;
        let is_allowed = match self.stage {
            Stage::Before | Stage::Partial => vec![true; gears.zones.count()],
            Stage::Fixed => gears.zones_with_the_fewest(context, nodes),
        };
        // These nodes leave the list outright, so the node that is spared below is never one of them.
        if nodes.iter().any(|node| gears.in_zone_of(*node) == Some(0)) {
            nodes.retain(|node| gears.in_zone_of(*node) == Some(0));
        }
        state.spared = drop_but_keep_last(nodes, |node| gears.zones.of(node).is_none_or(|zone| !is_allowed[zone]));
    }

    fn explain(&self, state: &State, context: &Context, node: NodeInfo) -> Option<Evidence> {
        let zone = zone_name(node.spec())?;
        let gears = state.gears.in_zone_of(node.id)?;
        let note = if state.spared == Some(node.id) { SPARED_NOTE } else { "" };
        let text = format!("zone {zone} has {} of this app{note}", count(gears, &context.words.alloc));
        Some(Evidence { value: gears as f64, text })
    }
}

impl GearsByZone {
    fn in_zone_of(&self, node: NodeId) -> Option<i64> {
        self.zones.of(node).map(|zone| self.counts[zone])
    }

    /// Returns, for each zone, whether the fixed broker finds that it has the fewest gears.
    ///
    /// The broker's table has every zone that has gears, even one with no node left in the list. By a mistake in its
    /// source, a zone with no gears enters the table only if one of its nodes is listed before the home zone's nodes.
    fn zones_with_the_fewest(&self, context: &Context, nodes: &[NodeId]) -> Vec<bool> {
        let home = home_zone(context).and_then(|name| self.zones.named(name));
        let mut table: Vec<Option<i64>> = self.counts.iter().map(|gears| (*gears > 0).then_some(*gears)).collect();
        for zone in nodes.iter().filter_map(|node| self.zones.of(*node)) {
            if Some(zone) == home {
                break;
            }
            table[zone] = Some(self.counts[zone]);
        }
        let fewest = table.iter().flatten().min().copied();
        table.into_iter().map(|gears| gears == fewest).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn which_nodes_are_kept_of_two_in_each_zone() {
        let cases: [(&str, Stage, &[usize], &[usize]); 6] = [
            ("the first gear may go anywhere", Stage::Before, &[], &[0, 1, 2, 3]),
            ("a zone with no gear is preferred", Stage::Before, &[0], &[2, 3]),
            (
                "before the second fix, zones that all have gears are equal",
                Stage::Partial,
                &[0, 0, 2],
                &[0, 1, 2, 3],
            ),
            ("after it, the zone with the fewest is preferred", Stage::Fixed, &[0, 0, 2], &[2, 3]),
            ("an unused zone that is listed before the home zone is kept whole", Stage::Fixed, &[2], &[0, 1]),
            ("of one that is listed after it, only the last node is spared", Stage::Fixed, &[0], &[3]),
        ];
        for (rule, stage, gears, expected) in cases {
            assert_eq!(
                Fixture::new(4)
                    .label("zone", &["a", "a", "b", "b"])
                    .running(gears)
                    .kept(ZoneGears { stage }),
                expected,
                "{rule}"
            );
        }
    }
}
