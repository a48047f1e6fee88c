//! Bringing the text and the run up to date with the document, or the run with a learner's attempt.

use crate::engine::Engine;
use crate::state::{Action, Run, State};
use placeground::{problem::Problem, scenario::Scenario};
use std::{cell::Cell, rc::Rc};
use yew::Callback;

/// Runs a scenario. A fault that lies in no step is a refusal, since there is then nothing to show.
pub async fn run(engine: &Engine, doc: &Rc<Scenario>, text: &str) -> Result<Rc<Run>, Problem> {
    let timeline = engine.load(doc, text).await?;
    match &timeline.error {
        Some(problem) if problem.step().is_none() && timeline.events.is_empty() => Err(problem.clone()),
        _ => Ok(Run::new(doc.clone(), *timeline).into()),
    }
}

/// Prints and runs the state's revision, unless a later one overtakes it.
pub async fn refresh(engine: Engine, state: Rc<State>, latest: Rc<Cell<u64>>, dispatch: Callback<Action>) {
    let (now, revision) = (&state.history.now, state.revision);
    let mut text = now.text.clone();
    if now.text_lags {
        match engine.print(&now.doc, &text).await {
            Ok(printed) => text = printed.into(),
            Err(problem) => return dispatch.emit(Action::Ran(revision, Err(problem))),
        }
        dispatch.emit(Action::Printed(revision, text.clone()));
    }
    if latest.get() != revision {
        return;
    }
    // Problems carry their lines, which any change to the text may move.
    let timeline = &state.run.timeline;
    let reusable =
        timeline.error.is_none() && timeline.warnings.is_empty() && state.played().runs_as(&state.run.scenario);
    let outcome = if reusable {
        Ok(state.run.clone())
    } else {
        run(&engine, state.played(), &text).await
    };
    dispatch.emit(Action::Ran(revision, outcome));
}
