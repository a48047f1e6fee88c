//! The one pipeline that every policy fills with parts:
//! search (through the filters) → narrow → score → combine → pick, and preempt if no node was found.

mod context;
mod decide;
mod explain;
mod feed;
mod labels;
mod memory;
mod part;
mod pipeline;
mod probe;
mod ranking;
mod rule;
mod usage;
mod wording;

pub use context::{Cx, Entry, Ledger, Request, Site};
pub use decide::{Landing, Outcome, Precedent, Trace};
pub use explain::Detail;
pub use feed::{Feed, Live, News, Report};
pub use labels::WantedLabels;
pub use memory::Memory;
pub use part::{Concern, Filter, Narrow, Objection, Preempt, Quirk, Scorer, Search, Sight, Toll};
pub use pipeline::{Combine, Judge, Named, Pick, Pipeline};
pub use probe::{Probe, Rated};
pub use ranking::Order;
pub use rule::Rule;
pub use usage::{Counts, Usage, Usages};

/// What it costs to put a node to the filters, or to the scorers, in the units of [`crate::limits::WORK`].
pub const FRESH_LOOK: u64 = 5;
