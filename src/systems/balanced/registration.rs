//! Registers the two plugins that only the `balanced` preset uses. Its filters and scorers are all shared.

use crate::engine::controller::{Reconciler, RolloutRules, Shrink};
use crate::engine::pipeline::{AnyPreempt, Rule};
use crate::model::Millis;
use crate::plugins::tiers::Tiers;
use crate::policy::{ControllerDefinition, PreemptionDefinition};

pub(super) const PREEMPTIONS: &[PreemptionDefinition] = &[PreemptionDefinition::new(
    "balanced",
    "Like Aurora, but at once and the least important first. A job for every node evicts work that is not production.",
    |_| Some(AnyPreempt::new(PREEMPTION)),
)
.at(50)
.honours(&[Rule::Priority, Rule::Production])];

pub(super) const CONTROLLERS: &[ControllerDefinition] =
    &[ControllerDefinition::new("balanced", "Like Nomad's, but a job shrinks where it is thickest.", |_| {
        Box::new(Reconciler::new(ROLLOUT_RULES))
    })
    .at(50)
    .honours(&[Rule::Priority, Rule::Production, Rule::Sticky, Rule::Reschedule, Rule::AutoRevert])];

/// The job's own timing applies, and a smaller job loses allocations where it has the most, so that it stays even.
const ROLLOUT_RULES: RolloutRules = RolloutRules {
    fixed_warm_up: None,
    keeps_previous: true,
    follows_job_timing: true,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::MostCrowded,
};

/// Work is evicted at once, the least important first, and only as much as is needed.
const PREEMPTION: Tiers = Tiers { delay: Millis(0), every_node_first: true, sparing: true };
