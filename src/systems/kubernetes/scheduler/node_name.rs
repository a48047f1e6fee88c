//! NodeName: a pod that names a node in `spec.nodeName` can go only there.

use super::{is_bound, pod};
use crate::engine::pipeline::{Context, Filter, NodeInfo, Objection, Shape};

pub struct NodeName;

impl Filter for NodeName {
    fn applies(&self, shape: &Shape) -> bool {
        is_bound(shape)
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        node.spec().name == wanted_name(shape)
    }

    fn explain(&self, context: &Context, _: NodeInfo) -> Objection {
        format!("the pod's nodeName is {}", wanted_name(&context.shape)).into()
    }
}

fn wanted_name<'a>(shape: &Shape<'a>) -> &'a str {
    pod(shape).and_then(|pod| pod.node_name.as_deref()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::scheduler::testing::WithPods;

    #[test]
    fn which_nodes_pass() {
        let cases = [
            ("a pod that names no node may go anywhere", None, [true, true]),
            ("a pod that names a node may go only there", Some("node2"), [false, true]),
            ("a pod that names an unknown node may go nowhere", Some("node9"), [false, false]),
        ];
        for (rule, name, expected) in cases {
            assert_eq!(
                Fixture::new(2)
                    .pod(|pod| pod.node_name = name.map(String::from))
                    .passes(NodeName),
                expected,
                "{rule}"
            );
        }
    }
}
