//! Kubernetes behaviour that the recordings cannot show: controllers, failures, large clusters, messages, links and imports.

mod admission;
mod admission_exports;
mod controllers;
mod failures;
mod import;
mod kinds;
mod manifests;
mod rollouts;
mod scheduler;
mod volume_exports;
mod volumes;

use placeground::api::report::Step;
use serde_json::Value;

/// Returns a workload whose pods are labelled `app: NAME`. `spec` and `pod` are more keys, each with its comma.
fn workload(kind: &str, name: &str, spec: &str, pod: &str) -> String {
    format!(
        "{{kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec} selector: {{matchLabels: {{app: {name}}}}}, \
         template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{{pod} containers: \
         [{{name: main, resources: {{requests: {{cpu: 500m, memory: 1Gi}}}}}}]}}}}}}}}"
    )
}

fn deployment(name: &str, replicas: u32, pod: &str) -> String {
    workload("Deployment", name, &format!("replicas: {replicas},"), pod)
}

fn spread_over(key: &str, more: &str) -> String {
    format!(
        "topologySpreadConstraints: [{{{more} maxSkew: 1, topologyKey: {key}, whenUnsatisfiable: DoNotSchedule, \
         labelSelector: {{matchLabels: {{app: web}}}}}}],"
    )
}

fn submit(manifests: &str) -> String {
    format!("submit: {{kubernetes: {}}}", Value::from(manifests))
}

/// Returns a scenario with that many nodes. Each has room for eight pods of a `workload`.
fn scenario(nodes: u32, steps: &[&str]) -> String {
    let steps: String = steps.iter().map(|step| format!("  - {step}\n")).collect();
    format!("policy: kubernetes\nnodes: [{{name: node, count: {nodes}, cpu: 4000, memory: 8192}}]\nsteps:\n{steps}")
}

/// Returns how many pods run on the node after the step.
fn pods_on(step: &Step, node: &str) -> u32 {
    step.running
        .iter()
        .filter(|row| row.node == node)
        .map(|row| row.count)
        .sum()
}
