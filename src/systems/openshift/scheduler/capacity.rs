//! The filter that rules out a node whose last report showed no free slot.

use super::load::{FULL, describe_load, load};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};

pub struct Capacity;

impl Filter for Capacity {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        load(node) < FULL
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let reason = format!("it is full: {}", describe_load(context, node));
        Objection { reason, blockers: node.allocs_where(|_| true) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn whether_a_node_passes() {
        let cases = [
            ("a node with a free slot passes", Some(2), 1, true),
            ("a node with every slot taken does not", Some(2), 2, false),
            ("a node with no slots is always full", Some(0), 0, false),
            ("by default there is room for a 60th gear", None, 59, true),
            ("by default there is none for a 61st", None, 60, false),
        ];
        for (rule, slots, gears, expected) in cases {
            assert_eq!(
                Fixture::new(1)
                    .node(0, |node| node.slots = slots)
                    .running(&vec![0; gears])
                    .passes(Capacity)[0],
                expected,
                "{rule}"
            );
        }
    }
}
