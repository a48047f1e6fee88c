//! The forms for running a cluster: taints, removals, volumes and the descheduler.

use super::*;
use crate::forms::deschedule;
use crate::forms::source::TEXT;
use crate::state::fixtures::reloaded;
use placeground::scenario::{self, StepText};

fn under_kubernetes(steps: &str) -> State {
    opened(&format!("policy: kubernetes\n{NODES}\nsteps: [{steps}]"))
}

#[test]
fn the_menu_offers_a_step_only_under_a_policy_that_has_a_use_for_it() {
    let state = with_steps("policy: kubernetes, policy: aurora");
    let offered = |index| -> Vec<&str> {
        let keys = step::starters(&state, index).into_iter().map(|(action, _)| action.key());
        keys.filter(|key| ["deschedule", "volume", "taint", "remove"].contains(key))
            .collect()
    };
    assert_eq!(offered(0), ["volume", "remove"]);
    assert_eq!(offered(1), ["deschedule", "taint", "remove"]);
    assert_eq!(offered(2), ["remove"]);
}

#[test]
fn a_taint_is_added_and_then_offered_for_removal() {
    let mut state = under_kubernetes("");
    let dialog = new_step(&state, "taint");
    accept(&mut state, dialog.clone(), &[("Taints to add", "gpu=true:Never")]);
    assert!(errors(&state)[0].starts_with("Taints to add: "), "{:?}", errors(&state));
    save(&mut state, dialog, &[("Taints to add", "gpu=true:NoExecute")]);
    assert_steps(&state, "taint: {nodes: [node1], add: ['gpu=true:NoExecute']}");

    state.reduce(Action::open(new_step(&state, "taint")));
    assert_eq!(field(&state, "Taints to remove").unwrap().picks, ["gpu"]);
}

#[test]
fn a_removal_starts_with_the_node_that_is_down() {
    let mut state = with_steps("fail: [node3]");
    let dialog = new_step(&state, "remove");
    save(&mut state, dialog, &[]);
    assert_steps(&state, "fail: [node3], remove: [node3]");
}

#[test]
fn a_removal_starts_with_all_the_nodes_that_failed_together() {
    let mut state = with_steps("fail: [node2, node3]");
    let dialog = new_step(&state, "remove");
    save(&mut state, dialog, &[]);
    assert_steps(&state, "fail: [node2, node3], remove: [node2, node3]");
}

#[test]
fn a_node_may_take_a_removed_one_s_name_and_give_it_up_again() {
    let steps = |name: &str| format!("remove: [node2], add: [{{name: {name}, cpu: 1, memory: 1}}], fail: [{name}]");
    let mut state = with_steps(&steps("spare"));
    for name in ["node2", "other"] {
        save(&mut state, Dialog::EditStep(1), &[("Name", name)]);
        assert_steps(&state, &steps(name));
    }
}

#[test]
fn a_volume_takes_several_topologies() {
    let mut state = with_steps("");
    let dialog = new_step(&state, "volume");
    save(
        &mut state,
        dialog,
        &[("Topology", "zone=a, rack=1; zone=b;"), ("Access mode", "multi-node-reader-only")],
    );
    let volume = "id: data, plugin: ebs, access_mode: multi-node-reader-only";
    assert_steps(&state, &format!("volume: {{{volume}, topology: [{{zone: a, rack: '1'}}, {{zone: b}}]}}"));
}

#[test]
fn a_node_takes_port_ranges_and_csi_plugins() {
    let mut state = with_steps("");
    let dialog = Dialog::EditNode("node1".into());
    accept(&mut state, dialog.clone(), &[("Reserved ports", "90-80")]);
    assert!(errors(&state)[0].contains("runs backwards"));
    save(&mut state, dialog, &[("Reserved ports", "22, 80-90"), ("CSI plugins", "ebs:25")]);
    let expected = "nodes: [{name: node1, cpu: 4000, memory: 8192, reserved_ports: [22, 80-90], csi: ['ebs:25']}]";
    assert_eq!(state.doc().nodes[0], parse(expected).nodes[0]);
}

#[test]
fn every_ready_made_policy_runs_without_a_warning() {
    for sample in deschedule::SAMPLES {
        let mut state = under_kubernetes("submit: {job: web, count: 6, cpu: 500, memory: 512}");
        settle(&mut state, Action::Perform(deschedule::step(sample.text)));
        let timeline = &state.run().timeline;
        assert_eq!((&timeline.error, &timeline.warnings[..]), (&None, &[][..]), "{}", sample.title);
        assert_eq!(timeline.steps.len(), 2);
    }
}

#[test]
fn a_policy_that_is_written_as_a_mapping_is_shown_as_the_same_yaml() {
    let mapping = "{kind: 'a: b', n: 2, profiles: [{name: '7', args: {}, on: true, in: [[x], y]}, {none: []}]}";
    let action_of = |text: &str| {
        parse(&format!("steps:\n  - deschedule:\n      {text}"))
            .steps
            .remove(0)
            .action
    };
    let scenario::Action::Deschedule(given @ StepText::Mapping(_)) = action_of(mapping) else {
        panic!()
    };
    assert_eq!(action_of(&deschedule::text_of(&given).replace('\n', "\n      ")), action_of(mapping));
}

#[test]
fn a_half_written_policy_survives_a_reload() {
    let mut state = under_kubernetes("");
    state.reduce(Action::Propose(deschedule::step("pasted")));
    state.reduce(Action::Form(FormAction::Fill(TEXT.into(), "pasted, and changed".into())));
    let mut state = reloaded(&state);
    state.reduce(Action::open(new_step(&state, "deschedule")));
    assert_eq!(state.typed()[TEXT], "pasted, and changed");
}
