//! The names and labels that the forms for nodes save.

use super::*;
use crate::forms::room;
use crate::state::{Edited, gestures};
use placeground::systems::nomad::jobspec;

/// Returns the names of the nodes after the first four.
fn added(state: &State) -> Vec<&str> {
    state.run().end.nodes()[4..]
        .iter()
        .map(|view| view.node.name.as_str())
        .collect()
}

#[test]
fn new_nodes_have_the_name_that_was_typed() {
    let cases: [(&str, &str, &[&str]); 7] = [
        ("gpu7", "1", &["gpu7"]),
        ("10.0.0.5", "1", &["10.0.0.5"]),
        ("gpu", "1", &["gpu"]),
        ("gpu", "2", &["gpu1", "gpu2"]),
        ("gpu09", "2", &["gpu09", "gpu10"]),
        ("node", "1", &["node5"]),
        ("node", "2", &["node5", "node6"]),
    ];
    for (name, count, names) in cases {
        for steps in ["", "wait: 1s"] {
            let mut state = with_steps(steps);
            save(&mut state, Dialog::AddNodes, &[("Name", name), ("How many", count)]);
            assert_eq!(added(&state), names);
        }
    }
}

#[test]
fn a_name_that_is_taken_is_refused_and_not_changed() {
    let mut state = with_steps("");
    accept(&mut state, Dialog::AddNodes, &[("Name", "node2"), ("How many", "1")]);
    assert_eq!(errors(&state), ["Name: another node has this name"]);
}

#[test]
fn a_step_that_the_form_added_can_be_edited_as_one() {
    let mut state = with_steps("wait: 1s");
    save(&mut state, Dialog::AddNodes, &[("How many", "1")]);
    save(&mut state, Dialog::EditStep(1), &[("How many", "3")]);
    assert_eq!(added(&state), ["node5", "node6", "node7"]);
    save(&mut state, Dialog::EditStep(1), &[("Memory", "1 GiB")]);
    assert_eq!(added(&state), ["node5", "node6", "node7"]);
    assert!(
        state.run().end.nodes()[4..]
            .iter()
            .all(|view| view.node.capacity.memory == 1024)
    );
    save(&mut state, Dialog::EditStep(1), &[("How many", "1")]);
    assert_eq!(added(&state), ["node5"]);
}

#[test]
fn later_steps_follow_the_new_names_of_added_nodes() {
    let mut state = with_steps("add: [{name: gpu, count: 2, cpu: 1, memory: 1}], fail: gpu2");
    save(&mut state, Dialog::EditStep(0), &[("Name", "tpu")]);
    assert_steps(&state, "add: [{name: tpu, count: 2, cpu: 1, memory: 1}], fail: tpu2");
}

#[test]
fn two_add_steps_as_they_are_offered_do_not_clash() {
    let mut state = with_steps("");
    for _ in 0..2 {
        let dialog = new_step(&state, "add");
        save(&mut state, dialog, &[]);
    }
    assert_eq!(added(&state), ["extra1", "extra2"]);
}

#[test]
fn a_label_that_is_empty_or_holds_a_comma_survives_the_typing_of_another() {
    let mut state = opened("nodes: [{name: a, cpu: 1, memory: 1, labels: {role: '', note: 'x, y=z'}}]");
    state.reduce(Action::open(Dialog::EditNode("a".into())));
    let labels = format!("{}, rack=b", field(&state, "Labels").unwrap().text);
    save(&mut state, Dialog::EditNode("a".into()), &[("Labels", &labels)]);
    let expected = parse("nodes: [{name: a, cpu: 1, memory: 1, labels: {role: '', note: 'x, y=z', rack: b}}]");
    assert_eq!(state.doc().nodes, expected.nodes);
}

#[test]
fn relabelling_part_way_takes_the_typed_labels_along_and_saves_the_rest() {
    let mut state = opened("nodes: [{name: a, cpu: 1, memory: 1, labels: {rack: a, old: x}}]\nsteps: [wait: 1s]");
    state.reduce(Action::open(Dialog::EditNode("a".into())));
    fill(&mut state, &[("Name", "b"), ("Labels", "rack=b")]);
    let relabelling = node::edit(&mut Form::new(state.typed()), &state, "a")
        .unwrap()
        .relabelling(&state);
    submit(&mut state, relabelling);
    let dialog = state.dialog().cloned().unwrap();
    save(&mut state, dialog, &[]);
    assert_eq!(
        state.doc().nodes,
        parse("nodes: [{name: b, cpu: 1, memory: 1, labels: {rack: a, old: x}}]").nodes
    );
    assert_steps(&state, "wait: 1s, relabel: {nodes: b, labels: {rack: b}, remove: [old]}");
}

#[test]
fn dragging_a_node_to_another_group_changes_the_label_that_is_shown() {
    let nodes = "nodes: [{name: n, count: 3, cpu: 1, memory: 1, labels: {rack: a}}]";
    let steps = "relabel: {nodes: n1, labels: {rack: b}}, relabel: {nodes: [n2, n3], labels: {rack: b}}";
    let mut state = opened(&format!("{nodes}\nsteps: [{steps}]"));
    for node in 0..2 {
        let action = gestures::set_label(&state, placeground::model::NodeId(node), "rack", Some("c".into()));
        settle(&mut state, action);
    }
    assert_eq!(state.doc().nodes, parse(nodes).nodes);
    let racks: Vec<_> = state
        .run()
        .end
        .nodes()
        .iter()
        .map(|view| view.node.label("rack").unwrap())
        .collect();
    assert_eq!(racks, ["c", "c", "b"]);
    assert_eq!(state.doc().steps.len(), 3);
}

#[test]
fn the_nodes_that_are_offered_for_a_job_have_the_labels_that_it_looks_for() {
    let text = r#"job "web" {
      spread { attribute = "${meta.zone}" }
      constraint {
        attribute = "${meta.disk}"
        value     = "ssd"
      }
      group "web" {
        task "app" { driver = "docker" }
      }
    }"#;
    let job = jobspec::inspect(text, &Default::default()).job.unwrap();
    let mut state = opened("steps: [wait: 1s]");
    let room = room::bind(&mut Form::new(state.typed()), &state, 1, &[&job], false).unwrap();
    state.reduce(Action::open(Dialog::AddNodes));
    submit(
        &mut state,
        Submission::new(Edited::Step(1), Action::edit(Cue::Stay, move |doc| assert_eq!(room.make(doc, 1), 2))),
    );
    let labels = |key| {
        state
            .run()
            .end
            .nodes()
            .iter()
            .map(|view| view.node.label(key).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!([labels("zone"), labels("disk")], [["a", "b", "c"], ["ssd"; 3]]);
    assert_eq!(state.doc().steps.len(), 2);
}

#[test]
fn the_nodes_that_are_offered_for_pods_have_the_zones_that_they_spread_over() {
    let text = "
kind: Pod
apiVersion: v1
metadata: {name: web, labels: {app: web}}
spec:
  containers: [{name: app, image: app}]
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: other}}}";
    let workloads = placeground::systems::kubernetes::manifest::inspect(text, &Default::default())
        .workloads
        .unwrap();
    assert_eq!(workloads[0].labels.topology, ["zone".to_owned()].into());
}
