//! Nomad's generic and system schedulers.

mod affinity;
mod binpack;
mod penalties;
mod preemption;
mod ring;
mod spread;

pub use affinity::{DeviceAffinity, NodeAffinity};
pub use binpack::Binpack;
pub use penalties::{AntiAffinity, ReschedulePenalty};
pub use preemption::{Preemption, PreemptionScore};
pub use ring::Ring;
pub use spread::AllocationSpread;

use crate::engine::pipeline::{Context, Counts};
use crate::model::satisfies;

/// The ways in which older releases place differently.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    /// It came before the series that the rest of the model follows.
    pub is_old: bool,
    pub has_spread_algorithm: bool,
    /// An affinity or a spread widens the search to 100 nodes, and not to all.
    limits_wide_search: bool,
    /// Values without a spread target share one count.
    pools_untargeted: bool,
    counts_zero_affinity: bool,
}

impl Release {
    pub fn parse(version: &str) -> Option<Self> {
        let since = |release: &str| satisfies(version, &format!(">= {release}"), true);
        since("0.9").then(|| Self {
            is_old: !since("1.11"),
            has_spread_algorithm: since("0.11.2"),
            limits_wide_search: since("1.2.4"),
            pools_untargeted: since("1.5.6"),
            counts_zero_affinity: since("1.10.2"),
        })
    }
}

/// How Nomad counts a value's allocations, for `distinct_property` and spread. One updated in place
/// counts twice; one that crashed is taken off though it was never counted; and once anything is added,
/// the second stop is not taken off.
pub fn reckon(counts: Counts) -> u32 {
    let added = counts.placed + counts.updated;
    let cleared = counts.stopped + counts.cleared;
    (counts.existing + added).saturating_sub(cleared - u32::from(added > 0 && cleared > 1))
}

/// Only a search among nodes uses more than the `binpack` score.
fn searches(context: &Context) -> bool {
    !context.job().kind.on_every_node()
}
