//! States for tests. They call the real engine directly, with no worker.

use super::action::{Action, Opening};
use super::document::{Draft, Snapshot};
use super::playback::{Cue, Run};
use super::root::State;
use crate::examples::EXAMPLES;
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

/// Returns the state in which this scenario is open, with some of its steps done.
pub fn opened(text: &str, steps_done: usize) -> State {
    let doc = Rc::new(parse(text));
    let run = run(&doc);
    let opening = Opening::new(Snapshot::new(doc, text.into()), Some(run), Cue::After(steps_done));
    let mut state = State::default();
    state.reduce(Action::Opened(opening.into()));
    state
}

/// Returns the state in which the blue/green example is open, with some of its steps done.
pub fn blue_green(steps_done: usize) -> State {
    opened(EXAMPLES[0].text, steps_done)
}

/// Returns the state after a reload: the scenario with its draft and its unfinished work, and nothing else.
pub fn reloaded(state: &State) -> State {
    let opening = Opening {
        snapshot: state.history().now.clone(),
        draft: state.draft().cloned().map(|draft| Draft { obstacle: None, ..draft }),
        unfinished: state.unfinished(),
        run: None,
        cue: Cue::Stay,
    };
    let mut next = State { environment: state.environment.clone(), ..State::default() };
    settle(&mut next, Action::Opened(opening.into()));
    next
}

/// Applies an action, and then the runs that it asks for.
pub fn settle(state: &mut State, action: Action) {
    state.reduce(action);
    while state.playback.awaited.is_some() {
        state.reduce(Action::Ran(state.revision(), Ok(run(state.played()))));
    }
}

/// Returns the text of the notice, which is empty if there is none.
pub fn notice_text(state: &State) -> &str {
    state.notice().map_or("", |notice| &notice.text)
}
