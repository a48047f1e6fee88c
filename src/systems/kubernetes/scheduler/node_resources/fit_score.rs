//! The NodeResourcesFit score: a weighted mean of one score for each resource. The strategy says whether an empty node
//! or a full one is better.

use super::load::{Load, MissingRequests, loads};
use super::{incoming_requests, placed_requests};
use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::systems::kubernetes::manifest::{Profile, Resource, Scoring};
use crate::systems::kubernetes::model::Requests;

/// A configuration gives the scores of its curve from 0 to 10. This brings them to the usual 0 to 100.
const CURVE_SCALE: i64 = 10;

pub struct NodeResourcesFitScore {
    strategy: Scoring,
    /// The resources that count, each with its weight.
    resources: Vec<(Resource, u32)>,
    /// The `shape` of `RequestedToCapacityRatio`, as pairs of a percent used and its score.
    curve: Vec<(u32, u32)>,
}

/// The score of one resource, as it goes into the mean.
struct Term {
    score: i64,
    weight: i64,
}

impl NodeResourcesFitScore {
    pub fn new(profile: &Profile) -> Self {
        Self {
            strategy: profile.scoring,
            resources: profile.scored.clone(),
            curve: profile.shape.clone(),
        }
    }

    fn loads<'a>(&'a self, shape: &Shape<'a>, node: NodeInfo<'a>) -> impl Iterator<Item = Load<'a>> + use<'a> {
        loads(shape, node, &self.resources, MissingRequests::Padded)
    }

    fn resource_score(&self, load: Load) -> i64 {
        match self.strategy {
            Scoring::LeastAllocated => load.percent_free(),
            Scoring::MostAllocated => load.percent_used(),
            Scoring::RequestedToCapacityRatio => score_on_curve(&self.curve, load.percent_used()),
        }
    }

    fn terms<'a>(&'a self, shape: &Shape<'a>, node: NodeInfo<'a>) -> impl Iterator<Item = Term> + use<'a> {
        // Only this strategy leaves a resource that scores 0 out of the mean.
        let skips_zero = self.strategy == Scoring::RequestedToCapacityRatio;
        self.loads(shape, node)
            .map(|load| Term { score: self.resource_score(load), weight: load.weight })
            .filter(move |term| term.score > 0 || !skips_zero)
    }

    fn mean(&self, shape: &Shape, node: NodeInfo) -> i64 {
        let mut sum = 0;
        let mut weights = 0;
        for term in self.terms(shape, node) {
            sum += term.score * term.weight;
            weights += term.weight;
        }
        if weights == 0 {
            0
        } else if self.strategy == Scoring::RequestedToCapacityRatio {
            // This strategy rounds to the nearest whole number, and the other two round down.
            (2 * sum + weights) / (2 * weights)
        } else {
            sum / weights
        }
    }

    fn describe_resource(&self, load: Load) -> String {
        let name = load.name();
        let used = load.used_text();
        let capacity = load.capacity_text();
        let score = self.resource_score(load);
        match self.strategy {
            Scoring::LeastAllocated => format!("{name} free = ⌊100 × ({capacity} − {used}) / {capacity}⌋ = {score}"),
            Scoring::MostAllocated => format!("{name} used = ⌊100 × {used} / {capacity}⌋ = {score}"),
            Scoring::RequestedToCapacityRatio => {
                let percent = load.percent_used();
                format!("{name} used = ⌊100 × {used} / {capacity}⌋ = {percent}, where the shape gives {score}")
            }
        }
    }

    fn describe_mean(&self, shape: &Shape, node: NodeInfo) -> String {
        let mut products = Vec::new();
        let mut weights = 0;
        for Term { score, weight } in self.terms(shape, node) {
            products.push(if weight == 1 {
                score.to_string()
            } else {
                format!("{weight} × {score}")
            });
            weights += weight;
        }
        let sum = products.join(" + ");
        let mean = self.mean(shape, node);
        if weights == 0 {
            "no resource counts, so 0".into()
        } else if self.strategy == Scoring::RequestedToCapacityRatio {
            format!("({sum}) / {weights}, rounded = {mean}")
        } else {
            format!("⌊({sum}) / {weights}⌋ = {mean}")
        }
    }
}

impl Scorer for NodeResourcesFitScore {
    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        Some(self.mean(shape, node) as f64)
    }

    /// The real plugin has no step that normalizes, so its raw score is its score.
    fn raw_score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        self.score(shape, node)
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let shape = &context.shape;
        let mut lines: Vec<String> = self.loads(shape, node).map(|load| self.describe_resource(load)).collect();
        lines.push(self.describe_mean(shape, node));
        if is_padded(incoming_requests(shape, node)) || is_padded(placed_requests(node)) {
            lines.push("here a container with no request counts as 100m and 200 MiB".into());
        }
        lines.join("\n")
    }
}

fn is_padded(requests: Requests) -> bool {
    requests.cpu != requests.padded_cpu || requests.memory != requests.padded_memory
}

/// Reads a score off a curve that is straight between its points, and level beyond its ends.
fn score_on_curve(curve: &[(u32, u32)], percent_used: i64) -> i64 {
    let mut previous = None;
    for &(percent, score) in curve {
        let percent = i64::from(percent);
        let score = i64::from(score) * CURVE_SCALE;
        if percent_used <= percent {
            let Some((previous_percent, previous_score)) = previous else { return score };
            let rise = (score - previous_score) * (percent_used - previous_percent) / (percent - previous_percent);
            return previous_score + rise;
        }
        previous = Some((percent, score));
    }
    previous.map_or(0, |(_, last_score)| last_score)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{MEBIBYTE, Resources};
    use crate::systems::kubernetes::scheduler::testing::WithPods;
    use Scoring::{LeastAllocated, MostAllocated, RequestedToCapacityRatio};

    fn scorer(strategy: Scoring) -> NodeResourcesFitScore {
        NodeResourcesFitScore { strategy, ..NodeResourcesFitScore::new(&Profile::default()) }
    }

    /// Returns a node of 1000m and 1000 MiB with this much requested, and a pod of 100m and 100 MiB.
    fn node_with(cpu: u64, memory: u64) -> Fixture {
        Fixture::new(1).other("db", &[0], |_, group| group.ask = Resources { cpu, memory, disk: 0 })
    }

    #[test]
    fn the_score_under_each_strategy() {
        let cases = [
            ("LeastAllocated is the mean of 40% and 70% free", LeastAllocated, 500, 200, 55.0),
            ("39.5% free rounds down, and so does the mean of 39 and 70", LeastAllocated, 505, 200, 54.0),
            ("an overcommitted resource counts as full", LeastAllocated, 2000, 200, 35.0),
            ("MostAllocated rounds the mean of 60% and 31% used down", MostAllocated, 500, 210, 45.0),
            (
                "RequestedToCapacityRatio rounds that mean to the nearest",
                RequestedToCapacityRatio,
                500,
                210,
                46.0,
            ),
        ];
        for (rule, strategy, cpu, memory, expected) in cases {
            assert_eq!(node_with(cpu, memory).scores(scorer(strategy)), [Some(expected)], "{rule}");
        }
    }

    #[test]
    fn a_resource_counts_by_its_weight() {
        let resources = vec![(Resource::Cpu, 3), (Resource::Memory, 1)];
        // ⌊(3 × 40 + 70) / 4⌋
        assert_eq!(
            node_with(500, 200).scores(NodeResourcesFitScore { resources, ..scorer(LeastAllocated) }),
            [Some(47.0)]
        );
    }

    #[test]
    fn a_pod_with_no_requests_counts_as_100m_and_200_mib() {
        let requests = Requests { padded_cpu: 100, padded_memory: 200 * MEBIBYTE, ..Requests::default() };
        let fixture = Fixture::new(1)
            .group(|group| group.ask = Resources::default())
            .pod(|pod| pod.requests = requests);
        // (90 + 80) / 2
        assert_eq!(fixture.scores(scorer(LeastAllocated)), [Some(85.0)]);
    }

    #[test]
    fn the_score_on_a_curve() {
        let cases = [
            ("the curve is level before its first point", 0, 20),
            ("a point gives its own score, times ten", 20, 20),
            ("the curve is straight between two points", 35, 60),
            ("the highest point gives 100", 50, 100),
            ("a fall of 33.3 is rounded toward zero", 60, 67),
            ("the curve is level after its last point", 100, 0),
        ];
        for (rule, percent_used, expected) in cases {
            assert_eq!(score_on_curve(&[(20, 2), (50, 10), (80, 0)], percent_used), expected, "{rule}");
        }
    }
}
