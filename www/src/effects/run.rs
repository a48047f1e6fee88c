//! Bringing the text and the run up to date after an edit, or after a learner's attempt.

use crate::engine::Engine;
use crate::state::{Action, Refusal, Run, State};
use placeground::scenario::Scenario;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

#[derive(Default)]
pub struct Runner {
    /// The state's latest revision. Work on an older one looks here, and gives up early.
    latest_revision: Rc<Cell<u64>>,
}

impl Runner {
    pub fn follow(&self, state: &Rc<State>, engine: &Engine, dispatch: &Callback<Action>) {
        let previous_revision = self.latest_revision.replace(state.revision());
        if previous_revision != state.revision() && state.is_busy() {
            engine.stop_outdated_run();
            spawn_local(refresh(engine.clone(), state.clone(), self.latest_revision.clone(), dispatch.clone()));
        }
    }
}

/// Runs a scenario. An error that belongs to no step and comes before any event is a refusal, since there is then
/// nothing to show.
pub async fn run(engine: &Engine, doc: &Rc<Scenario>, text: &str) -> Result<Rc<Run>, Refusal> {
    let timeline = engine.load(doc, text).await?;
    match &timeline.error {
        Some(problem) if problem.step().is_none() && timeline.events.is_empty() => Err(problem.clone().into()),
        _ => Ok(Run::new(doc.clone(), *timeline).into()),
    }
}

/// Writes the text of the state's revision if that lags, and then runs it unless a later revision has come.
async fn refresh(engine: Engine, state: Rc<State>, latest_revision: Rc<Cell<u64>>, dispatch: Callback<Action>) {
    let revision = state.revision();
    let snapshot = &state.history().now;
    let mut text = snapshot.text.clone();
    if snapshot.text_lags {
        match engine.print(&snapshot.doc, &text).await {
            Ok(printed) => text = printed.into(),
            Err(problem) => return dispatch.emit(Action::Ran(revision, Err(problem.into()))),
        }
        dispatch.emit(Action::Printed(revision, text.clone()));
    }
    if latest_revision.get() != revision {
        return;
    }
    let outcome = if can_keep_run(&state) {
        Ok(state.run().clone())
    } else {
        run(&engine, state.played(), &text).await
    };
    dispatch.emit(Action::Ran(revision, outcome));
}

/// Returns whether the edit changed nothing that the run depends on. A run with an error or a warning is never kept,
/// because those hold line numbers, and any change to the text may move the lines.
fn can_keep_run(state: &State) -> bool {
    let run = state.run();
    run.timeline.error.is_none() && run.timeline.warnings.is_empty() && state.played().runs_as(&run.scenario)
}
