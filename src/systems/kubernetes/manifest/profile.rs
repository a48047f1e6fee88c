//! A scheduler profile: the arguments of kube-scheduler's plugins, with their defaults.

use super::configuration_schema::{Args, Weighted};
use super::fault::{Fault, fault};
use super::rules;
use crate::systems::kubernetes::model::{Requirements, SkewRule};
use serde::{Deserialize, Serialize};

/// The highest weight of a resource, and the highest `hardPodAffinityWeight`.
const MAX_WEIGHT: u32 = 100;
/// The highest score that a point of a shape may have.
const MAX_SHAPE_SCORE: u32 = 10;

/// The scoring strategy of NodeResourcesFit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scoring {
    LeastAllocated,
    MostAllocated,
    RequestedToCapacityRatio,
}

/// A resource that a score can count.
#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    Cpu,
    Memory,
    Disk,
    Extended(String),
}

/// The arguments of all the plugins.
#[derive(Clone, Debug)]
pub struct Profile {
    /// `percentageOfNodesToScore`. With 0, the percentage depends on the size of the cluster.
    pub percentage: u32,
    pub scoring: Scoring,
    /// The resources that NodeResourcesFit scores, each with its weight.
    pub scored: Vec<(Resource, u32)>,
    /// The points of the curve for `RequestedToCapacityRatio`: a percentage that is used, and its score from 0 to 10.
    pub shape: Vec<(u32, u32)>,
    /// The resources that NodeResourcesBalancedAllocation compares, each with its weight.
    pub balanced: Vec<(Resource, u32)>,
    /// The extended resources, and groups of them, that NodeResourcesFit does not check.
    ignored: Vec<String>,
    /// The score that an existing pod's required affinity gives to a pod that matches it.
    pub hard_affinity_weight: u32,
    /// A pod with no preferred terms of its own is not scored by those of other pods.
    pub needs_own_preference: bool,
    /// The spread constraints of a pod that has none. With `None`, the two built-in ones apply.
    pub default_spreads: Option<Vec<SkewRule>>,
    /// The required node affinity that is added to every pod.
    pub required_nodes: Vec<Requirements>,
    /// The preferred node affinity that is added to every pod, as pairs of a weight and a term.
    pub preferred_nodes: Vec<(u32, Requirements)>,
    /// How many candidate nodes a search for victims looks for: a percentage of the nodes, and the least number.
    pub preemption_candidates: (u32, u32),
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            percentage: 0,
            scoring: Scoring::LeastAllocated,
            scored: default_resources(),
            shape: vec![(0, 0), (100, MAX_SHAPE_SCORE)],
            balanced: default_resources(),
            ignored: Vec::new(),
            hard_affinity_weight: 1,
            needs_own_preference: false,
            default_spreads: None,
            required_nodes: Vec::new(),
            preferred_nodes: Vec::new(),
            preemption_candidates: (10, 100),
        }
    }
}

impl Profile {
    /// Returns whether an extended resource is not checked. The group of `example.com/gpu` is `example.com`.
    pub fn ignores(&self, resource: &str) -> bool {
        let group = resource.split_once('/').map_or(resource, |(group, _)| group);
        self.ignored.iter().any(|ignored| ignored == resource || ignored == group)
    }

    /// Takes in one plugin's arguments. Returns `false` if the arguments of that plugin are not modelled.
    pub(super) fn set_args(&mut self, plugin: &str, args: &Args) -> Result<bool, Fault> {
        match plugin {
            "NodeResourcesFit" => self.set_fit_args(args)?,
            "NodeResourcesBalancedAllocation" => self.balanced = read_resources(&args.resources),
            "InterPodAffinity" => {
                self.hard_affinity_weight = args.hard_pod_affinity_weight.unwrap_or(1).min(MAX_WEIGHT);
                self.needs_own_preference = args.ignore_preferred_terms_of_existing_pods == Some(true);
            }
            "PodTopologySpread" => self.set_spread_args(args)?,
            "NodeAffinity" => {
                self.required_nodes = rules::read_required_nodes(&args.added_affinity)?;
                self.preferred_nodes = rules::read_preferred_nodes(&args.added_affinity)?;
            }
            "DefaultPreemption" => self.set_preemption_args(args),
            // Its arguments are a timeout, and the shape of a score that is off by default.
            "VolumeBinding" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn set_fit_args(&mut self, args: &Args) -> Result<(), Fault> {
        let strategy = &args.scoring_strategy;
        self.scoring = strategy.kind.unwrap_or(self.scoring);
        self.scored = read_resources(&strategy.resources);
        self.ignored = [&args.ignored_resources[..], &args.ignored_resource_groups].concat();
        if self.scoring == Scoring::RequestedToCapacityRatio {
            let points = &strategy.requested_to_capacity_ratio.shape;
            self.shape = points.iter().map(|point| (point.utilization, point.score)).collect();
            check_shape(&self.shape)?;
        }
        Ok(())
    }

    fn set_spread_args(&mut self, args: &Args) -> Result<(), Fault> {
        match args.defaulting_type.as_deref() {
            Some("List") => self.default_spreads = Some(rules::read_spreads(&args.default_constraints)?),
            None | Some("System") if args.default_constraints.is_empty() => {}
            _ => return fault("`defaultConstraints` need `defaultingType: List`", "defaultConstraints"),
        }
        Ok(())
    }

    fn set_preemption_args(&mut self, args: &Args) {
        let (old_percentage, old_least) = self.preemption_candidates;
        let percentage = args.min_candidate_nodes_percentage.unwrap_or(old_percentage).min(100);
        let least = args.min_candidate_nodes_absolute.unwrap_or(old_least);
        self.preemption_candidates = (percentage, least);
    }
}

fn check_shape(shape: &[(u32, u32)]) -> Result<(), Fault> {
    let rises = shape.is_sorted_by(|(used, _), (next_used, _)| used < next_used);
    let is_in_range = shape.iter().all(|(used, score)| *used <= 100 && *score <= MAX_SHAPE_SCORE);
    if shape.is_empty() || !rises || !is_in_range {
        let message = "the `shape` needs points whose `utilization` rises, up to 100, with a `score` up to 10";
        return fault(message, "scoringStrategy");
    }
    Ok(())
}

fn default_resources() -> Vec<(Resource, u32)> {
    vec![(Resource::Cpu, 1), (Resource::Memory, 1)]
}

fn read_resources(listed: &[Weighted]) -> Vec<(Resource, u32)> {
    if listed.is_empty() {
        return default_resources();
    }
    listed.iter().map(read_resource).collect()
}

fn read_resource(listed: &Weighted) -> (Resource, u32) {
    let resource = match listed.name.as_str() {
        "cpu" => Resource::Cpu,
        "memory" => Resource::Memory,
        "ephemeral-storage" => Resource::Disk,
        name => Resource::Extended(name.into()),
    };
    (resource, listed.weight.unwrap_or(1).clamp(1, MAX_WEIGHT))
}
