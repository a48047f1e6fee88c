//! The fields of a KubeSchedulerConfiguration that are read.
//!
//! Whatever has no field here, such as an address or the path of a credential, is never written to a share link.

use super::Scoring;
use super::pod_schema::{NodeAffinity, Present, SpreadConstraint, fields};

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
    /// The extension points that are modelled. `multiPoint` stands for all of them.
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
    /// A plugin or a resource, with its weight.
    Weighted {
        name: String,
        weight: Option<u32>,
    }
    /// The arguments of one plugin.
    PluginConfig {
        name: String,
        args: Args,
    }
    /// It has the arguments of every plugin that is modelled.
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
