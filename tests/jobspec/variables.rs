//! Variables, and values that stay unknown.

use super::*;
use serde_json::json;

const SIZED: &str = r#"variable "count" { type = number }
variable "zones" { type = list(string) }
variable "tag" {}
variable "cpu" { default = 250 }
job "web" {
  datacenters = var.zones
  group "web" {
    count = var.count
    task "main" {
      driver = "docker"
      config { image = "app:${var.tag}" }
      resources { cpu = var.cpu == 300 ? 301 : var.cpu }
    }
  }
}"#;

#[test]
fn given_values_take_the_variables_type() {
    for given in
        [json!({"count": 3, "zones": ["a"], "cpu": 300}), json!({"count": "3", "zones": "[\"a\"]", "cpu": "300"})]
    {
        let spec = jobspec::read(SIZED, &vars(given)).unwrap().spec;
        assert_eq!(spec.groups[0].count, 3);
        assert_eq!(spec.groups[0].ask.cpu, 301);
        assert_eq!(spec.datacenters, ["a"]);
    }
}

#[test]
fn only_variables_that_bear_on_placement_are_needed() {
    let inspection = jobspec::inspect(SIZED, &BTreeMap::new());
    assert_says(&inspection.job.unwrap_err(), 6, "give `count`, `zones` in `vars`");
    let listed: Vec<_> = inspection
        .variables
        .iter()
        .map(|variable| (&*variable.name, &*variable.kind, variable.has_default, variable.needed))
        .collect();
    let expected = [
        ("count", "number", false, true),
        ("zones", "list(string)", false, true),
        ("tag", "any", false, false),
        ("cpu", "number", true, false),
    ];
    assert_eq!(listed, expected);

    let inspection = jobspec::inspect(SIZED, &vars(json!({"count": 2, "zones": [], "cuont": 1})));
    assert_eq!(inspection.job.unwrap().groups[0].count, 2);
    assert!(inspection.warnings[0].message.contains("`cuont`; did you mean `count`?"));
    assert_says(&inspection.warnings[1], 11, "variable `tag` has no value");
}

#[test]
fn an_unknown_value_is_followed_through_locals_loops_and_blocks() {
    let with =
        |in_group: &str| format!("{}variable \"x\" {{}}\nlocals {{ y = [var.x, 2] }}", super::in_group(in_group));
    let dynamic = |kind: &str, content: &str| {
        format!("dynamic \"{kind}\" {{\nfor_each = var.x\nlabels = [{kind}.key]\ncontent {{ {content} }}\n}}")
    };
    let needed = [
        "count = local.y[0] + 1".into(),
        "count = length([for each in var.x : 1])".into(),
        "count = var.x ? 1 : 2".into(),
        "count = try(var.x.n, 1)".into(),
        "ephemeral_disk = var.x".into(),
        "scaling { min = var.x }".into(),
        dynamic("task", "driver = \"exec\""),
        format!("network {{\n{}\n}}", dynamic("port", "static = 80")),
    ];
    for text in needed {
        assert!(error(&with(&text)).message.contains("give `x`"), "{text}");
    }
    let harmless = [
        "count = local.y[1] + length(local.y) - 3".into(),
        "meta = var.x".into(),
        "count = false && var.x ? 2 : 1".into(),
        format!("network {{\n{}\n}}", dynamic("port", "to = 80")),
    ];
    for text in harmless {
        let read = read(&with(&text));
        assert_eq!((read.spec.groups[0].count, read.warnings.len()), (1, 1), "{text}");
    }
}

#[test]
fn file_reads_nothing() {
    assert_says(
        &read(&in_task("template { data = file(\"Cargo.toml\") }")).warnings[0],
        6,
        "never looks at the disk",
    );
    assert_says(&error(&in_group("count = strlen(file(\"Cargo.toml\"))")), 4, "never looks at the disk");
}

#[test]
fn types_convert_and_check() {
    let text = |kind: &str, default: &str, count: &str| {
        format!(
            "variable \"v\" {{\ntype = {kind}\ndefault = {default}\n}}\n{}",
            in_group(&format!("count = {count}"))
        )
    };
    assert_eq!(group(&text("set(number)", "[2, \"2\", 1]", "length(var.v)")).count, 2);
    assert_eq!(group(&text("map(object({n = optional(number, 7)}))", "{a = {}}", "var.v.a.n")).count, 7);
    assert_says(&error(&text("list(number)", "[\"many\"]", "1")), 1, "variable `v` needs a number, not text");
    assert_says(&error(&text("strnig", "1", "1")), 1, "did you mean `string`?");
}

#[test]
fn no_message_quotes_a_value() {
    let validated =
        "variable \"v\" {\nvalidation {\ncondition = var.v == \"\"\nerror_message = \"Not ${var.v}.\"\n}\n}";
    let mut texts =
        vec![format!("{validated}\n{}", in_group("")), format!("variable \"v\" {{ type = number }}\n{}", in_group(""))];
    for faulty in
        ["count = var.v", "count = var.v + 1", "count = {a = 1}[var.v]", "update { min_healthy_time = var.v }"]
    {
        texts.push(format!("variable \"v\" {{}}\n{}", in_group(faulty)));
    }
    texts.push(in_task("env { KEY = \"hunter2\" + }"));
    texts.push("{\"ID\": \"a\", \"TaskGroups\": \"hunter2\"}".into());
    for text in texts {
        let error = jobspec::read(&text, &vars(json!({"v": "hunter2"}))).unwrap_err();
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}
