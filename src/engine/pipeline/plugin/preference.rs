//! Preferences, which drop some of the nodes that fit before any is scored. If they drop all, the placement fails.

use crate::engine::pipeline::{Context, NodeDomains, NodeInfo, Shape};
use crate::model::NodeId;

/// The number that a preference went by for a node, as an explanation shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// The number.
    pub value: f64,
    /// A phrase that says what the number is.
    pub text: String,
}

/// A preference that keeps the nodes with the least of some measure. A node's measure is reused until it changes.
pub trait Preference: 'static {
    /// Returns the number of which less is better.
    fn measure(&self, shape: &Shape, node: NodeInfo) -> u32;

    /// Returns a phrase that says what the node's measure is.
    fn explain(&self, context: &Context, node: NodeInfo) -> String;
}

/// A preference that goes by a node's domains, such as its rack. In each round it keeps the nodes that measure least.
pub trait DomainPreference: 'static {
    /// Returns how many rounds a request of this shape takes. With none, the preference does not apply.
    fn rounds(&self, shape: &Shape) -> usize;

    /// Returns the number of which less is better in this round.
    fn measure(&self, round: usize, domains: NodeDomains) -> u32;

    /// Returns what the preference went by for this node.
    fn explain(&self, context: &Context, node: NodeInfo) -> Option<Evidence>;
}

/// A preference that may look at the whole cluster, and at all the nodes that are left.
pub trait ClusterPreference: 'static {
    /// What the preference works out for a placement. `keep` may add to it, for the explanation to read.
    type State: 'static;

    /// Prepares for one placement. Returns `None` if the preference would drop nothing.
    fn prepare(&self, context: &Context) -> Option<Self::State>;

    /// Drops nodes from a list that is not empty. It may reorder those that it keeps.
    ///
    /// If the placement goes on to look for victims, this is called a second time with the same state.
    fn keep(&self, state: &mut Self::State, context: &Context, nodes: &mut Vec<NodeId>);

    /// Returns what the preference went by for this node.
    fn explain(&self, state: &Self::State, context: &Context, node: NodeInfo) -> Option<Evidence>;

    /// Returns a sentence about anything surprising that `keep` did.
    fn remark(&self, _state: &Self::State, _context: &Context) -> Option<String> {
        None
    }
}
