//! Warns about the parts of a workload that affect placement in a real cluster, but not here.

use super::object_schema::{StrategySpec, WorkloadSpec};
use super::pod_schema::PodSpec;
use super::pod_volumes;
use super::{deployment_config, kinds, rollout};

/// Returns the warnings for a workload of this kind. Each is written to follow the workload's name.
pub fn warnings(kind: &str, spec: &WorkloadSpec, pod: &PodSpec) -> Vec<String> {
    let mut warnings = Vec::new();
    warnings.extend(pod_volumes::warning(spec, pod));
    if let Some(name) = pod.scheduler_name.as_deref()
        && !matches!(name, "" | "default-scheduler")
    {
        warnings.push(format!("asks for the scheduler {name}; the scenario's policy places it all the same"));
    }
    if !pod.resource_claims.is_empty() {
        warnings.push("has resource claims; they are ignored".into());
    }
    match (kind, &spec.own) {
        ("DeploymentConfig", Some(own)) => warnings.extend(deployment_config::warnings(spec, own)),
        ("Rollout", Some(own)) => warnings.extend(rollout::warnings(own)),
        _ => {}
    }
    for key in keys_of_other_kinds(kind, spec) {
        warnings.push(format!("has `{key}`, which means nothing in a {kind}"));
    }
    if spec.backoff_limit_per_index.is_some() {
        warnings.push("has `backoffLimitPerIndex`; it is ignored, so a lost pod is always replaced".into());
    }
    warnings
}

/// Returns the keys that belong to another kind of workload. Helm lets them through, and the API server drops them.
fn keys_of_other_kinds(kind: &str, spec: &WorkloadSpec) -> Vec<&'static str> {
    let mut keys = Vec::new();
    if spec.replicas.is_some() && !kinds::has_replicas(kind) {
        keys.push("replicas");
    }
    if spec.strategy != StrategySpec::default() && kind != "Deployment" {
        keys.push("strategy");
    }
    if spec.update_strategy != StrategySpec::default() && !matches!(kind, "StatefulSet" | "DaemonSet") {
        keys.push("updateStrategy");
    }
    if !spec.volume_claim_templates.is_empty() && kind != "StatefulSet" {
        keys.push("volumeClaimTemplates");
    }
    keys
}
