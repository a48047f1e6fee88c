//! NodeUnschedulable: keeps pods off cordoned and drained nodes.

use super::message::CORDONED;
use super::{is_bound, pod};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::NodeStatus;
use crate::systems::kubernetes::model::Taint;

pub struct NodeUnschedulable;

impl Filter for NodeUnschedulable {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn applies(&self, shape: &Shape) -> bool {
        // A DaemonSet's pods have this toleration, which is how they reach a cordoned node.
        let tolerates_cordon = pod(shape).is_some_and(|pod| pod.tolerates(Taint::CORDONED));
        !is_bound(shape) && !tolerates_cordon
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        node.state.ordered == NodeStatus::Up
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> Objection {
        format!("it is {}", node.state.ordered.word()).into()
    }

    fn reported_as(&self, _: &Shape, _: NodeInfo) -> Vec<String> {
        vec![CORDONED.into()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::model::Toleration;
    use crate::systems::kubernetes::scheduler::testing::WithPods;

    #[test]
    fn which_nodes_pass() {
        let nodes = || {
            Fixture::new(3)
                .status(1, NodeStatus::Cordoned)
                .status(2, NodeStatus::Draining)
        };
        let cases = [
            ("only a node that is up takes a pod", nodes().pod(|_| {}), [true, false, false]),
            ("a job with no manifest is treated alike", nodes(), [true, false, false]),
            (
                "a pod can tolerate the cordon",
                nodes().pod(|pod| pod.tolerations.push(Toleration::of(Taint::CORDONED))),
                [true; 3],
            ),
            (
                "a pod that names its node is not checked",
                nodes().pod(|pod| pod.node_name = Some("node2".into())),
                [true; 3],
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.passes(NodeUnschedulable), expected, "{rule}");
        }
    }
}
