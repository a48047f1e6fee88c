//! Aurora's veto for hosts that are being drained, or have been.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::NodeStatus;

pub struct Maintenance;

impl Filter for Maintenance {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        !matches!(node.state.status, NodeStatus::Draining | NodeStatus::Drained)
    }

    /// The reason is in the words that Aurora prints.
    fn explain(&self, _: &Context, node: NodeInfo) -> Objection {
        format!("Host {} for maintenance", node.state.status.word()).into()
    }
}
