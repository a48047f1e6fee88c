//! Every part that a policy can name, in the order in which they run.

use super::{build::weight, configuration::profile, options::Options};
use crate::engine::controller::{Controller, Reconciler};
use crate::engine::pipeline::{Feed, Filter, Live, Preempt, Preference, Rule, Scorer, Search};
use crate::model::JobKind;
use crate::plugins::{constraints, devices, distinct_hosts, fewest, limit, measures, ports, resources, scope};
use crate::plugins::{searches, slots, tiers, volumes};
use crate::systems::kubernetes::model::PodRule;
use crate::systems::{aurora, balanced, kubernetes, nomad, openshift};

pub(super) struct Part<T> {
    pub name: &'static str,
    pub help: &'static str,
    /// The options that it reads.
    pub options: &'static [&'static str],
    pub honours: &'static [Rule],
    pub build: fn(&Options) -> T,
}

const fn part<T>(name: &'static str, help: &'static str, build: fn(&Options) -> T) -> Part<T> {
    Part { name, help, options: &[], honours: &[], build }
}

impl<T> Part<T> {
    const fn reads(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    const fn honours(self, honours: &'static [Rule]) -> Self {
        Self { honours, ..self }
    }
}

pub(super) fn names<T>(parts: &[Part<T>]) -> Vec<&'static str> {
    parts.iter().map(|part| part.name).collect()
}

type FilterPart = Part<Box<dyn Filter>>;
type ScorerPart = Part<Box<dyn Scorer>>;

macro_rules! parts {
    ($kind:ty: $($name:literal, $help:literal, |$options:pat_param| $build:expr $(, $more:ident $list:expr)*;)*) => {
        &[$(part::<Box<$kind>>($name, $help, |$options| Box::new($build))$(.$more(&$list))*,)*]
    };
}

/// `status` is always on.
pub(super) const FILTERS: &[FilterPart] = parts! { dyn Filter:
    "dedicated", "The node is not set aside by a `dedicated` label that the job does not ask for. Aurora's own.",
        |_| aurora::Dedicated;
    "maintenance", "The node is not being drained. Aurora's own.", |_| aurora::Maintenance;
    "status", "The node is up, and neither cordoned nor drained.",
        |options| scope::Status { only_down: options.flag("filters.nodeunschedulable") };
    "NodeUnschedulable", "The node is not cordoned or drained, or the pod tolerates that.", |_| kubernetes::Unschedulable;
    "NodeName", "The node is the one that the pod names, if it names one.", |_| kubernetes::NodeName;
    "TaintToleration", "The pod tolerates each NoSchedule and NoExecute taint of the node.",
        |_| kubernetes::Taints::default(), honours [Rule::Taints];
    "NodeAffinity", "The node has the labels of the pod's nodeSelector and required node affinity.",
        |options| kubernetes::NodeAffinity::new(profile(options)),
        reads ["configuration"], honours [Rule::Constraints, Rule::Pod(PodRule::NodeTerms)];
    "pool", "The node is in the job's pool.", |_| scope::Pool, honours [Rule::Pool];
    "datacenter", "The node is in one of the job's datacenters.",
        |_| scope::Datacenter::default(), honours [Rule::Datacenters];
    "constraints", "The node has the labels, attributes and drivers that the job requires.",
        |_| constraints::Constraints::default(), honours [Rule::Constraints, Rule::Drivers];
    "value", "The node has the labels that the job requires, in Aurora's words.",
        |_| aurora::Veto::value(), honours [Rule::Constraints, Rule::Drivers];
    "volumes", "The node has the job's host volumes.", |_| volumes::Volumes, honours [Rule::Volumes];
    "devices", "The node has the job's devices.", |_| devices::Devices::Present;
    "distinct_hosts", "A job limited to one to a host is not there yet.",
        |_| distinct_hosts::DistinctHosts, honours [Rule::DistinctHosts];
    "distinct_property", "The job is under its limit for the node's rack or other label, as Nomad counts.",
        |_| limit::Limits::new(nomad::reckon), honours [Rule::Limits];
    "limit", "The job is under its limit for the node, and for its rack or other label. Aurora's own.",
        |_| aurora::Veto::limit(), honours [Rule::DistinctHosts, Rule::Limits];
    "capacity", "The node last reported a free slot.", |_| openshift::Capacity, honours [Rule::Slots];
    "district", "The node's district has a free uid.", |_| openshift::District::default();
    "region", "The node has a zone, if the app's first gear does.", |_| openshift::Region::default();
    "slots", "The node has a free slot, if it has `slots`.", |_| slots::Slots, honours [Rule::Slots];
    "ports", "The job's static ports are free.", |_| ports::Ports, honours [Rule::Ports];
    "resources", "Enough CPU, memory and disk are unreserved.", |_| resources::Room, honours [Rule::Cores];
    "free-devices", "The job's devices are free.", |_| devices::Devices::Free, honours [Rule::Devices];
    "job-limit", "A job with no manifest is under its `limit`. It stands in for a pod's required anti-affinity.",
        |_| kubernetes::JobLimits::default(), honours [Rule::DistinctHosts, Rule::Limits];
    "NodePorts", "The pod's host ports are free.", |_| kubernetes::NodePorts::default(), honours [Rule::Ports];
    "NodeResourcesFit", "A slot is free, and so is all that the pod requests.",
        |options| kubernetes::Fit::new(profile(options)),
        reads ["configuration"], honours [Rule::Slots, Rule::Pod(PodRule::ExtendedResources)];
    "PodTopologySpread", "The pod would keep within the maxSkew of each constraint that says DoNotSchedule.",
        |options| kubernetes::Spread::new(profile(options)), reads ["configuration"], honours [Rule::Pod(PodRule::MaxSkew)];
    "InterPodAffinity", "Required pod affinity and anti-affinity hold, the pod's own and that of the pods in place.",
        |_| kubernetes::PodAffinity::default(), honours [Rule::Pod(PodRule::PodTerms)];
    "production-cap", "Production work stays under a share of the node's CPU. Proposed for Aurora, and never built.",
        |options| tiers::ProductionCap { share: options.number("production_cap"), memory_too: false },
        reads ["production_cap"], honours [Rule::Production];
    "headroom", "Production work stays under a share of the node's CPU and of its memory.",
        |options| tiers::ProductionCap { share: options.number("production_cap"), memory_too: true },
        reads ["production_cap"], honours [Rule::Production];
};

pub(super) const PREFERENCES: &[Part<Box<dyn Preference>>] = parts! { dyn Preference:
    "spread", "Keeps the racks, or other values of the job's spread, with the fewest of it. Proposed for Aurora, and never built.",
        |_| fewest::FewestByLabel::new(false), honours [Rule::Spreads];
    "even-labels", "Keeps the racks, or other values of the job's spread, with the fewest of the version being placed.",
        |_| fewest::FewestByLabel::new(true), honours [Rule::Spreads];
    "even-nodes", "Keeps the nodes with the fewest of the version being placed.", |_| fewest::FewestOnNode;
    "active-capacity", "The share of its slots that the node last reported taken, in percent. It drops no node.",
        |_| openshift::ActiveCapacity;
    "zone-gears", "Keeps the zones that have none of the app's gears or, after the full fix, the fewest.",
        |options| openshift::ZoneGears::new(stage(options)), reads ["fix"];
    "zone-capacity", "Keeps the zones whose reported loads add up to the least.", |_| openshift::ZoneCapacity::default();
    "least-preferred", "Drops the nodes that already host the app.",
        |options| openshift::OwnNodes::new(stage(options)), reads ["fix"];
    "app-gears", "Keeps the nodes with the fewest of the app's gears.", |_| openshift::OwnNodes::new(openshift::Stage::Fixed);
    "shortlist", "Prefers nodes in a district and a zone and, of more than four, cuts the fullest.",
        |_| openshift::Shortlist::default();
};

fn stage(options: &Options) -> openshift::Stage {
    match options.text("fix").as_str() {
        "partial" => openshift::Stage::Partial,
        "full" => openshift::Stage::Fixed,
        _ => openshift::Stage::Before,
    }
}

/// The amounts that offers are sorted by before their rank.
pub(super) fn offer_order(options: &Options) -> Vec<(&'static str, measures::Free)> {
    let order = options.text("offer_order");
    let keys = order
        .split(", ")
        .take_while(|key| *key != "RANDOM")
        .filter_map(aurora::sort_key);
    keys.map(|free| (["free-cpu", "free-memory", "free-disk"][free as usize], free))
        .collect()
}

/// Whether the first offer that fits wins, in the order of `offer_order`. Any other scorer or search may prefer a later one.
fn tries_offers_in_order(options: &Options) -> bool {
    let weights = SCORERS
        .iter()
        .map(|part| (part.name, weight(options, "scorers", part.name)));
    let weights = weights.chain(options.formulas().map(|(name, _, weight)| (name, weight)));
    let scorers: Vec<_> = weights.filter(|(_, weight)| *weight != 0.0).collect();
    matches!(scorers[..], [("offer-rank", weight)] if weight > 0.0)
        && [("search", "sorted"), ("combine", "in-order"), ("best", "lowest")]
            .iter()
            .all(|(key, value)| options.text(key) == *value)
}

pub(super) const SCORERS: &[ScorerPart] = parts! { dyn Scorer:
    "binpack", "How full the node would be or, under the spread algorithm, how empty. From 0 to 1.",
        |options| nomad::Binpack { spread: options.text("algorithm") == "spread" }, reads ["algorithm"];
    "devices", "How well the node's devices meet the task's affinities.", |_| nomad::DeviceAffinity;
    "job-anti-affinity", "A penalty where the same group already runs. Other jobs do not count.",
        |options| nomad::AntiAffinity { same_version: options.text("anti_affinity") == "same-version" },
        reads ["anti_affinity"];
    "node-reschedule-penalty", "A penalty where this allocation has crashed before.", |_| nomad::ReschedulePenalty;
    "node-affinity", "The weights of the affinities that the node meets, as a share of all their weights.",
        |options| nomad::NodeAffinity::new(options.release()), reads ["release"], honours [Rule::Affinities];
    "allocation-spread", "How short the node's rack or other label is of this group. Other jobs do not count.",
        |options| nomad::AllocationSpread::new(options.release()),
        reads ["release"], honours [Rule::Spreads, Rule::SpreadTargets];
    "preemption", "How unimportant the work is that would be evicted. From 0 to 1.", |_| nomad::PreemptionScore;
    "TaintToleration", "How few PreferNoSchedule taints the node has that the pod minds, against the worst node. 0 to 100.",
        |_| kubernetes::TaintScore::default();
    "NodeAffinity", "The weights of the preferred terms that the node meets, against the best node. 0 to 100.",
        |options| kubernetes::NodeAffinityScore::new(profile(options)),
        reads ["configuration"], honours [Rule::Affinities];
    "NodeResourcesFit", "How empty the node would be or, under MostAllocated, how full. 0 to 100.",
        |options| kubernetes::FitScore(profile(options)), reads ["strategy", "configuration"];
    "PodTopologySpread", "How few like pods the node and its zone have, against the other nodes. 0 to 100.",
        |options| kubernetes::SpreadScore::new(profile(options)),
        reads ["configuration"], honours [Rule::Spreads];
    "InterPodAffinity", "The pull of the pods nearby, from the worst node at 0 to the best at 100.",
        |options| kubernetes::PodAffinityScore::new(profile(options)), reads ["configuration"];
    "NodeResourcesBalancedAllocation", "How alike the node's shares of CPU and of memory would be. 50 to 100.",
        |options| kubernetes::BalancedAllocation(profile(options)), reads ["configuration"];
    "free-cpu", "The CPU that is free on the node.", |_| measures::Free::Cpu;
    "free-memory", "The memory that is free on the node, in MiB.", |_| measures::Free::Memory;
    "free-disk", "The disk that is free on the node, in MiB.", |_| measures::Free::Disk;
    "cpu-share", "The share of the node's CPU that would be taken.", |_| measures::CpuShare;
    "load", "The mean share of CPU and memory that would be taken, once the outgoing version has gone.", |_| measures::Load;
    "crowd", "How many allocations the node has, once the outgoing version has gone.", |_| measures::Crowd;
    "offer-rank", "The random number that the node's offer drew when it arrived.", |_| aurora::OfferRank, reads ["offer_order"];
    "list-position", "Where the node stands in the scenario's list.", |_| measures::ListPosition;
    "weight", "The node's weight in OpenShift's draw: the emptier by its report, the more.",
        |_| openshift::Weight::default();
};

pub(super) const SEARCHES: &[Part<Box<dyn Search>>] = parts! { dyn Search:
    "all", "Scores every node that fits.", |_| searches::All;
    "first-fit", "Takes the first node that fits, as they are listed.", |_| searches::FirstFit::new(false);
    "sorted", "Keeps the nodes in order of score, and takes the first that fits.", |_| searches::FirstFit::new(true);
    "best-of-k", "Scores a few nodes that fit, taken at random.",
        |options| searches::Sample::new(options.number("sample").unwrap_or(1.0) as usize), reads ["sample"];
    "ring", "Nomad's walk round a shuffled ring.",
        |options| nomad::Ring::new(options.release(), options.number("search_limit").map(|limit| limit as usize)),
        reads ["release", "search_limit"];
    "rotating", "kube-scheduler's walk, zone by zone from where it last stopped, until a share of the nodes fit.",
        |options| kubernetes::Rotation::new(profile(options)), reads ["percentage_of_nodes_to_score", "configuration"];
};

pub(super) const PREEMPTS: &[Part<Option<Box<dyn Preempt>>>] = &[
    part("none", "Nothing is evicted.", |_| None),
    part("nomad", "Work whose priority is at least 10 lower.", nomad_preemption)
        .reads(&["preemption.service", "preemption.batch", "preemption.system", "preemption.sysbatch"])
        .honours(&[Rule::Priority]),
    part::<Option<Box<dyn Preempt>>>(
        "aurora",
        "After 3 minutes, production evicts other work, and a higher priority a lower.",
        |_| Some(Box::new(aurora::PREEMPTION)),
    )
    .honours(&[Rule::Priority, Rule::Production]),
    part::<Option<Box<dyn Preempt>>>(
        "kubernetes",
        "Any lower priority, on the node whose victims matter least.",
        |_| Some(Box::new(kubernetes::Preemption::default())),
    )
    .honours(&[Rule::Priority, Rule::Pod(PodRule::NeverPreempts)]),
    part::<Option<Box<dyn Preempt>>>(
        "balanced",
        "Like Aurora, but at once and the least important first. A job for every node evicts work that is not production.",
        |_| Some(Box::new(balanced::PREEMPTION)),
    )
    .honours(&[Rule::Priority, Rule::Production]),
];

fn nomad_preemption(options: &Options) -> Option<Box<dyn Preempt>> {
    use JobKind::{Batch, Service, Sysbatch, System};
    let kinds = [(Service, "service"), (Batch, "batch"), (System, "system"), (Sysbatch, "sysbatch")];
    let on = kinds
        .into_iter()
        .filter(|(_, name)| options.flag(&format!("preemption.{name}")));
    Some(Box::new(nomad::Preemption(on.map(|(kind, _)| kind).collect())))
}

pub(super) const ROLLOUTS: &[Part<Box<dyn Controller>>] = parts! { dyn Controller:
    "nomad", "Waves of max_parallel; an old allocation stays if its successor finds no node.",
        |_| nomad::Controllers::default(), honours [Rule::Priority, Rule::Sticky, Rule::Reschedule, Rule::AutoRevert, Rule::CountPerNode];
    "aurora", "Batches of max_parallel; the old task is killed first, and the new one watched for 45 seconds.",
        |_| Reconciler::new(aurora::ROLLOUT_RULES), honours [Rule::Priority, Rule::Production, Rule::Sticky];
    "kubernetes", "Pod by pod, within maxSurge and maxUnavailable; the most crowded nodes lose pods first.",
        |_| kubernetes::Controllers::default(), honours [Rule::Priority, Rule::Budgets, Rule::Pod(PodRule::Strategy)];
    "openshift", "One gear at a time; the newest go first when an app shrinks.",
        |_| Reconciler::new(openshift::ROLLOUT_RULES), honours [Rule::Sticky];
    "balanced", "Like Nomad's, but a job shrinks where it is thickest.",
        |_| Reconciler::new(balanced::ROLLOUT_RULES),
        honours [Rule::Priority, Rule::Production, Rule::Sticky, Rule::Reschedule, Rule::AutoRevert];
};

pub(super) const FEEDS: &[Part<Box<dyn Feed>>] = parts! { dyn Feed:
    "live", "It sees every node as it is.", |_| Live;
    "offers", "It sees Mesos offers. A launch uses one up, and the node is away for 5 seconds.",
        |options| {
            let order = offer_order(options).into_iter().map(|(_, free)| free).collect();
            aurora::Offers::new(order, tries_offers_in_order(options))
        };
    "reports", "Nodes report how many allocations they have once a minute.", |_| openshift::Facts::default();
};
