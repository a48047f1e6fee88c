//! A group's `disconnect` block: what becomes of an allocation whose node goes silent.

use crate::engine::controller::Postponement;
use crate::model::Millis;

/// The least time that Nomad allows a client for killing a task.
const LEAST_KILL_TIMEOUT: Millis = Millis::seconds(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disconnect {
    /// How long the allocation is unknown before it is lost. With 0 it is lost at once.
    pub lost_after: Millis,
    /// Whether an unknown allocation gets a replacement.
    pub replace: bool,
    pub reconcile: Reconcile,
    /// How long a silent client takes to stop the allocation by itself, or 0 if it never does. This includes whatever
    /// the tasks' longest `kill_timeout` is beyond the least.
    pub stop_on_client_after: Millis,
}

impl Default for Disconnect {
    fn default() -> Self {
        Self {
            lost_after: Millis(0),
            replace: true,
            reconcile: Reconcile::BestScore,
            stop_on_client_after: Millis(0),
        }
    }
}

impl Disconnect {
    /// Returns whether the block changes anything. `replace` and `reconcile` change nothing by themselves.
    pub fn has_effect(self) -> bool {
        self.lost_after > Millis(0) || self.stop_on_client_after > Millis(0)
    }

    /// Returns how long Nomad waits before it replaces a lost allocation, so that two never run at once.
    pub fn postponement(self) -> Option<Postponement> {
        if self.stop_on_client_after == Millis(0) {
            None
        } else if self.replace {
            Some(Postponement::For(self.stop_on_client_after + LEAST_KILL_TIMEOUT))
        } else {
            // The allocation is then lost in an evaluation that was delayed itself, and such a one arranges no other.
            Some(Postponement::Indefinite)
        }
    }

    /// Returns by how much a task's `kill_timeout` lengthens that wait.
    pub fn extra_time_to_kill(kill_timeout: Millis) -> Millis {
        Millis(kill_timeout.0.saturating_sub(LEAST_KILL_TIMEOUT.0))
    }
}

/// Which allocation stays when an unknown one comes back and has a replacement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reconcile {
    BestScore,
    KeepOriginal,
    KeepReplacement,
    LongestRunning,
}

impl Reconcile {
    /// Every value with its spelling, in the order of the variants.
    pub const SPELLINGS: [(&str, Self); 4] = [
        ("best_score", Self::BestScore),
        ("keep_original", Self::KeepOriginal),
        ("keep_replacement", Self::KeepReplacement),
        ("longest_running", Self::LongestRunning),
    ];

    pub fn spelling(self) -> &'static str {
        Self::SPELLINGS[self as usize].0
    }
}
