//! Registers OpenShift's plugins: the name, help, position and constructor of each one.

use super::options::FIX;
use super::scheduler::{
    ActiveCapacity, Capacity, District, LeastPreferred, Region, Reports, Shortlist, Stage, Weight, ZoneCapacity,
    ZoneGears,
};
use crate::engine::controller::{Reconciler, RolloutRules, Shrink};
use crate::engine::pipeline::{AnyFilter, AnyPreference, AnyScorer, Rule};
use crate::model::Millis;
use crate::policy::{ControllerDefinition, FilterDefinition, PreferenceDefinition, ScorerDefinition, ViewDefinition};

pub(super) const FILTERS: &[FilterDefinition] = &[
    FilterDefinition::new("capacity", "The node last reported a free slot.", |_| AnyFilter::new(Capacity))
        .at(170)
        .honours(&[Rule::Slots]),
    FilterDefinition::new("district", "The node's district has a free uid.", |_| AnyFilter::new(District)).at(180),
    FilterDefinition::new("region", "The node has a zone, if the app's first gear does.", |_| AnyFilter::new(Region))
        .at(190),
];

pub(super) const PREFERENCES: &[PreferenceDefinition] = &[
    PreferenceDefinition::new(
        "active-capacity",
        "The share of its slots that the node last reported taken, in percent. It drops no node.",
        |_| AnyPreference::new(ActiveCapacity),
    )
    .at(40),
    PreferenceDefinition::new(
        "zone-gears",
        "Keeps the zones that have none of the app's gears or, after the full fix, the fewest.",
        |options| AnyPreference::new(ZoneGears { stage: options.get(&FIX) }),
    )
    .at(50),
    PreferenceDefinition::new("zone-capacity", "Keeps the zones whose reported loads add up to the least.", |_| {
        AnyPreference::new(ZoneCapacity)
    })
    .at(60),
    PreferenceDefinition::new("least-preferred", "Drops the nodes that already host the app.", |options| {
        AnyPreference::new(LeastPreferred { stage: options.get(&FIX) })
    })
    .at(70),
    PreferenceDefinition::new("app-gears", "Keeps the nodes with the fewest of the app's gears.", |_| {
        AnyPreference::new(LeastPreferred { stage: Stage::Fixed })
    })
    .at(80),
    PreferenceDefinition::new(
        "shortlist",
        "Prefers nodes in a district and a zone and, of more than four, cuts the fullest.",
        |_| AnyPreference::new(Shortlist),
    )
    .at(90),
];

pub(super) const SCORERS: &[ScorerDefinition] = &[ScorerDefinition::new(
    "weight",
    "The node's weight in OpenShift's draw: the emptier by its report, the more.",
    |_| AnyScorer::new(Weight),
)
.at(220)];

pub(super) const CONTROLLERS: &[ControllerDefinition] =
    &[ControllerDefinition::new("openshift", "One gear at a time; the newest go first when an app shrinks.", |_| {
        Box::new(Reconciler::new(ROLLOUT_RULES))
    })
    .at(40)
    .honours(&[Rule::Sticky])];

pub(super) const VIEWS: &[ViewDefinition] =
    &[ViewDefinition::new("reports", "Nodes report how many allocations they have once a minute.", |_| {
        Box::new(Reports::default())
    })
    .at(30)];

/// OpenShift does not wait for a new gear to turn healthy, and a smaller app loses its newest gears.
const ROLLOUT_RULES: RolloutRules = RolloutRules {
    fixed_warm_up: Some(Millis(0)),
    keeps_previous: false,
    follows_job_timing: false,
    deployments_hold_back: false,
    replaces_drained_batch: true,
    keeps_crashed: false,
    migrates_beside_waves: false,
    shrink: Shrink::Newest,
};
