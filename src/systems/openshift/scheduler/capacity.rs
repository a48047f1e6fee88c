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
