//! Steps that submit a Rollout or a DeploymentConfig, each perhaps with an autoscaler.

use super::choices::Choices;
use super::jobs::{pod_spec, submit_manifest};
use serde_json::{Value, json};

pub fn workload(choices: &mut Choices) -> String {
    let (kind, name) = choices.one_of(&[("Rollout", "front"), ("Rollout", "front"), ("DeploymentConfig", "legacy")]);
    let strategy = if kind == "Rollout" {
        rollout_strategy(choices)
    } else {
        json!({"type": choices.one_of(&["Rolling", "Recreate"])})
    };
    let spec = json!({
        "replicas": choices.up_to(5 * choices.scale),
        "strategy": strategy,
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod_spec(choices, name)},
    });
    let mut items = vec![json!({"kind": kind, "metadata": {"name": name}, "spec": spec})];
    if choices.up_to(2) == 1 {
        let target = json!({"kind": kind, "name": name});
        let bounds = json!({"scaleTargetRef": target, "minReplicas": 2, "maxReplicas": 4 * choices.scale});
        items.push(json!({"kind": "HorizontalPodAutoscaler", "metadata": {"name": name}, "spec": bounds}));
    }
    submit_manifest(&json!({"kind": "List", "items": items}))
}

fn rollout_strategy(choices: &mut Choices) -> Value {
    let first_weight = choices.up_to(100);
    let steps = json!([{"setWeight": first_weight}, {"pause": {}}, {"setWeight": 60}, {"pause": {"duration": "5m"}}]);
    match choices.up_to(4) {
        1 => json!({"canary": {"steps": steps}}),
        2 => json!({"canary": {"steps": steps, "maxSurge": 0}}),
        3 => json!({"canary": {"steps": steps, "trafficRouting": {}, "dynamicStableScale": choices.up_to(2) == 1}}),
        _ => json!({"blueGreen": {"autoPromotionEnabled": choices.up_to(2) == 1, "previewReplicaCount": 1}}),
    }
}
