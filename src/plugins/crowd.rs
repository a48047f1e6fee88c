//! The scorer for how many allocations a node will have once the group's outgoing version has gone.

use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::model::Scope;

pub struct Crowd;

/// Returns how many of the group's allocations on the node have another version than the one being placed.
pub(super) fn outgoing(node: NodeInfo) -> u32 {
    let node = node.before_evictions();
    node.own_count(Scope::Group) - node.own_version_count()
}

impl Scorer for Crowd {
    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        Some((node.state.allocs.len() as u32 - outgoing(node)).into())
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> String {
        format!("{} of all jobs, less {} of the outgoing version", node.state.allocs.len(), outgoing(node))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn crowds() {
        for (rule, fixture, expected) in [
            ("every job counts", Fixture::new(1).running(&[0]).other("db", &[0, 0], |_, _| {}), 3.0),
            ("the outgoing version does not", Fixture::new(1).running(&[0]).running_old(&[0, 0]), 1.0),
        ] {
            assert_eq!(fixture.scores(Crowd), [Some(expected)], "{rule}");
        }
    }
}
