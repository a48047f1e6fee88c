//! A KubeSchedulerConfiguration: which plugins run, their weights, and their arguments.

use super::document::{at_path, in_text, print};
use super::pod_schema::{NodeAffinity, Present, SpreadConstraint, fields};
use super::rules::{self, Fault, fault};
use super::slips::find_key;
use crate::problem::Problem;
use crate::systems::kubernetes::model::{Requirements, SkewRule};
use crate::yaml::Tree;

const KIND: &str = "KubeSchedulerConfiguration";
const FILTERS: [&str; 8] = [
    "NodeUnschedulable",
    "NodeName",
    "TaintToleration",
    "NodeAffinity",
    "NodePorts",
    "NodeResourcesFit",
    "PodTopologySpread",
    "InterPodAffinity",
];
const SCORERS: [&str; 6] = [
    "TaintToleration",
    "NodeAffinity",
    "NodeResourcesFit",
    "PodTopologySpread",
    "InterPodAffinity",
    "NodeResourcesBalancedAllocation",
];
const PREEMPTION: &str = "DefaultPreemption";
/// The other plugins of a default scheduler. None has anything to say about a scenario's pods.
const IDLE: [&str; 9] = [
    "PrioritySort",
    "SchedulingGates",
    "ImageLocality",
    "DefaultBinder",
    "VolumeBinding",
    "VolumeRestrictions",
    "VolumeZone",
    "NodeVolumeLimits",
    "DynamicResources",
];

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Scoring {
    LeastAllocated,
    MostAllocated,
    RequestedToCapacityRatio,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    Cpu,
    Memory,
    Disk,
    Extended(String),
}

/// The plugins' arguments.
#[derive(Clone, Debug)]
pub struct Profile {
    /// 0 leaves it to the size of the cluster.
    pub percentage: u32,
    pub scoring: Scoring,
    pub scored: Vec<(Resource, u32)>,
    /// Percent used, and the score for it from 0 to 10.
    pub shape: Vec<(u32, u32)>,
    pub balanced: Vec<(Resource, u32)>,
    /// Extended resources, and groups of them, that are not checked.
    ignored: Vec<String>,
    pub hard_affinity_weight: u32,
    /// A pod with no preferred terms of its own is not scored by those of others.
    pub needs_own_preference: bool,
    /// `None` is the built-in pair.
    pub default_spreads: Option<Vec<SkewRule>>,
    pub required_nodes: Vec<Requirements>,
    pub preferred_nodes: Vec<(u32, Requirements)>,
    /// The percentage of nodes at which a search for victims stops, and the least number.
    pub preemption_candidates: (u32, u32),
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            percentage: 0,
            scoring: Scoring::LeastAllocated,
            scored: resources(&[]),
            shape: vec![(0, 0), (100, 10)],
            balanced: resources(&[]),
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

fields! {
    File {
        percentage_of_nodes_to_score: Option<u32>,
        profiles: Vec<ProfileSpec>,
        extenders: Vec<Present>,
    }
    #[serde(deny_unknown_fields)]
    ProfileSpec {
        scheduler_name: Option<String>,
        percentage_of_nodes_to_score: Option<u32>,
        plugins: Plugins,
        plugin_config: Vec<PluginConfig>,
    }
    Plugins {
        multi_point: PluginSet,
        filter: PluginSet,
        post_filter: PluginSet,
        score: PluginSet,
    }
    #[serde(deny_unknown_fields)]
    PluginSet {
        enabled: Vec<Weighted>,
        disabled: Vec<Weighted>,
    }
    #[serde(deny_unknown_fields)]
    Weighted {
        name: String,
        weight: Option<u32>,
    }
    PluginConfig {
        name: String,
        args: Args,
    }
    Args {
        scoring_strategy: ScoringStrategy,
        ignored_resources: Vec<String>,
        ignored_resource_groups: Vec<String>,
        resources: Vec<Weighted>,
        hard_pod_affinity_weight: Option<u32>,
        ignore_preferred_terms_of_existing_pods: Option<bool>,
        defaulting_type: Option<String>,
        default_constraints: Vec<SpreadConstraint>,
        added_affinity: NodeAffinity,
        min_candidate_nodes_percentage: Option<u32>,
        min_candidate_nodes_absolute: Option<u32>,
    }
    #[serde(deny_unknown_fields)]
    ScoringStrategy {
        #[serde(rename = "type")]
        kind: Option<Scoring>,
        resources: Vec<Weighted>,
        requested_to_capacity_ratio: Ratio,
    }
    Ratio {
        shape: Vec<Point>,
    }
    Point {
        utilization: u32,
        score: u32,
    }
}

fn resources(listed: &[Weighted]) -> Vec<(Resource, u32)> {
    let resource = |it: &Weighted| match it.name.as_str() {
        "cpu" => Resource::Cpu,
        "memory" => Resource::Memory,
        "ephemeral-storage" => Resource::Disk,
        name => Resource::Extended(name.into()),
    };
    match listed {
        [] => vec![(Resource::Cpu, 1), (Resource::Memory, 1)],
        _ => listed
            .iter()
            .map(|it| (resource(it), it.weight.unwrap_or(1).clamp(1, 100)))
            .collect(),
    }
}

impl Profile {
    pub fn ignores(&self, resource: &str) -> bool {
        self.ignored
            .iter()
            .any(|ignored| ignored == resource || resource.split('/').next() == Some(ignored))
    }

    /// Takes in a plugin's arguments, and says whether it is a known one.
    fn take(&mut self, PluginConfig { name, args }: &PluginConfig) -> Result<bool, Fault> {
        match name.as_str() {
            "NodeResourcesFit" => {
                let strategy = &args.scoring_strategy;
                (self.scoring, self.scored) = (strategy.kind.unwrap_or(self.scoring), resources(&strategy.resources));
                self.ignored = [&args.ignored_resources[..], &args.ignored_resource_groups].concat();
                if self.scoring == Scoring::RequestedToCapacityRatio {
                    self.shape = strategy
                        .requested_to_capacity_ratio
                        .shape
                        .iter()
                        .map(|it| (it.utilization, it.score))
                        .collect();
                }
                let rising = self.shape.is_sorted_by(|a, b| a.0 < b.0);
                if self.shape.is_empty() || !rising || self.shape.iter().any(|(used, score)| *used > 100 || *score > 10)
                {
                    return fault(
                        "the `shape` needs points whose `utilization` rises, up to 100, with a `score` up to 10",
                        "scoringStrategy",
                    );
                }
            }
            "NodeResourcesBalancedAllocation" => self.balanced = resources(&args.resources),
            "InterPodAffinity" => {
                self.hard_affinity_weight = args.hard_pod_affinity_weight.unwrap_or(1).min(100);
                self.needs_own_preference = args.ignore_preferred_terms_of_existing_pods == Some(true);
            }
            "PodTopologySpread" => match args.defaulting_type.as_deref() {
                Some("List") => self.default_spreads = Some(rules::spreads(&args.default_constraints)?),
                None | Some("System") if args.default_constraints.is_empty() => {}
                _ => return fault("`defaultConstraints` need `defaultingType: List`", "defaultConstraints"),
            },
            "NodeAffinity" => {
                self.required_nodes = rules::required_nodes(&args.added_affinity)?;
                self.preferred_nodes = rules::preferred_nodes(&args.added_affinity)?;
            }
            PREEMPTION => {
                let (percentage, least) = self.preemption_candidates;
                let percentage = args.min_candidate_nodes_percentage.unwrap_or(percentage).min(100);
                self.preemption_candidates = (percentage, args.min_candidate_nodes_absolute.unwrap_or(least));
            }
            name => return Ok(IDLE.contains(&name)),
        }
        Ok(true)
    }
}

/// What a configuration changes.
#[derive(Clone, Debug, Default)]
pub struct Configuration {
    pub profile: Profile,
    /// The filters that it turns on or off.
    pub filters: Vec<(&'static str, bool)>,
    /// The scorers that it gives a weight, where 0 is off.
    pub weights: Vec<(&'static str, u32)>,
    pub preempts: Option<bool>,
    pub warnings: Vec<String>,
    /// Its text with only what is read: no addresses, and no paths of credentials.
    pub redacted: String,
}

/// A plugin's weight at one extension point: 0 if it is off, and `None` if it is left as it was.
fn setting(name: &str, own: &PluginSet, everywhere: &PluginSet) -> Option<u32> {
    [own, everywhere].into_iter().find_map(|set| {
        let enabled = set
            .enabled
            .iter()
            .find(|it| it.name == name)
            .map(|it| it.weight.unwrap_or(1).max(1));
        enabled.or(set.disabled.iter().any(|it| it.name == name || it.name == "*").then_some(0))
    })
}

impl Configuration {
    /// Reads the file itself, or the ConfigMap that holds it. Errors carry the text's own line.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let trees = Tree::parse_all(text).map_err(in_text)?;
        if let Some(tree) = trees
            .iter()
            .find(|tree| at_path(tree, &["kind"]).and_then(Tree::text) == Some(KIND))
        {
            return Self::read(tree).map_err(in_text);
        }
        let data = trees
            .iter()
            .filter_map(|tree| at_path(tree, &["data"])?.read::<crate::model::Labels>().ok());
        let inner = data.flat_map(|files| files.into_values()).find(|file| file.contains(KIND));
        let inner = inner.ok_or_else(|| Problem::new(format!("this has no document with `kind: {KIND}`")))?;
        Tree::parse(&inner)
            .and_then(|tree| Self::read(&tree))
            .map_err(|problem| Problem::new(problem.message))
    }

    fn read(tree: &Tree) -> Result<Self, Problem> {
        let (file, mut read): (File, _) = (tree.read()?, Self::default());
        let is_default =
            |it: &&ProfileSpec| it.scheduler_name.as_deref().is_none_or(|name| name == "default-scheduler");
        let spec = file
            .profiles
            .iter()
            .find(is_default)
            .or(file.profiles.first())
            .cloned()
            .unwrap_or_default();
        let Plugins { multi_point, filter, post_filter, score } = &spec.plugins;
        read.filters = FILTERS
            .iter()
            .filter_map(|name| Some((*name, setting(name, filter, multi_point)? > 0)))
            .collect();
        read.weights = SCORERS
            .iter()
            .filter_map(|name| Some((*name, setting(name, score, multi_point)?)))
            .collect();
        read.preempts = setting(PREEMPTION, post_filter, multi_point).map(|weight| weight > 0);
        read.profile.percentage = spec
            .percentage_of_nodes_to_score
            .or(file.percentage_of_nodes_to_score)
            .unwrap_or(0)
            .min(100);

        let sets = [multi_point, filter, post_filter, score];
        let mut unknown: Vec<&str> = sets
            .iter()
            .flat_map(|set| set.enabled.iter().chain(&set.disabled))
            .map(|it| it.name.as_str())
            .collect();
        unknown.retain(|name| {
            !FILTERS
                .iter()
                .chain(&SCORERS)
                .chain(&IDLE)
                .chain(&[PREEMPTION, "*"])
                .any(|known| known == name)
        });
        for config in &spec.plugin_config {
            let located = |(message, key): Fault| Problem::new(message).at(find_key(tree, key).unwrap_or(tree.place));
            unknown.extend((!read.profile.take(config).map_err(located)?).then_some(config.name.as_str()));
        }
        unknown.sort_unstable();
        unknown.dedup();
        read.warnings.extend(
            unknown
                .iter()
                .map(|name| format!("the plugin {name} is not modelled, and is ignored")),
        );
        if file.profiles.len() > 1 {
            let name = spec.scheduler_name.as_deref().unwrap_or("default-scheduler");
            read.warnings
                .push(format!("of the {} profiles, {name} places every pod", file.profiles.len()));
        }
        if !file.extenders.is_empty() {
            read.warnings.push("extenders are not modelled, and are ignored".into());
        }
        let fields = serde_json::to_value(&file).unwrap_or_default();
        read.redacted = format!("apiVersion: kubescheduler.config.k8s.io/v1\nkind: {KIND}\n{}", print(fields));
        Ok(read)
    }
}
