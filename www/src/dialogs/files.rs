//! Opening files, and saving one without its secrets.

use super::share::{LeftOut, use_shared};
use crate::browser;
use crate::state::{Action, Dialog, State};
use crate::store::use_store;
use crate::ui::{self, Icon, Modal, button, icon};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[component]
pub fn FileButtons() -> Html {
    let save = use_store().with(|state, _| {
        let now = &state.history.now;
        match now.doc.holds_sources() || now.draft.is_some() {
            true => Some(Action::open(Dialog::Save)),
            false => download(state, &whole(state)),
        }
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
    let opener = use_store().opener;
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
    let (store, shared) = (use_store(), use_shared(None));
    let saving = |text: String| {
        store.with(move |state, _| {
            Some(Action::All([Action::Dialog(None)].into_iter().chain(download(state, &text)).collect()))
        })
    };
    let whole = saving(whole(&store));
    html! {
        <Modal title="Save as a file">
            if store.history.now.draft.is_some() {
                <p class="callout">
                    { "The text has an error, so it cannot be searched for secrets. \
                       Below is the last version that could be read." }
                </p>
            }
            <LeftOut/>
            { match &*shared {
                None => html! { <p class="muted">{ "Making the file…" }</p> },
                Some(Err(problem)) => html! { <p class="callout bad" role="alert">{ ui::problem(problem) }</p> },
                Some(Ok(shared)) => html! {
                    <pre tabindex="0" role="group" aria-label="What the file holds">{ &shared.text }</pre>
                },
            } }
            <p class="muted">{ "Saved whole, it is the text as you wrote it, with any secrets in it." }</p>
            <footer>
                { button("", None, "Save it whole", whole) }
                if let Some(Ok(shared)) = &*shared {
                    { button("primary", Some(Icon::Download), "Save without secrets", saving(shared.text.clone())) }
                }
            </footer>
        </Modal>
    }
}

/// The user's own text. If the worker has not written the latest edits into it, the scenario as JSON.
fn whole(state: &State) -> String {
    let now = &state.history.now;
    let ahead = (now.text_lags && now.draft.is_none()).then(|| browser::json(&*now.doc)).flatten();
    ahead.unwrap_or_else(|| now.shown_text().to_string())
}

/// Returns what to say if it fails.
fn download(state: &State, text: &str) -> Option<Action> {
    browser::download(&state.doc().title, "yaml", text)
        .err()
        .map(|_| Action::say("The browser would not save the file."))
}
