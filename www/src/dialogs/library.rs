//! The examples, the user's saved scenarios, and files.

use crate::effects::Source;
use crate::examples::{EXAMPLES, Example};
use crate::saved::{self, Saved};
use crate::state::Action;
use crate::store::{Store, use_store};
use crate::ui::{Icon, Modal, button, icon, icon_button};
use crate::{browser, words};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[component]
pub fn Library() -> Html {
    let (store, kept, doomed) = (use_store(), use_state(saved::all), use_state(|| None::<String>));
    let example = |(index, example): (usize, &Example)| {
        html! {
            <button class="card" onclick={store.opens(Source::Example(index))}>
                <strong>{ example.title() }</strong>
                { " " }
                <span class="muted">{ example.about }</span>
            </button>
        }
    };
    let entry = |saved: &Saved| {
        let title = words::clipped(if saved.title.is_empty() { "Untitled" } else { &saved.title }, 80);
        let time = String::from(js_sys::Date::new(&saved.time.into()).to_locale_string("default", &JsValue::UNDEFINED));
        let (kept, ask, entry, key) = (kept.clone(), doomed.clone(), saved.clone(), saved.key.clone());
        let delete = Callback::from(move |_| {
            entry.delete();
            kept.set(saved::all());
        });
        let doom = Callback::from(move |_| ask.set(Some(key.clone())));
        html! {
            <li key={saved.key.clone()}>
                <button class="card" onclick={store.opens(Source::Saved(saved.clone()))}>
                    <strong>{ &title }</strong>
                    { " " }
                    <span class="muted">{ time }</span>
                </button>
                if store.opener.is_open(saved) {
                    <span class="tag">{ "open" }</span>
                } else if doomed.as_ref() == Some(&saved.key) {
                    { button("small danger", None, "Delete for good", delete) }
                } else {
                    { icon_button(Icon::Trash, format!("Delete {title}"), doom) }
                }
            </li>
        }
    };
    html! {
        <Modal title="Examples and saved work" wide=true>
            <div class="cards" role="group" aria-label="Examples">{ for EXAMPLES.iter().enumerate().map(example) }</div>
            <h3>{ "Saved in this browser" }</h3>
            if kept.is_empty() {
                <p class="muted">{ "Nothing yet. Whatever you edit is kept here by itself." }</p>
            } else {
                <ul class="saved" aria-label="Saved work">{ for kept.iter().map(entry) }</ul>
            }
            <footer><div class="row grow"><FileButtons /></div></footer>
        </Modal>
    }
}

#[component]
pub fn FileButtons() -> Html {
    let store = use_store();
    let opener = store.opener.clone();
    let onchange = move |event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| opener.open(Source::File(file)));
        input.set_value("");
    };
    let save = move |_| spawn_local(save(store.clone()));
    html! {
        <>
            <label class="button small">
                { icon(Icon::Folder) }
                { "Open file" }
                <input class="unseen" type="file" accept=".yaml,.yml,.json" {onchange} />
            </label>
            { button("small", Some(Icon::Download), "Save file", save.into()) }
        </>
    }
}

/// Saves the text as it was written, unless it holds what a link would leave out.
async fn save(store: Store) {
    let now = &store.history.now;
    let mut text = now.shown_text().to_string();
    if now.draft.is_none()
        && let Ok(shared) = store.engine.share(&now.doc, None).await
        && store.engine.parse(&shared.text).await.is_ok_and(|redacted| redacted.scenario.steps != now.doc.steps)
    {
        text = shared.text;
        store.send(Action::say("Like a link, the file leaves out what has no bearing on placement, such as secrets."));
    }
    if browser::download(&now.doc.title, "yaml", &text).is_err() {
        store.send(Action::say("The browser would not save the file."));
    }
}
