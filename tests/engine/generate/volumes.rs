//! Generated storage: classes, volumes, claims and attach limits, together with a workload that mounts them.

use super::STATEFUL_SET;
use super::choices::Choices;
use serde_json::{Value, json};

/// Submits some storage, and a workload that uses it. Each kind of workload has one name, so a second updates the first.
pub fn workload_with_storage(choices: &mut Choices) -> String {
    let class = choices.one_of(&["zonal", "zonal", "early", "shared", "local"]);
    let mode = choices.one_of(&["ReadWriteOnce", "ReadWriteOnce", "ReadWriteOncePod"]);
    let claim =
        json!({"storageClassName": class, "accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}});
    let mut items = Vec::new();
    if choices.up_to(4) > 1 {
        items.push(storage_class(class));
    }
    if class == "local" {
        items.extend((1..=choices.up_to(4)).map(|node| local_volume(node, mode)));
    }
    if choices.up_to(3) == 1 {
        let driver = json!({"name": "ebs.csi.aws.com", "allocatable": {"count": choices.up_to(2)}});
        items.push(object("CSINode", &format!("n{}", choices.up_to(3)), json!({"drivers": [driver]})));
    }

    let pod = json!({
        "containers": [{"name": "main", "resources": {"requests": {"cpu": format!("{}m", choices.up_to(6) * 100)}}}],
        "priority": choices.one_of(&[0, 0, 1000]),
    });
    let name = choices.one_of(&[STATEFUL_SET, STATEFUL_SET, "files", "scratch"]);
    let mut spec = json!({
        "replicas": choices.up_to(4 * choices.scale),
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
    });
    let volumes = &mut spec["template"]["spec"]["volumes"];
    if name == "files" {
        *volumes = json!([{"name": "data", "persistentVolumeClaim": {"claimName": class}}]);
        items.push(object("PersistentVolumeClaim", class, claim));
    } else if name == "scratch" {
        *volumes = json!([{"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": claim}}}]);
    } else {
        spec["volumeClaimTemplates"] = json!([{"metadata": {"name": "data"}, "spec": claim}]);
        spec["persistentVolumeClaimRetentionPolicy"] = json!({"whenScaled": choices.one_of(&["Retain", "Delete"])});
    }
    items.push(object(if name == STATEFUL_SET { "StatefulSet" } else { "Deployment" }, name, spec));
    format!("submit: {{kubernetes: {:?}}}", json!({"kind": "List", "items": items}).to_string())
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    let mut object = json!({"kind": kind, "metadata": {"name": name}});
    object["spec"] = spec;
    object
}

fn storage_class(name: &str) -> Value {
    let (provisioner, mode) = match name {
        "zonal" => ("ebs.csi.aws.com", "WaitForFirstConsumer"),
        "early" => ("ebs.csi.aws.com", "Immediate"),
        "shared" => ("efs.csi.aws.com", "Immediate"),
        _ => ("kubernetes.io/no-provisioner", "WaitForFirstConsumer"),
    };
    json!({"kind": "StorageClass", "metadata": {"name": name}, "provisioner": provisioner, "volumeBindingMode": mode})
}

fn local_volume(node: u32, mode: &str) -> Value {
    let host = json!({"key": "kubernetes.io/hostname", "operator": "In", "values": [format!("n{node}")]});
    let spec = json!({
        "storageClassName": "local",
        "capacity": {"storage": "1Gi"},
        "accessModes": [mode],
        "persistentVolumeReclaimPolicy": if node == 1 { "Recycle" } else { "Retain" },
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [host]}]}},
    });
    object("PersistentVolume", &format!("disk{node}"), spec)
}
