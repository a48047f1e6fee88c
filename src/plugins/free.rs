//! The scorers for how much of one resource is free on a node, before the allocation is placed.

use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::model::Resources;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Free {
    Cpu,
    Memory,
    Disk,
}

impl Free {
    /// Returns the amount of this scorer's resource.
    pub fn of(self, amounts: Resources) -> u64 {
        match self {
            Self::Cpu => amounts.cpu,
            Self::Memory => amounts.memory,
            Self::Disk => amounts.disk,
        }
    }
}

impl Scorer for Free {
    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        Some(self.of(node.free()) as f64)
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> String {
        format!("{} − {} = {}", self.of(node.spec().capacity), self.of(node.used()), self.of(node.free()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn amounts() {
        let fixture = Fixture::new(1)
            .node(0, |node| node.preloaded = Resources { cpu: 0, memory: 200, disk: 5000 })
            .running(&[0]);
        for (rule, scorer, expected) in [
            ("the request itself is not taken off", Free::Cpu, 900.0),
            ("what the node started with is", Free::Memory, 700.0),
            ("an overcommitted node has nothing free", Free::Disk, 0.0),
        ] {
            assert_eq!(fixture.scores(scorer), [Some(expected)], "{rule}");
        }
    }
}
