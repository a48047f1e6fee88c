//! The scenario as YAML, in an editor.

use crate::dialogs::FileButtons;
use crate::edit::merge::Side;
use crate::state::{Action, Obstacle, State};
use crate::store::{Store, use_store};
use crate::ui::{self, CodeEditor, Editor, Icon, Mark, Setup, button, icon};
use yew::prelude::*;

const SETUP: Setup = Setup { label: "Scenario text", syntax: "yaml", placeholder: "" };

#[component]
pub fn Text() -> Html {
    let (store, editor) = (use_store(), use_state(|| None::<Editor>));
    let (ready, loaded) = (Option::clone(&editor), editor.setter());
    let obstacle = store.draft().and_then(|draft| draft.obstacle.as_ref());
    html! {
        <div class="text">
            <div class="row">
                <FileButtons />
                if store.draft().is_none() {
                    <span class="muted synced">{ icon(Icon::Check) }{ "In step with the board" }</span>
                }
            </div>
            // Each scenario gets an editor of its own, so that the editor's undo never reaches into the one before.
            <>
                <CodeEditor
                    key={store.open_count()}
                    setup={SETUP}
                    text={store.shown_text().clone()}
                    marks={marks(&store)}
                    onchange={store.reform(Action::Typed)}
                    onready={move |editor| loaded.set(Some(editor))}
                />
            </>
            if let Some(obstacle) = obstacle { { callout(&store, obstacle, ready) } }
        </div>
    }
}

/// Says why the draft was not accepted, and what can be done about it.
fn callout(store: &Store, obstacle: &Obstacle, editor: Option<Editor>) -> Html {
    let choice = |label, action| button("small", None, label, store.on(action));
    match obstacle {
        Obstacle::Error(problem) => {
            let go_to = problem.place.zip(editor).map(|(place, editor)| {
                button("small", None, "Go to it", Callback::from(move |_| editor.reveal(place.line, place.column)))
            });
            html! {
                <div class="callout bad" role="alert">
                    <p>{ ui::problem(problem) }</p>
                    <div class="row">{ go_to }{ choice("Discard my changes", Action::DiscardDraft) }</div>
                </div>
            }
        }
        Obstacle::Conflict(parts, _) => html! {
            <div class="callout" role="alert">
                <p>
                    { format!("This text and the board have both changed {}. ", parts.join(" and ")) }
                    { "Choose which wins there. All other changes are kept from both." }
                </p>
                <div class="row wrap">
                    { choice("Use the text's", Action::ResolveConflict(Side::Text)) }
                    { choice("Use the board's", Action::ResolveConflict(Side::Board)) }
                    { choice("Discard my changes", Action::DiscardDraft) }
                </div>
            </div>
        },
    }
}

/// The problems whose places are places in the text that is shown.
fn marks(state: &State) -> Vec<Mark> {
    let (error, warnings) = match state.draft() {
        Some(draft) => (draft.error(), &[][..]),
        None if state.is_busy() => (None, &[][..]),
        None => (state.error(), &state.run().timeline.warnings[..]),
    };
    let all = error
        .map(|it| ("error", it))
        .into_iter()
        .chain(warnings.iter().map(|it| ("warning", it)));
    all.filter_map(|(severity, problem)| {
        let place = problem.place?;
        Some(Mark {
            line: place.line,
            column: place.column,
            severity,
            message: problem.message.clone(),
        })
    })
    .collect()
}
