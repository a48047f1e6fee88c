//! Questions that controllers put to the filters, outside any placement.

use super::{Context, Environment, FilterKind, Pipeline, Request};
use crate::model::{AllocId, NodeId};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The nodes that one filter is the first to reject.
pub struct FilterRejections {
    /// The filter's name.
    pub filter: Rc<str>,
    /// How many nodes it rejects.
    pub nodes: usize,
    pub first_node: NodeId,
    /// Why it rejects the first node.
    pub reason: String,
}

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

    /// Puts every node to the filters, and returns what each filter rejects, in the policy's order.
    pub fn rejections(&mut self, environment: Environment, request: &Request) -> Vec<FilterRejections> {
        self.begin_request();
        let context = Context::new(environment, request, &self.services);
        self.active.prepare_filters(&context);
        let mut by_filter = BTreeMap::new();
        for id in context.cluster.node_ids() {
            let node = context.node(id);
            let Some(filter) = self.active.first_rejection(node) else { continue };
            let rejections = by_filter.entry(filter.id.named).or_insert_with(|| FilterRejections {
                filter: self.active.filter_name(filter).clone(),
                nodes: 0,
                first_node: id,
                reason: self.active.objection(filter, node).reason,
            });
            rejections.nodes += 1;
        }
        by_filter.into_values().collect()
    }
}
