//! Gestures that edit the scenario, and undoing them.

use super::*;
use crate::edit::steps;

fn fail(node: &str) -> Action {
    perform(&format!("fail: [{node}]"))
}

fn step_kinds(state: &State) -> Vec<&str> {
    state.doc().steps.iter().map(|step| step.action.key()).collect()
}

#[test]
fn a_gesture_becomes_a_step_at_the_playhead_and_can_be_undone() {
    let mut state = blue_green(1);
    settle(&mut state, fail("node1"));
    assert_eq!(step_kinds(&state), ["submit", "fail", "deploy", "promote", "expect"]);
    assert_eq!(state.step(), Some(1));
    settle(&mut state, Action::Undo);
    assert_eq!(step_kinds(&state), ["submit", "deploy", "promote", "expect"]);
    settle(&mut state, Action::Redo);
    assert_eq!(step_kinds(&state)[1], "fail");
}

#[test]
fn gestures_made_before_the_run_arrives_keep_their_order() {
    let mut state = blue_green(4);
    state.reduce(fail("node1").then(fail("node2")));
    assert_eq!(state.doc().steps[4..], parse("steps: [fail: node1, fail: node2]").steps);
}

#[test]
fn the_step_that_comes_next_is_played_and_not_doubled() {
    let mut state = blue_green(2);
    settle(&mut state, perform("promote: web"));
    assert_eq!(step_kinds(&state).len(), 4);
    assert_eq!(state.step(), Some(2));
}

#[test]
fn an_answer_about_an_older_revision_is_dropped() {
    let mut state = blue_green(4);
    state.reduce(gestures::set_seed(100));
    let stale = Action::Ran(state.revision(), Ok(run(state.doc())));
    state.reduce(gestures::set_seed(101).then(stale));
    assert!(state.is_busy());
    assert_ne!(state.run().scenario.seed, 100);
}

#[test]
fn a_new_seed_says_when_pins_hold_against_it() {
    let mut state = blue_green(4);
    let pin = gestures::place_instead(&state, Moment { step: 1, placement: 0 }, NodeId(0)).unwrap();
    settle(&mut state, pin.then(gestures::set_seed(100)));
    let remove_pins = offered_action(&state);
    settle(&mut state, remove_pins);
    assert_eq!(steps::pins(state.doc()), 0);
}

#[test]
fn pinning_or_unpinning_one_placement_leaves_the_other_pins() {
    let mut state = blue_green(4);
    let at = |placement| Moment { step: 1, placement };
    let pinned_slots = |state: &State| state.doc().steps[1].pin.iter().map(|(slot, _)| slot).collect::<Vec<_>>();
    let pin_last = gestures::place_instead(&state, at(2), NodeId(0)).unwrap();
    settle(&mut state, pin_last);
    assert_eq!(pinned_slots(&state), [2]);
    let pin_first = gestures::place_instead(&state, at(0), NodeId(1)).unwrap();
    settle(&mut state, pin_first);
    assert_eq!(pinned_slots(&state), [0, 2]);
    let unpin_first = gestures::unpin_placement(&state, at(0)).unwrap();
    settle(&mut state, unpin_first);
    assert_eq!(pinned_slots(&state), [2]);
}

/// Whatever the order of gestures, the playhead and the selection stay within the run.
#[test]
fn any_gesture_can_follow_any_other() {
    let gestures: [fn(&State) -> Action; 10] = [
        |_| fail("node2"),
        |_| Action::Undo,
        |_| Action::Redo,
        |_| gestures::delete_step(1),
        |_| gestures::move_step(2, 0),
        |state| gestures::delete_node(state, "node4"),
        |state| gestures::duplicate_node(state, "node1").unwrap(),
        |state| state.run().length().checked_sub(1).map_or(Action::Undo, gestures::visit),
        |state| Action::Focus(state.run().end.nodes().last().map(|view| view.id)),
        |_| Action::Transport(Transport::Toggle).then(Action::Transport(Transport::Tick)),
    ];
    // The three digits of a sequence's number choose its three gestures.
    for sequence in 0..1000 {
        let mut state = blue_green(sequence % 4 + 1);
        for digit in [sequence / 100, sequence / 10 % 10, sequence % 10] {
            let action = gestures[digit](&state);
            settle(&mut state, action);
            let run = state.run();
            assert!(state.playhead().event().is_none_or(|event| event < run.length()));
            assert!(state.focus().is_none_or(|node| run.has_node(node)));
            assert!(
                state
                    .next_to_explain()
                    .is_none_or(|(at, _)| run.timeline.find(at).is_some())
            );
        }
    }
}

#[test]
fn a_drag_is_undone_as_one_and_leaves_the_playhead_where_it_was() {
    let mut state = blue_green(2);
    let first_seed = state.doc().seed;
    let position = state.playhead().position;
    // The last drag ends where it began.
    for drag in [[1, 2, 3], [4, 5, 6], [9, 8, 6]] {
        for seed in drag {
            settle(&mut state, Action::Slide(Rc::new(move |doc| doc.seed = seed)));
        }
        settle(&mut state, Action::Release);
    }
    assert_eq!(state.playhead().position, position);
    for seed in [3, first_seed] {
        settle(&mut state, Action::Undo);
        assert_eq!(state.doc().seed, seed);
    }
    assert!(!state.history().can_undo());
}

#[test]
fn a_node_from_a_manifest_says_where_it_is_changed() {
    let node = "{kind: Node, metadata: {name: n}, status: {allocatable: {cpu: '4', memory: 8Gi}}}";
    let mut state = opened(&format!("steps: [submit: {{kubernetes: \"{node}\"}}]"), 0);
    for gesture in [gestures::edit_node, gestures::delete_node] {
        state.reduce(Action::Notify(None).then(gesture(&state, "n")));
        assert!(state.dialog().is_none());
        assert!(notice_text(&state).contains("manifests"), "{}", notice_text(&state));
    }
}
