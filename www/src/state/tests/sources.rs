//! Scenarios with a starting state, or with steps that hold a scheduler's own text.

use super::*;
use crate::edit::nodes;

const NODES: &str = "nodes: [{name: n, count: 2, cpu: 1000, memory: 1000}]\n";
const JOBSPEC: &str = r#"nomad: "job \"web\" {\ngroup \"web\" {\ntask \"a\" {\ndriver = \"docker\"\n}\n}\n}""#;

fn with_nodes(rest: &str, steps_done: usize) -> State {
    opened(&format!("{NODES}{rest}"), steps_done)
}

/// Returns the index at which the form that a paste or a button opens would put a step.
fn proposed_index(mut state: State, step: &str) -> usize {
    state.reduce(Action::Propose(parse(&format!("steps: [{step}]")).steps.remove(0).action));
    let Some(Dialog::NewStep(index, _)) = state.dialog() else {
        panic!("no form is open")
    };
    *index
}

#[test]
fn a_changed_jobspec_goes_in_after_the_old_one() {
    let pasted = format!("submit: {{{JOBSPEC}}}");
    let steps = format!("steps: [wait: 1s, {pasted}, wait: 1s]");
    assert_eq!([0, 1, 2].map(|done| proposed_index(with_nodes(&steps, done), &pasted)), [3, 3, 2]);
    assert_eq!([0, 1].map(|done| proposed_index(with_nodes(&steps, done), "submit: {job: a}")), [3, 1]);
    assert_eq!(proposed_index(with_nodes(&steps, 0), "wait: 2s"), 0);
}

#[test]
fn the_start_is_on_the_board_before_any_step_and_its_jobs_can_be_submitted_again() {
    let state = with_nodes(&format!("start: [{{{JOBSPEC}, running: [{{node: n2}}]}}]"), 0);
    assert!(state.shows_start() && state.run().exists_before(0, "web"));
    assert_eq!(state.picture().running().count(), 1);
    assert_eq!(state.run().peaks, [0, 1]);
    let again = parse(&format!("steps: [submit: {{{JOBSPEC}}}]")).steps.remove(0).action;
    assert_eq!(state.run().source_of("web", 0), Some(again));
}

#[test]
fn the_start_follows_a_node_that_is_renamed_or_removed() {
    let mut doc = parse(&format!("{NODES}start: [{{job: a, running: [{{node: n1}}, {{node: n2}}]}}]"));
    nodes::change(&mut doc, "n2", |node| node.name = "big".into());
    nodes::remove(&mut doc, "n1");
    assert_eq!(doc.start, parse("start: [{job: a, running: [{node: big}]}]").start);
}
