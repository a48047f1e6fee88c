//! Whole runs: the timeline with its explanations, and the odds over many.

mod odds;
mod replay;

pub use odds::{Chance, Layout, Tally, exact, sweep};
pub use replay::Replay;
