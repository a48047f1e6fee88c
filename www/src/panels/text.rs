//! The scenario as YAML, in an editor.

use crate::dialogs::FileButtons;
use crate::state::{Action, State};
use crate::store::use_store;
use crate::ui::{self, CodeEditor, Editor, Icon, Mark, Setup, button, icon};
use yew::prelude::*;

const SETUP: Setup = Setup { label: "Scenario text", syntax: "yaml", placeholder: "" };

#[component]
pub fn Text() -> Html {
    let (store, editor) = (use_store(), use_state(|| None::<Editor>));
    let (ready, loaded) = (Option::clone(&editor), editor.setter());
    let fault = store.history.now.draft.as_ref().and_then(|draft| draft.problem.as_ref());
    let go_to = fault.and_then(|problem| problem.place).zip(ready).map(|(place, editor)| {
        button("small", None, "Go to it", Callback::from(move |_| editor.reveal(place.line, place.column)))
    });
    html! {
        <div class="text">
            <div class="row">
                <FileButtons />
                if store.history.now.draft.is_none() {
                    <span class="muted synced">{ icon(Icon::Check) }{ "In step with the board" }</span>
                }
            </div>
            <CodeEditor
                setup={SETUP}
                text={store.history.now.shown_text().clone()}
                marks={marks(&store)}
                onchange={store.dispatch.reform(Action::Typed)}
                onready={move |editor| loaded.set(Some(editor))}
            />
            if let Some(problem) = fault {
                <div class="callout bad" role="alert">
                    <p>{ ui::problem(problem) }</p>
                    <div class="row">
                        { go_to }
                        { button("small", None, "Discard my changes", store.on(Action::DiscardDraft)) }
                    </div>
                </div>
            }
        </div>
    }
}

/// The problems whose places are places in the text that is shown.
fn marks(state: &State) -> Vec<Mark> {
    let (error, warnings) = match &state.history.now.draft {
        Some(draft) => (draft.problem.as_ref(), &[][..]),
        None if state.busy() => (None, &[][..]),
        None => (state.error(), &state.run.timeline.warnings[..]),
    };
    let all = error.map(|it| ("error", it)).into_iter().chain(warnings.iter().map(|it| ("warning", it)));
    all.filter_map(|(severity, problem)| {
        let place = problem.place?;
        Some(Mark { line: place.line, column: place.column, severity, message: problem.message.clone() })
    })
    .collect()
}
