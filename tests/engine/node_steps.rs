//! The `taint` and `remove` steps, under every policy.

use crate::support::{assert_has, landed, refusal, run, running};

const NODES: &str = "nodes: [{name: a, count: 2, cpu: 4000, memory: 8192, labels: {rack: a}},
        {name: b, cpu: 4000, memory: 8192, labels: {rack: b}}]";
const NEW_NODE: &str = "{name: a1, cpu: 4000, memory: 8192}";

fn scenario(policy: &str, steps: &str) -> String {
    format!("policy: {policy}\n{NODES}\nsteps: [{steps}]")
}

#[test]
fn the_work_of_a_removed_node_moves_and_its_name_is_free_again() {
    let steps = format!(
        "{{submit: {{job: web, count: 2}}, pin: [a1, a2]}}, remove: {{rack: a}}, add: [{NEW_NODE}], \
         {{scale: {{job: web, count: 3}}, pin: [a1]}}"
    );
    for preset in placeground::catalog::presets().unwrap() {
        let steps = run(&scenario(&preset.name, &steps)).steps;
        assert_eq!(landed(&steps[1]), ["b", "b"], "{}", preset.name);
        assert_eq!(steps[1].stops.len(), 2, "{}", preset.name);
        assert_eq!(running(&steps[3], "web"), 3, "{}", preset.name);
    }
}

#[test]
fn a_policy_that_ignores_taints_says_so_and_moves_nothing() {
    let steps = "{submit: {job: web}, pin: [b]}, taint: {nodes: b, add: ['repair:NoExecute']}";
    let run = run(&scenario("nomad", steps));
    assert_has(&run.warnings.concat(), "ignores the `taints`");
    assert!(run.steps[1].stops.is_empty());
}

#[test]
fn taking_off_a_taint_that_is_not_there_gives_a_warning() {
    let run = run(&scenario("kubernetes", "taint: {nodes: b, remove: [repiar]}"));
    assert_has(&run.warnings.concat(), "none of these nodes has the taint `repiar`");
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("wait: 1s, remove: [a1], fail: [a1]".into(), "a1 was removed in step 2"),
        ("remove: [a1], {submit: {job: web}, pin: [a1]}".into(), "a1 was removed in step 1"),
        ("remove: [a1], expect: {node: a1, running: 0}".into(), "a1 was removed in step 1"),
        (format!("remove: [b], add: [{NEW_NODE}]"), "there is already a node named `a1`"),
        (format!("remove: [a1], add: [{NEW_NODE}, {NEW_NODE}]"), "there is already a node named `a1`"),
        ("taint: {nodes: b}".into(), "needs `add`, `remove` or both"),
        ("taint: {nodes: b, add: [repair]}".into(), "a taint is `key=value:Effect`"),
    ];
    for (steps, message) in cases {
        assert_has(&refusal(&scenario("kubernetes", &steps)), message);
    }
}
