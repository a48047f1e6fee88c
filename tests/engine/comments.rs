//! Edits on the board keep the comments of the text, and all of it that they do not touch.

use crate::support::*;
use placeground::scenario::{self, Action, Scenario};

/// Every comment begins with `#c`.
const BLOCKS: &str = r#"#c0 the head
---
version: 1
policy:  #c1
  preset: nomad
  #c2 as in production
  algorithm: spread
nodes:
  #c3 the old ones
  - {name: old, count: 2, cpu: 2000, memory: 8 GiB}  #c4
  - name: new  #c5
    cpu: 4000  #c6
    memory: 8 GiB  #c7
    #c8 under new

steps:  #c9
  #c10 first
  - submit:
      job: web
      count: 3  #c11
    note: "a # in quotes"
  #c12 second
  - deploy: {job: web}  #c13
  - wait: 90s  #c14
  -  #c15
    submit:
      nomad: |  #c16
        # a jobspec's own
        job "db" {}
  - wait: 90s  #c17
#c18 the end
"#;

const ANCHORS: &str = "#c0
nodes:
  - &big {name: a, cpu: 2000, memory: 8 GiB, labels: &near {rack: a}}  #c1
  - <<: *big  #c2
    name: b
  #c3
  - {name: c, cpu: 1000, memory: 8 GiB, labels: *near}  #c4
steps:
  - submit: {job: web, count: 3}  #c5
  - &pause {wait: 90s}  #c6
  - deploy: {job: web}  #c7
  - *pause  #c8
";

const FLOW: &str = "policy: {  #c0
  preset: nomad,  #c1
  algorithm: spread
}  #c2
nodes: [  #c3
  {name: a, cpu: 2000, memory: 8 GiB},  #c4
  #c5
  {name: b, cpu: 2000, memory: 8 GiB}
]
steps:
- submit: {job: web,  #c6
count: 3}
- wait: 1m  #c7
#c8
- deploy: {job: web}
...
#c9
";

const BRACES: &str = r#"{  #c0
"nodes": [{"name": "a", "cpu": 1, "memory": 1}, {"name": "b", "cpu": 1, "memory": 1}],  #c1
"steps": [{"wait": "1m"}, {"wait": "2m"},  #c2
  {"wait": "3m"}]}  #c3"#;

type Edit = fn(&mut Scenario);

/// Each edit must work on any scenario, since another edit may have emptied its nodes or steps.
const EDITS: [Edit; 17] = [
    |scenario| scenario.seed += 9,
    |scenario| scenario.title += "A title: # and no comment",
    |scenario| scenario.policy.options.clear(),
    |scenario| scenario.board.group_by = Some("rack".into()),
    grow_first_node,
    grow_later_nodes,
    label_first_node,
    |scenario| scenario.nodes.reverse(),
    |scenario| remove_first(&mut scenario.nodes),
    |scenario| scenario.steps.reverse(),
    |scenario| remove_first(&mut scenario.steps),
    remove_last_step,
    |scenario| scenario.steps.insert(0, Action::Stop("web".into()).into()),
    |scenario| scenario.steps.push(Action::Stop("web".into()).into()),
    pin_every_step,
    add_note_to_every_step,
    |scenario| scenario.steps.clear(),
];

fn grow_first_node(scenario: &mut Scenario) {
    if let Some(node) = scenario.nodes.first_mut() {
        node.cpu.0 += 1;
    }
}

fn grow_later_nodes(scenario: &mut Scenario) {
    for node in scenario.nodes.iter_mut().skip(1) {
        node.cpu.0 += 1;
    }
}

fn label_first_node(scenario: &mut Scenario) {
    if let Some(node) = scenario.nodes.first_mut() {
        node.labels.insert("disk".into(), "ssd".into());
    }
}

fn remove_first<T>(items: &mut Vec<T>) {
    if !items.is_empty() {
        items.remove(0);
    }
}

fn remove_last_step(scenario: &mut Scenario) {
    scenario.steps.pop();
}

fn pin_every_step(scenario: &mut Scenario) {
    for step in &mut scenario.steps {
        step.pin.set(step.pin.len() as u32, Some("a".into()));
    }
}

fn add_note_to_every_step(scenario: &mut Scenario) {
    for step in &mut scenario.steps {
        step.note = Some("two\nlines".into());
    }
}

/// Makes the edit and prints the scenario over its old text. Asserts that the result reads back as the edited scenario.
#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&mut Scenario)) -> String {
    let mut scenario = parse(text);
    edit(&mut scenario);
    let printed = scenario::reprint(&scenario, text);
    assert_eq!(parse(&printed), scenario, "{printed}");
    printed
}

/// Returns the comments of a text, sorted.
fn comments(text: &str) -> Vec<&str> {
    let mut all: Vec<_> = text
        .split(['\r', '\n'])
        .filter_map(|line| Some(&line[line.find("#c")?..]))
        .collect();
    all.sort_unstable();
    all
}

#[test]
fn any_two_edits_keep_each_comment_once() {
    let indented: String = ANCHORS.lines().map(|line| format!("  {line}\n")).collect();
    let others = [indented, BLOCKS.replace('\n', "\r\n"), ANCHORS.replace('\n', "\r"), format!("\u{feff}{FLOW}")];
    let mut texts = vec![BLOCKS, ANCHORS, FLOW, BRACES];
    texts.extend(others.iter().map(String::as_str));
    for text in texts {
        for first in EDITS {
            let once = edited(text, first);
            for second in EDITS {
                let twice = edited(&once, second);
                assert_eq!(comments(&twice), comments(text), "{once}\nbecame\n{twice}");
            }
        }
    }
}

#[test]
fn no_edit_makes_a_block_text_lose_its_layout() {
    for text in [BLOCKS, ANCHORS, FLOW] {
        assert_eq!(edited(text, |_| {}), text);
        for edit in EDITS {
            let printed = edited(text, edit);
            let is_inline = |line: &str| line.find("#c").is_some_and(|at| !line[..at].trim().is_empty());
            assert!(printed.lines().any(is_inline), "{printed}");
        }
    }
}

#[test]
fn a_changed_value_changes_one_line() {
    assert_eq!(
        edited(BLOCKS, |scenario| scenario.nodes[1].cpu.0 = 5000),
        BLOCKS.replace("cpu: 4000", "cpu: 5000")
    );
    assert_eq!(
        edited(BLOCKS, |scenario| scenario.nodes[1].name = "newer".into()),
        BLOCKS.replace("name: new", "name: newer")
    );
    assert_eq!(
        edited(BLOCKS, |scenario| scenario.steps[3].pin = ["new".into()].into_iter().collect()),
        BLOCKS.replace("{}\n", "{}\n    pin: [new]\n")
    );
    assert!(edited(ANCHORS, |scenario| scenario.title = "New".into()).starts_with("#c0\ntitle: New\nnodes:\n"));
}

#[test]
fn comments_move_with_their_step_or_node() {
    let text = edited(BLOCKS, |scenario| scenario.steps.swap(0, 1));
    assert_has(&text, "steps:  #c9\n  #c12 second\n  - deploy: {job: web}  #c13\n  #c10 first\n  - submit:\n");
    assert_has(
        &edited(BLOCKS, |scenario| scenario.nodes.reverse()),
        "#c7\n    #c8 under new\n  #c3 the old ones\n  - {name: old",
    );
}

#[test]
fn a_deleted_step_leaves_its_comments_set_apart() {
    assert_has(
        &edited(BLOCKS, |scenario| drop(scenario.steps.remove(1))),
        "  #c12 second\n  #c13\n\n  - wait: 90s  #c14\n",
    );
    let text = edited(BLOCKS, |scenario| drop(scenario.steps.remove(2)));
    assert_has(&text, "#c13\n  #c14\n\n");
    assert_has(&text, "  - wait: 90s  #c17\n");
}

#[test]
fn aliases_stay_until_their_anchor_changes() {
    assert_has(&edited(ANCHORS, |scenario| scenario.seed = 9), "  - <<: *big  #c2\n");
    let text = edited(ANCHORS, |scenario| scenario.nodes[0].cpu.0 = 3000);
    assert_has(&text, "  - {name: b, cpu: 2000,");
    assert_has(&text, "  - deploy: {job: web}  #c7\n");
}
