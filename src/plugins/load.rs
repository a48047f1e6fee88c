//! The scorer for how loaded a node will be once the allocation has landed and the group's outgoing version has gone.

use super::{cpu_share::share, crowd::outgoing};
use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::model::{Resources, Scope};
use crate::record::{count, decimal};

/// Gives the mean of the shares of CPU and of memory that will be taken.
pub struct Load;

fn used_after(shape: &Shape, node: NodeInfo) -> Resources {
    let mut used = node.used() + shape.ask_on(node.spec());
    // The count is quick, and most nodes have none, so it saves going through their allocations.
    if outgoing(node) > 0 {
        for (_, alloc) in node.allocs() {
            if node.is_own(Scope::Group, alloc) && !node.is_own_version(alloc) {
                used -= alloc.ask;
            }
        }
    }
    used
}

fn mean_share(used: Resources, capacity: Resources) -> f64 {
    (share(used.cpu, capacity.cpu) + share(used.memory, capacity.memory)) / 2.0
}

impl Scorer for Load {
    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        Some(mean_share(used_after(shape, node), node.spec().capacity))
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let used = used_after(&context.shape, node);
        let capacity = node.spec().capacity;
        let less = match outgoing(node) {
            0 => String::new(),
            old => format!(", less {} of the outgoing version", count(old, &context.words.alloc)),
        };
        format!(
            "CPU and memory after placing{less}\n({} / {} + {} / {}) / 2 = {}",
            used.cpu,
            capacity.cpu,
            used.memory,
            capacity.memory,
            decimal(mean_share(used, capacity))
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn loads() {
        for (rule, fixture, expected) in [
            (
                "it is the mean of two shares: (0.1 + 0.5) / 2",
                Fixture::new(1).group(|group| group.ask.memory = 500),
                0.3,
            ),
            ("the version being placed counts", Fixture::new(1).running(&[0]), 0.2),
            ("the outgoing version does not", Fixture::new(1).running(&[0]).running_old(&[0, 0]), 0.2),
        ] {
            assert_eq!(fixture.scores(Load), [Some(expected)], "{rule}");
        }
    }
}
