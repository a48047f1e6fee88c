//! The filter for nodes that take only a fixed number of allocations.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};

pub struct Slots;

impl Filter for Slots {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        node.spec().slots.is_none_or(|slots| node.alloc_count() < slots as usize)
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> Objection {
        let reason = format!("all {} of its slots are taken", node.spec().slots.unwrap_or(0));
        Objection { reason, blockers: node.allocs_where(|_| true) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn slots() {
        for (rule, slots, expected) in [
            ("a node without slots has no limit", None, true),
            ("the last slot can be taken", Some(3), true),
            ("any job's allocation takes a slot", Some(2), false),
        ] {
            let fixture = Fixture::new(1)
                .node(0, |node| node.slots = slots)
                .running(&[0])
                .other("db", &[0], |_, _| {});
            assert_eq!(fixture.passes(Slots), [expected], "{rule}");
        }
    }
}
