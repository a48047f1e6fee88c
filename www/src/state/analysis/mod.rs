//! What the Odds, Compare and Measures screens are asked about.

mod playhead;
mod variant;

pub use playhead::ComparisonPlayhead;
pub use variant::{Comparison, Variant};

use super::tracked::state_part;
use placeground::analysis::Grouping;

state_part! {
    pub struct Analysis {
        /// The job that the odds count, and the node label that all three screens group by.
        pub grouping: Tracked<Grouping>,
        /// How many runs the user has chosen for the odds and for the scoreboard. Each screen has its own default.
        pub odds_runs: Tracked<Option<u64>>,
        pub scoreboard_runs: Tracked<Option<u64>>,
        pub comparison: Tracked<Comparison>,
        pub comparison_playhead: Tracked<ComparisonPlayhead>,
    }
}
