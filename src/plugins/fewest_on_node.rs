//! The preference for the nodes that hold the fewest of the version being placed.

use crate::engine::pipeline::{Context, NodeInfo, Preference, Shape};
use crate::record::count;

pub struct FewestOnNode;

impl Preference for FewestOnNode {
    fn measure(&self, _: &Shape, node: NodeInfo) -> u32 {
        node.own_version_count()
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let held = count(node.own_version_count(), &context.words.alloc);
        format!("it has {held} of version {}", context.request.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn nodes() {
        for (rule, fixture, expected) in [
            ("the nodes with the fewest are kept", Fixture::new(3).running(&[0, 0, 1, 2]), &[1, 2][..]),
            ("the outgoing version does not count", Fixture::new(2).running_old(&[0]), &[0, 1]),
            ("the last node is never dropped", Fixture::new(1).running(&[0]), &[0]),
        ] {
            assert_eq!(fixture.kept(FewestOnNode), expected, "{rule}");
        }
    }
}
