//! The Text panel, which shows the scenario as YAML in an editor.

use crate::dialogs::FileButtons;
use crate::edit::merge::Side;
use crate::state::{Action, Obstacle, State};
use crate::store::{Store, use_store};
use crate::ui::{self, CodeEditor, Editor, Icon, Mark, Setup, button, icon};
use placeground::problem::Problem;
use yew::prelude::*;

const SETUP: Setup = Setup { label: "Scenario text", syntax: "yaml", placeholder: "" };

#[component]
pub fn Text() -> Html {
    let store = use_store();
    let editor = use_state(|| None::<Editor>);
    let set_editor = editor.setter();
    html! {
        <div class="text">
            <div class="row">
                <FileButtons />
                if store.draft().is_none() {
                    <span class="muted synced">{ icon(Icon::Check) }{ "In step with the board" }</span>
                }
            </div>
            // The key gives each scenario an editor of its own, so that the editor's undo never reaches into the one
            // before. A key has no effect beside elements that have none, which is why it is in a fragment.
            <>
                <CodeEditor
                    key={store.open_count()}
                    setup={SETUP}
                    text={store.shown_text().clone()}
                    marks={marks(&store)}
                    onchange={store.reform(Action::Typed)}
                    onready={move |editor| set_editor.set(Some(editor))}
                />
            </>
            if let Some(obstacle) = store.draft().and_then(|draft| draft.obstacle.as_ref()) {
                { callout(&store, obstacle, Option::clone(&editor)) }
            }
        </div>
    }
}

/// Says why the draft was not accepted, and what can be done about it.
fn callout(store: &Store, obstacle: &Obstacle, editor: Option<Editor>) -> Html {
    let choice = |label, action| button("small", None, label, store.on(action));
    let discard = choice("Discard my changes", Action::DiscardDraft);
    match obstacle {
        Obstacle::Error(problem) => {
            let go_to_error = problem.place.zip(editor).map(|(place, editor)| {
                button("small", None, "Go to it", Callback::from(move |_| editor.reveal(place.line, place.column)))
            });
            html! {
                <div class="callout bad" role="alert">
                    <p>{ ui::problem(problem) }</p>
                    <div class="row">{ go_to_error }{ discard }</div>
                </div>
            }
        }
        Obstacle::Conflict(conflicts, _) => html! {
            <div class="callout" role="alert">
                <p>
                    { format!("This text and the board have both changed {}. ", conflicts.join(" and ")) }
                    { "Choose which wins there. All other changes are kept from both." }
                </p>
                <div class="row wrap">
                    { choice("Use the text's", Action::ResolveConflict(Side::Text)) }
                    { choice("Use the board's", Action::ResolveConflict(Side::Board)) }
                    { discard }
                </div>
            </div>
        },
    }
}

/// Returns the problems whose line numbers belong to the text that is shown.
fn marks(state: &State) -> Vec<Mark> {
    if let Some(draft) = state.draft() {
        return draft.error().and_then(|error| mark("error", error)).into_iter().collect();
    }
    // The run is still that of an older text.
    if state.is_busy() {
        return Vec::new();
    }
    let error = state.error().and_then(|error| mark("error", error));
    let warnings = state
        .run()
        .timeline
        .warnings
        .iter()
        .filter_map(|warning| mark("warning", warning));
    error.into_iter().chain(warnings).collect()
}

fn mark(severity: &'static str, problem: &Problem) -> Option<Mark> {
    let place = problem.place?;
    Some(Mark {
        line: place.line,
        column: place.column,
        severity,
        message: problem.message.clone(),
    })
}
