//! What the Odds, Compare and Measures screens are asked about.

mod playhead;
mod variant;

pub use playhead::ComparisonPlayhead;
pub use variant::{Comparison, Variant};

use super::tracked::state_part;
use placeground::run::Grouping;

state_part! {
    pub struct Analysis {
        /// The job that the odds count, and the node label that all three screens group by.
        pub grouping: Tracked<Grouping>,
        pub comparison: Tracked<Comparison>,
        pub comparison_playhead: Tracked<ComparisonPlayhead>,
    }
}
