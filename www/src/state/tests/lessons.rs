//! Playing a lesson, through the reducer.

use super::*;
use placeground::scenario;

/// Its cards are the opening, a note, a question, a goal and the ending.
const LESSON: &str = "
title: Apart
policy: first-fit
nodes: [{name: n, count: 2, cpu: 900, memory: 900}]
steps:
  - {submit: {job: db}, pin: [n1], note: It runs already.}
  - submit: {job: web}
    ask: {question: 'Where?'}
  - expect: {node: n1, running: 2}
    goal:
      task: Part them.
      expect: {max_per_node: 1}
      tune: [scorers.mine.formula]
      try: [{label: Full, policy: bin-packed}, {label: Even, policy: even-distribution}]";

const FORMULA: &str = "scorers.mine.formula";

/// Returns the state in which a lesson is open but has not been started. At its start it would begin by itself.
fn written(text: &str) -> State {
    let mut state = opened(text, 1);
    state.reduce(Action::Transport(Transport::Seek(0)));
    state
}

fn play(state: &mut State, actions: impl IntoIterator<Item = LessonAction>) {
    for action in actions {
        settle(state, Action::Lesson(action));
    }
}

/// Returns the state at the goal, with the question answered.
fn at_goal() -> State {
    let mut state = written(LESSON);
    play(
        &mut state,
        [
            LessonAction::Start,
            LessonAction::Next,
            LessonAction::Next,
            LessonAction::Answer(Answer::Node(NodeId(1))),
            LessonAction::Next,
        ],
    );
    assert_eq!(state.card(), Some(Card::Goal(2)));
    state
}

fn running_preset(state: &State) -> &str {
    &state.run().scenario.policy.preset
}

#[test]
fn a_pinned_step_sets_the_scene_without_playing() {
    let mut state = written(LESSON);
    play(&mut state, [LessonAction::Start, LessonAction::Next]);
    assert_eq!((state.playhead().is_playing(), state.picture().running().count()), (false, 1));
}

#[test]
fn an_attempt_is_run_but_is_never_the_document() {
    let mut state = at_goal();
    let before = state.history().now.clone();
    play(&mut state, [LessonAction::Try(1)]);
    assert_eq!(running_preset(&state), "even-distribution");
    assert!(Rc::ptr_eq(state.doc(), &before.doc) && Rc::ptr_eq(&state.history().now.text, &before.text));
    play(&mut state, [LessonAction::Next]);
    assert_eq!((state.card(), running_preset(&state)), (Some(Card::End), "even-distribution"));
    play(&mut state, [LessonAction::Back, LessonAction::Back]);
    assert_eq!(running_preset(&state), "first-fit");
    play(&mut state, [LessonAction::Next]);
    assert_eq!(running_preset(&state), "even-distribution", "going back to look loses no attempt");
}

#[test]
fn every_way_out_leaves_the_lesson_as_it_was_written() {
    let paste = Action::Propose(scenario::Action::Stop("web".into()));
    for way_out in [Action::Lesson(LessonAction::Leave), Action::Tour(Some(0)), paste] {
        let mut state = at_goal();
        play(&mut state, [LessonAction::Try(1)]);
        settle(&mut state, way_out);
        assert!(state.lesson().is_none());
        assert_eq!((&**state.doc(), running_preset(&state)), (&parse(LESSON), "first-fit"));
        play(&mut state, [LessonAction::Start, LessonAction::Next, LessonAction::Next]);
        assert_eq!((state.answer(), running_preset(&state)), (None, "first-fit"));
    }
}

#[test]
fn a_talk_goes_through_the_fixes_and_leaves_none_behind() {
    let mut state = written(LESSON);
    play(&mut state, [LessonAction::Present(true)]);
    for _ in 0..2 {
        let mut presets = Vec::new();
        while state.card() != Some(Card::End) {
            play(&mut state, [LessonAction::Next]);
            presets.extend(state.goal().map(|_| running_preset(&state).to_owned()));
        }
        assert_eq!(presets, ["first-fit", "bin-packed", "even-distribution"]);
        play(&mut state, [LessonAction::Start]);
    }
    play(&mut state, vec![LessonAction::Next; 9]);
    play(&mut state, [LessonAction::Present(false)]);
    assert_eq!((&**state.doc(), running_preset(&state)), (&parse(LESSON), "first-fit"));
}

#[test]
fn an_edit_ends_the_lesson_and_takes_no_attempt_with_it() {
    let mut state = at_goal();
    play(&mut state, [LessonAction::Try(1)]);
    settle(&mut state, Action::edit(Cue::Stay, |doc| doc.title = "Mine".into()));
    assert!(state.lesson().is_none());
    assert_eq!(**state.doc(), parse(&LESSON.replace("Apart", "Mine")));
}

#[test]
fn what_was_tried_can_be_had_as_a_scenario_that_is_no_lesson() {
    let mut state = at_goal();
    assert_eq!(state.attempt_as_scenario(), None);
    play(&mut state, [LessonAction::Try(1), LessonAction::Leave]);
    let copy = reloaded(&state).attempt_as_scenario().unwrap();
    assert_eq!((copy.policy.preset.as_str(), copy.steps.len()), ("even-distribution", 2));
    assert!(!copy.is_lesson());
}

#[test]
fn starting_afresh_offers_to_bring_back_what_was_tried() {
    let mut state = at_goal();
    play(&mut state, [LessonAction::Try(1), LessonAction::Leave, LessonAction::Start]);
    assert_eq!(state.attempt_as_scenario(), None);
    let restore = offered_action(&state);
    settle(&mut state, restore);
    play(&mut state, [LessonAction::Leave]);
    assert_eq!(state.attempt_as_scenario().unwrap().policy.preset, "even-distribution");
}

#[test]
fn a_reload_keeps_the_place_the_answers_and_the_attempt() {
    let mut state = at_goal();
    let typed = |text: &str| LessonAction::Type(FORMULA.into(), text.into());
    play(&mut state, [typed("allocations"), LessonAction::Tune, typed("-alloc")]);
    assert!(!state.unfinished().is_own_work());

    let mut state = reloaded(&state);
    assert_eq!(state.card(), Some(Card::Goal(2)));
    assert!(state.run().scenario.policy.get(FORMULA).is_some() && state.doc().policy.get(FORMULA).is_none());
    assert_eq!(state.attempt().unwrap().typed[FORMULA], "-alloc");
    play(&mut state, [LessonAction::Back]);
    assert_eq!(state.answer(), Some(Answer::Node(NodeId(1))));
    play(&mut state, [LessonAction::Leave]);
    assert!(reloaded(&state).lesson().is_none());
}

#[test]
fn a_lesson_is_finished_only_with_its_questions_answered() {
    let mut state = written(LESSON);
    play(&mut state, [LessonAction::Start]);
    play(&mut state, vec![LessonAction::Next; 9]);
    assert_eq!((state.card(), state.has_finished_lesson()), (Some(Card::End), false));
    play(&mut state, [LessonAction::Revisit]);
    assert_eq!((state.card(), state.answer()), (Some(Card::Ask(1)), None));
    play(&mut state, [LessonAction::Answer(Answer::Nowhere)]);
    assert!(!state.has_finished_lesson());
    play(&mut state, [LessonAction::Next, LessonAction::Next]);
    assert!(state.has_finished_lesson());
}

#[test]
fn a_pasted_step_ends_a_talk_so_that_it_is_kept() {
    let mut state = blue_green(1);
    state.reduce(
        Action::Lesson(LessonAction::Present(true)).then(Action::Propose(scenario::Action::Stop("web".into()))),
    );
    assert!(state.lesson().is_none() && matches!(state.dialog(), Some(Dialog::NewStep(..))));
}
