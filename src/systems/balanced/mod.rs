//! What the `balanced` policy does beside its ordinary parts.

use crate::engine::controller::{RolloutRules, Shrink};
use crate::model::Millis;
use crate::plugins::tiers::Tiers;

pub const ROLLOUT_RULES: RolloutRules = RolloutRules {
    watch: None,
    keeps_previous: true,
    follows_job_timing: true,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::MostCrowded,
};

pub const PREEMPTION: Tiers = Tiers { patience: Millis(0), every_node_first: true, sparing: true };
