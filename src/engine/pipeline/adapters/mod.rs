//! Gives plugins of different traits one type for each stage, so that a policy can keep them in a list.
//!
//! Each file has the same three layers. `AnyFilter` is what a policy holds. Inside it, an adapter prepares the plugin
//! for a placement. That gives a `PreparedFilter`, which has the plugin's state and answers about nodes.
//!
//! The adapter is also where the plugin's trait becomes a [`Dependency`], which is all that the caches go by.

mod filter;
mod preempt;
mod preference;
mod scorer;

pub use filter::{AnyFilter, IntoFilter};
pub(super) use filter::{FilterCheck, PreparedFilter};
pub use preempt::AnyPreempt;
pub(super) use preempt::PreparedPreempt;
pub(super) use preference::PreparedPreference;
pub use preference::{AnyPreference, IntoPreference};
pub use scorer::{AnyScorer, IntoScorer};
pub(super) use scorer::{NormalizedScores, PreparedScorer};

use std::rc::Rc;

/// What a plugin's answer about a node can depend on, given what its trait is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dependency {
    /// The node and the request's shape. The answer is cached.
    Node,
    /// The node's domains. The answer is the same for all the nodes that share them.
    Domains,
    Cluster,
}

/// Wraps a plugin that is shown one node. Like the three below, it also selects the right `Into…` implementation for
/// a plugin, which is why it is public.
pub struct NodeLocal<P>(P);

/// Wraps a plugin that is shown a node's domains.
pub struct ByDomain<P>(P);

/// Wraps a plugin that is shown the whole cluster.
pub struct ClusterWide<P>(P);

/// Wraps a scorer that ranks nodes against each other.
pub struct Normalizing<P>(P);

/// A wrapped plugin, with what it has prepared for the placement under way.
struct WithState<A, S> {
    adapter: Rc<A>,
    state: S,
}
