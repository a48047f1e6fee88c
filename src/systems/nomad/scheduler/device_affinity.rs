//! The `devices` score: how well the devices that a node would hand out meet the task's affinities.

use super::node_affinity::total_weight;
use crate::engine::pipeline::{Context, NodeInfo, Scorer, Shape};
use crate::plugins::devices::Devices;
use crate::record::{decimal, short};

pub struct DeviceAffinity;

fn weight_met(node: NodeInfo) -> f64 {
    let grants = Devices::Free.grant(node).unwrap_or_default();
    grants.iter().map(|grant| grant.liked).sum::<i32>().into()
}

fn weight_asked(shape: &Shape) -> f64 {
    total_weight(shape.devices.iter().flat_map(|ask| &ask.affinities))
}

impl Scorer for DeviceAffinity {
    fn applies(&self, shape: &Shape) -> bool {
        weight_asked(shape) > 0.0
    }

    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64> {
        Some(weight_met(node) / weight_asked(shape))
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> String {
        let met = weight_met(node);
        let asked = weight_asked(&context.shape);
        format!(
            "weights that its devices meet / all weights\n{} / {asked} = {}",
            short(met),
            decimal(met / asked)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{Affinity, Condition, Device, DeviceAsk, Operand};

    #[test]
    fn scores() {
        let gpu = |model| {
            vec![Device {
                name: format!("nvidia/gpu/{model}"),
                count: 1,
                attributes: Default::default(),
            }]
        };
        for (rule, weights, expected) in [
            (
                "a share of all weights, signs aside",
                &[("A100", 60), ("T4", -20)][..],
                [Some(0.75), Some(-0.25)],
            ),
            ("a device that meets none scores 0", &[("A100", 60)], [Some(1.0), Some(0.0)]),
            ("with no affinity there is no score", &[], [None, None]),
        ] {
            let affinity = |&(model, weight): &(&str, i32)| Affinity {
                condition: Condition::equal(Operand::parse("${device.model}"), model),
                weight,
            };
            let affinities = weights.iter().map(affinity).collect();
            let ask = DeviceAsk { name: "gpu".into(), count: 1, constraints: Vec::new(), affinities };
            let fixture = Fixture::new(2)
                .node(0, |node| node.devices = gpu("A100"))
                .node(1, |node| node.devices = gpu("T4"))
                .group(|group| group.devices = vec![ask]);
            assert_eq!(fixture.scores(DeviceAffinity), expected, "{rule}");
        }
    }
}
