//! Importing a Kubernetes cluster.
//!
//! `cluster.json` is what `kubectl get nodes,pods,deployments -A -o json` printed on a real control plane.

use crate::support::{assert_has, landed, pending, run, versions};
use placeground::api::report::Step;
use placeground::import::{File, Imported, import};
use placeground::yaml;
use serde_json::{Value, json};

fn export() -> Value {
    serde_json::from_str(include_str!("cluster.json")).unwrap()
}

fn imported(text: String) -> Imported {
    import(&[File { name: "cluster".into(), text }]).unwrap()
}

/// Imports the export after `keep` has changed each item. An item is dropped if `keep` returns false.
fn edited(mut keep: impl FnMut(&mut Value) -> bool) -> Imported {
    let mut export = export();
    export["items"].as_array_mut().unwrap().retain_mut(|item| keep(item));
    imported(export.to_string())
}

/// Runs the imported scenario with more steps at its end, and returns the last step.
fn end(imported: &Imported, more: &str) -> Step {
    run(&format!("{}{more}", imported.text)).steps.pop().unwrap()
}

fn rows(step: &Step) -> Vec<String> {
    step.running
        .iter()
        .map(|row| format!("{} {} {}", row.job, row.node, row.count))
        .collect()
}

#[test]
fn a_snapshot_is_rebuilt_as_it_stands() {
    let cluster = imported(export().to_string());
    let step = end(&cluster, "");
    let expected = [
        "web worker-a 1",
        "kube-system/dns worker-a 1",
        "kube-system/dns worker-b 1",
        "shop/db worker-a 1",
        "shop/db worker-b 1",
        "shop/web worker-a 2",
        "shop/web worker-b 1",
    ];
    assert_eq!(rows(&step), expected);
    assert_eq!(step.pending[0].job, "shop/db");
    assert_eq!(pending(&step), 1);
    assert_has(&cluster.unknown.concat(), "terminating");
    assert_eq!(landed(&end(&cluster, "  - add: [{name: more, cpu: 4000, memory: 16 GiB}]")), ["more"]);
}

#[test]
fn yaml_gives_the_same_scenario_as_json() {
    let as_yaml = export()
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| yaml::entry(key, value, 0))
        .collect();
    assert_eq!(imported(as_yaml), imported(export().to_string()));
}

#[test]
fn pods_stand_in_for_a_deployment_that_is_not_listed() {
    let whole = imported(export().to_string());
    let bare = edited(|item| item["kind"] != "Deployment");
    assert_eq!(rows(&end(&bare, "")), rows(&end(&whole, "")));
    assert_eq!(pending(&end(&bare, "")), 1);
    assert!(!bare.text.contains("operator: In"), "{}", bare.text);
}

#[test]
fn a_rollout_under_way_keeps_both_versions_and_then_goes_on() {
    let rolling = edited(|item| {
        item["metadata"].as_object_mut().unwrap().remove("deletionTimestamp");
        true
    });
    assert_eq!(versions(&end(&rolling, ""))[&2], 3);
    let stops = end(&rolling, "  - scale: {job: shop/web, count: 3}").stops;
    let seen_versions: Vec<_> = stops.iter().map(|stop| stop.version).collect();
    assert_eq!(seen_versions, [1, 1, 1]);
}

#[test]
fn a_daemon_sets_pods_stay_on_their_nodes_and_their_secrets_stay_out() {
    let cluster = edited(|item| {
        if item["metadata"]["namespace"] == "kube-system" && item["kind"] == "Pod" {
            item["metadata"]["ownerReferences"] = json!([{"kind": "DaemonSet", "name": "proxy", "controller": true}]);
            item["spec"]["containers"][0]["env"] = json!([{"name": "TOKEN", "value": "hush"}]);
        }
        item["metadata"]["name"] != "dns"
    });
    let step = end(&cluster, "  - add: [{name: more, cpu: 500, memory: 512}]");
    let hosts: Vec<&str> = step
        .running
        .iter()
        .filter(|row| row.job == "kube-system/proxy")
        .map(|row| &*row.node)
        .collect();
    assert_eq!(hosts, ["worker-a", "worker-b", "more"]);
    assert!(!cluster.text.contains("hush"));
}

#[test]
fn without_pods_the_workloads_are_placed_afresh() {
    let cluster = edited(|item| item["kind"] != "Pod");
    assert_has(&cluster.unknown.concat(), "The export has no pods");
    assert!(!end(&cluster, "").running.is_empty());
}

#[test]
fn the_output_of_several_commands_is_read_as_windows_saves_it() {
    let twice = format!("{0:#}\n{0:#}\n", export());
    assert_eq!(imported(format!("\u{feff}{}", twice.replace('\n', "\r\n"))), imported(twice));
}

#[test]
fn a_terminating_pod_on_a_failed_node_holds_its_stateful_set_up_until_the_node_is_removed() {
    let node = |name: &str, ready: &str| {
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "resourceVersion": "1"}, "status": {
            "allocatable": {"cpu": "4", "memory": "8Gi"}, "conditions": [{"type": "Ready", "status": ready}]}})
    };
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Running"},
        "metadata": {"name": "db-0", "labels": {"app": "db"}, "deletionTimestamp": "2026-01-01T00:00:00Z",
                     "ownerReferences": [{"kind": "StatefulSet", "name": "db", "controller": true}]},
        "spec": {"nodeName": "dead", "containers": [{"name": "db"}]}});
    let items = [node("dead", "Unknown"), node("live", "True"), pod];
    let cluster = imported(json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());

    let found = end(&cluster, "  - wait: 1h\n");
    assert!(found.running.is_empty() && found.pending.is_empty());
    assert_eq!(found.stranded[0].state, "Terminating");
    assert_eq!(found.stuck[0].job, "db");
    assert_eq!(landed(&end(&cluster, "  - remove: [dead]\n")), ["live"]);
}
