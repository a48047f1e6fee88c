//! Opening files, and saving one without its secrets.

use super::share::{LeftOut, use_shared};
use crate::browser;
use crate::engine::Engine;
use crate::state::{Action, Dialog, Panel, State};
use crate::store::{Store, use_store};
use crate::ui::{self, Icon, Modal, button, icon};
use placeground::problem::Problem;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

const SAVED_WHOLE: &str = "Saved whole, it is the text as you wrote it, with any secrets in it.";

#[component]
pub fn FileButtons() -> Html {
    let save = use_store().with(|state, _| match state.doc().holds_sources() || state.draft().is_some() {
        true => Some(Action::open(Dialog::Save)),
        false => download(state, &whole(state)),
    });
    html! {
        <><PickFiles label="Open file" style="small" />{ button("small", Some(Icon::Download), "Save file", save) }</>
    }
}

#[derive(PartialEq, Properties)]
pub struct PickFilesProps {
    pub label: &'static str,
    pub style: &'static str,
}

#[component]
pub fn PickFiles(props: &PickFilesProps) -> Html {
    let opener = use_store().dispatcher().opener().clone();
    let onchange = move |event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        input.files().inspect(|files| opener.take_files(files));
        input.set_value("");
    };
    html! {
        <label class={classes!("button", props.style)}>
            { icon(Icon::Folder) }
            { props.label }
            <input class="unseen" type="file" multiple=true accept=".yaml,.yml,.json,.hcl,.nomad" {onchange} />
        </label>
    }
}

/// Asks which text to save, where the scenario's own may hold secrets.
#[component]
pub fn Save() -> Html {
    let store = use_store();
    html! {
        <Modal title="Save as a file">
            if store.draft().is_some() { { save_draft(&store) } } else { <SaveRedacted /> }
        </Modal>
    }
}

/// A draft cannot be redacted, and the scenario on the board is not what the user has typed.
fn save_draft(store: &Store) -> Html {
    let show = Action::Dialog(None).then(Action::Show(Panel::Text));
    html! {
        <>
            <p class="callout">
                { "The text has changes that are not on the board yet, so it cannot be searched for secrets. \
                   Finish or discard them to save it without secrets." }
            </p>
            <p class="muted">{ SAVED_WHOLE }</p>
            <footer>
                { button("", None, "Save it whole", saving(store, whole(store))) }
                { button("primary", None, "Show the text", store.on(show)) }
            </footer>
        </>
    }
}

#[component]
fn SaveRedacted() -> Html {
    let (store, shared) = (use_store(), use_shared(None));
    let (keeps_comments, commented) = (use_state(|| false), use_state(|| None::<String>));
    let redacted = shared.as_ref().and_then(|shared| Some(shared.as_ref().ok()?.text.clone()));
    let (engine, answer) = (store.dispatcher().engine().clone(), commented.setter());
    use_effect_with((redacted.clone(), store.history().now.text.clone()), move |texts| {
        let (Some(redacted), own) = texts.clone() else { return };
        spawn_local(async move { answer.set(with_comments(&engine, &redacted, &own).await.ok()) });
    });
    let marks = |text: &String| text.matches('#').count();
    let commented = commented
        .as_ref()
        .filter(|&text| Some(marks(text)) > redacted.as_ref().map(marks));
    let text = commented.filter(|_| *keeps_comments).cloned().or(redacted);
    let toggled = keeps_comments.clone();
    let toggle = Callback::from(move |_| toggled.set(!*toggled));
    html! {
        <>
            <LeftOut />
            if let Some(Err(problem)) = &*shared {
                <p class="callout bad" role="alert">{ ui::problem(problem) }</p>
            } else if let Some(text) = &text {
                <pre tabindex="0" role="group" aria-label="What the file holds">{ text }</pre>
            } else {
                <p class="muted">{ "Making the file…" }</p>
            }
            if commented.is_some() {
                <label class="row">{ ui::switch("Keep my comments", *keeps_comments, toggle) }{ "Keep my comments" }</label>
                <p class="muted">
                    { "Your comments are left out unless you keep them, since they cannot be searched for secrets. \
                       Those inside a jobspec or manifest are always left out." }
                </p>
            }
            <p class="muted">{ SAVED_WHOLE }</p>
            <footer>
                { button("", None, "Save it whole", saving(&store, whole(&store))) }
                if let Some(text) = text {
                    { button("primary", Some(Icon::Download), "Save without secrets", saving(&store, text)) }
                }
            </footer>
        </>
    }
}

/// The redacted scenario, written over the user's own text so that it has that text's comments.
async fn with_comments(engine: &Engine, redacted: &str, own: &str) -> Result<String, Problem> {
    engine.print(&engine.parse(redacted).await?.scenario, own).await
}

/// A handler that closes the dialog and downloads this text.
fn saving(store: &Store, text: String) -> Callback<MouseEvent> {
    store.with(move |state, _| {
        Some(Action::All([Action::Dialog(None)].into_iter().chain(download(state, &text)).collect()))
    })
}

/// The user's own text. If the worker has not written the latest edits into it, the scenario as JSON.
fn whole(state: &State) -> String {
    let now = &state.history().now;
    let ahead = (now.text_lags && state.draft().is_none())
        .then(|| browser::json(&*now.doc))
        .flatten();
    ahead.unwrap_or_else(|| state.shown_text().to_string())
}

/// Returns what to say if it fails.
fn download(state: &State, text: &str) -> Option<Action> {
    ui::download(&state.doc().title, "yaml", text)
}
