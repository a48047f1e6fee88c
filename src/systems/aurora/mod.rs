//! Apache Aurora: first fit over Mesos offers.

mod offers;
mod vetoes;

pub use offers::{OfferRank, Offers, sort_key};
pub use vetoes::{Dedicated, Maintenance, Veto};

use crate::domain::Millis;
use crate::parts::tiers::Tiers;
use crate::rollout::{Habits, Shrink};

pub const HABITS: Habits = Habits {
    watch: Some(Millis::seconds(45)),
    keeps_forerunner: false,
    follows_job_timing: false,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::HighestIndex,
};

pub const PREEMPTION: Tiers = Tiers { patience: Millis::seconds(180), every_node_first: false, sparing: false };
