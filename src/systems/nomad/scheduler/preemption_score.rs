//! The `preemption` score: how unimportant the work is that would be evicted from a node.

use super::uses_generic_scheduler;
use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::record::{decimal, list, short};

/// The steepness and the midpoint of the logistic curve, as in Nomad's source.
const RATE: f64 = 0.0048;
const MIDPOINT: f64 = 2048.0;

pub struct PreemptionScore;

/// The priorities of a node's victims.
#[derive(Clone, Copy, Default)]
struct Priorities {
    highest: f64,
    sum: f64,
}

impl Priorities {
    /// Returns `None` for a node with no victims.
    fn of(node: NodeInfo) -> Option<Self> {
        let priorities = node.victim_jobs().map(|job| f64::from(job.priority));
        Some(Self {
            highest: priorities.clone().reduce(f64::max)?.max(1.0),
            sum: priorities.sum(),
        })
    }

    /// Returns the highest priority, with a little more for each further victim.
    fn net(self) -> f64 {
        self.highest + self.sum / self.highest
    }

    fn score(self) -> f64 {
        1.0 / (1.0 + libm::exp(RATE * (self.net() - MIDPOINT)))
    }
}

impl Scorer for PreemptionScore {
    fn applies(&self, shape: &Shape) -> bool {
        uses_generic_scheduler(shape)
    }

    fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
        Priorities::of(node).map(Priorities::score)
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> String {
        let priorities = Priorities::of(node).unwrap_or_default();
        let Priorities { highest, sum } = priorities;
        let net = short(priorities.net());
        [
            format!("victims' priorities: {}", list(node.victim_jobs().map(|job| job.priority))),
            format!("{highest} + {sum} / {highest} = {net}"),
            format!("1 / (1 + e^({RATE} × ({net} − {MIDPOINT}))) = {}", decimal(priorities.score())),
        ]
        .join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn scores() {
        for (rule, priorities, expected) in [
            ("with no victim there is no score", &[][..], None),
            ("usual priorities all score nearly 1", &[40], Some(1.0)),
            ("2047 + 2047 / 2047 is the midpoint", &[2047], Some(0.5)),
            ("a second victim adds 1: 1 / (1 + e^0.0048)", &[2047, 2047], Some(0.499)),
        ] {
            let mut fixture = Fixture::new(1);
            for (number, priority) in priorities.iter().enumerate() {
                fixture = fixture.other(&format!("job{number}"), &[0], |job, _| job.priority = *priority);
            }
            assert_eq!(fixture.score_with_victims(PreemptionScore), expected, "{rule}");
        }
    }
}
