//! Generated quotas, LimitRanges and RuntimeClasses, and the workloads and nodes that meet them.

use super::choices::Choices;
use serde_json::{Value, json};

pub fn step(choices: &mut Choices, serial: u32) -> String {
    let manifests = match choices.up_to(6) {
        1 | 2 => vec![quota(choices)],
        3 => vec![limit_range(choices)],
        4 => vec![runtime_class(choices), sandboxed_workload(choices)],
        5 => vec![sandboxed_workload(choices)],
        _ => return node_with_images(choices, serial),
    };
    let list = json!({"apiVersion": "v1", "kind": "List", "items": manifests});
    format!("submit: {{kubernetes: {:?}}}", list.to_string())
}

fn quota(choices: &mut Choices) -> Value {
    let amount = choices.up_to(8 * choices.scale);
    let name = choices.one_of(&["pods", "count/pods", "requests.cpu", "limits.cpu"]);
    let scopes: &[&str] = choices.one_of(&[&[][..], &["NotBestEffort"]]);
    json!({
        "apiVersion": "v1",
        "kind": "ResourceQuota",
        "metadata": {"name": choices.one_of(&["first", "second"])},
        "spec": {"hard": {name: amount}, "scopes": scopes},
    })
}

fn limit_range(choices: &mut Choices) -> Value {
    let item = json!({
        "type": "Container",
        "default": {"cpu": format!("{}m", 300 + choices.up_to(6) * 100)},
        "defaultRequest": {"cpu": format!("{}m", choices.up_to(3) * 100)},
    });
    json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "limits"}, "spec": {"limits": [item]}})
}

fn runtime_class(choices: &mut Choices) -> Value {
    json!({
        "apiVersion": "node.k8s.io/v1",
        "kind": "RuntimeClass",
        "metadata": {"name": choices.one_of(&["kata", "kata", "other"])},
        "overhead": {"podFixed": {"cpu": format!("{}m", choices.up_to(3) * 100)}},
        "scheduling": {"nodeSelector": {"disk": "ssd"}, "tolerations": [{"key": "team", "operator": "Exists"}]},
    })
}

/// Its pods have no requests of their own, and may be gated.
fn sandboxed_workload(choices: &mut Choices) -> Value {
    let mut pod = json!({"containers": [{"name": "main", "image": "shop"}], "runtimeClassName": "kata"});
    if choices.up_to(3) == 1 {
        pod["schedulingGates"] = json!([{"name": "example.com/approval"}]);
    }
    let spec = json!({
        "replicas": choices.up_to(4 * choices.scale),
        "selector": {"matchLabels": {"app": "sandbox"}},
        "template": {"metadata": {"labels": {"app": "sandbox"}}, "spec": pod},
    });
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "sandbox"}, "spec": spec})
}

fn node_with_images(choices: &mut Choices, serial: u32) -> String {
    let images = format!("{{'shop:latest': {}Gi, 'cart:latest': 900Mi}}", choices.up_to(9));
    format!("add: [{{name: warm{serial}, cpu: 4000, memory: 4096, labels: {{rack: a, disk: ssd}}, images: {images}}}]")
}
