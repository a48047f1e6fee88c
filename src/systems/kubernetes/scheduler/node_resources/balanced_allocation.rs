//! NodeResourcesBalancedAllocation: prefers the node whose resources would be most equally full.
//!
//! It rates the node as it would be after the placement, and not the change that the pod makes.

use super::extended_request;
use super::load::{Load, MissingRequests, loads};
use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::record::decimal;
use crate::systems::kubernetes::manifest::{Profile, Resource};
use crate::systems::kubernetes::scheduler::{MAX_SCORE, pod};

pub struct BalancedAllocation {
    /// The resources to balance. Their weights play no part.
    resources: Vec<(Resource, u32)>,
}

impl BalancedAllocation {
    pub fn new(profile: &Profile) -> Self {
        Self { resources: profile.balanced.clone() }
    }

    fn loads<'a>(&'a self, shape: &Shape<'a>, node: NodeInfo<'a>) -> impl Iterator<Item = Load<'a>> + Clone + use<'a> {
        loads(shape, node, &self.resources, MissingRequests::AsZero)
    }

    fn deviation(&self, shape: &Shape, node: NodeInfo) -> f64 {
        standard_deviation(self.loads(shape, node).map(Load::share_used))
    }
}

impl Scorer for BalancedAllocation {
    /// A pod that requests nothing changes no node's balance. If it were scored, all such pods would go to one node.
    fn applies(&self, shape: &Shape) -> bool {
        self.resources.iter().any(|(resource, _)| match resource {
            Resource::Cpu => shape.ask.cpu > 0 || shape.cores > 0,
            Resource::Memory => shape.ask.memory > 0,
            Resource::Disk => shape.ask.disk > 0,
            Resource::Extended(name) => extended_request(pod(shape), name) > 0,
        })
    }

    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        Some(score(self.deviation(shape, node)) as f64)
    }

    /// The real plugin has no step that normalizes, so its raw score is its score.
    fn raw_score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        self.score(shape, node)
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let loads: Vec<Load> = self.loads(&context.shape, node).collect();
        let mut lines = Vec::new();
        for load in &loads {
            let share = decimal(load.share_used());
            lines.push(format!("{} share = {} / {} = {share}", load.name(), load.used_text(), load.capacity_text()));
        }
        let deviation = self.deviation(&context.shape, node);
        let imbalance = match &loads[..] {
            [first, second] => format!("|{} − {}| / 2", decimal(first.share_used()), decimal(second.share_used())),
            _ => format!("their standard deviation {}", decimal(deviation)),
        };
        lines.push(format!("⌊100 × (1 − {imbalance})⌋ = {}", score(deviation)));
        lines.join("\n")
    }
}

/// Keep the order of operations here and below. It is the real plugin's, and exact arithmetic is sometimes 1 higher.
fn score(deviation: f64) -> i64 {
    ((1.0 - deviation) * MAX_SCORE as f64) as i64
}

fn standard_deviation(shares: impl Iterator<Item = f64> + Clone) -> f64 {
    let mut rest = shares.clone();
    let Some(first) = rest.next() else { return 0.0 };
    let Some(second) = rest.next() else { return 0.0 };
    if rest.next().is_none() {
        return ((first - second) / 2.0).abs();
    }
    let count = shares.clone().count() as f64;
    let mean = shares.clone().sum::<f64>() / count;
    let variance = shares.map(|share| (share - mean) * (share - mean)).sum::<f64>() / count;
    libm::sqrt(variance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::Resources;

    #[test]
    fn the_score_of_cpu_and_memory() {
        let cases = [
            ("equal shares give 100, however full the node is", node_with(800, 800, 0), Some(100.0)),
            ("shares of 0.6 and 0.1 lose half their difference", node_with(500, 0, 0), Some(75.0)),
            ("a share is capped at 1, so 1 and 0.5 give the same", node_with(5000, 400, 0), Some(75.0)),
            (
                "a pod that requests nothing is not scored",
                node_with(500, 0, 0).group(|group| group.ask = Resources::default()),
                None,
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.scores(BalancedAllocation::new(&Profile::default()))[0], expected, "{rule}");
        }
    }

    #[test]
    fn three_resources_go_by_their_standard_deviation() {
        let resources = vec![(Resource::Cpu, 1), (Resource::Memory, 1), (Resource::Disk, 1)];
        // The shares 0.6, 0.1 and 0.2 have a standard deviation of 0.216.
        assert_eq!(node_with(500, 0, 200).scores(BalancedAllocation { resources }), [Some(78.0)]);
    }

    /// Returns a node that has 1000 of each resource with this much requested, and a pod of 100m and 100 MiB.
    fn node_with(cpu: u64, memory: u64, disk: u64) -> Fixture {
        Fixture::new(1).other("db", &[0], |_, group| group.ask = Resources { cpu, memory, disk })
    }
}
