//! The filter for `node_max_allocs`, which a scenario writes as a node's `slots`.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::Node;
use crate::record::count;

pub struct MaxAllocs;

/// Returns whether a node with this many allocations may take no more. To Nomad, a limit of 0 is no limit.
pub(super) fn is_full(node: &Node, allocs: usize) -> bool {
    node.slots.is_some_and(|most| most > 0 && allocs >= most as usize)
}

impl Filter for MaxAllocs {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        !is_full(node.spec(), node.alloc_count())
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> Objection {
        let most = count(node.spec().slots.unwrap_or(0), "allocation");
        Objection {
            reason: format!("is at its limit of {most} (`slots`)"),
            blockers: node.allocs_where(|_| true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn a_node_takes_no_more_than_its_limit() {
        for (slots, expected) in [(None, true), (Some(0), true), (Some(2), false), (Some(3), true)] {
            let fixture = Fixture::new(1)
                .node(0, |node| node.slots = slots)
                .running(&[0])
                .running_old(&[0]);
            assert_eq!(fixture.passes(MaxAllocs), [expected], "{slots:?}");
        }
    }
}
