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

const EDITS: [Edit; 17] = [
    |it| it.seed += 9,
    |it| it.title += "A title: # and no comment",
    |it| it.policy.options.clear(),
    |it| it.board.group_by = Some("rack".into()),
    |it| it.nodes.iter_mut().take(1).for_each(|node| node.cpu.0 += 1),
    |it| it.nodes.iter_mut().skip(1).for_each(|node| node.cpu.0 += 1),
    |it| {
        it.nodes
            .iter_mut()
            .take(1)
            .for_each(|node| drop(node.labels.insert("disk".into(), "ssd".into())))
    },
    |it| it.nodes.reverse(),
    |it| drop(it.nodes.drain(..it.nodes.len().min(1))),
    |it| it.steps.reverse(),
    |it| drop(it.steps.drain(..it.steps.len().min(1))),
    |it| drop(it.steps.pop()),
    |it| it.steps.insert(0, Action::Stop("web".into()).into()),
    |it| it.steps.push(Action::Stop("web".into()).into()),
    |it| {
        it.steps
            .iter_mut()
            .for_each(|step| step.pin.set(step.pin.len() as u32, Some("a".into())))
    },
    |it| it.steps.iter_mut().for_each(|step| step.note = Some("two\nlines".into())),
    |it| it.steps.clear(),
];

#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&mut Scenario)) -> String {
    let mut scenario = parse(text);
    edit(&mut scenario);
    let printed = scenario::reprint(&scenario, text);
    assert_eq!(parse(&printed), scenario, "{printed}");
    printed
}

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
    for text in [BLOCKS, ANCHORS, FLOW, BRACES]
        .into_iter()
        .chain(others.iter().map(String::as_str))
    {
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
    assert_eq!(edited(BLOCKS, |it| it.nodes[1].cpu.0 = 5000), BLOCKS.replace("cpu: 4000", "cpu: 5000"));
    assert_eq!(
        edited(BLOCKS, |it| it.nodes[1].name = "newer".into()),
        BLOCKS.replace("name: new", "name: newer")
    );
    assert_eq!(
        edited(BLOCKS, |it| it.steps[3].pin = ["new".into()].into_iter().collect()),
        BLOCKS.replace("{}\n", "{}\n    pin: [new]\n")
    );
    assert!(edited(ANCHORS, |it| it.title = "New".into()).starts_with("#c0\ntitle: New\nnodes:\n"));
}

#[test]
fn comments_move_with_their_step_or_node() {
    let text = edited(BLOCKS, |it| it.steps.swap(0, 1));
    assert_has(&text, "steps:  #c9\n  #c12 second\n  - deploy: {job: web}  #c13\n  #c10 first\n  - submit:\n");
    assert_has(
        &edited(BLOCKS, |it| it.nodes.reverse()),
        "#c7\n    #c8 under new\n  #c3 the old ones\n  - {name: old",
    );
}

#[test]
fn a_deleted_step_leaves_its_comments_set_apart() {
    assert_has(&edited(BLOCKS, |it| drop(it.steps.remove(1))), "  #c12 second\n  #c13\n\n  - wait: 90s  #c14\n");
    let text = edited(BLOCKS, |it| drop(it.steps.remove(2)));
    assert_has(&text, "#c13\n  #c14\n\n");
    assert_has(&text, "  - wait: 90s  #c17\n");
}

#[test]
fn aliases_stay_until_their_anchor_changes() {
    assert_has(&edited(ANCHORS, |it| it.seed = 9), "  - <<: *big  #c2\n");
    let text = edited(ANCHORS, |it| it.nodes[0].cpu.0 = 3000);
    assert_has(&text, "  - {name: b, cpu: 2000,");
    assert_has(&text, "  - deploy: {job: web}  #c7\n");
}
