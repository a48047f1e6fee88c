//! Registers the plugins of Kubernetes: the name, help, position and constructor of each one.

use super::controller::Controllers;
use super::failures::NodeLifecycle;
use super::model::PodRule;
use super::options::{profile, profile_for_scoring, profile_for_search};
use super::scheduler::{
    BalancedAllocation, DefaultPreemption, ImageLocality, InterPodAffinity, InterPodAffinityScore, NodeAffinity,
    NodeAffinityScore, NodeIsUp, NodeName, NodePorts, NodeResourcesFit, NodeResourcesFitScore, NodeUnschedulable,
    PodTopologySpread, PodTopologySpreadScore, RotatingSearch, job_limit, taint_toleration_filter,
    taint_toleration_score,
};
use super::scheduler::{NodeVolumeLimits, VolumeBinding, VolumeRestrictions, VolumeZone};
use super::volumes::VolumeController;
use crate::engine::kernel::BoxedActor;
use crate::engine::pipeline::{AnyFilter, AnyPreempt, AnyScorer, Rule};
use crate::policy::shared::STATUS_FILTER;
use crate::policy::structure::ROLLOUT;
use crate::policy::{
    ControllerDefinition, FilterDefinition, Options, PreemptionDefinition, ScorerDefinition, SearchDefinition,
};

const CONTROLLER: &str = "kubernetes";

/// Each filter about volumes needs claims to be made and bound, whichever of the others are on.
const VOLUME_ACTORS: &[fn(&Options) -> BoxedActor] = &[|_| BoxedActor::new(VolumeController::default())];

pub(super) const FILTERS: &[FilterDefinition] = &[
    // A pod can tolerate a cordon. So while this filter is on, `status` rejects only the nodes that are down.
    FilterDefinition::new(
        "NodeUnschedulable",
        "The node is not cordoned or drained, or the pod tolerates that.",
        |_| AnyFilter::new(NodeUnschedulable),
    )
    .at(40)
    .alters(STATUS_FILTER, |options| {
        AnyFilter::new(NodeIsUp { heeds_tolerations: options.unrecorded().chosen(&ROLLOUT) == Some(CONTROLLER) })
    }),
    FilterDefinition::new("NodeName", "The node is the one that the pod names, if it names one.", |_| {
        AnyFilter::new(NodeName)
    })
    .at(50),
    FilterDefinition::new(
        "TaintToleration",
        "The pod tolerates each NoSchedule and NoExecute taint of the node.",
        |_| taint_toleration_filter(),
    )
    .at(60)
    .honours(&[Rule::Taints]),
    FilterDefinition::new(
        "NodeAffinity",
        "The node has the labels of the pod's nodeSelector and required node affinity.",
        |options| AnyFilter::new(NodeAffinity::new(&profile(options))),
    )
    .at(70)
    .honours(&[Rule::Constraints, PodRule::NodeTerms.rule()]),
    FilterDefinition::new(
        "job-limit",
        "A job with no manifest is under its `limit`. It stands in for a pod's required anti-affinity.",
        |_| job_limit(),
    )
    .at(240)
    .honours(&[Rule::DistinctHosts, Rule::Limits]),
    FilterDefinition::new("NodePorts", "The pod's host ports are free.", |_| AnyFilter::new(NodePorts))
        .at(250)
        .honours(&[Rule::Ports]),
    FilterDefinition::new("NodeResourcesFit", "A slot is free, and so is all that the pod requests.", |options| {
        AnyFilter::new(NodeResourcesFit::new(&profile(options)))
    })
    .at(260)
    .honours(&[Rule::Slots, PodRule::ExtendedResources.rule()]),
    FilterDefinition::new(
        "VolumeRestrictions",
        "The pod's claims exist, and no other pod has one that is ReadWriteOncePod.",
        |_| AnyFilter::new(VolumeRestrictions),
    )
    .at(262)
    .with_actors(VOLUME_ACTORS),
    FilterDefinition::new("NodeVolumeLimits", "The node can attach the pod's volumes, by its CSINode.", |_| {
        AnyFilter::new(NodeVolumeLimits)
    })
    .at(264)
    .with_actors(VOLUME_ACTORS),
    FilterDefinition::new(
        "VolumeBinding",
        "The node can reach the pod's disks, and each claim that has none can get one there.",
        |_| AnyFilter::new(VolumeBinding),
    )
    .at(266)
    .with_actors(VOLUME_ACTORS)
    .honours(&[PodRule::Volumes.rule()]),
    FilterDefinition::new("VolumeZone", "The node is in the zone and region that its volumes' labels name.", |_| {
        AnyFilter::new(VolumeZone)
    })
    .at(268)
    .with_actors(VOLUME_ACTORS),
    FilterDefinition::new(
        "PodTopologySpread",
        "The pod would keep within the maxSkew of each constraint that says DoNotSchedule.",
        |options| AnyFilter::new(PodTopologySpread::new(&profile(options))),
    )
    .at(270)
    .honours(&[PodRule::MaxSkew.rule()]),
    FilterDefinition::new(
        "InterPodAffinity",
        "Required pod affinity and anti-affinity hold, the pod's own and that of the pods in place.",
        |_| AnyFilter::new(InterPodAffinity),
    )
    .at(280)
    .honours(&[PodRule::PodTerms.rule()]),
];

pub(super) const SCORERS: &[ScorerDefinition] = &[
    ScorerDefinition::new(
        "TaintToleration",
        "How few PreferNoSchedule taints the node has that the pod minds, against the worst node. 0 to 100.",
        |_| taint_toleration_score(),
    )
    .at(80),
    ScorerDefinition::new(
        "NodeAffinity",
        "The weights of the preferred terms that the node meets, against the best node. 0 to 100.",
        |options| AnyScorer::new(NodeAffinityScore::new(&profile(options))),
    )
    .at(90)
    .honours(&[Rule::Affinities]),
    ScorerDefinition::new(
        "NodeResourcesFit",
        "How empty the node would be or, under MostAllocated, how full. 0 to 100.",
        |options| AnyScorer::new(NodeResourcesFitScore::new(&profile_for_scoring(options))),
    )
    .at(100),
    ScorerDefinition::new(
        "PodTopologySpread",
        "How few like pods the node and its zone have, against the other nodes. 0 to 100.",
        |options| AnyScorer::new(PodTopologySpreadScore::new(&profile(options))),
    )
    .at(110)
    .honours(&[Rule::Spreads]),
    ScorerDefinition::new(
        "InterPodAffinity",
        "The pull of the pods nearby, from the worst node at 0 to the best at 100.",
        |options| AnyScorer::new(InterPodAffinityScore::new(&profile(options))),
    )
    .at(120),
    ScorerDefinition::new(
        "NodeResourcesBalancedAllocation",
        "How alike the node's shares of CPU and of memory would be. 50 to 100.",
        |options| AnyScorer::new(BalancedAllocation::new(&profile(options))),
    )
    .at(130),
    ScorerDefinition::new(
        "ImageLocality",
        "The size of the pod's images that the node has already, less for those that few nodes have. 0 to 100.",
        |_| AnyScorer::new(ImageLocality),
    )
    .at(135)
    .honours(&[Rule::Images]),
];

pub(super) const SEARCHES: &[SearchDefinition] = &[SearchDefinition::new(
    "rotating",
    "kube-scheduler's walk, zone by zone from where it last stopped, until a share of the nodes fit.",
    |options| Box::new(RotatingSearch::new(&profile_for_search(options))),
)
.at(60)];

pub(super) const PREEMPTIONS: &[PreemptionDefinition] =
    &[PreemptionDefinition::new("kubernetes", "Any lower priority, on the node whose victims matter least.", |_| {
        Some(AnyPreempt::new(DefaultPreemption))
    })
    .at(40)
    .honours(&[Rule::Priority, PodRule::NeverPreempts.rule()])];

pub(super) const CONTROLLERS: &[ControllerDefinition] = &[ControllerDefinition::new(
    CONTROLLER,
    "Pod by pod, within maxSurge and maxUnavailable; the most crowded nodes lose pods first.",
    |_| Box::new(Controllers::default()),
)
.with_actors(&[|_| BoxedActor::new(NodeLifecycle::default())])
.at(30)
.honours(&[
    Rule::Priority,
    PodRule::Budgets.rule(),
    PodRule::Strategy.rule(),
    PodRule::Quotas.rule(),
    PodRule::LimitRanges.rule(),
    PodRule::RuntimeClasses.rule(),
    PodRule::Gates.rule(),
])];
