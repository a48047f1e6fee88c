//! Having the engine parse the text in the editor, once the user pauses.

use crate::engine::Engine;
use crate::state::{Action, Draft, ParsedDraft, Snapshot, State};
use gloo_timers::callback::Timeout;
use placeground::problem::Problem;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

/// How long typing must pause before the text is parsed.
const TYPING_PAUSE_MS: u32 = 250;

#[derive(Default)]
pub struct DraftParser {
    /// The wait for a pause. Each keystroke replaces it, which cancels the earlier wait.
    pause: Option<Timeout>,
}

impl DraftParser {
    pub fn follow(&mut self, before: &State, state: &State, engine: &Engine, dispatch: &Callback<Action>) {
        if state.unparsed_draft() == before.unparsed_draft() {
            return;
        }
        self.pause = state.unparsed_draft().cloned().map(|draft| {
            let engine = engine.clone();
            let dispatch = dispatch.clone();
            let current = state.history().now.clone();
            let parse_and_report = async move {
                let parsed = parse(&engine, &draft, &current).await;
                dispatch.emit(Action::Parsed(draft.text, parsed));
            };
            Timeout::new(TYPING_PAUSE_MS, move || spawn_local(parse_and_report))
        });
    }
}

/// Parses a draft. It also parses the draft's base, unless that is still the text of the `current` scenario.
async fn parse(engine: &Engine, draft: &Draft, current: &Snapshot) -> Result<ParsedDraft, Problem> {
    let typed = engine.parse(&draft.text).await?.scenario.into();
    let base = if draft.base == current.text && !current.text_lags {
        current.doc.clone()
    } else {
        // If the base does not parse, the board was empty when the typing began.
        let parsed = engine.parse(&draft.base).await;
        parsed.map(|opened| opened.scenario).unwrap_or_default().into()
    };
    Ok(ParsedDraft { typed, base })
}
