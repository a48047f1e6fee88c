//! The real engine, called directly, for tests of the state.

use super::{Action, Cue, Opening, Run, Snapshot, State};
use placeground::api::{Reply, Request, Server};
use placeground::scenario::Scenario;
use std::rc::Rc;

pub fn parse(text: &str) -> Scenario {
    match Server::default().answer(Request::Parse { text: text.into() }) {
        Reply::Opened(opened) => opened.scenario,
        other => panic!("{other:?}"),
    }
}

pub fn run(scenario: &Rc<Scenario>) -> Rc<Run> {
    match Server::default().answer(Request::Load { scenario: Scenario::clone(scenario), text: None }) {
        Reply::Timeline(timeline) => Run::new(scenario.clone(), *timeline).into(),
        other => panic!("{other:?}"),
    }
}

/// The blue/green example, with so many steps done.
pub fn blue_green(steps_done: usize) -> State {
    let text = crate::examples::EXAMPLES[0].text;
    let doc = Rc::new(parse(text));
    let (run, mut state) = (Some(run(&doc)), State::default());
    let snapshot = Snapshot { doc, text: text.into(), ..Snapshot::default() };
    state.reduce(Action::Opened(Opening { snapshot, run, cue: Cue::After(steps_done) }.into()));
    state
}

/// Applies an action, and then the run that it calls for.
pub fn settle(state: &mut State, action: Action) {
    state.reduce(action);
    if state.busy() {
        state.reduce(Action::Ran(state.revision, Ok(run(state.doc()))));
    }
}
