//! A rule that a policy says it ignores changes nothing: the run is the same as if the rule had not been written.

use crate::support::parse;
use placeground::api::report;
use serde_json::{Value, json};

/// A busy cluster that fails, drains, deploys and grows. Each `<place>` is where a rule can be written.
const SCENARIO: &str = r#"
nodes:
  - {name: a, count: 2, cpu: 3000, memory: 3000, cores: 6, labels: {rack: r1, disk: ssd}, <node>}
  - {name: b, count: 2, cpu: 2000, memory: 4000, cores: 4, labels: {rack: r2, disk: hdd}}
steps:
  - submit: {job: filler, count: 3, cpu: 900, memory: 900}
  - <first version>
  - crash: {job: web, node: <a node of web>}
  - <second version>
  - wait: 15m
  - drain: [a1]
  - fail: [a2, b1, b2]
  - submit: {job: late, count: 3, cpu: 900, memory: 900}
  - scale: {job: web, count: 7}
  - recover: [b1]
  - wait: 5m
  - recover: [a1, a2, b2]
  - wait: 5m
"#;

const PLAIN_JOB: &str = "{job: web, count: 4, cpu: 500, memory: 500, <job>}";

const JOBSPEC: &str = r#"job "web" {
  <jobspec>
  group "web" {
    count = 4
    <group>
    task "main" {
      driver = "docker"
      config { image = "<image>" }
      resources {
        memory = 500
        <resources>
      }
    }
  }
}"#;

const MANIFEST: &str = r#"
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  <deployment>
  template:
    metadata: {labels: {app: web}}
    spec:
      <pod>
      containers: [{name: web, image: "<image>", resources: {requests: {cpu: 500m, memory: 500Mi}, <container>}}]
<object>
"#;

/// Each rule: the place where it is written, and its text.
const RULES: &[(&str, &str)] = &[
    ("node", "taints: [gpu=true:NoSchedule]"),
    ("node", "taints: [gpu=true:NoExecute]"),
    ("node", "slots: 1"),
    ("node", "pool: gpu"),
    ("node", "attributes: {driver.docker: ''}"),
    ("node", "images: {'web:1': 3Gi}"),
    ("job", "priority: 90"),
    ("job", "priority: 10"),
    ("job", "production: true"),
    ("job", "require: {disk: hdd}"),
    ("job", "limit: {host: 1}"),
    ("job", "limit: {rack: 2}"),
    ("job", "spread: rack"),
    ("jobspec", r#"node_pool = "gpu""#),
    ("jobspec", r#"datacenters = ["elsewhere"]"#),
    ("group", "affinity {\n attribute = \"${meta.disk}\"\n value = \"hdd\"\n}"),
    ("group", "network {\n port \"http\" { static = 80 }\n}"),
    ("group", "volume \"data\" {\n type = \"host\"\n source = \"data\"\n}"),
    ("group", "ephemeral_disk { sticky = true }"),
    ("group", "reschedule {\n attempts = 0\n unlimited = false\n}"),
    ("group", "update { auto_revert = true }"),
    ("resources", r#"device "nvidia/gpu" {}"#),
    ("deployment", "strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 0}}"),
    ("pod", "preemptionPolicy: Never"),
    (
        "pod",
        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {matchLabels: {app: db}}}]}}",
    ),
    ("pod", "schedulingGates: [{name: example.com/approval}]"),
    ("object", "---\n{kind: ResourceQuota, metadata: {name: web}, spec: {hard: {pods: 5}}}"),
    (
        "object",
        "---\n{kind: LimitRange, metadata: {name: web}, spec: {limits: [{type: Container, max: {cpu: 800m}}]}}",
    ),
    ("object", "---\n{kind: RuntimeClass, metadata: {name: kata}}"),
    ("container", "limits: {example.com/gpu: 1}"),
    (
        "object",
        "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}",
    ),
];

const PLACES: [&str; 9] = ["node", "job", "jobspec", "group", "resources", "deployment", "pod", "container", "object"];

/// Writes the rule in its place, and leaves every other place empty.
fn fill(template: &str, place: &str, rule: &str) -> String {
    let mut text = template.replace(&format!("<{place}>"), rule);
    for other in PLACES {
        text = text.replace(&format!("<{other}>"), "");
    }
    text
}

/// Returns the step that submits web, in the language that has this place. Its second version never turns healthy.
fn submit(place: &str, rule: &str, is_second: bool) -> String {
    let image = if is_second { "web:2" } else { "web:1" };
    let text = |template| json!(fill(template, place, rule).replace("<image>", image));
    match place {
        "node" | "job" if is_second => "deploy: {job: web, healthy: false}".into(),
        "node" | "job" => format!("submit: {}", fill(PLAIN_JOB, place, rule)),
        "jobspec" | "group" | "resources" => format!("submit: {{nomad: {}, healthy: {}}}", text(JOBSPEC), !is_second),
        _ => format!("submit: {{kubernetes: {}}}", text(MANIFEST)),
    }
}

/// Runs the scenario with the rule, and returns its warnings of ignored rules and the outcome of each step.
/// Returns `None` if the rule keeps web off every node, since there is then nothing to crash.
fn play(policy: &str, seed: u64, place: &str, rule: &str) -> Option<(Vec<String>, Value)> {
    let scenario = fill(SCENARIO, place, rule)
        .replace("<first version>", &submit(place, rule, false))
        .replace("<second version>", &submit(place, rule, true));
    ["a1", "a2", "b1", "b2"].into_iter().find_map(|node| {
        let text = format!("seed: {seed}\npolicy: {policy}{}", scenario.replace("<a node of web>", node));
        let run = json!(report::run(&parse(&text), false).ok()?);
        let warnings = run["warnings"].as_array()?.iter().map(Value::to_string);
        let outcome = |step: &Value| json!([step["placements"], step["stops"], step["running"], step["pending"]]);
        let steps = run["steps"].as_array()?.iter().map(outcome).collect();
        Some((warnings.filter(|warning| warning.contains(" ignores the ")).collect(), steps))
    })
}

#[test]
fn a_rule_that_is_said_to_be_ignored_changes_nothing() {
    let presets = placeground::catalog::presets().unwrap();
    let mut policies: Vec<&str> = presets.iter().map(|preset| preset.name.as_str()).collect();
    policies.extend(["{preset: nomad, preempt: none}", "{preset: balanced, preempt: none}"]);
    policies.push("{preset: nomad, scorers: {mine: 'production * position + priority * cpu_share'}}");

    let mut faults = Vec::new();
    for (place, rule) in RULES {
        let mut times_ignored = 0;
        for (policy, seed) in policies.iter().zip(1..) {
            let (usual_warnings, without) = play(policy, seed, place, "").expect("the scenario runs with no rule");
            let Some((warnings, with)) = play(policy, seed, place, rule) else { continue };
            if warnings.len() > usual_warnings.len() {
                times_ignored += 1;
                if with != without {
                    faults.push(format!("{policy}, seed {seed}: `{rule}` changes the run"));
                }
            }
        }
        if times_ignored == 0 {
            faults.push(format!("no policy ignores `{rule}`, so it tests nothing"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
