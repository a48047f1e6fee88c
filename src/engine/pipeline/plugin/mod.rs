//! The traits that plugins implement.
//!
//! A plugin is configuration and logic: it takes `&self`, and it keeps nothing between calls. It implements the
//! trait whose arguments hold the least that it needs. The pipeline can tell from the trait alone what an answer
//! depends on, and so which answers it may cache.
//!
//! | the answer depends on | filter | preference | scorer |
//! | --- | --- | --- | --- |
//! | one node, and the request's shape | [`Filter`] | [`Preference`] | [`Scorer`] |
//! | the node's domains, such as its rack | [`DomainFilter`] | [`DomainPreference`] | [`DomainScorer`] |
//! | anything in the cluster | [`ClusterFilter`] | [`ClusterPreference`] | [`ClusterScorer`] |
//! | the other nodes being scored | | | [`NormalizingScorer`] |
//!
//! Explanations are never cached, so every method that puts an answer into words is given the whole
//! [`Context`](super::Context). Only a [`Search`] is given the random number generator.

mod filter;
mod preempt;
mod preference;
mod scorer;
mod search;

pub use filter::{ClusterFilter, DomainFilter, Filter, FilterKind, Objection, Refusal};
pub use preempt::{EvictionCost, Preempt, VictimSearch};
pub use preference::{ClusterPreference, DomainPreference, Evidence, Preference};
pub use scorer::{ClusterScorer, DomainScorer, NormalizingScorer, Quirk, RawRange, Scorer};
pub use search::{ScoredNode, Search};
