//! The filter that keeps new work off nodes that are down, cordoned or being drained.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::NodeStatus;

pub struct Status;

impl Filter for Status {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        node.state.status == NodeStatus::Up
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
        assert_eq!(fixture.reasons(Status), ["", "it is cordoned", "it is down"]);
    }
}
