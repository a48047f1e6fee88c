//! Generated steps that taint and remove nodes, and workloads with tolerations for such trouble.

use super::choices::Choices;
use serde_json::json;

const TAINT_CHANGES: &[&str] = &[
    "add: ['repair:NoExecute']",
    "add: ['repair:NoExecute']",
    "add: ['repair:NoSchedule'], remove: [team]",
    "add: ['node.kubernetes.io/out-of-service:NoExecute']",
    "remove: [repair, node.kubernetes.io/out-of-service]",
];

/// Returns `None` if the step that it drew would leave the cluster with no node.
pub fn step(choices: &mut Choices, nodes: &[&str]) -> Option<String> {
    let node = choices.one_of(nodes);
    match choices.up_to(6) {
        1 => (nodes.len() > 1).then(|| format!("remove: [{node}]")),
        2 => Some(format!("fail: [{node}, {}, {}]", choices.one_of(nodes), choices.one_of(nodes))),
        3 => Some(tolerant_workload(choices)),
        _ => Some(format!("taint: {{nodes: [{node}], {}}}", choices.one_of(TAINT_CHANGES))),
    }
}

fn tolerant_workload(choices: &mut Choices) -> String {
    let tolerations = [
        json!({"operator": "Exists"}),
        json!({"key": "repair", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 40}),
        json!({"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute"}),
    ];
    let toleration = &tolerations[choices.up_to(3) as usize - 1];
    let pod = json!({
        "containers": [{"name": "main", "resources": {"requests": {"cpu": "200m", "memory": "256Mi"}}}],
        "tolerations": [toleration],
    });
    let spec = json!({
        "replicas": choices.up_to(3 * choices.scale),
        "selector": {"matchLabels": {"app": "edge"}},
        "template": {"metadata": {"labels": {"app": "edge"}}, "spec": pod},
    });
    let manifest = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "edge"}, "spec": spec});
    format!("submit: {{kubernetes: {:?}}}", manifest.to_string())
}
