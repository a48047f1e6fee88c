//! A preference that drops no node. It gives explanations a column for the load that the later steps go by.

use super::load::{describe_load, load};
use crate::engine::pipeline::{ClusterPreference, Context, Evidence, NodeInfo};
use crate::model::NodeId;

pub struct ActiveCapacity;

impl ClusterPreference for ActiveCapacity {
    type State = ();

    fn prepare(&self, _: &Context) -> Option<()> {
        Some(())
    }

    fn keep(&self, _: &mut (), _: &Context, _: &mut Vec<NodeId>) {}

    fn explain(&self, _: &(), context: &Context, node: NodeInfo) -> Option<Evidence> {
        Some(Evidence { value: load(node), text: describe_load(context, node) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn even_a_full_node_is_kept() {
        let fixture = Fixture::new(2).node(0, |node| node.slots = Some(1)).running(&[0]);
        assert_eq!(fixture.kept(ActiveCapacity), [0, 1]);
    }
}
