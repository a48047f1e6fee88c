//! The filter that rules out the nodes of a district which has used all its user ids.

use super::areas::{Districts, UIDS_PER_DISTRICT, district_name};
use crate::engine::pipeline::{ClusterFilter, Context, FilterKind, NodeInfo, Objection};

pub struct District;

pub struct State {
    districts: Districts,
    /// How many user ids each district has left, by the district's number.
    free_uids: Vec<i64>,
}

impl ClusterFilter for District {
    type State = State;

    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&self, context: &Context) -> Option<State> {
        // Counting visits every node, so it waits until there have been enough gears to fill a district.
        if (context.cluster.placed() as i64) < UIDS_PER_DISTRICT {
            return None;
        }
        let districts = Districts::new(context.cluster);
        let free_uids = districts.free_uids(context.cluster);
        let some_district_is_full = free_uids.iter().any(|free| *free <= 0);
        some_district_is_full.then_some(State { districts, free_uids })
    }

    fn passes(&self, state: &State, _: &Context, node: NodeInfo) -> bool {
        state
            .districts
            .of(node.id)
            .is_none_or(|district| state.free_uids[district] > 0)
    }

    fn explain(&self, _: &State, _: &Context, node: NodeInfo) -> Objection {
        format!("its district, {}, has used all {UIDS_PER_DISTRICT} uids", district_name(node.spec())).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn which_nodes_pass() {
        let cases = [
            ("a district with one uid left passes", "district", 5999, [true; 4]),
            (
                "6000 gears close the district, even its empty nodes",
                "district",
                6000,
                [false, false, true, true],
            ),
            (
                "all the nodes that name only a zone share one district",
                "zone",
                6000,
                [false, false, false, true],
            ),
        ];
        for (rule, label, gears, expected) in cases {
            // The labels repeat every four nodes, and the gears go to the first node of each four.
            let nodes: Vec<usize> = (0..400).step_by(4).cycle().take(gears).collect();
            let fixture = Fixture::new(400).label(label, &["a", "a", "b", ""]).running(&nodes);
            assert_eq!(fixture.passes(District)[..4], expected, "{rule}");
        }
    }
}
