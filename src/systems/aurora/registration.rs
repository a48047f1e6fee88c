//! Registers Aurora's plugins: the name, help, position and constructor of each one.

use super::options::{OFFER_ORDER, OFFER_RANK_SCORER, scorers_before_rank, sort_amounts, tries_offers_in_order};
use super::scheduler::{Dedicated, Maintenance, OfferRank, Offers};
use crate::engine::controller::{Reconciler, RolloutRules, Shrink};
use crate::engine::pipeline::{AnyFilter, AnyPreempt, AnyPreference, AnyScorer, Rule};
use crate::model::Millis;
use crate::plugins::{
    constraints::Constraints, fewest_in_domain::FewestInDomain, production_cap::ProductionCap, tiers::Tiers,
};
use crate::policy::shared::PRODUCTION_CAP;
use crate::policy::{
    ControllerDefinition, FilterDefinition, PreemptionDefinition, PreferenceDefinition, ScorerDefinition,
    ViewDefinition,
};

pub(super) const FILTERS: &[FilterDefinition] = &[
    FilterDefinition::new(
        "dedicated",
        "The node is not set aside by a `dedicated` label that the job does not ask for. Aurora's own.",
        |_| AnyFilter::new(Dedicated),
    )
    .at(10),
    FilterDefinition::new("maintenance", "The node is not being drained. Aurora's own.", |_| {
        AnyFilter::new(Maintenance)
    })
    .at(20),
    FilterDefinition::new("value", "The node has the labels that the job requires, in Aurora's words.", |_| {
        AnyFilter::new(Constraints).with_prefix("Constraint not satisfied")
    })
    .at(110)
    .honours(&[Rule::Constraints, Rule::Drivers]),
    FilterDefinition::new(
        "production-cap",
        "Production work stays under a share of the node's CPU. Proposed for Aurora, and never built.",
        |options| AnyFilter::new(ProductionCap { share: options.get(&PRODUCTION_CAP), memory_too: false }),
    )
    .at(290)
    .honours(&[Rule::Production]),
];

pub(super) const PREFERENCES: &[PreferenceDefinition] = &[
    PreferenceDefinition::new(
        "spread",
        "Keeps the racks, or other values of the job's spread, with the fewest of it. Proposed for Aurora, and never built.",
        |_| AnyPreference::new(FewestInDomain { same_version: false }),
    )
    .at(10)
    .honours(&[Rule::Spreads]),
];

pub(super) const SCORERS: &[ScorerDefinition] = &[ScorerDefinition::new(
    OFFER_RANK_SCORER,
    "The random number that the node's offer drew when it arrived.",
    |_| AnyScorer::new(OfferRank),
)
.at(200)
.preceded_by(scorers_before_rank)];

pub(super) const PREEMPTIONS: &[PreemptionDefinition] = &[PreemptionDefinition::new(
    "aurora",
    "After 3 minutes, production evicts other work, and a higher priority a lower.",
    |_| Some(AnyPreempt::new(PREEMPTION)),
)
.at(30)
.honours(&[Rule::Priority, Rule::Production])];

pub(super) const CONTROLLERS: &[ControllerDefinition] = &[ControllerDefinition::new(
    "aurora",
    "Batches of max_parallel; the old task is killed first, and the new one watched for 45 seconds.",
    |_| Box::new(Reconciler::new(ROLLOUT_RULES)),
)
.at(20)
.honours(&[Rule::Priority, Rule::Production, Rule::Sticky])];

pub(super) const VIEWS: &[ViewDefinition] = &[
    // A sticky disk cannot work: stopping the old task sends its host's offer away, so the new task never finds it.
    ViewDefinition::new(
        "offers",
        "It sees Mesos offers. A launch uses one up, and the node is away for 5 seconds.",
        |options| {
            // The order is only shown here. It is the `offer-rank` scorer that acts on it.
            let settings = options.unrecorded();
            let amounts = sort_amounts(settings.get(&OFFER_ORDER));
            Box::new(Offers::new(amounts, tries_offers_in_order(settings)))
        },
    )
    .at(20)
    .defeats(&[Rule::Sticky]),
];

/// Aurora kills the old task first, and counts the new one as healthy once it has run for the default `watch_secs`.
const ROLLOUT_RULES: RolloutRules = RolloutRules {
    fixed_warm_up: Some(Millis::seconds(45)),
    keeps_previous: false,
    follows_job_timing: false,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::HighestIndex,
};

/// A task may evict others once it has been pending for three minutes.
const PREEMPTION: Tiers = Tiers { delay: Millis::seconds(180), every_node_first: false, sparing: false };
