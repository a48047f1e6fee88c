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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn why_a_host_is_vetoed() {
        let cases = [
            ("a host that is up passes", NodeStatus::Up, ""),
            ("a cordoned host is left to the filter for status", NodeStatus::Cordoned, ""),
            ("a draining host is vetoed", NodeStatus::Draining, "Host draining for maintenance"),
            ("a drained host is vetoed", NodeStatus::Drained, "Host drained for maintenance"),
        ];
        for (rule, status, expected) in cases {
            assert_eq!(Fixture::new(1).status(0, status).reasons(Maintenance)[0], expected, "{rule}");
        }
    }
}
