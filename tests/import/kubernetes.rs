//! Kubernetes clusters with pods and objects that are out of the ordinary.

use super::*;

/// Imports an export after changing its items.
fn edited(name: &str, change: impl FnOnce(&mut Vec<Value>)) -> Imported {
    let mut files = export(name);
    edit(&mut files, name, |list| change(list["items"].as_array_mut().unwrap()));
    import(&files).unwrap()
}

fn text_of(name: &str) -> String {
    import(&export(name)).unwrap().text
}

fn find<'a>(items: &'a mut [Value], kind: &str, name: &str) -> &'a mut Value {
    items
        .iter_mut()
        .find(|item| item["kind"] == kind && item["metadata"]["name"] == name)
        .unwrap()
}

fn says(imported: &Imported, words: &str) -> bool {
    imported.unknown.iter().any(|sentence| sentence.contains(words))
}

#[test]
fn a_mirror_pod_stays_on_its_node_and_comes_back_with_it() {
    let text = text_of("static-and-operator-pods.json");
    let more = "add: [{name: more, cpu: 4000, memory: 8000}]";
    for steps in [&["drain: [node1]", more][..], &["fail: [node1]", "recover: [node1]"]] {
        assert_eq!(layout(&after(&text, steps), "kube-proxy-node1"), "node1 v1", "{steps:?}");
    }
}

#[test]
fn a_stateful_sets_pod_returns_with_the_sets_own_template() {
    let step = after(&text_of("statefulset-with-old-pods.json"), &["drain: [node1]"]);
    assert_eq!(layout(&step, "db"), "node2 v1");
    assert_eq!(pending(&step), vec![("db", 1)]);
    assert_eq!(step.placements[0].cpu, 5000);
}

#[test]
fn a_pod_is_outdated_if_only_its_resources_differ_from_its_deployment_or_daemon_set() {
    for (kind, status) in [("Deployment", json!({"replicas": 1})), ("DaemonSet", json!({"currentNumberScheduled": 1}))]
    {
        let imported = edited("default-class.json", |items| {
            let workload = find(items, "Deployment", "filler");
            workload["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"] = json!("1");
            workload["kind"] = json!(kind);
            workload["status"] = status;
            if kind == "DaemonSet" {
                items[1]["metadata"]["ownerReferences"] = json!([{"kind": kind, "name": "filler", "controller": true}]);
            }
        });
        assert!(imported.text.contains("running: [{node: node1, behind: 1, cpu: 3000}]"), "{}", imported.text);
    }
}

#[test]
fn a_stateful_set_may_count_from_one() {
    let without_the_set =
        edited("statefulset-from-one.json", |items| items.retain(|item| item["kind"] != "StatefulSet"));
    for text in [text_of("statefulset-from-one.json"), without_the_set.text] {
        let step = after(&text, &["add: [{name: more, cpu: 4000, memory: 8000}]", "scale: {job: db, count: 3}"]);
        assert_eq!(layout(&step, "db"), "node1 v1, node2 v1, node3 v1");
        assert_eq!(pending(&step), vec![]);
    }
}

#[test]
fn the_labels_of_namespaces_count_and_their_lack_is_named() {
    assert_says(&import(&export("namespace-labels.json")).unwrap(), "add `namespaces`");
    let imported = edited("namespace-labels.json", |items| {
        let metadata = json!({"name": "team", "labels": {"tier": "gold"}, "annotations": {"a": "hunter2"}});
        items.push(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}));
    });
    assert!(!says(&imported, "add `namespaces`"));
    assert!(!imported.text.contains("hunter2"));
    assert_eq!(pending(&after(&imported.text, &["drain: [node2]"])), [("web", 1)]);
}

fn pod_of_two_cpus(class: Option<&str>) -> String {
    let containers = json!([{"name": "a", "resources": {"requests": {"cpu": "2"}}}]);
    let pod = json!({"kind": "Pod", "metadata": {"name": "new"}, "spec": {"containers": containers, "priorityClassName": class}});
    json!({"submit": {"kubernetes": pod.to_string()}}).to_string()
}

#[test]
fn a_new_pod_gets_the_default_class_and_the_lack_of_classes_is_named() {
    assert_says(&import(&export("default-class.json")).unwrap(), "add `priorityclasses`");
    let imported = edited("default-class.json", |items| {
        for (name, value, default) in [("low", 10, false), ("usual", 100, true)] {
            let mut class = json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": value});
            class["metadata"] = json!({"name": name});
            class["globalDefault"] = json!(default);
            items.push(class);
        }
    });
    assert!(!says(&imported, "add `priorityclasses`"));
    let step = after(&imported.text, &[&pod_of_two_cpus(None)]);
    assert_eq!(layout(&step, "new"), "node1 v1");
    assert_eq!(pending(&step), vec![("filler", 1)]);
}

#[test]
fn without_classes_those_that_pods_name_are_known() {
    let text = format!("{}  - {}\n", text_of("default-class.json"), pod_of_two_cpus(Some("low")));
    assert_eq!(report::run(&scenario::parse(&text).unwrap(), false).unwrap().warnings, [""; 0]);
}

#[test]
fn pods_on_a_node_that_is_not_ready_stay_there_unreplaced() {
    let mut list: Value = serde_json::from_str(include_str!("../engine/kubernetes/cluster.json")).unwrap();
    let node = find(list["items"].as_array_mut().unwrap(), "Node", "worker-b");
    node["status"]["conditions"] = json!([{"type": "Ready", "status": "Unknown"}]);
    let imported = import(&[File { name: "cluster".into(), text: list.to_string() }]).unwrap();
    let step = after(&imported.text, &[]);
    assert!(step.running.iter().all(|row| row.node == "worker-a"));
    assert_eq!(pending(&step), [("shop/db", 1)]);
    assert!(step.placements.is_empty());
    let is_not_ready = |job| step.stranded.iter().any(|pod| pod.job == job && pod.state == "NotReady");
    assert!(["kube-system/dns", "shop/db", "shop/web"].into_iter().all(is_not_ready));
}

#[test]
fn one_odd_object_is_left_out_and_the_rest_imports() {
    let joined = import(&export("node-just-joined.json")).unwrap();
    assert_says(&joined, "cannot be read: Node new (it needs `cpu`");
    assert_eq!(joined.scenario.nodes.len(), 3);
    assert_eq!(layout(&after(&joined.text, &[]), "a"), "n1 v1");

    let tolerant = import(&export("toleration-gt.json")).unwrap();
    assert_says(&tolerant, "cannot be read: Deployment a (");
    assert_eq!(Vec::from_iter(tolerant.scenario.nodes.iter().map(|node| node.used.cpu.0)), [100, 0, 0]);

    let newer = edited("static-and-operator-pods.json", |items| {
        find(items, "Deployment", "web")["spec"]["strategy"]["somethingNew"] = json!(1);
        let spec = json!({"minAvailable": 1, "maxUnavailable": 1});
        items.push(
            json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "b"}, "spec": spec}),
        );
    });
    assert_says(&newer, "cannot be read: Deployment web (");
    assert_says(&newer, "cannot be read: PodDisruptionBudget b (");
    assert_eq!(layout(&after(&newer.text, &[]), "web"), "node1 v1, node2 v1");
}

#[test]
fn an_export_that_is_cut_short_is_refused_as_such() {
    let yaml = "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Node\n  metadata:\n    name: n1\n";
    for files in [export("export-cut-short.json"), vec![File { name: "a.yaml".into(), text: yaml.into() }]] {
        assert!(import(&files).unwrap_err().message.contains("cut short"), "{}", files[0].name);
    }
}

#[test]
fn an_operators_pod_is_replaced() {
    let step = after(&text_of("static-and-operator-pods.json"), &["drain: [node1]"]);
    assert_eq!(layout(&step, "kafka-0"), "node2 v1");
    let drains = ["drain: [n1]", "drain: [n2]"];
    let hosts = |name| Vec::from_iter(after(&text_of(name), &drains).running.into_iter().map(|row| row.node));
    let moved = hosts("operator-pods-min-available.json");
    assert!(moved.len() == 3, "{moved:?}");
    assert!(moved.iter().all(|node| node != "n1" && node != "n2"), "{moved:?}");
    // No eviction is allowed by a budget with `maxUnavailable` over pods whose owner cannot be scaled.
    assert_eq!(hosts("operator-pods.json"), ["n1", "n2", "n3"]);
}

#[test]
fn every_pending_pod_of_an_ordered_stateful_set_is_pending() {
    let imported = edited("statefulset-from-one.json", |items| {
        for name in ["db-1", "db-2"] {
            let pod = find(items, "Pod", name);
            pod["spec"]["nodeName"] = Value::Null;
            pod["status"] = json!({"phase": "Pending"});
        }
    });
    assert_eq!(pending(&after(&imported.text, &[])), [("db", 2)]);
    let added = after(&imported.text, &["add: [{name: more, cpu: 4000, memory: 8000}]"]);
    assert_eq!((added.running.len(), pending(&added)), (3, vec![]));
}

#[test]
fn a_static_pod_on_each_node_counts_once_against_the_limit() {
    const NODES: usize = 1001;
    let node = |at| {
        let allocatable = json!({"cpu": "1", "memory": "1Gi", "pods": "110"});
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("n{at}")}, "status": {"allocatable": allocatable}})
    };
    let pod = |at| {
        let owner = json!({"kind": "Node", "name": format!("n{at}"), "controller": true});
        let annotations = json!({"kubernetes.io/config.mirror": "1"});
        let metadata = json!({"name": format!("proxy-n{at}"), "annotations": annotations, "ownerReferences": [owner]});
        let spec = json!({"nodeName": format!("n{at}"), "containers": [{"name": "proxy"}]});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": {"phase": "Running"}})
    };
    let items: Vec<Value> = (0..NODES).map(node).chain((0..NODES).map(pod)).collect();
    let text = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    let imported = import(&[File { name: "cluster.json".into(), text }]).unwrap();
    assert_eq!(after(&imported.text, &["drain: [n0]"]).running.len(), NODES);
}
