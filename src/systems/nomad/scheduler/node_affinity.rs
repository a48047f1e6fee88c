//! The `node-affinity` score: the weights of the affinities that a node meets, as a share of all their weights.

use super::{Release, uses_generic_scheduler};
use crate::engine::pipeline::{Context, NodeFact, NodeInfo, Quirk, Scorer, Shape};
use crate::model::{Affinity, Node, NodeStatus};
use crate::record::{decimal, short};

pub struct NodeAffinity {
    counts_zero: bool,
}

impl NodeAffinity {
    pub fn new(release: Release) -> Self {
        Self { counts_zero: release.counts_zero_affinity }
    }
}

/// Returns the sum of the sizes of the weights. A negative weight adds to it too.
pub(super) fn total_weight<'a>(affinities: impl IntoIterator<Item = &'a Affinity>) -> f64 {
    affinities
        .into_iter()
        .map(|affinity| f64::from(affinity.weight.abs()))
        .sum()
}

/// The sum of the weights of the affinities that a node meets.
#[derive(Clone, PartialEq)]
struct WeightMet;

impl NodeFact for WeightMet {
    type Value = i32;

    fn compute(&self, shape: &Shape, node: &Node, _: NodeStatus) -> i32 {
        let met = shape.affinities.iter().filter(|affinity| affinity.condition.holds(node));
        met.map(|affinity| affinity.weight).sum()
    }
}

impl Scorer for NodeAffinity {
    fn applies(&self, shape: &Shape) -> bool {
        uses_generic_scheduler(shape) && total_weight(shape.affinities) > 0.0
    }

    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        let met = node.fact(&WeightMet);
        (met != 0 || self.counts_zero).then(|| f64::from(met) / total_weight(shape.affinities))
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let mut lines = Vec::new();
        for Affinity { condition, weight } in context.shape.affinities {
            let answer = if condition.holds(node.spec()) { "met" } else { "not met" };
            lines.push(format!("{condition}, weight {}: {answer}", short((*weight).into())));
        }
        let met = f64::from(node.fact(&WeightMet));
        let total = total_weight(context.shape.affinities);
        let note = if met == 0.0 { ", which still counts toward the mean" } else { "" };
        lines.push(format!("{} / {total} = {}{note}", short(met), decimal(met / total)));
        lines.join("\n")
    }

    fn quirk(&self, _: &Context, node: NodeInfo) -> Option<Quirk> {
        // Either behaviour can surprise someone who knows the other.
        let quirk = if self.counts_zero {
            Quirk {
                text: "Since Nomad 1.10.2, an affinity score of 0 counts toward the mean.",
                score_without: None,
            }
        } else {
            Quirk {
                text: "Before Nomad 1.10.2, an affinity score of 0 is left out of the mean.",
                score_without: Some(0.0),
            }
        };
        (node.fact(&WeightMet) == 0).then_some(quirk)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{Condition, Operand};

    #[test]
    fn scores() {
        let for_and_against = [("ssd", 75), ("hdd", -25)];
        for (rule, release, weights, expected) in [
            (
                "a share of all weights, signs aside",
                "1.10.2",
                &for_and_against[..],
                [Some(0.75), Some(-0.25), Some(0.0)],
            ),
            (
                "an older release leaves a zero out",
                "1.10.1",
                &for_and_against,
                [Some(0.75), Some(-0.25), None],
            ),
            ("a lone weight has no effect", "1.10.2", &[("ssd", 1)], [Some(1.0), Some(0.0), Some(0.0)]),
            ("with no affinity there is no score", "1.10.2", &[], [None; 3]),
        ] {
            let affinity = |&(disk, weight): &(&str, i32)| Affinity {
                condition: Condition::equal(Operand::Meta("disk".into()), disk),
                weight,
            };
            let fixture = Fixture::new(3)
                .label("disk", &["ssd", "hdd", ""])
                .group(|group| group.affinities = weights.iter().map(affinity).collect());
            assert_eq!(fixture.scores(NodeAffinity::new(Release::parse(release).unwrap())), expected, "{rule}");
        }
    }
}
