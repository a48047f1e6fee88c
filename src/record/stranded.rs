//! The state of an allocation that is neither running nor gone, because its node cannot be reached.

use serde::{Deserialize, Serialize};

/// What the scheduler holds of an allocation whose node has gone silent. The allocation keeps its room and its place
/// in every rule about neighbours, but it counts as neither running nor pending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Stranded {
    /// It has been told to stop, and its node has not confirmed that it did. It never runs again.
    Terminating,
    /// It is still wanted where it is, and runs again if its node comes back.
    NotReady,
    /// Nobody knows whether it runs. The scheduler decides when its node comes back, or when its time is up.
    #[serde(rename = "unknown")]
    Unknown,
}

impl Stranded {
    /// Returns the word that the scheduler's own tools show.
    pub fn word(self) -> &'static str {
        match self {
            Self::Terminating => "Terminating",
            Self::NotReady => "NotReady",
            Self::Unknown => "unknown",
        }
    }

    /// Says what the word means, as the end of a sentence about the allocation.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Terminating => "it has been deleted, but its node is down and cannot confirm that it stopped",
            Self::NotReady => "its node is down, and it stays there unreplaced",
            Self::Unknown => "its node has gone silent, and it may still be running there",
        }
    }
}
