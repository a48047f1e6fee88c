use super::fixtures::{blue_green, parse, run, settle};
use super::*;
use placeground::scenario::{self, Selector};

fn fail(node: &str) -> Action {
    Action::Perform(scenario::Action::Fail(Selector::Names(vec![node.into()])))
}

fn keys(state: &State) -> Vec<&str> {
    state.doc().steps.iter().map(|step| step.action.key()).collect()
}

#[test]
fn a_gesture_becomes_a_step_at_the_playhead_and_can_be_undone() {
    let mut state = blue_green(1);
    settle(&mut state, fail("node1"));
    assert_eq!(keys(&state), ["submit", "fail", "deploy", "promote", "expect"]);
    assert_eq!(state.step(), Some(1));
    settle(&mut state, Action::Undo);
    assert_eq!(keys(&state), ["submit", "deploy", "promote", "expect"]);
    settle(&mut state, Action::Redo);
    assert_eq!(keys(&state)[1], "fail");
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
    settle(&mut state, Action::Perform(scenario::Action::Promote("web".into())));
    assert_eq!((keys(&state).len(), state.step()), (4, Some(2)));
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
fn a_placement_plays_in_stages_before_it_lands() {
    let mut state = blue_green(0);
    let event = state.run().timeline.find(Moment { step: 0, placement: 0 }).unwrap();
    state.reduce(Action::Transport(Transport::Play(event, event + 1)));
    let mut seen = Vec::new();
    while state.playhead().is_playing() {
        seen.push((state.playhead().stage, state.picture().running().count()));
        state.reduce(Action::Transport(Transport::Tick));
    }
    assert_eq!(seen, [(Stage::Filter, 0), (Stage::Score, 0), (Stage::Move, 0)]);
    assert_eq!(state.picture().running().count(), 1);
}

#[test]
fn a_long_step_plays_in_a_bounded_number_of_beats() {
    let text = "
nodes: [{name: n, count: 9, cpu: 9000, memory: 9000}]
steps: [submit: {job: a, count: 5000, cpu: 1, memory: 1}]";
    let (run, mut playhead) = (run(&parse(text).into()), Playhead::default());
    playhead.apply(&run, Transport::Toggle);
    (0..100).for_each(|_| playhead.apply(&run, Transport::Tick));
    assert_eq!((playhead.position, playhead.is_playing()), (run.length(), false));
}

#[test]
fn a_new_seed_says_when_pins_hold_against_it() {
    let mut state = blue_green(4);
    let pin = gestures::place_instead(&state, Moment { step: 1, placement: 0 }, NodeId(0)).unwrap();
    settle(&mut state, pin.then(gestures::set_seed(100)));
    let (_, mend) = state.notice().unwrap().offer.clone().unwrap();
    settle(&mut state, Action::clone(&mend));
    assert_eq!(crate::edit::steps::pins(state.doc()), 0);
}

#[test]
fn pinning_or_unpinning_one_placement_leaves_the_other_pins() {
    let mut state = blue_green(4);
    let at = |placement| Moment { step: 1, placement };
    let pins = |state: &State| state.doc().steps[1].pin.iter().map(|(slot, _)| slot).collect::<Vec<_>>();
    let last = gestures::place_instead(&state, at(2), NodeId(0)).unwrap();
    settle(&mut state, last);
    assert_eq!(pins(&state), [2]);
    let first = gestures::place_instead(&state, at(0), NodeId(1)).unwrap();
    settle(&mut state, first);
    assert_eq!(pins(&state), [0, 2]);
    let unpin = gestures::unpin_placement(&state, at(0)).unwrap();
    settle(&mut state, unpin);
    assert_eq!(pins(&state), [2]);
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
    for sequence in 0..1000 {
        let mut state = blue_green(sequence % 4 + 1);
        for gesture in [sequence / 100, sequence / 10 % 10, sequence % 10] {
            let action = gestures[gesture](&state);
            settle(&mut state, action);
            assert!(state.playhead().event().is_none_or(|event| event < state.run().length()));
            assert!(state.focus().is_none_or(|node| node.index() < state.run().end.nodes().len()));
            assert!(state.next_to_explain().is_none_or(|(at, _)| state.run().timeline.find(at).is_some()));
        }
    }
}

#[test]
fn a_click_on_what_an_older_run_had_is_ignored() {
    let mut state = blue_green(4);
    state.reduce(gestures::inspect(state.run().length()).then(Action::Focus(Some(NodeId(4)))));
    assert_eq!((state.moment(), state.focus()), (None, None));
}

#[test]
fn a_drag_is_undone_as_one_and_leaves_the_playhead_where_it_was() {
    let mut state = blue_green(2);
    let (seed, position) = (state.doc().seed, state.playhead().position);
    for drag in [[1, 2, 3], [4, 5, 6], [9, 8, 6]] {
        for seed in drag {
            settle(&mut state, Action::Slide(std::rc::Rc::new(move |doc| doc.seed = seed)));
        }
        settle(&mut state, Action::Release);
    }
    assert_eq!(state.playhead().position, position);
    let undone = [(); 2].map(|()| {
        settle(&mut state, Action::Undo);
        state.doc().seed
    });
    assert_eq!((undone, state.history().can_undo()), ([3, seed], false));
}

fn opened(text: &str) -> State {
    let (scenario, mut state) = (parse(text), blue_green(0));
    settle(&mut state, Action::edit(Cue::After(0), move |doc| doc.clone_from(&scenario)));
    state
}

fn said(state: &State) -> &str {
    state.notice().map_or("", |notice| &notice.text)
}

#[test]
fn a_node_from_a_manifest_says_where_it_is_changed() {
    let node = "{kind: Node, metadata: {name: n}, status: {allocatable: {cpu: '4', memory: 8Gi}}}";
    let mut state = opened(&format!("steps: [submit: {{kubernetes: \"{node}\"}}]"));
    for gesture in [gestures::edit_node, gestures::delete_node] {
        state.reduce(Action::Notify(None).then(gesture(&state, "n")));
        assert!(state.dialog().is_none() && said(&state).contains("manifests"), "{}", said(&state));
    }
}
