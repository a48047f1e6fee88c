//! The real engine, called directly, for tests of the state.

use super::{Action, Cue, Draft, Opening, Run, Snapshot, State};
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
    let opening = Opening {
        snapshot,
        draft: None,
        unfinished: Rc::default(),
        run,
        cue: Cue::After(steps_done),
    };
    state.reduce(Action::Opened(opening.into()));
    state
}

/// The state that a reload gives: the scenario with its draft and its unfinished work, and nothing else.
pub fn reloaded(state: &State) -> State {
    let snapshot = state.history.now.clone();
    let draft = state.draft.clone().map(|draft| Draft { obstacle: None, ..draft });
    let opening = Opening {
        snapshot,
        draft,
        unfinished: state.unfinished.clone(),
        run: None,
        cue: Cue::Stay,
    };
    let mut next = State { presets: state.presets.clone(), ..State::default() };
    settle(&mut next, Action::Opened(opening.into()));
    next
}

/// Applies an action, and then the runs that it calls for.
pub fn settle(state: &mut State, action: Action) {
    state.reduce(action);
    while state.awaited.is_some() {
        state.reduce(Action::Ran(state.revision, Ok(run(state.played()))));
    }
}
