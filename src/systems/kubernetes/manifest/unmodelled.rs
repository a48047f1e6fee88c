//! Warns about the parts of workloads and namespaces that affect placement in a real cluster, but not here.

use super::document::{Body, Document};
use super::object_schema::{StrategySpec, WorkloadSpec};
use super::pod_schema::PodSpec;
use super::pod_volumes;
use super::{deployment_config, kinds, rollout};
use crate::model::Labels;
use crate::problem::Problem;
use crate::record::list;

/// The labels of a pod or a namespace that have Istio add a sidecar, each with the value that does so.
const INJECTION_LABELS: [(&str, &str); 2] = [("istio-injection", "enabled"), ("sidecar.istio.io/inject", "true")];
/// The label of a namespace that has Pod Security refuse pods, with each value that does so.
const SECURITY_LABELS: [(&str, &str); 2] =
    [("pod-security.kubernetes.io/enforce", "baseline"), ("pod-security.kubernetes.io/enforce", "restricted")];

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
    if pod.active_deadline_seconds.is_some() {
        warnings.push("has a pod with `activeDeadlineSeconds`; here that pod does not end at its deadline".into());
    }
    if spec
        .pod_failure_policy
        .rules
        .iter()
        .any(|rule| rule.on_pod_conditions.is_empty())
    {
        warnings
            .push("has failure rules that go by exit codes; a `crash` has no exit code, so they never match".into());
    }
    if spec.backoff_limit_per_index.is_some() {
        warnings.push("has `backoffLimitPerIndex`; it is ignored, so a lost pod is always replaced".into());
    }
    warnings
}

/// Returns the warnings about labels that ask for a kind of admission which is not modelled.
pub fn admission_warnings(documents: &[Document]) -> Vec<Problem> {
    let with_any_of = |wanted: [(&str, &str); 2]| {
        let has_label = |labels: &Labels| {
            wanted
                .iter()
                .any(|(key, value)| labels.get(*key).is_some_and(|own| own == value))
        };
        let found = documents
            .iter()
            .filter(|document| admission_labels(document).is_some_and(has_label));
        Some(list(found.map(Document::kind_and_name))).filter(|names| !names.is_empty())
    };
    let mut warnings = Vec::new();
    if let Some(names) = with_any_of(INJECTION_LABELS) {
        warnings.push(Problem::new(format!(
            "Istio adds a sidecar to the pods of {names}; here a pod has only the containers of its manifest"
        )));
    }
    if let Some(names) = with_any_of(SECURITY_LABELS) {
        warnings.push(Problem::quiet(format!("every pod is taken to meet the Pod Security level of {names}")));
    }
    warnings
}

/// Returns the labels of a namespace, or of the pods of a workload.
fn admission_labels(document: &Document) -> Option<&Labels> {
    match &document.body {
        Body::Namespace | Body::Pod(_) => Some(&document.meta.labels),
        // A workload that was found running has its sidecar already.
        Body::Workload(spec) => spec
            .template
            .as_ref()
            .filter(|template| !has_sidecar(&template.spec))
            .map(|template| &template.metadata.labels),
        _ => None,
    }
}

fn has_sidecar(pod: &PodSpec) -> bool {
    let mut containers = pod.containers.iter().chain(&pod.init_containers);
    containers.any(|container| container.name.as_deref() == Some("istio-proxy"))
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
