//! Fetching explanations of placements. Only one is asked for at a time, so that scrubbing never builds up a queue.

use super::clock::send_after;
use crate::engine::Engine;
use crate::state::{Action, Explained, State};
use gloo_timers::callback::Timeout;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

/// While the playhead of a large cluster moves more often than this, nothing is explained.
const SCRUBBING_MS: u32 = 120;
/// The wait after such a move is a little longer, so that the playhead then counts as resting.
const REST_MS: u32 = SCRUBBING_MS + 10;

#[derive(Default)]
pub struct Explainer {
    /// Whether the engine is working on an explanation.
    is_waiting: Rc<Cell<bool>>,
    /// When the playhead last moved, in milliseconds since 1970.
    last_move_at: f64,
    /// If that move was part of scrubbing, a timer that makes `follow` run again once the playhead rests.
    rest: Option<Timeout>,
}

impl Explainer {
    pub fn follow(&mut self, before: &State, state: &State, engine: &Engine, dispatch: &Callback<Action>) {
        let now = js_sys::Date::now();
        let is_too_soon = now - self.last_move_at < f64::from(SCRUBBING_MS) && state.run().is_large();
        if state.playhead().position != before.playhead().position {
            self.last_move_at = now;
            self.rest = is_too_soon.then(|| send_after(REST_MS, Action::nothing(), dispatch));
        }
        let is_scrubbing = is_too_soon && self.rest.is_some();
        if !is_scrubbing && !state.is_busy() && !self.is_waiting.get() {
            self.explain_next(state, engine.clone(), dispatch.clone());
        }
    }

    fn explain_next(&self, state: &State, engine: Engine, dispatch: Callback<Action>) {
        let Some((at, focus)) = state.next_to_explain() else { return };
        let run = state.run().clone();
        let is_waiting = self.is_waiting.clone();
        is_waiting.set(true);
        spawn_local(async move {
            let answer = engine.explain(&run.scenario, at, focus).await.map(Rc::from);
            is_waiting.set(false);
            dispatch.emit(Action::Explained(run, at, Explained { focus, answer }));
        });
    }
}
