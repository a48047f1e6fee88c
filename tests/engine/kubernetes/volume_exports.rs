//! Importing the storage of a live cluster, from a whole export and from one that lacks some of it.

use crate::support::{assert_has, landed, pending, run};
use placeground::import::{File, Imported, import};
use serde_json::{Value, json};

const ZONE: &str = "topology.kubernetes.io/zone";

fn node(name: &str) -> Value {
    json!({
        "kind": "Node",
        "metadata": {"name": name, "labels": {ZONE: &name[..1]}},
        "status": {"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "110"}},
    })
}

/// Returns a running pod of a workload, with one claim.
fn pod(name: &str, (kind, owner): (&str, &str), node: &str, claim: &str) -> Value {
    json!({
        "kind": "Pod",
        "metadata": {
            "name": name,
            "labels": {"app": owner},
            "ownerReferences": [{"kind": kind, "name": owner, "controller": true}],
        },
        "spec": {
            "nodeName": node,
            "containers": [{"name": "main"}],
            "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": claim}}],
        },
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
    })
}

fn bound_claim(name: &str, class: &str, zone: Option<&str>) -> [Value; 2] {
    let claim = json!({
        "kind": "PersistentVolumeClaim",
        "metadata": {"name": name},
        "spec": {"storageClassName": class, "volumeName": format!("pv-{name}")},
        "status": {"phase": "Bound"},
    });
    let mut volume = json!({
        "kind": "PersistentVolume",
        "metadata": {"name": format!("pv-{name}")},
        "spec": {"storageClassName": class, "claimRef": {"name": name, "namespace": "default"}},
    });
    let driver = if zone.is_some() { "ebs.csi.aws.com" } else { "efs.csi.aws.com" };
    volume["spec"]["csi"] = json!({"driver": driver, "volumeHandle": "hush"});
    if let Some(zone) = zone {
        let term = json!({"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]});
        volume["spec"]["nodeAffinity"] = json!({"required": {"nodeSelectorTerms": [term]}});
    }
    [claim, volume]
}

/// Imports a database with a disk in zone a, and two pods in two zones that share a file system.
fn imported_without(kinds: &[&str]) -> Imported {
    let class = |name: &str, provisioner: &str| json!({"kind": "StorageClass", "metadata": {"name": name}, "provisioner": provisioner});
    let mut items = vec![
        node("a1"),
        node("b1"),
        pod("db-0", ("StatefulSet", "db"), "a1", "data-db-0"),
        pod("web-x", ("ReplicaSet", "web"), "a1", "files"),
        pod("web-y", ("ReplicaSet", "web"), "b1", "files"),
        class("gp2", "ebs.csi.aws.com"),
        class("efs", "efs.csi.aws.com"),
    ];
    items.extend(bound_claim("data-db-0", "gp2", Some("a")));
    items.extend(bound_claim("files", "efs", None));
    items.retain(|item| kinds.iter().all(|kind| item["kind"] != *kind));
    let text = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    import(&[File { name: "cluster".into(), text }]).unwrap()
}

#[test]
fn disks_are_where_their_pods_run_whatever_the_export_lacks() {
    let cases: [(&[&str], &str); 5] = [
        (&[], "The export has no CSINode"),
        (&["StorageClass"], "The export has no StorageClass"),
        (&["PersistentVolume"], "The export lacks the volumes of some claims"),
        (&["PersistentVolume", "StorageClass"], "The export lacks the volumes of some claims"),
        (&["PersistentVolume", "StorageClass", "PersistentVolumeClaim"], "The export has no claims"),
    ];
    for (kinds, note) in cases {
        let cluster = imported_without(kinds);
        assert_has(&cluster.unknown.concat(), note);
        assert!(!cluster.text.contains("hush"));
        let run = run(&format!("{}  - drain: [a1]\n", cluster.text));
        let places: Vec<&str> = run.start.volumes.iter().map(|volume| volume.place.as_str()).collect();
        assert_eq!(places, ["in zone a", "within reach of every node"], "without {kinds:?}");
        let drain = run.steps.last().unwrap();
        assert_eq!((landed(drain), pending(drain)), (vec!["b1"], 1), "without {kinds:?}");
        assert_has(&drain.pending[0].reason, "its disk data-db-0 is in zone a");
    }
}
