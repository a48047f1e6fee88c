//! Filters, which decide whether a node can take an allocation.

use crate::engine::pipeline::{Context, NodeDomains, NodeInfo, Shape};
use crate::model::AllocId;

/// What a filter looks at, in order from the most lasting to the least.
///
/// Controllers use the kind to ask a narrow question, such as whether a node would suit a job if it had room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilterKind {
    /// Whether the node takes work at all.
    Status,
    /// Whether the node is in the job's pool and datacenters.
    Scope,
    /// The node's labels and equipment.
    Rules,
    /// Where the job's other allocations are.
    Peers,
    /// What is free on the node. This is the only kind of rejection that evictions can overcome.
    Room,
}

/// The reason why a filter rejects a node. Make a plain one from a `String` with `into()`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Objection {
    /// A phrase about the node, with amounts: "needs 512 MiB of memory, has 100 MiB free".
    pub reason: String,
    /// The allocations that are in the way, if any.
    pub blockers: Vec<AllocId>,
}

impl From<String> for Objection {
    fn from(reason: String) -> Self {
        Self { reason, blockers: Vec::new() }
    }
}

/// The reason why a filter rejects a request as a whole, whatever the node.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// A phrase about the request: "its claim data does not exist".
    pub reason: String,
    /// The same in the real scheduler's words.
    pub reported: String,
}

/// A filter that looks at one node at a time. Its answer is reused until the node changes.
pub trait Filter: 'static {
    /// Returns what the filter looks at. Return [`FilterKind::Room`] if evictions could make a node pass.
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    /// Returns false if a request of this shape gives the filter nothing to check.
    fn applies(&self, _shape: &Shape) -> bool {
        true
    }

    /// Returns whether the node can take the allocation.
    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool;

    /// Says why the node does not pass. It is called only for such a node.
    fn explain(&self, context: &Context, node: NodeInfo) -> Objection;

    /// Returns the real scheduler's own words for a node that does not pass, if the filter follows one that has any.
    fn reported_as(&self, _shape: &Shape, _node: NodeInfo) -> Vec<String> {
        Vec::new()
    }
}

/// A filter that goes by how many of the job's allocations share a node's domains, such as its rack.
pub trait DomainFilter: 'static {
    /// Returns false if a request of this shape gives the filter nothing to check.
    fn applies(&self, shape: &Shape) -> bool;

    /// Returns whether a node in these domains can take the allocation.
    fn passes(&self, shape: &Shape, domains: NodeDomains) -> bool;

    /// Says why the node does not pass. It is called only for such a node.
    fn explain(&self, context: &Context, node: NodeInfo) -> Objection;
}

/// A filter that may look at the whole cluster. It is asked again for every placement.
pub trait ClusterFilter: 'static {
    /// What the filter works out once for a placement, and then uses for each node.
    type State: 'static;

    /// Returns what the filter looks at. Return [`FilterKind::Room`] if evictions could make a node pass.
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    /// Prepares for one placement. Returns `None` if there is nothing to check.
    fn prepare(&self, context: &Context) -> Option<Self::State>;

    /// Returns whether the node can take the allocation.
    fn passes(&self, state: &Self::State, context: &Context, node: NodeInfo) -> bool;

    /// Says why the node does not pass. It is called only for such a node.
    fn explain(&self, state: &Self::State, context: &Context, node: NodeInfo) -> Objection;

    /// Returns the real scheduler's own words for a node that does not pass, if the filter follows one that has any.
    fn reported_as(&self, _state: &Self::State, _context: &Context, _node: NodeInfo) -> Vec<String> {
        Vec::new()
    }

    /// Returns the names of the request's volumes that the filter goes by, so that an explanation can point to them.
    fn volumes(&self, _state: &Self::State) -> Vec<String> {
        Vec::new()
    }

    /// Returns a reason if the real scheduler gives up before it tries any node. No node may pass then. Explanations
    /// give this reason for every node, even one that an earlier filter rejects.
    fn refusal(&self, _state: &Self::State, _context: &Context) -> Option<Refusal> {
        None
    }
}
