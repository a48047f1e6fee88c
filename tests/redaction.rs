//! Secrets stay out of links, and the shared run is the same.

use placeground::api::{Reply, Request, Server, report};
use placeground::scenario::{self, Scenario};
use serde_json::{Value, json};

const JOBSPEC: &str = r#"# hunter2
variable "password" { default = "hunter2-default" }
variable "tag" {}
variable "count" { default = 2 }
locals { dsn = "db://hunter2:${var.password}" }
job "web" {
  name        = "hunter2"
  region      = "hunter2"
  vault_token = "hunter2"
  meta { owner = "hunter2" }
  ui { description = "hunter2" }
  constraint { distinct_property = "${node.unique.name}" }
  group "web" {
    count = var.count
    spread { attribute = "${meta.rack}" }
    update { min_healthy_time = "1500ms" }
    network {
      mode     = "bridge"
      hostname = "hunter2"
      port "hunter2" { static = 80 }
    }
    service {
      name = "hunter2"
      tags = [var.password]
      connect {
        sidecar_service {}
        sidecar_task {
          name = "hunter2"
          env { KEY = "hunter2" }
        }
      }
    }
    volume "hunter2" {
      type            = "csi"
      source          = "files"
      access_mode     = "multi-node-multi-writer"
      attachment_mode = "file-system"
      mount_options { mount_flags = ["hunter2"] }
    }
    task "app" {
      driver      = "docker"
      user        = "hunter2"
      kill_signal = "SIGINT"
      config {
        image = "hunter2:${var.tag}"
        auth { password = var.password }
      }
      env { DSN = local.dsn }
      template { data = "hunter2" }
      artifact { source = "https://hunter2@example.com" }
      vault { role = "hunter2" }
    }
  }
}"#;

/// Returns a scenario with the secret `hunter2` in every place that could hold one.
/// It submits a job, updates it in place, replaces it, and then puts it back.
fn with_secrets() -> Scenario {
    let submit = |vars: Value| json!({"submit": {"nomad": JOBSPEC, "vars": vars}});
    let scenario = json!({
        "nodes": [{"name": "node", "count": 6, "cpu": 4000, "memory": 4000, "labels": {"rack": "a"}}],
        "steps": [
            submit(json!({"tag": "hunter2-a"})),
            submit(json!({"tag": "hunter2-a", "count": 3})),
            submit(json!({"tag": "hunter2-a", "count": 3, "password": "hunter2-given"})),
            submit(json!({"tag": "hunter2-a", "count": 3})),
        ],
    });
    scenario::parse(&scenario.to_string()).unwrap()
}

#[track_caller]
fn assert_redacts_faithfully(scenario: &Scenario) {
    let steps = |scenario| json!(report::run(scenario, true).unwrap().steps);
    let redacted = scenario::redact(scenario).unwrap();
    assert!(steps(&redacted) == steps(scenario), "another run:\n{}", scenario::print(&redacted));
    assert_eq!(scenario::redact(&redacted).unwrap(), redacted);
}

#[test]
fn the_redacted_run_is_the_same() {
    assert_redacts_faithfully(&with_secrets());
    let run = report::run(&scenario::redact(&with_secrets()).unwrap(), false).unwrap();
    let seen_versions: Vec<_> = run.steps.iter().map(|step| step.running[0].version).collect();
    assert_eq!(seen_versions, [1, 1, 2, 3]);
    assert_eq!(run.steps[3].running.len(), 3);
}

#[test]
fn no_secret_reaches_a_link_or_its_preview() {
    let Reply::Shared(shared) = Server::default().answer(Request::Share { scenario: with_secrets(), at: None }) else {
        panic!("not shared");
    };
    assert_eq!(scenario::share(&with_secrets(), None).unwrap(), shared.fragment);
    assert_eq!(scenario::print(&scenario::open_link(&shared.fragment).unwrap().0), shared.text);
    assert!(!shared.text.contains("hunter2"), "{}", shared.text);
    assert!(!shared.text.contains("vars"), "{}", shared.text);
    assert_eq!(shared.text.matches("revision").count(), 1);
}

#[test]
fn a_link_is_the_same_whatever_the_secrets_are() {
    let other = scenario::parse(&scenario::print(&with_secrets()).replace("hunter2", "swordfish")).unwrap();
    assert_eq!(scenario::share(&other, None), scenario::share(&with_secrets(), None));
}

#[test]
fn a_jobspec_that_cannot_be_read_is_not_shared() {
    let broken = scenario::parse(&scenario::print(&with_secrets()).replace("group \"web\"", "gruop \"web\"")).unwrap();
    let error = scenario::share(&broken, None).unwrap_err();
    assert_eq!(error.step(), Some(0));
    assert!(error.to_string().contains("line 13 of its text"), "{error}");
}

#[test]
fn recorded_scenarios_run_the_same_once_redacted() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings/nomad")).unwrap() {
        let recording: Value = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        assert_redacts_faithfully(&scenario::parse(&recording["scenario"].to_string()).unwrap());
    }
}
