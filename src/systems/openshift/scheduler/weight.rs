//! The scorer that gives each node on the shortlist its weight in the draw.
//!
//! Of k nodes sorted from the fullest, the one at index i weighs `⌈k / 2⌉ + i`. Only the rank counts, so two nodes with
//! the same load get different odds.

use super::load::fullest_first;
use crate::engine::pipeline::{Context, NodeInfo, NormalizingScorer, RawRange};
use crate::model::NodeId;

pub struct Weight;

/// The nodes in the draw.
#[derive(Default)]
pub struct Draw {
    /// The index of each node in the draw, from the fullest, by the node's id.
    ranks: Vec<Option<usize>>,
    size: usize,
}

impl Draw {
    fn rank(&self, node: NodeId) -> Option<usize> {
        self.ranks.get(node.index()).copied().flatten()
    }

    fn weight(&self, rank: usize) -> usize {
        self.size.div_ceil(2) + rank
    }
}

impl NormalizingScorer for Weight {
    type State = Draw;

    fn prepare(&self, _: &Context) -> Option<Draw> {
        Some(Draw::default())
    }

    fn pre_score(&self, draw: &mut Draw, context: &Context, nodes: &[NodeId]) {
        let sorted = fullest_first(context, nodes);
        *draw = Draw { ranks: vec![None; context.cluster.node_table_len()], size: sorted.len() };
        for (rank, (node, _)) in sorted.into_iter().enumerate() {
            draw.ranks[node.index()] = Some(rank);
        }
    }

    fn raw_score(&self, draw: &Draw, _: &Context, node: NodeInfo) -> Option<i64> {
        draw.rank(node.id).map(|rank| draw.weight(rank) as i64)
    }

    /// The draw is in proportion to the weights, so they are left as they are.
    fn normalize(&self, _: &Draw, raw: Option<i64>, _: RawRange) -> f64 {
        raw.unwrap_or(0) as f64
    }

    fn explain(&self, draw: &Draw, _: &Context, node: NodeInfo, _: Option<i64>, _: RawRange) -> String {
        let Some(rank) = draw.rank(node.id) else {
            return "it fell out before the draw: 0".into();
        };
        let size = draw.size;
        format!(
            "number {} of {size}, from the fullest by its report; only the rank counts\n⌈{size} / 2⌉ + {rank} = {}",
            rank + 1,
            draw.weight(rank)
        )
    }

    fn shows_raw_score(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn the_weights_of_four_nodes() {
        let nodes = || Fixture::new(4);
        let cases = [
            (
                "the weights run from half the number of nodes, for the fullest",
                nodes().running(&[0, 0, 0, 1, 1, 2]),
                [2.0, 3.0, 4.0, 5.0],
            ),
            (
                "only the rank counts, and not the size of the gap",
                nodes().running(&[0; 50]).running(&[1, 1, 2]),
                [2.0, 3.0, 4.0, 5.0],
            ),
            ("of equal nodes, the first listed weighs most", nodes(), [5.0, 4.0, 3.0, 2.0]),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.scores(Weight), expected.map(Some), "{rule}");
        }
    }
}
