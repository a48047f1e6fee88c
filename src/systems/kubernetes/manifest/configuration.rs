//! Reads a KubeSchedulerConfiguration: which plugins run, their weights, and their arguments.

use super::Profile;
use super::configuration_schema::{File, PluginSet, Plugins, ProfileSpec};
use super::lookup::{at_path, find_key, with_line_as_path};
use super::print::print_mapping;
use crate::model::Labels;
use crate::problem::Problem;
use crate::sorting::CollectSorted;
use crate::yaml::Tree;
use std::collections::BTreeSet;

const KIND: &str = "KubeSchedulerConfiguration";
const DEFAULT_SCHEDULER: &str = "default-scheduler";

const FILTERS: [&str; 12] = [
    "NodeUnschedulable",
    "NodeName",
    "TaintToleration",
    "NodeAffinity",
    "NodePorts",
    "NodeResourcesFit",
    "VolumeRestrictions",
    "NodeVolumeLimits",
    "VolumeBinding",
    "VolumeZone",
    "PodTopologySpread",
    "InterPodAffinity",
];
const SCORERS: [&str; 7] = [
    "TaintToleration",
    "NodeAffinity",
    "NodeResourcesFit",
    "PodTopologySpread",
    "InterPodAffinity",
    "NodeResourcesBalancedAllocation",
    "ImageLocality",
];
const PREEMPTION: &str = "DefaultPreemption";
/// The other plugins of a default scheduler. None of them affects a scenario's pods, so they need no warning.
const PLUGINS_WITHOUT_EFFECT: [&str; 4] = ["PrioritySort", "SchedulingGates", "DefaultBinder", "DynamicResources"];
/// In a list of disabled plugins, this name stands for all of them.
const EVERY_PLUGIN: &str = "*";

/// What a configuration changes in the default scheduler.
#[derive(Clone, Debug, Default)]
pub struct Configuration {
    pub profile: Profile,
    /// The filters that it turns on or off.
    pub filters: Vec<(&'static str, bool)>,
    /// The scorers that it gives a weight. A weight of 0 turns the scorer off.
    pub weights: Vec<(&'static str, u32)>,
    /// Whether it turns preemption on or off, if it does either.
    pub preempts: Option<bool>,
    pub warnings: Vec<String>,
    /// Its text with only the fields that are read, so with no addresses and no paths of credentials.
    pub redacted: String,
}

impl Configuration {
    /// Reads the file itself, or a ConfigMap that holds it. The path of an error is its line in the text.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let trees = Tree::parse_all(text).map_err(with_line_as_path)?;
        let is_configuration = |tree: &&Tree| at_path(tree, &["kind"]).and_then(Tree::text) == Some(KIND);
        if let Some(tree) = trees.iter().find(is_configuration) {
            return Self::read(tree).map_err(with_line_as_path);
        }
        let Some(file) = trees.iter().find_map(file_in_config_map) else {
            return Err(Problem::new(format!("this has no document with `kind: {KIND}`")));
        };
        // The lines of the inner file are not those of the text, so an error in it gets no line.
        Tree::parse(&file)
            .and_then(|tree| Self::read(&tree))
            .map_err(|problem| Problem::new(problem.message))
    }

    fn read(tree: &Tree) -> Result<Self, Problem> {
        let file: File = tree.read()?;
        let spec = choose_profile(&file);
        let mut configuration = Self::default();
        configuration.set_plugins(&spec.plugins);
        let percentage = spec.percentage_of_nodes_to_score.or(file.percentage_of_nodes_to_score);
        configuration.profile.percentage = percentage.unwrap_or(0).min(100);

        let mut unmodelled = unmodelled_plugins(&spec.plugins);
        for config in &spec.plugin_config {
            let is_modelled = configuration
                .profile
                .set_args(&config.name, &config.args)
                .map_err(|fault| Problem::new(fault.message).at(find_key(tree, fault.key).unwrap_or(tree.place)))?;
            if !is_modelled && !PLUGINS_WITHOUT_EFFECT.contains(&config.name.as_str()) {
                unmodelled.insert(&config.name);
            }
        }
        configuration.warnings = warnings(&file, &spec, &unmodelled);

        let fields = print_mapping(serde_json::to_value(&file).unwrap_or_default());
        configuration.redacted = format!("apiVersion: kubescheduler.config.k8s.io/v1\nkind: {KIND}\n{fields}");
        Ok(configuration)
    }

    fn set_plugins(&mut self, plugins: &Plugins) {
        // What is said for one extension point overrides what `multiPoint` says for all of them.
        let weight_at =
            |point: &PluginSet, name| weight_in(point, name).or_else(|| weight_in(&plugins.multi_point, name));
        for name in FILTERS {
            if let Some(weight) = weight_at(&plugins.filter, name) {
                self.filters.push((name, weight > 0));
            }
        }
        for name in SCORERS {
            if let Some(weight) = weight_at(&plugins.score, name) {
                self.weights.push((name, weight));
            }
        }
        self.preempts = weight_at(&plugins.post_filter, PREEMPTION).map(|weight| weight > 0);
    }
}

/// Returns the configuration file among the `data` of a ConfigMap.
fn file_in_config_map(tree: &Tree) -> Option<String> {
    let files: Labels = at_path(tree, &["data"])?.read().ok()?;
    files.into_values().find(|file| file.contains(KIND))
}

/// One profile places every pod: that of the default scheduler, or else the first.
fn choose_profile(file: &File) -> ProfileSpec {
    let default = file.profiles.iter().find(|spec| scheduler_name(spec) == DEFAULT_SCHEDULER);
    default.or(file.profiles.first()).cloned().unwrap_or_default()
}

fn scheduler_name(spec: &ProfileSpec) -> &str {
    spec.scheduler_name.as_deref().unwrap_or(DEFAULT_SCHEDULER)
}

/// Returns the plugin's weight if the set enables it, 0 if the set disables it, and otherwise `None`.
fn weight_in(set: &PluginSet, name: &str) -> Option<u32> {
    if let Some(plugin) = set.enabled.iter().find(|plugin| plugin.name == name) {
        // A weight that is missing or 0 counts as 1.
        return Some(plugin.weight.unwrap_or(1).max(1));
    }
    let is_disabled = set
        .disabled
        .iter()
        .any(|plugin| plugin.name == name || plugin.name == EVERY_PLUGIN);
    is_disabled.then_some(0)
}

/// Returns the names of the plugins that are enabled or disabled, and that a default scheduler does not have.
fn unmodelled_plugins(plugins: &Plugins) -> BTreeSet<&str> {
    let is_known = |name: &str| {
        FILTERS.contains(&name)
            || SCORERS.contains(&name)
            || PLUGINS_WITHOUT_EFFECT.contains(&name)
            || [PREEMPTION, EVERY_PLUGIN].contains(&name)
    };
    [&plugins.multi_point, &plugins.filter, &plugins.post_filter, &plugins.score]
        .into_iter()
        .flat_map(|set| set.enabled.iter().chain(&set.disabled))
        .map(|plugin| plugin.name.as_str())
        .filter(|name| !is_known(name))
        .collect_sorted()
}

fn warnings(file: &File, chosen: &ProfileSpec, unmodelled: &BTreeSet<&str>) -> Vec<String> {
    let mut warnings = Vec::new();
    for name in unmodelled {
        warnings.push(format!("the plugin {name} is not modelled, and is ignored"));
    }
    if file.profiles.len() > 1 {
        warnings.push(format!("of the {} profiles, {} places every pod", file.profiles.len(), scheduler_name(chosen)));
    }
    if !file.extenders.is_empty() {
        warnings.push("extenders are not modelled, and are ignored".into());
    }
    warnings
}
