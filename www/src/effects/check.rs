//! Having the engine check a form before it closes.

use crate::engine::Engine;
use crate::state::{Action, FormAction, State};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

/// Asks the engine about a form that has just been submitted, if one has.
pub fn follow(before: &State, state: &State, engine: &Engine, dispatch: &Callback<Action>) {
    let Some(pending) = state.pending_check().cloned() else { return };
    if before.pending_check().is_some_and(|asked| Rc::ptr_eq(asked, &pending)) {
        return;
    }
    // A long run would keep the form waiting, and the edit is about to replace that run anyway.
    engine.stop_outdated_run();
    let engine = engine.clone();
    let dispatch = dispatch.clone();
    spawn_local(async move {
        // An engine that cannot answer must not keep an edit from being saved. The run then says what is wrong.
        let step = pending.submission.edited.step();
        let problems = engine.validate(&pending.scenario, step).await.unwrap_or_default();
        dispatch.emit(Action::Form(FormAction::Checked(pending, problems)));
    });
}
