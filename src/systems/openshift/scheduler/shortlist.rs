//! The preference that makes the shortlist for the draw.
//!
//! It prefers nodes that are in a district, and then nodes that are in a zone. If more than four are left, it cuts the
//! fullest nodes, and then those in crowded districts.

use super::areas::{Districts, UIDS_PER_DISTRICT, zones};
use super::load::fullest_first;
use crate::engine::pipeline::{ClusterPreference, Context, Evidence, NodeInfo};
use crate::model::NodeId;
use crate::sorting::Sort;

/// No cut leaves fewer nodes than this.
const MIN_NODES: usize = 4;
/// The cut by load leaves at least one node in this many.
const LOAD_CUT_KEEPS_ONE_IN: usize = 5;
/// The cut by district leaves at least this share of the nodes.
const DISTRICT_CUT_MIN_SHARE: f64 = 0.8;
/// A district with fewer free user ids than this is crowded.
const CROWDED_BELOW: i64 = UIDS_PER_DISTRICT / 2;
/// The broker ranks a node that is in no district as if it had this many free user ids.
const UIDS_WITHOUT_DISTRICT: i64 = 1;

pub struct Shortlist;

#[derive(Default)]
pub struct State {
    /// Whether each node is on the shortlist, by the node's id.
    is_kept: Vec<bool>,
    /// The load above which nodes were cut. It is `None` if the list was too short to cut.
    load_limit: Option<f64>,
}

impl ClusterPreference for Shortlist {
    type State = State;

    fn prepare(&self, _: &Context) -> Option<State> {
        Some(State::default())
    }

    fn keep(&self, state: &mut State, context: &Context, nodes: &mut Vec<NodeId>) {
        let districts = Districts::new(context.cluster);
        let zones = zones(context.cluster);
        keep_if_any(nodes, |node| districts.of(node).is_some());
        keep_if_any(nodes, |node| zones.of(node).is_some());
        if nodes.len() > MIN_NODES {
            state.load_limit = Some(cut_by_load(context, nodes));
            cut_by_district(context, &districts, nodes);
        }
        state.is_kept = vec![false; context.cluster.node_table_len()];
        for node in nodes {
            state.is_kept[node.index()] = true;
        }
    }

    fn explain(&self, state: &State, _: &Context, node: NodeInfo) -> Option<Evidence> {
        let is_kept = state.is_kept.get(node.id.index()) == Some(&true);
        let verdict = if is_kept { "still in" } else { "out" };
        let rule = match state.load_limit {
            Some(limit) => format!("nodes that report over {limit:.1}% are cut while enough are left"),
            None => format!("{MIN_NODES} or fewer were left, so none was cut for load"),
        };
        Some(Evidence { value: u8::from(is_kept).into(), text: format!("{verdict}; {rule}") })
    }
}

/// Keeps the nodes that pass the test, unless none does.
fn keep_if_any(nodes: &mut Vec<NodeId>, test: impl Fn(NodeId) -> bool) {
    if nodes.iter().any(|node| test(*node)) {
        nodes.retain(|node| test(*node));
    }
}

/// Sorts the nodes from the fullest, and drops those that are well above the mean. It returns the limit that it used.
fn cut_by_load(context: &Context, nodes: &mut Vec<NodeId>) -> f64 {
    let sorted = fullest_first(context, nodes);
    let loads = sorted.iter().map(|(_, load)| *load);
    let mean = loads.clone().sum::<f64>() / nodes.len() as f64;
    // The margin is one point in an empty cluster, and shrinks to nothing as the cluster fills.
    let limit = mean + (1.0 - mean / 100.0);
    let may_drop = nodes.len() - MIN_NODES.max(nodes.len() / LOAD_CUT_KEEPS_ONE_IN);
    let too_full = loads.take(may_drop).take_while(|load| *load > limit).count();
    nodes.clear();
    nodes.extend(sorted[too_full..].iter().map(|(node, _)| *node));
    limit
}

/// Sorts the nodes from the most crowded district, and drops as many as are in crowded districts, within the limits.
fn cut_by_district(context: &Context, districts: &Districts, nodes: &mut Vec<NodeId>) {
    let free_uids = districts.free_uids(context.cluster);
    let uids_of = |node: &NodeId| {
        districts
            .of(*node)
            .map_or(UIDS_WITHOUT_DISTRICT, |district| free_uids[district])
    };
    let listed = nodes.len() as f64;
    let crowded_share = nodes.iter().filter(|node| uids_of(node) < CROWDED_BELOW).count() as f64 / listed;
    let share_to_keep = (1.0 - crowded_share).max(DISTRICT_CUT_MIN_SHARE);
    let to_keep = MIN_NODES.max((listed * share_to_keep) as usize);
    nodes.stable_sort_by_key(uids_of);
    nodes.drain(..nodes.len().saturating_sub(to_keep));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn which_nodes_are_kept_and_in_what_order() {
        let in_district = |nodes| Fixture::new(nodes).label("district", &["a"]);
        let cases: [(&str, Fixture, &[usize]); 7] = [
            ("four nodes are not cut or sorted", in_district(4).running(&[0; 30]), &[0, 1, 2, 3]),
            ("nodes in a district are preferred", Fixture::new(4).label("district", &["a", ""]), &[0, 2]),
            ("of those, nodes in a zone are preferred", in_district(4).label("zone", &["", "a"]), &[1, 3]),
            ("more than four equal nodes are only reversed", in_district(6), &[5, 4, 3, 2, 1, 0]),
            ("a load of 10% is over the limit of 2.65%", in_district(6).running(&[0; 6]), &[5, 4, 3, 2, 1]),
            (
                "the cut stops at four nodes, though 10% is over 6.94%",
                in_district(5).running(&[0; 12]).running(&[1; 6]),
                &[1, 4, 3, 2],
            ),
            (
                "nodes with no district count as crowded, so a fifth of them go",
                Fixture::new(10),
                &[7, 6, 5, 4, 3, 2, 1, 0],
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.kept(Shortlist), expected, "{rule}");
        }
    }
}
