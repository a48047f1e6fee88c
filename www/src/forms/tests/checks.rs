//! A form closes only on what the engine takes, and shows a refusal at its field.

use super::*;
use crate::state::Check;

/// Checks that the form stays open with one error, which begins with `error`, and that the scenario is as it was.
#[track_caller]
fn assert_refused(mut state: State, dialog: Dialog, typed: Typing, error: &str) {
    let doc = state.doc().clone();
    accept(&mut state, dialog, typed);
    assert!(state.dialog().is_some() && *state.doc() == doc, "{typed:?} was saved");
    let errors = errors(&state);
    assert!(matches!(&errors[..], [only] if only.starts_with(error)), "{errors:?}");
}

#[test]
fn a_node_that_cannot_be_is_refused_at_its_field_in_every_form_for_nodes() {
    let long = "n".repeat(300);
    let cases: [(Typing, &str); 6] = [
        (&[("Taints", "gpu=true")], "Taints: a taint is"),
        (&[("Name", &long)], "Name: this name is past the limit"),
        (&[("CPU used from the start", "4001")], "CPU used from the start: more"),
        (
            &[("CPU used from the start", "1"), ("Memory used from the start", "9 GiB")],
            "Memory used from the start: more",
        ),
        (&[("Extended resources", "a/gpu=many")], "Extended resources: "),
        (&[("Labels", "rack=a, rack=b")], "Labels: `rack` is given twice"),
    ];
    let added = with_steps("add: [{name: x, cpu: 4000, memory: 8192}]");
    for (typed, error) in cases {
        assert_refused(with_steps(""), Dialog::AddNodes, typed, error);
        let dialogs = [Dialog::AddNodes, Dialog::EditNode("node2".into()), Dialog::EditNode("x".into())];
        for dialog in dialogs.into_iter().chain([Dialog::EditStep(0), new_step(&added, "add")]) {
            assert_refused(added.clone(), dialog, typed, error);
        }
    }
}

#[test]
fn a_step_that_cannot_run_is_refused_at_its_field() {
    let cases: [(&str, Typing, &str); 18] = [
        (
            "expect",
            &[("Most skew", ""), ("Running", "3"), ("Skew over", "rack")],
            "Skew over: “Skew over” goes with “Most",
        ),
        ("expect", &[("Skew over", "rack")], "Skew over: no node has the label `rack`"),
        ("expect", &[("Most skew", "")], "Running: expect at least one of “Running”, “Pending”"),
        ("stop", &[("Job", "wbe")], "Job: unknown job `wbe`"),
        ("scale", &[("Group", "x")], "Group: unknown group"),
        ("scale", &[("Count", "2000000")], "Count: 2000000 allocations is past the limit"),
        ("fail", &[("Nodes", "node1, node9")], "Nodes: unknown node `node9`"),
        ("crash", &[("Node", "node9")], "Node: unknown node"),
        ("launch", &[], "web is neither periodic"),
        ("submit", &[("Count", "-1")], "Count: write a whole number"),
        ("submit", &[("Limit", "rack=0")], "Limit: a limit must be at least 1"),
        ("submit", &[("Pins", "node9")], "Pins: unknown node"),
        (
            "submit",
            &[("Question", "Q"), ("Placement to predict", "9")],
            "Placement to predict: this step makes only 3",
        ),
        ("wait", &[("Question", "Q")], "Choices: this step places nothing"),
        ("wait", &[("Goal", "G"), ("Goal: job", "wbe")], "Goal: job: unknown job"),
        (
            "wait",
            &[("Goal", "G"), ("Goal: skew over", "rack")],
            "Goal: skew over: “Goal: skew over” goes with",
        ),
        ("policy", &[("Release", "soon")], "Release: a release is"),
        ("churn", &[("Lifetime", "9m, 1m")], "Lifetime: "),
    ];
    let state = with_steps("submit: {job: web, count: 3}");
    for (kind, typed, error) in cases {
        assert_refused(state.clone(), new_step(&state, kind), typed, error);
    }
}

#[test]
fn a_refusal_goes_once_the_field_is_put_right() {
    let mut state = with_steps("submit: {job: web, count: 3}");
    accept(&mut state, Dialog::EditStep(0), &[("Question", "Q"), ("Placement to predict", "4")]);
    save(&mut state, Dialog::EditStep(0), &[("Placement to predict", "3")]);
    assert_steps(&state, "{submit: {job: web, count: 3}, ask: {question: Q, placement: 3}}");
}

#[test]
fn an_edit_that_breaks_another_step_is_saved_only_when_it_is_asked_for_again() {
    let mut state = with_steps("{submit: {job: web, memory: 2048}, pin: [node1]}");
    accept(&mut state, Dialog::EditNode("node1".into()), &[("Memory", "1 GiB")]);
    assert!(matches!(state.check(), Check::Breaks(problem) if problem.step() == Some(0)));
    assert_eq!(state.error(), None);
    let again = shown(&state).submission.unwrap();
    submit(&mut state, again);
    assert!(state.dialog().is_none() && state.run().broken_step() == Some(0));
}

#[test]
fn a_step_that_was_broken_before_holds_back_only_its_own_form() {
    let mut state = with_steps("submit: {job: web}, stop: wbe");
    save(&mut state, Dialog::EditStep(0), &[("Count", "2")]);
    assert_refused(state, Dialog::EditStep(1), &[("Note", "Why?")], "Job: unknown job");
}

#[test]
fn a_form_that_is_submitted_twice_acts_once_and_one_that_is_closed_meanwhile_not_at_all() {
    let mut state = with_steps("");
    state.reduce(Action::open(new_step(&state, "wait")));
    let submission = shown(&state).submission.unwrap();
    state.reduce(submission.clone().into());
    let answer = Action::Form(FormAction::Checked(state.pending_check().unwrap().clone(), Vec::new()));

    let mut closed = state.clone();
    closed.reduce(Action::Dialog(None).then(answer.clone()));
    assert_steps(&closed, "");

    submit(&mut state, submission.clone());
    state.reduce(answer);
    submit(&mut state, submission);
    assert_steps(&state, "wait: 60s");
}
