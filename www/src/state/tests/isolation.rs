//! An action replaces only the fields that it changes. Every field that it replaces redraws that field's readers.

use super::*;
use placeground::problem::Problem;

/// Applies an action, and checks the names of the fields that it replaced, in the order of their declaration.
#[track_caller]
fn assert_changes(state: &mut State, action: impl Into<Action>, expected: &[&str]) {
    let before = state.clone();
    state.reduce(action.into());
    let pairs = before.fields().into_iter().zip(state.fields());
    let changed = pairs.filter(|((_, old), (_, new))| old.version != new.version);
    assert_eq!(changed.map(|((name, _), _)| name).collect::<Vec<_>>(), expected);
}

fn fill(text: &str) -> Action {
    Action::Form(FormAction::Fill("Name".into(), text.into()))
}

#[test]
fn playing_changes_only_the_playhead() {
    let mut state = blue_green(0);
    assert_changes(&mut state, Action::Transport(Transport::Toggle), &["playhead"]);
    while state.playhead().is_playing() {
        assert_changes(&mut state, Action::Transport(Transport::Tick), &["playhead"]);
    }
    assert_changes(&mut state, Action::Transport(Transport::Seek(1)), &["playhead"]);
    assert_changes(&mut state, Action::Transport(Transport::Speed(4.0)), &["playhead"]);
    let explained = Explained { focus: None, answer: Err(Problem::new("none")) };
    let answer = Action::Explained(state.run().clone(), Moment { step: 0, placement: 0 }, explained);
    assert_changes(&mut state, answer, &["explanations"]);
}

#[test]
fn looking_around_changes_only_the_view() {
    let mut state = blue_green(1);
    assert_changes(&mut state, Action::Select(Some(Subject::Event(1))), &["selected"]);
    assert_changes(&mut state, Action::Focus(Some(NodeId(1))), &["focus"]);
    assert_changes(&mut state, Action::Highlight(Some("web".into())), &["highlight"]);
    assert_changes(&mut state, Action::Find(true), &["is_finding"]);
    assert_changes(&mut state, Action::Show(Panel::Policy), &["panel"]);
    assert_changes(&mut state, Action::WriteScorer(Some(String::new())), &["open_scorer"]);
    assert_changes(&mut state, Action::Tour(Some(0)), &["tour_stop"]);
    assert_changes(&mut state, Screen::Odds, &["screen"]);
    assert_changes(&mut state, Action::open(Dialog::Share), &["dialog"]);
    assert_changes(&mut state, Action::say("Hello."), &["notice"]);
}

#[test]
fn a_keystroke_changes_only_the_draft_that_it_belongs_to() {
    let mut state = blue_green(1);
    assert_changes(&mut state, Action::Typed("title: a".into()), &["draft"]);
    assert_changes(&mut state, PolicyAction::Draft(String::new(), Some(ScorerDraft::default())), &["policy_work"]);
    state.reduce(Action::open(Dialog::AddNodes));
    assert_changes(&mut state, fill("a"), &["form_edits"]);
    assert_changes(&mut state, fill("ab"), &["form_edits"]);
}

#[test]
fn an_edit_changes_the_document_and_its_run_changes_only_playback() {
    let mut state = blue_green(0);
    assert_changes(&mut state, gestures::set_seed(100), &["history", "revision", "awaited"]);
    let printed = Action::Printed(state.revision(), "seed: 100".into());
    assert_changes(&mut state, printed, &["history"]);
    let ran = Action::Ran(state.revision(), Ok(run(state.doc())));
    assert_changes(&mut state, ran, &["run", "explanations", "awaited"]);
    assert_changes(&mut state, Action::Undo, &["history", "revision", "awaited"]);
}

#[test]
fn a_lesson_never_changes_the_document() {
    let mut state = blue_green(0);
    assert_changes(&mut state, Action::Lesson(LessonAction::Present(true)), &["playhead", "lesson", "bookmark"]);
    assert_changes(&mut state, Action::Lesson(LessonAction::Next), &["playhead", "bookmark"]);
    assert_changes(&mut state, Action::Lesson(LessonAction::Blank), &["lesson"]);
}

#[test]
fn a_comparison_changes_only_the_analysis() {
    let mut state = blue_green(1);
    state.reduce(Screen::Compare.into());
    assert_changes(&mut state, AnalysisAction::Over(Some("rack".into())), &["grouping"]);
    assert_changes(&mut state, AnalysisAction::Variant(9, Some(Variant::Current)), &["comparison"]);
    assert_changes(&mut state, AnalysisAction::Compared([4, 9].into()), &["comparison_playhead"]);
    assert_changes(&mut state, Action::Transport(Transport::Back), &["comparison_playhead"]);
}

#[test]
fn an_action_without_effect_changes_nothing() {
    let mut state = blue_green(0);
    let actions = [
        Action::nothing(),
        Action::edit(Cue::Stay, |_| {}),
        Action::Undo,
        Action::Redo,
        Action::Release,
        Action::DiscardDraft,
        Action::Form(FormAction::Discard),
        Action::Transport(Transport::Tick),
        Action::Select(None),
        Action::Focus(None),
        Action::Dialog(None),
        Action::Notify(None),
        Action::Show(Panel::Why),
        Action::Fetching(false),
        Action::Lesson(LessonAction::Next),
        Action::Printed(state.revision() + 1, "stale".into()),
    ];
    for action in actions {
        assert_changes(&mut state, action, &[]);
    }
}
