//! The preference for the zones whose remaining nodes have the lowest total load.
//!
//! The broker compares sums and not means, so it favours a zone with few nodes.

use super::app::home_zone;
use super::areas::{zone_name, zones};
use super::load::load;
use crate::engine::cluster::Domains;
use crate::engine::pipeline::{ClusterPreference, Context, Evidence, NodeInfo};
use crate::model::NodeId;
use std::rc::Rc;

pub struct ZoneCapacity;

pub struct State {
    zones: Rc<Domains>,
    /// The total load of each zone that has a node in the list, by the zone's number. The nodes with no zone come last.
    totals: Vec<Option<f64>>,
}

impl State {
    fn position_of(&self, node: NodeId) -> usize {
        self.zones.of(node).unwrap_or(self.zones.count())
    }
}

impl ClusterPreference for ZoneCapacity {
    type State = State;

    fn prepare(&self, context: &Context) -> Option<State> {
        home_zone(context)?;
        let zones = zones(context.cluster);
        Some(State { totals: vec![None; zones.count() + 1], zones })
    }

    fn keep(&self, state: &mut State, context: &Context, nodes: &mut Vec<NodeId>) {
        state.totals.fill(None);
        for node in nodes.iter() {
            let position = state.position_of(*node);
            *state.totals[position].get_or_insert(0.0) += load(context.node(*node));
        }
        let lowest = state.totals.iter().flatten().copied().reduce(f64::min);
        nodes.retain(|node| state.totals[state.position_of(*node)] == lowest);
    }

    fn explain(&self, state: &State, _: &Context, node: NodeInfo) -> Option<Evidence> {
        let zone = zone_name(node.spec())?;
        let total = state.totals[state.position_of(node.id)]?;
        Some(Evidence {
            value: total,
            text: format!("the reported loads in zone {zone} add up to {total:.1}%"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn which_nodes_are_kept_of_three_in_one_zone_and_one_in_another() {
        let cases: [(&str, &[usize], &[usize]); 4] = [
            ("the first gear may go anywhere", &[], &[0, 1, 2, 3]),
            ("the zone with the lower load is kept", &[3], &[0, 1, 2]),
            ("the sum counts, so the small zone wins though its node is the fullest", &[0, 1, 2, 3, 3], &[3]),
            ("zones that tie are all kept", &[0, 3], &[0, 1, 2, 3]),
        ];
        for (rule, gears, expected) in cases {
            assert_eq!(
                Fixture::new(4)
                    .label("zone", &["a", "a", "a", "b"])
                    .running(gears)
                    .kept(ZoneCapacity),
                expected,
                "{rule}"
            );
        }
    }
}
