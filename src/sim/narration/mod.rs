//! The sentences that the log gets for a step: one for its action, and sometimes a note when it ends.

mod actions;
mod endings;
mod replacements;

pub use actions::*;
pub use endings::{close_step, with_real_way_to_rebalance};
pub use replacements::Replacements;
