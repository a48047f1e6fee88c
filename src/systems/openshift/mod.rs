//! OpenShift v2's broker, before and after the fixes of 2015. A job is one app, and an allocation one gear.

mod scheduler;

pub use scheduler::*;

use crate::engine::controller::{RolloutRules, Shrink};
use crate::model::Millis;

pub const ROLLOUT_RULES: RolloutRules = RolloutRules {
    watch: Some(Millis(0)),
    keeps_previous: false,
    follows_job_timing: false,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::Newest,
};
