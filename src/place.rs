//! Filters and scorers of your own.
//!
//! Implement [`Filter`] or [`Scorer`], and add it to a compiled scenario with
//! [`Script::with_filter`](crate::sim::Script::with_filter) or
//! [`Script::with_scorer`](crate::sim::Script::with_scorer).
//! `examples/add_filter.rs` and `examples/add_scorer.rs` are whole programs.
//!
//! ```
//! use placeground::place::{Context, NodeInfo, Scorer, Shape};
//!
//! struct FreeMemory;
//!
//! impl Scorer for FreeMemory {
//!     fn score(&self, _: &Shape, node: NodeInfo) -> Option<f64> {
//!         Some(node.free().memory as f64)
//!     }
//!
//!     fn explain(&self, _: &Context, node: NodeInfo) -> String {
//!         format!("{} MiB are free", node.free().memory)
//!     }
//! }
//! ```
//!
//! Choose the trait by what the answer depends on. The earlier its row, the less often your plugin is asked.
//!
//! | the answer depends on | filter | scorer |
//! | --- | --- | --- |
//! | one node, and what the allocation asks of it | [`Filter`] | [`Scorer`] |
//! | anything in the cluster | [`ClusterFilter`] | [`ClusterScorer`] |
//! | the other nodes being scored | | [`NormalizingScorer`] |
//!
//! A plugin must give the same answer whenever it is given the same arguments, because answers are cached and runs
//! are replayed. To count a job's allocations by rack or zone, ask [`Context::domain_counts`].

pub use crate::engine::pipeline::{ClusterFilter, Filter, FilterKind, IntoFilter, Objection};
pub use crate::engine::pipeline::{ClusterScorer, IntoScorer, NormalizingScorer, Quirk, RawRange, Scorer};
pub use crate::engine::pipeline::{Context, Counts, DomainCounts, NodeInfo, Request, Shape};
pub use crate::model::{NodeId, Operand, Scope};
