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
