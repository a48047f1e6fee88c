//! The filter that keeps new work off nodes that are down, cordoned or being drained.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::NodeStatus;

pub struct Status {
    /// Set if another filter deals with cordons and drains, so that this one rejects only a node that is down.
    pub only_down: bool,
}

impl Filter for Status {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        let status = node.state.status;
        if self.only_down {
            status != NodeStatus::Down
        } else {
            status == NodeStatus::Up
        }
    }

    fn explain(&self, _: &Context, node: NodeInfo) -> Objection {
        format!("it is {}", node.state.status.word()).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;

    #[test]
    fn statuses() {
        let fixture = Fixture::new(3).status(1, NodeStatus::Cordoned).status(2, NodeStatus::Down);
        for (rule, only_down, expected) in [
            ("only a node that is up takes work", false, ["", "it is cordoned", "it is down"]),
            ("a cordon can be left to another filter", true, ["", "", "it is down"]),
        ] {
            assert_eq!(fixture.reasons(Status { only_down }), expected, "{rule}");
        }
    }
}
