//! Keeps pods off failed nodes.
//!
//! kube-scheduler never looks at a node's health. It sees the `unreachable` taints of a failed node, so a pod that
//! tolerates those can be sent there, and then never starts.

use super::message::{CORDONED, UNTOLERATED_TAINT};
use super::{is_bound, pod};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::NodeStatus;
use crate::systems::kubernetes::model::Taint;

pub struct NodeIsUp {
    /// Whether a toleration lets a pod onto a failed node. Only Kubernetes' controllers would leave it there. Any
    /// other would replace it at once, over and over.
    pub heeds_tolerations: bool,
}

fn minds_cordon(shape: &Shape, node: NodeInfo) -> bool {
    node.state.ordered != NodeStatus::Up && !pod(shape).is_some_and(|pod| pod.tolerates(Taint::CORDONED))
}

impl Filter for NodeIsUp {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        if node.state.status != NodeStatus::Down {
            return true;
        }
        let tolerates_failure = pod(shape)
            .is_some_and(|pod| pod.tolerates(Taint::UNREACHABLE) && pod.tolerates(Taint::UNREACHABLE_EVICTING));
        self.heeds_tolerations
            && tolerates_failure
            && !is_bound(shape)
            && !minds_cordon(shape, node)
            && !node.is_removed()
    }

    fn explain(&self, _: &Context, _: NodeInfo) -> Objection {
        String::from("it is down").into()
    }

    /// NodeUnschedulable runs before TaintToleration, so a failed node that is also cordoned is reported as that.
    fn reported_as(&self, shape: &Shape, node: NodeInfo) -> Vec<String> {
        let reason = if minds_cordon(shape, node) { CORDONED } else { UNTOLERATED_TAINT };
        vec![reason.into()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::model::Toleration;
    use crate::systems::kubernetes::scheduler::testing::WithPods;

    #[test]
    fn which_pods_may_go_to_a_failed_node() {
        let tolerating = |taint| {
            Fixture::new(2)
                .status(1, NodeStatus::Down)
                .pod(move |pod| pod.tolerations.push(Toleration::of(taint)))
        };
        let cases = [
            ("tolerating only the eviction is not enough", Taint::UNREACHABLE_EVICTING, true, false),
            ("every pod tolerates the eviction for a while", Taint::UNREACHABLE, true, true),
            ("under another system's controller no pod may", Taint::UNREACHABLE, false, false),
        ];
        for (rule, taint, heeds_tolerations, passes) in cases {
            assert_eq!(tolerating(taint).passes(NodeIsUp { heeds_tolerations }), [true, passes], "{rule}");
        }
    }
}
