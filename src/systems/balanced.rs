//! What the `balanced` policy does beside its ordinary parts.

use crate::domain::Millis;
use crate::parts::tiers::Tiers;
use crate::rollout::{Habits, Shrink};

pub const HABITS: Habits = Habits {
    watch: None,
    keeps_forerunner: true,
    follows_job_timing: true,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::MostCrowded,
};

pub const PREEMPTION: Tiers = Tiers { patience: Millis(0), every_node_first: true, sparing: true };
