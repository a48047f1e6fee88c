//! What the state asks of the world: runs, explanations, the playback clock, saving and announcing.

mod address;
mod check;
mod keep;
mod open;
mod run;
mod speak;
mod take;

pub use open::{Opener, Source};

use crate::engine::Engine;
use crate::state::{Action, Draft, Explained, Reading, Snapshot, State, Transport};
use gloo_render::{AnimationFrame, request_animation_frame};
use gloo_timers::callback::Timeout;
use placeground::problem::Problem;
use std::{cell::Cell, rc::Rc};
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

/// How long typing must pause before the text is read.
const TYPING_MS: u32 = 250;
/// While the playhead of a large cluster moves more often than this, nothing is explained.
const SCRUBBING_MS: u32 = 120;
const NOTICE_MS: u32 = 9000;

pub struct Effects {
    pub engine: Engine,
    pub opener: Opener,
    dispatch: Callback<Action>,
    revision: Rc<Cell<u64>>,
    explaining: Rc<Cell<bool>>,
    beat: Option<Timeout>,
    frame: Option<AnimationFrame>,
    /// When the playhead last moved and, if that was soon after the time before, the wait for it to rest.
    moved: (f64, Option<Timeout>),
    typing: Option<Timeout>,
    notice: Option<Timeout>,
}

impl Effects {
    pub fn new(dispatch: Callback<Action>) -> Self {
        let watcher = dispatch.reform(Action::Headway);
        let engine = Engine::watched(move |headway| watcher.emit(headway));
        let (asked, answered) = (engine.clone(), dispatch.clone());
        spawn_local(async move {
            if let Ok(presets) = asked.presets().await {
                answered.emit(Action::Presets(presets.into()));
            }
        });
        Self {
            opener: Opener::new(engine.clone(), dispatch.clone()),
            engine,
            dispatch,
            revision: Rc::default(),
            explaining: Rc::default(),
            beat: None,
            frame: None,
            moved: (0.0, None),
            typing: None,
            notice: None,
        }
    }

    /// Starts whatever the change from one state to the next calls for.
    pub fn follow(&mut self, before: &State, state: &Rc<State>) {
        if self.revision.replace(state.revision) != state.revision && state.busy() {
            self.engine.hurry();
            spawn_local(run::refresh(self.engine.clone(), state.clone(), self.revision.clone(), self.dispatch.clone()));
        }
        check::follow(before, state, &self.engine, &self.dispatch);
        if state.playhead != before.playhead || !Rc::ptr_eq(&state.run, &before.run) {
            let (playhead, tick) = (state.playhead, Action::Transport(Transport::Tick));
            let beats = playhead.playing() && !playhead.in_batches();
            self.beat = beats.then(|| self.after(playhead.beat(&state.run), tick));
            self.frame = playhead.in_batches().then(|| self.next_frame());
        }
        let time = js_sys::Date::now();
        let scrubs = time - self.moved.0 < f64::from(SCRUBBING_MS) && crate::board::is_large(&state.run);
        if state.playhead.position != before.playhead.position {
            self.moved = (time, scrubs.then(|| self.after(SCRUBBING_MS + 10, Action::All(Vec::new()))));
        }
        if state.notice.as_ref().map(Rc::as_ptr) != before.notice.as_ref().map(Rc::as_ptr) {
            self.notice = state.notice.is_some().then(|| self.after(NOTICE_MS, Action::Notify(None)));
        }
        if state.unread_draft() != before.unread_draft() {
            self.read_draft(state);
        }
        self.opener.keeper().follow(before, state);
        if state.doc().title != before.doc().title {
            let parts = [state.doc().title.as_str(), "Placeground"];
            gloo_utils::document().set_title(parts.join(" · ").trim_start_matches(" · "));
        }
        speak::news(before, state).inspect(|news| crate::ui::announce(news));
        if !scrubs || self.moved.1.is_none() {
            self.explain(state);
        }
    }

    fn after(&self, millis: u32, action: Action) -> Timeout {
        let dispatch = self.dispatch.clone();
        Timeout::new(millis, move || dispatch.emit(action))
    }

    fn next_frame(&self) -> AnimationFrame {
        let (dispatch, since) = (self.dispatch.clone(), js_sys::Date::now());
        request_animation_frame(move |_| {
            dispatch.emit(Action::Transport(Transport::Frame(js_sys::Date::now() - since)))
        })
    }

    fn read_draft(&mut self, state: &State) {
        self.typing = state.unread_draft().cloned().map(|draft| {
            let (engine, dispatch, now) = (self.engine.clone(), self.dispatch.clone(), state.history.now.clone());
            Timeout::new(TYPING_MS, move || {
                spawn_local(async move {
                    let reading = read(&engine, &draft, &now).await;
                    dispatch.emit(Action::Parsed(draft.text, reading));
                });
            })
        });
    }

    /// Asks for one explanation at a time, so that scrubbing never builds up a queue.
    fn explain(&self, state: &State) {
        let Some((at, focus)) = state.wanted().filter(|_| !state.busy() && !self.explaining.get()) else {
            return;
        };
        let (engine, dispatch, run) = (self.engine.clone(), self.dispatch.clone(), state.run.clone());
        let explaining = self.explaining.clone();
        explaining.set(true);
        spawn_local(async move {
            let answer = engine.explain(&run.scenario, at, focus).await.map(Rc::from);
            explaining.set(false);
            dispatch.emit(Action::Explained(run, at, Explained { focus, answer }));
        });
    }
}

/// Reads a draft, and the text that it began as unless the scenario is still that text's.
async fn read(engine: &Engine, draft: &Draft, now: &Snapshot) -> Result<Reading, Problem> {
    let typed = engine.parse(&draft.text).await?.scenario.into();
    let base = match draft.base == now.text && !now.text_lags {
        true => now.doc.clone(),
        // A text that never could be read had an empty board beside it.
        false => engine
            .parse(&draft.base)
            .await
            .map(|opened| opened.scenario)
            .unwrap_or_default()
            .into(),
    };
    Ok(Reading { typed, base })
}
