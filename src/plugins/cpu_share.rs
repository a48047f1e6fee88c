//! The scorer for the share of a node's CPU that would be taken once the allocation has landed.

use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::record::decimal;

pub struct CpuShare;

/// Returns the share of a capacity that is taken. A node that has none of a resource counts as full.
pub fn share(taken: u64, capacity: u64) -> f64 {
    if capacity == 0 { 1.0 } else { taken as f64 / capacity as f64 }
}

impl Scorer for CpuShare {
    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        Some(share(node.used().cpu + shape.ask_on(node.spec()).cpu, node.spec().capacity.cpu))
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let used = node.used().cpu;
        let ask = context.shape.ask_on(node.spec()).cpu;
        let capacity = node.spec().capacity.cpu;
        format!("({used} + {ask}) / {capacity} = {}", decimal(share(used + ask, capacity)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn shares() {
        for (rule, fixture, expected) in [
            ("the request itself counts: 100 / 1000", Fixture::new(1), 0.1),
            ("so does what runs: (200 + 100) / 1000", Fixture::new(1).running(&[0, 0]), 0.3),
            ("a node with no CPU is full", Fixture::new(1).node(0, |node| node.capacity.cpu = 0), 1.0),
        ] {
            assert_eq!(fixture.scores(CpuShare), [Some(expected)], "{rule}");
        }
    }
}
