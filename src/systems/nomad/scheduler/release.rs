//! The ways in which Nomad's releases place work differently.

use crate::model::satisfies;

/// What one release of Nomad does.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    /// It came before the series that the rest of the model follows.
    pub is_old: bool,
    pub has_spread_algorithm: bool,
    /// An affinity or a spread widens the search to 100 nodes or the group's count, and not to every node.
    pub(super) limits_wide_search: bool,
    /// The values that have no spread target share one count.
    pub(super) pools_untargeted: bool,
    /// An affinity score of 0 counts toward the mean.
    pub(super) counts_zero_affinity: bool,
}

impl Release {
    /// Returns `None` for a text that is no version, and for a release from before spreads and affinities.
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
