//! The `rebalance` step, for one job and for many together.

use crate::analysis::RACKS;
use crate::support::*;
use placeground::analysis;
use placeground::api::report::Step;

const NODES: &str = "nodes: [{name: n, count: 3, cpu: 8000, memory: 8192}]";

/// Returns how many allocations each node that has any is running, fewest first.
fn layout(step: &Step) -> Vec<u32> {
    let on = |node| {
        step.running
            .iter()
            .filter(|row| row.node == node)
            .map(|row| row.count)
            .sum()
    };
    let mut layout: Vec<u32> = ["n1", "n2", "n3"].map(on).into();
    layout.sort();
    layout
}

#[test]
fn copies_are_evened_out_together() {
    let text = format!(
        "{NODES}\nsteps:
  - {{submit: {{job: app, copies: 6}}, pin: [n1, n1, n1, n1, n1, n1]}}
  - rebalance: {{job: app}}"
    );
    let step = &run(&text).steps[1];
    assert_eq!((layout(step), step.stops.len()), (vec![2, 2, 2], 4));
}

#[test]
fn a_churns_jobs_are_evened_out_together() {
    let text = format!(
        "policy: first-fit\n{NODES}\nsteps:
  - churn: {{job: work, for: 5m, rate: 3, sizes: [{{cpu: 100, memory: 100}}], lifetime: 10h}}
  - rebalance: {{job: work}}"
    );
    let run = run(&text);
    let before = layout(&run.steps[0]);
    let after = layout(&run.steps[1]);
    assert!(before[2] - before[0] > 3 && after[2] - after[0] <= 1, "{before:?} became {after:?}");
}

#[test]
fn all_jobs_are_evened_out_without_crowding_any_one() {
    let text = format!(
        "{NODES}\nsteps:
  - submit: {{job: agent, type: system}}
  - {{submit: {{job: lone, copies: 3}}, pin: [n1, n1, n1]}}
  - {{submit: {{job: web, count: 3}}, pin: [n1, n2, n3]}}
  - rebalance: {{job: '*'}}
  - expect: {{job: web, max_per_node: 1}}"
    );
    let step = &run(&text).steps[3];
    assert_eq!((layout(step), step.stops.len()), (vec![3, 3, 3], 2));
    assert!(holds(&text, 1));
}

#[test]
fn a_rebalance_makes_the_fewest_moves_that_the_rules_allow() {
    let text = |policy: &str, rule: &str, over: &str| {
        format!(
            "policy: {policy}\n{RACKS}- {{submit: {{job: web, count: 8, cpu: 10, memory: 10{rule}}}, pin: [a1, a1, a1, a1, a1, a2, a2, a2]}}
- rebalance: {{job: web{over}}}"
        )
    };
    let moves = |text: &str| {
        analysis::moves(&parse(text))
            .unwrap()
            .into_iter()
            .map(|movement| format!("{}>{}", movement.from, movement.to))
            .collect::<Vec<_>>()
    };
    for policy in ["nomad", "aurora", "openshift-2015"] {
        assert_eq!(moves(&text(policy, "", "")).len(), 4, "{policy}");
        assert_eq!(layouts(&text(policy, "", ""), 3), [[2, 2, 2, 2]]);
    }
    assert_eq!(moves(&text("nomad", "", ", over: rack")).len(), 4);
    let held_back = text("nomad", ", require: {rack: a}", "");
    assert_eq!(moves(&held_back), ["a1>a2"]);
    assert_has(&narration(&held_back), "After 1 move, web is as even as its rules and the free room allow");
}
