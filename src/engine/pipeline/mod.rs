//! The one pipeline that every policy fills with parts:
//! search (through the filters) → narrow → score → combine → pick, and preempt if no node was found.

mod context;
mod decide;
mod explain;
mod feed;
mod labels;
mod memory;
mod plugin;
mod probe;
mod ranking;
mod rule;
mod stages;
mod usage;
mod wording;

pub use context::{Context, Entry, NodeInfo, PlanSoFar, Request};
pub use decide::{Landing, Outcome, RecordedSearch, Trace};
pub use explain::Detail;
pub use feed::{Feed, Live, News, Report};
pub use labels::WantedLabels;
pub use memory::Memory;
pub use plugin::{EvictionCost, Filter, FilterKind, Objection, Preempt, Preference, Quirk, Scorer, Search, Sight};
pub use probe::{Probe, Rated};
pub use ranking::Order;
pub use rule::Rule;
pub use stages::{Combine, Named, Pick, Pipeline, Plugins};
pub use usage::{Counts, Usage, Usages};

/// What it costs to put a node to the filters, or to the scorers, in the units of [`crate::limits::WORK`].
pub const FRESH_LOOK: u64 = 5;
