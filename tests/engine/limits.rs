//! Scenarios whose numbers multiply to more than can be run.

use crate::command_line::placeground;
use crate::support::{assert_has, parse, play_to_end, refusal};
use placeground::sim::{Script, Sim};

#[test]
fn bulky_nodes_are_refused_before_they_are_made() {
    let labels = format!("labels: {{a: {}}}", "x".repeat(100_000));
    assert_has(
        &refusal(&format!("nodes: [{{name: n, count: 90000, cpu: 1, memory: 1, {labels}}}]")),
        "past the limit of 256 MiB",
    );
    let text = format!(
        "nodes: [{{name: n, count: 9000, cpu: 1, memory: 1}}]\nsteps: [relabel: {{nodes: {{pool: default}}, {labels}}}]"
    );
    assert_has(&refusal(&text), "past the limit of 256 MiB");
}

#[test]
fn too_many_explanations_are_refused() {
    let text = "nodes: [{name: n, count: 5000, cpu: 4000, memory: 8000}]\nsteps: [submit: {job: web, count: 9000}]";
    let (status, out, err) = placeground(&["run", "-", "--explain"], text);
    assert_eq!((status, out.as_str()), (2, ""));
    assert_has(&err, "the report is past the limit of 2500000 rows");
}

#[test]
fn work_without_end_is_refused() {
    let steps = "- wait: 1s\n".repeat(20_000);
    let text = format!("nodes: [{{name: n, count: 60000, cpu: 1, memory: 1}}]\nsteps:\n{steps}");
    let (status, _, err) = placeground(&["run", "-", "--summary"], &text);
    assert_eq!(status, 2);
    assert_has(&err, "past the limit on simulated work");
}

#[test]
fn a_slow_pattern_is_refused_within_one_placement() {
    let rule = r#"constraint { \n attribute = \"${meta.a}\" \n regexp = \"(a{1,100}){1,50}b\" \n }"#;
    let job = format!(r#""job \"j\" {{ \n {rule} \n task \"t\" {{ \n driver = \"docker\" \n }} \n }}""#);
    let node = format!("{{name: n, count: 500, cpu: 999, memory: 999, labels: {{a: {}}}}}", "a".repeat(300_000));
    let text = format!("nodes: [{node}]\nsteps: [submit: {{nomad: {job}}}]");
    assert_has(&refusal(&text), "past the limit on simulated work");
}

#[test]
fn a_slow_pattern_on_a_device_is_refused() {
    let rule = r#"constraint { \n attribute = \"${device.attr.a}\" \n regexp = \"(a{1,100}){1,50}b\" \n }"#;
    let task = format!(
        r#"task \"t\" {{ \n driver = \"docker\" \n resources {{ \n device \"gpu\" {{ \n {rule} \n }} \n }} \n }}"#
    );
    let device = format!("{{name: any/gpu/one, attributes: {{a: {}}}}}", "a".repeat(300_000));
    let node = format!("{{name: n, count: 500, cpu: 999, memory: 999, devices: [{device}]}}");
    let text = format!("nodes: [{node}]\nsteps: [submit: {{nomad: \"job \\\"j\\\" {{ \\n {task} \\n }}\"}}]");
    assert_has(&refusal(&text), "past the limit on simulated work");
}

#[test]
fn whatever_else_takes_too_much_memory_ends_with_status_2() {
    let text = format!("steps: [submit: {{job: a, copies: 9000, require: {{a: {}}}}}]", "x".repeat(1_000_000));
    let (status, _, err) = placeground(&["run", "-", "--summary"], &text);
    assert_eq!(status, 2);
    assert_has(&err, "past the limit on memory");
}

#[test]
fn a_years_wait_is_no_more_work_than_a_few_days() {
    for policy in ["nomad", "aurora", "openshift-2015", "kubernetes"] {
        let work = |wait: &str| {
            let steps = format!("[submit: {{job: web, count: 30, cpu: 900}}, wait: {wait}]");
            let text =
                format!("policy: {policy}\nnodes: [{{name: n, count: 5, cpu: 4000, memory: 8000}}]\nsteps: {steps}");
            let mut sim = Sim::new(Script::compile(&parse(&text)).unwrap().into(), 1);
            play_to_end(&mut sim);
            sim.work()
        };
        assert_eq!(work("365d"), work("3d"), "{policy}");
    }
}

#[test]
fn neither_brackets_nor_aliases_nest_past_the_limit() {
    assert_has(&refusal(&format!("board: {}", "[".repeat(300))), "nested past the limit of 64 levels");
    let wrapped = |level: u32| format!("  a{level}: &a{level} {}*a{}{}\n", "[".repeat(50), level - 1, "]".repeat(50));
    let text = format!("policy:\n  a0: &a0 x\n{}", (1..300).map(wrapped).collect::<String>());
    assert_has(&refusal(&text), "nested past the limit of 64 levels");
}
