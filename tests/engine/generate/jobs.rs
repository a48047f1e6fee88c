//! Generated `submit` steps: plain jobs, jobspecs and manifests.

use super::choices::Choices;
use placeground::model::JobKind;
use serde_json::{Value, json};

/// The name of the one StatefulSet.
pub const STATEFUL_SET: &str = "store";

/// A job that still runs cannot change its type, so the caller gives the type that it has.
pub fn plain_job(choices: &mut Choices, name: &str, running_as: Option<JobKind>) -> String {
    let any_kind = choices.one_of(&[JobKind::Service, JobKind::Service, JobKind::System, JobKind::Batch]);
    let kind = match running_as.unwrap_or(any_kind) {
        JobKind::System => "type: system, ",
        JobKind::Batch => choices.one_of(&["type: batch, ", "type: batch, duration: 90s, "]),
        _ => "",
    };
    let rules = ["", "", "spread: rack, ", "limit: {rack: 2}, ", "limit: {host: 1}, ", "require: {disk: ssd}, "];
    let rule = choices.one_of(&rules);
    let setting = choices.one_of(&["", "", "priority: 80, ", "production: true, ", "max_parallel: 2, "]);
    let count = if kind.contains("system") {
        1
    } else {
        choices.up_to(6 * choices.scale)
    };
    let cpu = choices.up_to(9) * 100;
    let memory = choices.up_to(8) * 128;
    format!("submit: {{job: {name}, {kind}{rule}{setting}count: {count}, cpu: {cpu}, memory: {memory}}}")
}

/// Submits many small jobs of one shape, which share the engine's cached answers.
pub fn copies(choices: &mut Choices, serial: u32) -> String {
    let count = choices.up_to(3);
    let rule = choices.one_of(&["", "spread: rack, ", "limit: {rack: 1}, "]);
    let copies = choices.scale + 2;
    format!("submit: {{job: many{serial}-, {rule}count: {count}, copies: {copies}, memory: 128}}")
}

const JOBSPEC: &str = r#"job "mixed" {
  affinity {
    attribute = "${meta.disk}"
    value = "ssd"
    weight = WEIGHT
  }
  spread {
    attribute = "${meta.rack}"
    target "a" { percent = 60 }
    target "b" { percent = SHARE }
  }
  group "front" {
    count = COUNT
    NETWORK
    task "main" { driver = "docker" }
  }
  group "back" {
    count = COUNT
    task "main" {
      driver = "docker"
      resources {
        DEVICE
      }
    }
  }
}"#;

pub fn jobspec(choices: &mut Choices) -> String {
    let static_port = "network {\n port \"http\" { static = 8080 }\n }";
    let text = JOBSPEC
        .replace("WEIGHT", choices.one_of(&["50", "-30"]))
        .replace("SHARE", choices.one_of(&["0", "25"]))
        .replace("COUNT", &choices.up_to(2 * choices.scale).to_string())
        .replace("NETWORK", choices.one_of(&["", static_port]))
        .replace("DEVICE", choices.one_of(&["", "device \"nvidia/gpu\" { count = 1 }"]));
    format!("submit: {{nomad: {text:?}}}")
}

/// Submits a workload of any kind. Each kind has one name, so a second manifest of that kind updates the first.
pub fn workload(choices: &mut Choices) -> String {
    let kinds = [("Deployment", "shop"), ("Deployment", "cart"), ("StatefulSet", STATEFUL_SET), ("DaemonSet", "logs")];
    let (kind, name) = choices.one_of(&kinds);
    let mut spec = json!({
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod_spec(choices, name)},
    });
    if kind != "DaemonSet" {
        spec["replicas"] = choices.up_to(5 * choices.scale).into();
    }
    submit_manifest(&json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}))
}

/// Submits a Service, which gives its pods a default spread, or a budget, which holds up drains and preemption.
pub fn object(choices: &mut Choices) -> String {
    let app = choices.one_of(&["shop", "cart", STATEFUL_SET]);
    let service = json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": app},
        "spec": {"selector": {"app": app}},
    });
    let budget = json!({
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": app},
        "spec": {"maxUnavailable": choices.up_to(2) - 1, "selector": {"matchLabels": {"app": app}}},
    });
    submit_manifest(choices.one_of(&[&service, &budget]))
}

pub fn submit_manifest(manifest: &Value) -> String {
    format!("submit: {{kubernetes: {:?}}}", manifest.to_string())
}

pub fn pod_spec(choices: &mut Choices, app: &str) -> Value {
    let cpu = format!("{}m", choices.up_to(6) * 100);
    // Decimal megabytes are no whole number of MiB.
    let memory = format!("{}M", choices.up_to(6) * 100);
    let mut container =
        json!({"name": "main", "image": app, "resources": {"requests": {"cpu": cpu, "memory": memory}}});
    match choices.up_to(6) {
        1 => container["ports"] = json!([{"containerPort": 80, "hostPort": 8080}]),
        2 => container["resources"]["limits"] = json!({"nvidia.com/gpu": 1}),
        _ => {}
    }
    let mut spec = json!({"containers": [container], "priority": choices.one_of(&[0, 0, 1000])});
    for _ in 0..choices.up_to(2) {
        let (key, rule) = placement_rule(choices, app);
        spec[key] = rule;
    }
    spec
}

/// Returns a key of a pod's spec, and its value.
fn placement_rule(choices: &mut Choices, app: &str) -> (&'static str, Value) {
    let topology = choices.one_of(&["kubernetes.io/hostname", "topology.kubernetes.io/zone"]);
    let selector = json!({"matchLabels": {"app": choices.one_of(&[app, app, "shop"])}});
    let term = json!({"labelSelector": selector, "topologyKey": topology});
    let direction = choices.one_of(&["podAffinity", "podAntiAffinity"]);
    match choices.up_to(6) {
        1 => ("tolerations", json!([{"key": "team", "operator": "Exists"}])),
        2 => ("nodeSelector", json!({"disk": "ssd"})),
        3 => ("affinity", json!({direction: {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})),
        4 => {
            let weighted = json!([{"weight": 40, "podAffinityTerm": term}]);
            ("affinity", json!({direction: {"preferredDuringSchedulingIgnoredDuringExecution": weighted}}))
        }
        _ => {
            let constraint = json!({
                "maxSkew": choices.up_to(2),
                "topologyKey": topology,
                "whenUnsatisfiable": choices.one_of(&["DoNotSchedule", "ScheduleAnyway"]),
                "labelSelector": selector,
            });
            ("topologySpreadConstraints", json!([constraint]))
        }
    }
}
