//! NodeUnschedulable: keeps pods off cordoned and drained nodes.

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
        node.state.status == NodeStatus::Up
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> Objection {
        format!("it is {}", node.state.status.word()).into()
    }
}
