//! The fields that a ReplicationController, a DeploymentConfig or a Rollout spells in a way of its own.
//!
//! They are taken out of the `spec` before the rest is read as any workload's. As in `pod_schema`, whatever has no field
//! here is not read, and so is never written to a share link.

use super::lookup::at_path;
use super::object_schema::WorkloadSpec;
use super::pod_schema::{Present, fields};
use super::typos;
use crate::model::Labels;
use crate::problem::Problem;
use crate::systems::kubernetes::model::Share;
use crate::yaml::{Tree, Value};

const ROLLOUT_KEYS: [&str; 6] = [
    "strategy",
    "workloadRef",
    "rollbackWindow",
    "progressDeadlineSeconds",
    "progressDeadlineAbort",
    "placeground/step",
];
/// The keys of a strategy that would change a run in silence if they were misspelt.
const STRATEGY_KEYS: [&str; 10] = [
    "steps",
    "maxSurge",
    "maxUnavailable",
    "trafficRouting",
    "dynamicStableScale",
    "previewReplicaCount",
    "autoPromotionEnabled",
    "autoPromotionSeconds",
    "scaleDownDelaySeconds",
    "antiAffinity",
];

fields! {
    OwnFields {
        /// Plain labels, with no `matchLabels` around them.
        selector: Labels,
        strategy: OwnStrategy,
        triggers: Option<Vec<Trigger>>,
        workload_ref: Option<Reference>,
        rollback_window: RollbackWindow,
        progress_deadline_seconds: Option<u32>,
        progress_deadline_abort: Option<bool>,
        /// The index of the step at which an import found a Rollout.
        #[serde(rename = "placeground/step")]
        found_step: Option<u32>,
    }
    Trigger {
        #[serde(rename = "type")]
        kind: String,
    }
    /// Names another object in the same namespace.
    Reference {
        kind: Option<String>,
        name: String,
        scale_down: Option<String>,
    }
    RollbackWindow {
        revisions: Option<u32>,
    }
    OwnStrategy {
        #[serde(rename = "type")]
        kind: Option<String>,
        rolling_params: Option<StrategyFields>,
        recreate_params: Option<StrategyFields>,
        canary: Option<StrategyFields>,
        blue_green: Option<StrategyFields>,
    }
    /// The fields of all four strategies.
    StrategyFields {
        max_surge: Option<Share>,
        max_unavailable: Option<Share>,
        timeout_seconds: Option<u32>,
        pre: Option<Present>,
        mid: Option<Present>,
        post: Option<Present>,
        steps: Vec<Step>,
        traffic_routing: Option<TrafficRouting>,
        dynamic_stable_scale: Option<bool>,
        min_pods_per_replica_set: Option<u32>,
        preview_replica_count: Option<u32>,
        auto_promotion_enabled: Option<bool>,
        auto_promotion_seconds: Option<u32>,
        scale_down_delay_seconds: Option<u32>,
        scale_down_delay_revision_limit: Option<u32>,
        anti_affinity: Option<AntiAffinity>,
        analysis: Option<Present>,
        pre_promotion_analysis: Option<Present>,
        post_promotion_analysis: Option<Present>,
        replica_progress_threshold: Option<Present>,
        #[serde(alias = "previewMetadata")]
        canary_metadata: Option<Present>,
        #[serde(alias = "activeMetadata")]
        stable_metadata: Option<Present>,
    }
    TrafficRouting {
        max_traffic_weight: Option<u32>,
    }
    AntiAffinity {
        #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
        required: Option<Present>,
        #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
        preferred: Option<Scale>,
    }
    #[serde(deny_unknown_fields)]
    Step {
        set_weight: Option<u32>,
        set_canary_scale: Option<Scale>,
        pause: Option<Pause>,
        analysis: Option<Present>,
        experiment: Option<Present>,
        plugin: Option<Present>,
        set_header_route: Option<Present>,
        set_mirror_route: Option<Present>,
    }
    /// The fields of a `setCanaryScale`. A preferred anti-affinity has only the first.
    #[serde(deny_unknown_fields)]
    Scale {
        weight: Option<u32>,
        replicas: Option<u32>,
        match_traffic_weight: Option<bool>,
    }
    #[serde(deny_unknown_fields)]
    Pause {
        duration: Option<String>,
    }
}

/// Reads the `spec` of a workload of any kind.
pub fn read_spec(kind: &str, spec: &Tree) -> Result<Box<WorkloadSpec>, Problem> {
    let own_keys: &[&str] = match kind {
        "ReplicationController" => &["selector"],
        "DeploymentConfig" => &["selector", "strategy", "triggers"],
        "Rollout" => &ROLLOUT_KEYS,
        _ => return spec.read(),
    };
    let Value::Map(entries) = &spec.value else { return spec.read() };
    for strategy in ["canary", "blueGreen", "rollingParams"] {
        if let Some(fields) = at_path(spec, &["strategy", strategy]) {
            typos::check_spelling(fields, &STRATEGY_KEYS)?;
        }
    }
    let is_own = |key: &Tree| {
        own_keys
            .iter()
            .any(|own| key.text().is_some_and(|key| key.eq_ignore_ascii_case(own)))
    };
    let part = |wants_own: bool| {
        let entries = entries.iter().filter(|(key, _)| is_own(key) == wants_own);
        Tree { value: Value::Map(entries.cloned().collect()), ..*spec }
    };

    let mut own: OwnFields = part(true).read()?;
    // An empty list is not written out again, and no list at all would mean the default trigger.
    if let Some(triggers) = own.triggers.as_mut().filter(|triggers| triggers.is_empty()) {
        triggers.push(Trigger { kind: "Manual".into() });
    }
    let mut read: Box<WorkloadSpec> = part(false).read()?;
    read.own = Some(own.into());
    Ok(read)
}
