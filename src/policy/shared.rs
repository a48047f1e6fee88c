//! Registers the plugins in `plugins/`, which belong to no system. Every system's presets may use them.

use super::{
    About, FilterDefinition, NumberOption, PreemptionDefinition, PreferenceDefinition, ScorerDefinition,
    SearchDefinition, System, ViewDefinition, Vocabulary,
};
use crate::engine::pipeline::{AnyFilter, AnyPreference, AnyScorer, LiveView, NodeOrder, Rule};
use crate::limits;
use crate::plugins::{
    constraints, cpu_share, crowd, datacenter, devices, distinct_hosts, fewest_in_domain, fewest_on_node, free, limit,
    list_position, load, pool, ports, production_cap, resources, searches, slots, status, volumes,
};

/// The shared plugins, described as a system is. The catalog always includes them.
pub const PLUGINS: System = System {
    options: &[&SAMPLE, &PRODUCTION_CAP],
    filters: FILTERS,
    preferences: PREFERENCES,
    scorers: SCORERS,
    searches: SEARCHES,
    preemptions: PREEMPTIONS,
    views: VIEWS,
    vocabulary: Some(Vocabulary::new("allocation", "MHz")),
    ..System::EMPTY
};

// These plugins are named in other files too.
pub const STATUS_FILTER: &str = "status";
pub const FIRST_FIT_SEARCH: &str = "first-fit";
pub const SORTED_SEARCH: &str = "sorted";
pub const NO_PREEMPTION: &str = "none";

const SAMPLE: NumberOption<u32> = NumberOption {
    about: About::new("sample", "Nodes sampled", "How many nodes with room are compared.").at(90),
    least: 1.0,
    most: limits::NODES as f64,
    default: 2,
};

pub const PRODUCTION_CAP: NumberOption<Option<f64>> = NumberOption {
    about: About::new("production_cap", "Production cap", "The largest share of a node that production work may take.")
        .at(100),
    least: 0.0,
    most: 1.0,
    default: None,
};

const FILTERS: &[FilterDefinition] = &[
    FilterDefinition::new(STATUS_FILTER, "The node is up, and neither cordoned nor drained.", |_| {
        AnyFilter::new(status::Status)
    })
    .at(30)
    .always_on(),
    FilterDefinition::new("pool", "The node is in the job's pool.", |_| AnyFilter::new(pool::Pool))
        .at(80)
        .honours(&[Rule::Pool]),
    FilterDefinition::new("datacenter", "The node is in one of the job's datacenters.", |_| {
        AnyFilter::new(datacenter::Datacenter)
    })
    .at(90)
    .honours(&[Rule::Datacenters]),
    FilterDefinition::new(
        "constraints",
        "The node has the labels, attributes and drivers that the job requires.",
        |_| AnyFilter::new(constraints::Constraints),
    )
    .at(100)
    .honours(&[Rule::Constraints, Rule::Drivers]),
    FilterDefinition::new("volumes", "The node has the job's host volumes.", |_| volumes::filter())
        .at(120)
        .honours(&[Rule::Volumes]),
    FilterDefinition::new("devices", "The node has the job's devices.", |_| AnyFilter::new(devices::Devices::Present))
        .at(130),
    FilterDefinition::new("distinct_hosts", "A job limited to one to a host is not there yet.", |_| {
        AnyFilter::new(distinct_hosts::DistinctHosts)
    })
    .at(140)
    .honours(&[Rule::DistinctHosts]),
    FilterDefinition::new("limit", "The job is under its limit for the node, and for its rack or other label.", |_| {
        limit::veto()
    })
    .at(160)
    .honours(&[Rule::DistinctHosts, Rule::Limits]),
    FilterDefinition::new("slots", "The node has a free slot, if it has `slots`.", |_| AnyFilter::new(slots::Slots))
        .at(200)
        .honours(&[Rule::Slots]),
    FilterDefinition::new("ports", "The job's static ports are free.", |_| AnyFilter::new(ports::Ports))
        .at(210)
        .honours(&[Rule::Ports]),
    FilterDefinition::new("resources", "Enough CPU, memory and disk are unreserved.", |_| {
        AnyFilter::new(resources::Room)
    })
    .at(220)
    .honours(&[Rule::Cores]),
    FilterDefinition::new("free-devices", "The job's devices are free.", |_| AnyFilter::new(devices::Devices::Free))
        .at(230)
        .honours(&[Rule::Devices]),
    FilterDefinition::new(
        "headroom",
        "Production work stays under a share of the node's CPU and of its memory.",
        |options| {
            AnyFilter::new(production_cap::ProductionCap { share: options.get(&PRODUCTION_CAP), memory_too: true })
        },
    )
    .at(300)
    .honours(&[Rule::Production]),
];

const PREFERENCES: &[PreferenceDefinition] = &[
    PreferenceDefinition::new(
        "even-labels",
        "Keeps the racks, or other values of the job's spread, with the fewest of the version being placed.",
        |_| AnyPreference::new(fewest_in_domain::FewestInDomain { same_version: true }),
    )
    .at(20)
    .honours(&[Rule::Spreads]),
    PreferenceDefinition::new("even-nodes", "Keeps the nodes with the fewest of the version being placed.", |_| {
        AnyPreference::new(fewest_on_node::FewestOnNode)
    })
    .at(30),
];

const SCORERS: &[ScorerDefinition] = &[
    ScorerDefinition::new("free-cpu", "The CPU that is free on the node.", |_| AnyScorer::new(free::Free::Cpu)).at(140),
    ScorerDefinition::new("free-memory", "The memory that is free on the node, in MiB.", |_| {
        AnyScorer::new(free::Free::Memory)
    })
    .at(150),
    ScorerDefinition::new("free-disk", "The disk that is free on the node, in MiB.", |_| {
        AnyScorer::new(free::Free::Disk)
    })
    .at(160),
    ScorerDefinition::new("cpu-share", "The share of the node's CPU that would be taken.", |_| {
        AnyScorer::new(cpu_share::CpuShare)
    })
    .at(170),
    ScorerDefinition::new(
        "load",
        "The mean share of CPU and memory that would be taken, once the outgoing version has gone.",
        |_| AnyScorer::new(load::Load),
    )
    .at(180),
    ScorerDefinition::new("crowd", "How many allocations the node has, once the outgoing version has gone.", |_| {
        AnyScorer::new(crowd::Crowd)
    })
    .at(190),
    ScorerDefinition::new("list-position", "Where the node stands in the scenario's list.", |_| {
        AnyScorer::new(list_position::ListPosition)
    })
    .at(210),
];

const SEARCHES: &[SearchDefinition] = &[
    SearchDefinition::new("all", "Scores every node that fits.", |_| Box::new(searches::All)).at(10),
    SearchDefinition::new(FIRST_FIT_SEARCH, "Takes the first node that fits, as they are listed.", |_| {
        Box::new(searches::FirstFit::new(NodeOrder::Listed))
    })
    .at(20),
    SearchDefinition::new(SORTED_SEARCH, "Keeps the nodes in order of score, and takes the first that fits.", |_| {
        Box::new(searches::FirstFit::new(NodeOrder::ByScore))
    })
    .at(30),
    SearchDefinition::new("best-of-k", "Scores a few nodes that fit, taken at random.", |options| {
        Box::new(searches::Sample::new(options.get(&SAMPLE) as usize))
    })
    .at(40),
];

const PREEMPTIONS: &[PreemptionDefinition] =
    &[PreemptionDefinition::new(NO_PREEMPTION, "Nothing is evicted.", |_| None).at(10)];

const VIEWS: &[ViewDefinition] =
    &[ViewDefinition::new("live", "It sees every node as it is.", |_| Box::new(LiveView)).at(10)];
