//! An import keeps only those keys of a node's meta and attributes that are on an allowlist, so secrets stay out.

use super::*;
use placeground::import::import_keeping;

#[test]
fn secrets_are_not_imported() {
    let mut files = files(&[""]);
    files.retain(|file| !file.name.starts_with("cli-"));
    edit(&mut files, "api-job-web", |job| {
        job["Meta"] = json!({"a": "hunter2"});
        job["VaultToken"] = json!("hunter2");
        let task = &mut job["TaskGroups"][0]["Tasks"][0];
        task["Env"] = json!({"A": "hunter2"});
        task["Config"] = json!({"auth": [{"password": "hunter2"}]});
        task["Templates"] = json!([{"EmbeddedTmpl": "hunter2"}]);
    });
    edit(&mut files, "api-node-app1", |node| {
        node["SecretID"] = json!("hunter2");
        node["Attributes"]["unique.licence"] = json!("hunter2");
        node["Meta"] = json!({"rack": "a", "vaultToken": "hunter2", "ssh_keys": "hunter2", "db": "pg://a:hunter2@b"});
    });
    let imported = import(&files).unwrap();
    assert!(!json!(imported).to_string().contains("hunter2"));
    assert_eq!(Vec::from_iter(imported.meta_left_out()), ["db", "ssh_keys", "vaultToken"]);
}

#[test]
fn meta_is_left_out_however_harmless_it_looks() {
    let imported = import(&export("nomad-meta-secrets.json")).unwrap();
    assert_eq!(json!(imported.scenario.nodes[0].labels), json!({"rack": "a"}));
    assert!(!imported.text.contains("made"), "{}", imported.text);
    assert_eq!(imported.meta_left_out().count(), 9);
    assert!(imported.meta_left_out().all(|key| imported.text.contains(key)));
}

/// Returns the snapshot, with more meta and an attribute on `app1`.
fn with_meta(meta: Value) -> Vec<File> {
    let mut files = files(&["api-"]);
    edit(&mut files, "api-node-app1", |node| {
        node["Meta"] = meta;
        node["Attributes"]["unique.serial"] = json!("x1");
    });
    files
}

#[test]
fn topology_and_what_a_rule_names_are_kept() {
    let meta = json!({"Rack_ID": "r1", "availability-zone": "a", "disk": "ssd", "rack_password": "x", "team": "x"});
    let mut files = with_meta(meta);
    edit(&mut files, "api-job-db", |job| {
        job["Affinities"] = json!([{"LTarget": "${meta.disk}", "Operand": "=", "RTarget": "ssd", "Weight": 50}]);
    });
    let labels = import(&files).unwrap().scenario.nodes.remove(0).labels;
    assert_eq!(json!(labels), json!({"Rack_ID": "r1", "availability-zone": "a", "disk": "ssd"}));
}

#[test]
fn more_is_kept_on_request_and_a_mistake_is_named() {
    let files = with_meta(json!({"disk": "ssd", "team": "x"}));
    let kept = import_keeping(&files, &["disk".into(), "unique.serial".into()]).unwrap();
    let node = &kept.scenario.nodes[0];
    assert_eq!(node.labels["disk"], "ssd");
    assert_eq!(node.attributes["unique.serial"], "x1");
    assert_eq!(Vec::from_iter(kept.meta_left_out()), ["team"]);
    let problem = import_keeping(&files, &["dsik".into()]).unwrap_err();
    assert!(problem.message.contains("did you mean `disk`?"), "{problem}");
}

#[test]
fn a_later_step_that_names_what_was_left_out_is_told_so_through_a_link_too() {
    let text = import(&with_meta(json!({"disk": "ssd"}))).unwrap().text;
    let run = |step: &str| {
        let link = scenario::share(&scenario::parse(&format!("{text}  - {step}\n")).unwrap(), None).unwrap();
        report::run(&scenario::open_link(&link).unwrap().0, false)
    };
    let jobspec = |operand: &str| {
        let task = "task \"a\" {\n driver = \"docker\"\n}";
        let text = format!("job \"a\" {{\n spread {{ attribute = \"{operand}\" }}\n group \"a\" {{\n{task}\n}}\n}}");
        json!({"submit": {"nomad": text}}).to_string()
    };
    let cases = [
        ("submit: {job: a, require: {disk: ssd}}".to_owned(), "--keep disk"),
        (jobspec("${meta.disk}"), "--keep disk"),
        (jobspec("${attr.unique.serial}"), "--keep unique.serial"),
    ];
    for (step, advice) in cases {
        let warnings = run(&step).unwrap().warnings;
        let gives_advice = |warning: &String| warning.starts_with("step 2") && warning.contains(advice);
        assert!(warnings.iter().any(gives_advice), "{step}: {warnings:?}");
    }
    assert!(run("drain: {disk: ssd}").unwrap_err().message.contains("--keep disk"));
    assert_eq!(run("submit: {job: a, spread: rack}").unwrap().warnings, [""; 0]);
}
