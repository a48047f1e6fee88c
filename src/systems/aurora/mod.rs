//! Apache Aurora: first fit over Mesos offers.

mod scheduler;

pub use scheduler::*;

use crate::engine::controller::{RolloutRules, Shrink};
use crate::model::Millis;
use crate::plugins::tiers::Tiers;

pub const ROLLOUT_RULES: RolloutRules = RolloutRules {
    watch: Some(Millis::seconds(45)),
    keeps_previous: false,
    follows_job_timing: false,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::HighestIndex,
};

pub const PREEMPTION: Tiers = Tiers { patience: Millis::seconds(180), every_node_first: false, sparing: false };
