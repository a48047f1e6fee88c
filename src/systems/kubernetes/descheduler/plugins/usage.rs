//! How full a node is, for the two utilization plugins: what its pods request, beside what it can allocate.

use crate::model::NodeId;
use crate::record::short;
use crate::systems::kubernetes::descheduler::snapshot::Snapshot;

pub const FULL: f64 = 100.0;

/// A node, with an amount for each watched resource. A resource is given by its position.
pub struct Usage {
    pub node: NodeId,
    pub used: Vec<f64>,
    allocatable: Vec<Option<f64>>,
}

impl Usage {
    pub fn of(snapshot: &Snapshot, node: NodeId, resources: &[String]) -> Self {
        let mut usage = Self { node, used: Vec::new(), allocatable: Vec::new() };
        for resource in resources {
            usage.used.push(snapshot.requested(node, resource) as f64);
            usage
                .allocatable
                .push(snapshot.allocatable(node, resource).map(|amount| amount as f64));
        }
        usage
    }

    pub fn total(&self) -> f64 {
        self.used.iter().sum()
    }

    /// Returns `None` if the node does not have the resource.
    pub fn percent(&self, resource: usize) -> Option<f64> {
        let allocatable = self.allocatable[resource]?;
        Some(if allocatable > 0.0 {
            self.used[resource] / allocatable * FULL
        } else {
            0.0
        })
    }

    /// Returns by how many points the node is above the bounds, in the resource where that is most. It is within them
    /// all if this is not above 0.
    pub fn excess(&self, bounds: &[f64]) -> f64 {
        let above = |(resource, bound): (usize, &f64)| self.percent(resource).unwrap_or(0.0) - bound;
        bounds.iter().enumerate().map(above).fold(f64::MIN, f64::max)
    }

    /// Returns the amount that a target comes to on this node, in whole units. With no target, it is all there is.
    pub fn target(&self, resource: usize, targets: &[f64]) -> f64 {
        let allocatable = self.allocatable[resource].unwrap_or(0.0);
        targets
            .get(resource)
            .map_or(allocatable, |percent| (percent * 0.01 * allocatable).trunc())
    }

    /// Says in which resource the node is above its target, if it is in any.
    pub fn describe_excess(&self, resources: &[String], targets: &[f64]) -> Option<String> {
        let resource = (0..self.used.len()).find(|resource| self.used[*resource] > self.target(*resource, targets))?;
        let used = show_percent(self.percent(resource).unwrap_or(FULL));
        let target = show_percent(targets.get(resource).copied().unwrap_or(FULL));
        Some(format!("{used} {}, above the target of {target}", resources[resource]))
    }
}

/// Writes a percentage with at most one decimal.
pub fn show_percent(percent: f64) -> String {
    format!("{}%", short((percent * 10.0).round() / 10.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(used: f64, allocatable: Option<f64>) -> Usage {
        Usage { node: NodeId(0), used: vec![used], allocatable: vec![allocatable] }
    }

    #[test]
    fn a_node_is_within_a_bound_that_it_just_reaches() {
        let cases = [
            ("below", usage(999.0, Some(4000.0)), true),
            ("exactly at it", usage(1000.0, Some(4000.0)), true),
            ("above", usage(1001.0, Some(4000.0)), false),
            ("a resource that the node lacks counts as unused", usage(0.0, None), true),
        ];
        for (rule, usage, is_within) in cases {
            assert_eq!(usage.excess(&[25.0]) <= 0.0, is_within, "{rule}");
        }
    }

    #[test]
    fn a_target_is_cut_to_whole_units() {
        assert_eq!(usage(0.0, Some(110.0)).target(0, &[15.0]), 16.0);
        assert_eq!(usage(0.0, Some(110.0)).target(0, &[]), 110.0);
        assert_eq!(usage(0.0, None).target(0, &[50.0]), 0.0);
    }
}
