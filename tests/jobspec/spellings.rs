//! One job, written in every way that people write it.

use super::*;

const CLEAN: &str = r#"job "web" {
  group "web" {
    count = 3
    constraint {
      attribute = "${meta.rack}"
      value     = "a"
    }
    network {
      port "http" { static = 80 }
    }
    task "main" {
      driver = "docker"
      config {
        image = "app:1"
        labels { team = "a" }
      }
      env { PORT = 80 }
      template {
        destination = "local/a"
        data        = <<EOT
one
EOT
      }
      resources {
        cpu    = 500
        memory = 256
      }
    }
  }
}
"#;

const API: &str = r#"{"ID": "web", "Name": "web", "Status": "running", "Update": null, "TaskGroups": [{
  "Name": "web", "Count": 3, "EphemeralDisk": {"SizeMB": 300, "Sticky": false},
  "Constraints": [{"LTarget": "${meta.rack}", "Operand": "=", "RTarget": "a"}],
  "Networks": [{"ReservedPorts": [{"Label": "http", "Value": 80, "HostNetwork": "default"}]}],
  "Tasks": [{"Name": "main", "Driver": "docker", "User": "",
    "Config": {"image": "app:1", "labels": [{"team": "a"}]}, "Env": {"PORT": "80"},
    "Templates": [{"DestPath": "local/a", "EmbeddedTmpl": "one\n", "ChangeMode": "restart", "Splay": 5000000000}],
    "Resources": {"CPU": 500, "MemoryMB": 256, "Cores": 0}}]}]}"#;

const HCL_AS_JSON: &str = r#"{"variable": {"n": {"type": "number", "default": 3}},
  "job": {"web": {"group": {"web": {
    "count": "${var.n}",
    "constraint": [{"attribute": "${meta.rack}", "value": "a"}],
    "network": {"port": {"http": {"static": 80}}},
    "task": {"main": {"driver": "docker", "config": {"image": "app:1", "labels": {"team": "a"}}, "env": {"PORT": 80},
      "template": {"destination": "local/a", "data": "one\n"}, "resources": {"cpu": 500, "memory": 256}}}}}}}}"#;

const HCL1: &str = r#"job web
{
  group "web" { count = "3"
    constraint { attribute = "${meta.rack}" value = "a" }
    network { port "http" { static = "80" } }
    task "main" {
      driver = "docker",
      config = { image = "app:1"
        labels { team = "a" }
      }
      env { "PORT" = "80" }
      template = [{ destination = "local/a", data = "one\n" }]
      resources { cpu=500, memory=256 }
    }
  }
}"#;

#[test]
fn every_spelling_gives_the_same_job() {
    let spellings = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace("  ", "\t").replace("count", "/* a\n b */ // c\n # d\n count"),
        format!("```hcl\n{CLEAN}```\n"),
        API.into(),
        format!("\u{feff} {{\"Job\": {API}}}"),
        HCL_AS_JSON.into(),
    ];
    for text in spellings {
        assert_eq!(read(&text).spec, read(CLEAN).spec, "{text}");
        assert_eq!(read(&text).warnings, vec![], "{text}");
    }
    assert_eq!(read(HCL1).spec, read(CLEAN).spec);
    assert_says(&read(HCL1).warnings[0], 1, "HCL1");
}

#[test]
fn lines_are_those_of_the_text_as_it_was_given() {
    assert_says(&error(&HCL1.replace("cpu=500", "cpu=-1")), 13, "`cpu` must be at least 0");
    assert_says(&error(&CLEAN.replace("256", "2").replace('\n', "\r\n")), 26, "`memory` must be at least 10");
    assert_says(&error(&API.replace("256", "2")), 8, "`memory` must be at least 10");
    assert_says(&error(&HCL_AS_JSON.replace("\"static\": 80", "\"statc\": 80")), 5, "did you mean `static`?");
    assert_says(&error(&API.replace("\"User\": \"\",", "\"User\"")), 6, "not valid JSON");
}

#[test]
fn a_mistake_in_json_is_skipped_with_a_warning() {
    let read = read(&API.replace("MemoryMB", "Memory"));
    assert_eq!(read.spec.groups[0].ask.memory, 300);
    assert_says(&read.warnings[0], 8, "did you mean `MemoryMB`?");
}

#[test]
fn older_jobs_have_lone_tasks_with_networks_of_their_own() {
    let text = r#"job "old" {
      task "db" {
        driver = "exec"
        meta { com.example.team = "${TEAM:-none} %{http_code}" }
        resources { network { mbits = 10 port "db" { static = 5432 } } }
      }
    }"#;
    let group = group(text);
    assert_eq!((&*group.name, group.ports[0].number), ("db", 5432));
}

#[test]
fn in_the_json_form_quotes_may_stand_inside_and_outside_an_interpolation() {
    let count = |text: &str| group(&HCL_AS_JSON.replace(r#""${var.n}""#, &Value::from(text).to_string())).count;
    assert_eq!(count(r#"${length(["a", "b"])}"#), 2);
    for value in [
        r#"${NOMAD_TASK_DIR}/run "x" ${NOMAD_PORT_http}"#,
        r"${NOMAD_TASK_DIR}\bin\${NOMAD_ALLOC_ID}",
        r#"app:${lower("A")} $${"x"}"#,
    ] {
        let task = serde_json::json!({"main": {"driver": "docker", "env": {"A": value}}});
        let job = serde_json::json!({"job": {"web": {"group": {"web": {"task": task}}}}});
        assert_eq!(group(&job.to_string()).count, 1);
    }
}
