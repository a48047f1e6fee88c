//! Counts the allocations that jobs ask for.

use crate::limits;
use crate::model::JobSpec;
use crate::problem::Problem;

/// How many allocations the jobs ask for: in all, and on each node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    pub counted: u64,
    pub per_node: u64,
}

impl Demand {
    pub fn of(spec: &JobSpec) -> Self {
        let counts = spec
            .groups
            .iter()
            .map(|group| u64::from(group.count) + u64::from(group.update.canary));
        // Most policies put one on each node, whatever the count.
        let per_node = spec.groups.iter().map(|group| u64::from(group.count.max(1)));
        match spec.kind.on_every_node() {
            _ if spec.on_demand => Self::default(),
            true if spec.only_node().is_some() => Self { counted: 1, per_node: 0 },
            true => Self { counted: 0, per_node: per_node.sum() },
            false => Self { counted: counts.sum(), per_node: 0 },
        }
    }

    /// Checks `copies` times this demand against the limit.
    pub fn check(self, copies: u32, nodes: usize) -> Result<(), Problem> {
        let all = (self.counted + self.per_node * nodes as u64)
            .max(1)
            .saturating_mul(copies.into());
        match all <= limits::ALLOCATIONS as u64 {
            true => Ok(()),
            false => Err(Problem::new(format!("{all} allocations is past the limit of {}", limits::ALLOCATIONS))),
        }
    }
}
