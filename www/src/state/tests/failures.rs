//! Nodes that leave the cluster, and work that is neither running nor pending.

use super::*;
use crate::examples::EXAMPLES;
use placeground::scenario;

const REMOVAL: &str = "
nodes: [{name: node, count: 3, cpu: 1000, memory: 1024}]
steps:
  - {submit: {job: web, count: 3, cpu: 100, memory: 100}, pin: [node1, node2, node3]}
  - remove: [node2]
  - add: [{name: spare, cpu: 1000, memory: 1024}]
";

/// Returns the state in which an example has been played for as long as `is_reached` is false.
fn example_when(name: &str, is_reached: impl Fn(&State) -> bool) -> State {
    let mut state = opened(EXAMPLES.iter().find(|example| example.name == name).unwrap().text, 0);
    while !is_reached(&state) {
        assert!(state.playhead().position < state.run().length());
        state.reduce(Action::Transport(Transport::NextStep));
    }
    state
}

#[test]
fn a_removed_node_keeps_its_id_and_comes_back_on_the_way_back() {
    use Presence::{JoinsLater, Present, Removed};
    let state = opened(REMOVAL, 3);
    let run = state.run();
    let presences = |step: usize| [1, 2, 3].map(|id| run.presence(&run.picture(run.span(step).end), NodeId(id)));
    assert_eq!(presences(2), [Removed, Present, Present]);
    assert_eq!(presences(1), [Removed, Present, JoinsLater]);
    assert_eq!(presences(0), [Present, Present, JoinsLater]);
    assert_eq!((run.peaks.len(), run.peaks[1], run.peaks[3]), (4, 1, 0));
}

#[test]
fn the_node_after_a_gap_can_be_picked_and_stays_picked() {
    let mut state = opened(REMOVAL, 3);
    state.reduce(Action::Focus(Some(NodeId(3))));
    settle(&mut state, gestures::set_seed(9));
    assert_eq!(state.focus().map(|node| state.run().node_name(node)), Some("spare"));
}

#[test]
fn taints_and_removals_follow_a_node_s_name_and_go_with_it() {
    let text = |name: &str| {
        let steps = format!("[taint: {{nodes: [{name}], add: ['a:NoSchedule']}}, remove: [{name}]]");
        format!("policy: kubernetes\nnodes: [{{name: {name}, cpu: 1, memory: 1}}]\nsteps: {steps}")
    };
    let mut state = opened(&text("old"), 0);
    let rename = gestures::change_node(&state, "old", |spec| spec.name = "new".into());
    settle(&mut state, rename);
    assert_eq!(**state.doc(), parse(&text("new")));
    let delete = gestures::delete_node(&state, "new");
    settle(&mut state, delete);
    assert!(state.doc().steps.is_empty());
}

#[test]
fn a_name_that_two_nodes_have_had_is_not_edited_by_guesswork() {
    let text = REMOVAL.replace("spare", "node2");
    let mut state = opened(&text, 3);
    let delete = gestures::delete_node(&state, "node2");
    settle(&mut state, delete);
    assert_eq!(**state.doc(), parse(&text));
    assert!(notice_text(&state).starts_with("More than one node"));
}

#[test]
fn a_terminating_pod_is_explained_and_a_removal_frees_it() {
    let mut state = example_when("ask-dead-node", |state| state.picture().stranded().next().is_some());
    let pod = *state
        .picture()
        .stranded()
        .find(|pod| state.run().alloc_name(pod.id).starts_with("db"))
        .unwrap();
    state.reduce(gestures::why_there(&state, pod.id).unwrap());
    assert_eq!(state.subject(), Some(Subject::Alloc(pod.id)));
    assert!(
        state
            .run()
            .what_waits_for(pod.id, state.playhead().position)
            .unwrap()
            .contains("remove")
    );
    assert!(present_on(&state.picture(), pod.node).contains(&pod));

    let remove = gestures::act_on_node(&state, pod.node, scenario::Action::Remove);
    settle(&mut state, remove);
    state.reduce(Action::Transport(Transport::NextStep));
    assert_eq!(state.run().presence(&state.picture(), pod.node), Presence::Removed);
    assert!(!state.picture().is_stranded(pod.id));
    // The example's own removal has moved up, so nothing is removed twice.
    assert_eq!(state.error(), None);
}

#[test]
fn a_disk_is_selected_by_its_name_and_stays_selected_in_the_next_run() {
    let mut state = example_when("ask-volume-zone", |state| state.picture().volumes().next().is_some());
    let name = state.picture().volumes().last().unwrap().name.clone();
    state.reduce(gestures::ask_about_volume(&state, &name).unwrap());
    settle(&mut state, gestures::set_seed(9));
    assert_eq!(state.selected_volume(), Some(name.as_str()));
    assert!(gestures::ask_about_volume(&state, "no such disk").is_none());
}

#[test]
fn refused_work_keeps_room_for_a_tray_though_nothing_is_pending() {
    let state = example_when("ask-quota", |state| state.picture().refused_total() > 0);
    assert_eq!(state.picture().pending_total(), 0);
    assert!(state.run().has_pending_work);
}
