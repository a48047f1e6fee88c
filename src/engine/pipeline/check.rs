//! The question that controllers put to the filters, outside any placement.

use super::{Context, Environment, FilterKind, Pipeline, Request};
use crate::model::{AllocId, NodeId};
use std::ops::RangeInclusive;

impl Pipeline {
    /// Returns whether a node passes the filters of these kinds, with the allocations in `without` counted as gone.
    pub fn passes(
        &mut self,
        environment: Environment,
        request: &Request,
        node: NodeId,
        without: &[AllocId],
        kinds: RangeInclusive<FilterKind>,
    ) -> bool {
        self.begin_request();
        let context = Context::new(environment, request, &self.services);
        self.active.prepare_filters(&context);
        self.active
            .first_rejection_of(kinds, context.node(node).without(without))
            .is_none()
    }
}
