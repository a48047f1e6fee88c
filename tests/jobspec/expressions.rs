//! Expressions, locals, heredocs and dynamic blocks.

use super::*;

/// Returns the value of an expression as JSON. It reads a job that has this value as its datacenter.
fn shown(prelude: &str, expression: &str) -> String {
    let text = format!("{prelude}\n{}", job(&format!("datacenters = [jsonencode({expression}\n)]"), TASK));
    read(&text).spec.datacenters.remove(0)
}

/// Each result in the table is what `nomad job run -output` gives.
#[test]
fn expressions_come_out_as_in_nomad() {
    for line in include_str!("expressions.txt").lines() {
        let (expression, expected) = line.rsplit_once(" => ").unwrap();
        assert_eq!(shown("", expression), expected, "{expression}");
    }
}

#[test]
fn locals_may_come_in_any_order() {
    let locals = "locals {\na = local.b * 2\n}\nlocals { b = var.c + 1 }\nvariables { c = 2 }";
    assert_eq!(shown(locals, "local.a"), "6");
    let circle = format!("locals {{\na = local.b\nb = local.a\n}}\n{}", in_group("count = local.a"));
    assert_says(&error(&circle), 3, "depends on itself");
}

#[test]
fn heredocs_end_only_at_a_line_that_is_their_marker() {
    assert_eq!(shown("", "<<EOT\n a ${1 + 1} # b\nEOT.\n\"{\nEOT"), r#"" a 2 # b\nEOT.\n\"{\n""#);
    assert_eq!(shown("", "<<-EOT\n    a\n      b\n    EOT"), r#""a\n  b\n""#);
    assert_eq!(shown("", "[<<EOT\nEOT\n, <<EOT\na\nEOT\n]"), r#"["","a\n"]"#);
    assert_eq!(shown("", "<<EOT\n%{ for x in [1, 2] ~}\n${x}\n%{ endfor ~}\nEOT"), r#""1\n2\n""#);
}

#[test]
fn dynamic_blocks_nest_and_name_their_iterators() {
    let text = r#"
        locals { sizes = { small = [100], large = [200, 300] } }
        job "web" {
          dynamic "group" {
            for_each = local.sizes
            labels   = [group.key]
            content {
              dynamic "task" {
                for_each = group.value
                iterator = size
                labels   = ["${group.key}-${size.key}"]
                content {
                  driver = "exec"
                  resources { cpu = size.value * 1.1 }
                }
              }
            }
          }
        }"#;
    let groups: Vec<_> = read(text)
        .spec
        .groups
        .iter()
        .map(|group| (group.name.clone(), group.ask.cpu))
        .collect();
    assert_eq!(groups, [("large".into(), 550), ("small".into(), 110)]);
}
