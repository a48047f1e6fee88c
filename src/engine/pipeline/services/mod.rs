//! The services that plugins reach through their [`Context`](super::Context): counts that are kept up as allocations
//! come and go, and facts about nodes that are worked out once. They are why no plugin needs a cache of its own.

mod counter;
mod derived;
#[warn(missing_docs)]
mod domain_counts;
mod evaluation_values;
mod facts;
mod meter;
mod slots;
mod tally;

pub use counter::{CountedAlloc, Counter};
pub use derived::Nodes;
pub use domain_counts::{Counts, DomainCounts};
pub use facts::{NodeFact, NodeFacts};
pub(super) use meter::Meter;
pub use meter::NODE_CHECK_COST;
pub use tally::{TalliedAlloc, Tally};

use domain_counts::DomainCountStore;
use evaluation_values::EvaluationValues;
use slots::Slots;

/// What the services keep from one placement to the next.
#[derive(Clone, Default)]
pub(super) struct Services {
    pub meter: Meter,
    pub evaluation_values: EvaluationValues,
    pub domain_counts: DomainCountStore,
    counters: Slots,
    facts: Slots,
    derived: Slots,
    tallies: Slots,
}

/// The part of [`Services`] that follows the evaluation under way. The rest follows the cluster's change log, which
/// also records an undo, so it never needs to be put back.
#[derive(Clone)]
pub(super) struct SavedServices {
    evaluation_values: EvaluationValues,
    domain_counts: DomainCountStore,
}

impl Services {
    /// Forgets what held only for the last request.
    pub fn begin_request(&mut self) {
        self.domain_counts.begin_request();
        self.evaluation_values.begin_request();
    }

    pub fn save(&self) -> SavedServices {
        SavedServices {
            evaluation_values: self.evaluation_values.clone(),
            domain_counts: self.domain_counts.clone(),
        }
    }

    pub fn restore(&mut self, saved: SavedServices) {
        self.evaluation_values = saved.evaluation_values;
        self.domain_counts = saved.domain_counts;
    }
}
