//! Whole runs, and what is worked out from them: explanations, odds, measures, comparisons and counterexamples.

mod checkpoints;
mod compare;
mod measures;
mod odds;
mod replay;
mod scorecard;
mod shrink;
mod tally;
mod teach;
mod trial;
mod variants;

pub use compare::{Comparison, Parting, Side, compare};
pub use measures::{Better, Chart, MEASURES, Measure, Series, Unit, chart};
pub use odds::{Expectation, NOTHING_TO_CHECK, Odds, Outcome, UnfinishedRuns, exact, percent, sweep};
pub use replay::{Headway, Move, Replay, moves};
pub use scorecard::{Scorecard, score};
pub use shrink::{Shrunk, shrink};
pub use teach::{Judgement, judge, possible_nodes};
pub use trial::{Grouping, Halt, warnings};
pub use variants::{distinct_names, letter, overridden, why_unranked};
