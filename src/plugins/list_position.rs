//! The scorer for a node's place in the scenario's list, counted from 1.

use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};

pub struct ListPosition;

impl Scorer for ListPosition {
    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        Some((node.id.0 + 1).into())
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> String {
        format!("number {} in the list of nodes", node.id.0 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn positions_count_from_one() {
        assert_eq!(Fixture::new(2).scores(ListPosition), [Some(1.0), Some(2.0)]);
    }
}
