//! Scorers, which say how good a node is among those that fit.
//!
//! A score of `None` does not count toward the node's total, and `Some(0.0)` does. The difference matters where the
//! total is a mean. A score that is not a finite number stops the run, and the error quotes the scorer's explanation.

use crate::engine::pipeline::{Context, NodeDomains, NodeInfo, Shape};
use crate::model::NodeId;

/// A way in which a real scheduler's score surprises people. An explanation names it if it changed the winner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quirk {
    /// A sentence that describes the quirk.
    pub text: &'static str,
    /// The score that the node would have without the quirk.
    pub score_without: Option<f64>,
}

/// A scorer that looks at one node at a time. Its answer is reused until the node changes.
pub trait Scorer: 'static {
    /// Returns false if the scorer counts on no node for a request of this shape.
    fn applies(&self, _shape: &Shape) -> bool {
        true
    }

    /// Returns the node's score, or `None` to stay out of the node's total.
    fn score(&self, shape: &Shape, node: NodeInfo) -> Option<f64>;

    /// Returns the formula with this node's numbers filled in.
    fn explain(&self, context: &Context, node: NodeInfo) -> String;

    /// Returns the quirk that affects this node's score, if there is one.
    fn quirk(&self, _context: &Context, _node: NodeInfo) -> Option<Quirk> {
        None
    }

    /// Returns the score before it was brought to a common scale, if it was. An explanation then lists the raw, the
    /// normalized and the weighted score, as it does for a [`NormalizingScorer`].
    fn raw_score(&self, _shape: &Shape, _node: NodeInfo) -> Option<f64> {
        None
    }
}

/// A scorer that goes by how many of the job's allocations share a node's domains, such as its rack.
pub trait DomainScorer: 'static {
    /// What the scorer works out once for a placement, and then uses for each node.
    type State: 'static;

    /// Prepares for one placement. Returns `None` if the scorer counts on no node.
    fn prepare(&self, context: &Context) -> Option<Self::State>;

    /// Returns the score of a node in these domains, or `None` to stay out of the node's total.
    fn score(&self, state: &Self::State, shape: &Shape, domains: NodeDomains) -> Option<f64>;

    /// Returns the formula with this node's numbers filled in.
    fn explain(&self, state: &Self::State, context: &Context, node: NodeInfo) -> String;

    /// Returns the quirk that affects this node's score, if there is one.
    fn quirk(&self, _state: &Self::State, _context: &Context, _node: NodeInfo) -> Option<Quirk> {
        None
    }

    /// Returns a sentence about the placement as a whole, such as why the scorer had no effect on it.
    fn remark(&self, _state: &Self::State, _context: &Context) -> Option<String> {
        None
    }
}

/// A scorer that may look at the whole cluster. It is asked again for every placement.
pub trait ClusterScorer: 'static {
    /// What the scorer works out once for a placement, and then uses for each node.
    type State: 'static;

    /// Prepares for one placement. Returns `None` if the scorer counts on no node.
    fn prepare(&self, context: &Context) -> Option<Self::State>;

    /// Returns the node's score, or `None` to stay out of the node's total.
    fn score(&self, state: &Self::State, context: &Context, node: NodeInfo) -> Option<f64>;

    /// Returns the formula with this node's numbers filled in.
    fn explain(&self, state: &Self::State, context: &Context, node: NodeInfo) -> String;
}

/// The lowest and the highest raw score among the nodes being scored.
///
/// An explanation also scores nodes that the search never reached. For such a node the range is widened to hold its
/// own raw score. If there is no raw score at all, both ends are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RawRange {
    /// The lowest raw score.
    pub lowest: i64,
    /// The highest raw score.
    pub highest: i64,
}

/// A scorer that ranks nodes against each other, like kube-scheduler's `Score` followed by `NormalizeScore`.
///
/// A policy refuses such a scorer if its search scores each node before it knows which others fit.
pub trait NormalizingScorer: 'static {
    /// What the scorer works out once for a placement, and then uses for each node.
    type State: 'static;

    /// Prepares for one placement. Returns `None` if the scorer counts on no node.
    fn prepare(&self, context: &Context) -> Option<Self::State>;

    /// Shows the scorer the nodes that are about to be scored, before it is asked for any raw score.
    fn pre_score(&self, _state: &mut Self::State, _context: &Context, _nodes: &[NodeId]) {}

    /// Returns the node's raw score, or `None` to leave the node out of the range. The node has no victims here.
    fn raw_score(&self, state: &Self::State, context: &Context, node: NodeInfo) -> Option<i64>;

    /// Turns a raw score into the node's score.
    fn normalize(&self, state: &Self::State, raw: Option<i64>, range: RawRange) -> f64;

    /// Returns the formula with this node's numbers filled in.
    fn explain(
        &self,
        state: &Self::State,
        context: &Context,
        node: NodeInfo,
        raw: Option<i64>,
        range: RawRange,
    ) -> String;

    /// Returns whether an explanation lists the raw, the normalized and the weighted score, and not just one score.
    fn shows_raw_score(&self) -> bool {
        true
    }
}
