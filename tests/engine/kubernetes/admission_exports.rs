//! Admission and images in what leaves the user's hands: links and imports.

use super::submit;
use crate::support::{assert_has, landed, parse, pending, run, running};
use placeground::api::report::{self, Step};
use placeground::import::{File, import};
use placeground::scenario;
use serde_json::{Value, json};

const IMAGE: &str = "registry.secret.example/payments";

fn node(name: &str, images: Value) -> Value {
    let status = json!({"allocatable": {"cpu": "8", "memory": "16Gi"}, "images": images});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status})
}

fn warm_node(name: &str) -> Value {
    let names = [format!("{IMAGE}@sha256:5ec7e7"), format!("{IMAGE}:latest")];
    node(
        name,
        json!([{"names": names, "sizeBytes": 2_000_000_000}, {"names": ["secret/unused:1"], "sizeBytes": 9}]),
    )
}

fn deployment(name: &str, replicas: u32) -> Value {
    let pod = json!({"containers": [{"name": "app", "image": IMAGE}], "runtimeClassName": "kata"});
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod});
    let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec})
}

/// Returns a pod as admission has left it: with a default request of 400m, and an overhead of 100m.
fn live_pod(app: &str, number: u32, node: Option<&str>) -> Value {
    let container = json!({"name": "app", "image": IMAGE, "resources": {"requests": {"cpu": "400m"}}});
    let metadata = json!({
        "name": format!("{app}-abc-{number}"),
        "labels": {"app": app, "pod-template-hash": "abc"},
        "annotations": {"kubernetes.io/limit-ranger": "LimitRanger plugin set: cpu request for container app"},
        "ownerReferences": [{"kind": "ReplicaSet", "name": format!("{app}-abc"), "controller": true}],
    });
    let spec =
        json!({"containers": [container], "runtimeClassName": "kata", "overhead": {"cpu": "100m"}, "nodeName": node});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
}

fn quota(cpu: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "ResourceQuota",
        "metadata": {"name": "compute", "annotations": {"owner": "secret"}},
        "spec": {"hard": {"requests.cpu": cpu}},
        "status": {"used": {"requests.cpu": "2"}},
    })
}

fn defaults() -> [Value; 2] {
    let limits = json!([{"type": "Container", "defaultRequest": {"cpu": "400m"}}]);
    [
        json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "limits"}, "spec": {"limits": limits}}),
        json!({
            "apiVersion": "node.k8s.io/v1",
            "kind": "RuntimeClass",
            "metadata": {"name": "kata"},
            "handler": "secret",
            "overhead": {"podFixed": {"cpu": "100m"}},
        }),
    ]
}

fn list(mut items: Vec<Value>) -> String {
    items.extend(defaults());
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

#[test]
fn a_link_gives_the_same_scores_and_refusals_and_names_no_image() {
    let steps = [
        submit(&list(vec![deployment("web", 3), quota("1")])),
        submit(&warm_node("warm").to_string()),
        format!("add: [{{name: late, cpu: 8000, memory: 16384, images: {{'{IMAGE}:latest': 2G}}}}]"),
        submit(&quota("2").to_string()),
    ];
    let nodes = format!("[{{name: first, cpu: 8000, memory: 16384, images: {{'{IMAGE}': 2G}}}}]");
    let own = parse(&format!("policy: kubernetes\nnodes: {nodes}\nsteps:\n  - {}", steps.join("\n  - ")));
    let shared = scenario::redact(&own).unwrap();
    assert!(!scenario::print(&shared).contains("secret"), "{}", scenario::print(&shared));
    assert_eq!(scenario::redact(&shared).unwrap(), shared);

    let [own, shared] = [own, shared].map(|scenario| json!(report::run(&scenario, true).unwrap()));
    assert_eq!(own, shared);
    assert_eq!(own["steps"][0]["refused"][0]["count"], 1);
    let candidates = own["steps"][3]["placements"][0]["candidates"].as_array().unwrap();
    let scores: Vec<&Value> = candidates.iter().map(|node| &node["scores"]["ImageLocality"]).collect();
    assert_eq!(scores, [100.0, 100.0, 0.0], "a node's own list is taken as written, with no tag added");
}

/// `api` is two pods short, because `web` has the rest of the quota: two pods that run, and one that is pending.
fn imported() -> String {
    let items = vec![
        node("cold", json!([])),
        warm_node("warm"),
        quota("2"),
        deployment("api", 3),
        deployment("web", 3),
        live_pod("api", 1, Some("warm")),
        live_pod("web", 1, Some("cold")),
        live_pod("web", 2, Some("cold")),
        live_pod("web", 3, None),
    ];
    import(&[File { name: "cluster".into(), text: list(items) }]).unwrap().text
}

fn after_import(step: &str) -> Step {
    run(&format!("{}  - {step}", imported())).steps.pop().unwrap()
}

#[test]
fn an_imported_deployment_that_its_quota_keeps_short_stays_so() {
    let start = run(&imported()).start;
    assert_eq!((&*start.pending[0].job, start.pending.len()), ("web", 1));
    assert_eq!((&*start.refused[0].job, start.refused[0].count), ("api", 2));
    assert_has(&start.refused[0].message, "requested: requests.cpu=500m, used: requests.cpu=2,");

    let step = after_import("add: [{name: more, cpu: 8000, memory: 16 GiB}]");
    assert_eq!((running(&step, "api"), running(&step, "web"), pending(&step)), (1, 3, 0));
}

#[test]
fn an_import_applies_no_default_twice_and_scores_images_without_their_names() {
    assert!(!imported().contains("secret"), "{}", imported());
    let step = after_import(&submit(&quota("3").to_string()));
    assert_eq!(landed(&step).len(), 3);
    for placement in &step.placements {
        assert_eq!(placement.cpu, 500);
        let warm = placement
            .candidates
            .iter()
            .flatten()
            .find(|candidate| candidate.node == "warm");
        assert_eq!(warm.unwrap().scores["ImageLocality"], 95.0);
    }
}

#[test]
fn a_new_pod_of_an_imported_workload_gets_the_defaults_of_its_own_time() {
    let [range, _] = defaults();
    let smaller = range.to_string().replace("400m", "150m");
    let step = after_import(&submit(&format!("{smaller}\n---\n{}", quota("3"))));
    let mut sizes: Vec<(&str, u64)> = step.placements.iter().map(|pod| (&*pod.job, pod.cpu)).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [("api", 250), ("api", 250), ("web", 500)]);
}
