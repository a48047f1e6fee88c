//! The dialog that lists the user's saved scenarios and the examples.

use super::files::FileButtons;
use crate::effects::Source;
use crate::examples::EXAMPLES;
use crate::saved::Saved;
use crate::state::{Action, Dialog};
use crate::store::{Dispatcher, use_dispatcher, use_saved_work};
use crate::ui::{self, Icon, Modal, button, icon_button};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

const MAX_TITLE_LETTERS: usize = 80;
/// The schedulers whose common questions have a section of examples.
const QUESTION_TOPICS: [&str; 2] = ["Nomad", "Kubernetes"];

#[component]
pub fn Library() -> Html {
    let dispatcher = use_dispatcher();
    let list = use_saved_work();
    // The key of the scenario whose Delete button waits for a second click.
    let key_to_delete = use_state(|| None::<String>);
    // The list stands above the examples. If it came later, it would push them out from under the pointer.
    let Some(saved_work) = &*list else { return Html::default() };
    let import = dispatcher.on(Action::open(Dialog::Import));
    let row = |saved| saved_row(&dispatcher, saved, &key_to_delete, list.setter());
    html! {
        <Modal title="Examples and saved work" wide=true>
            if !saved_work.is_empty() {
                <h3>{ "Saved in this browser" }</h3>
                <ul class="saved" aria-label="Saved work">{ for saved_work.iter().map(row) }</ul>
                <h3>{ "Examples" }</h3>
            }
            <div class="cards" role="group" aria-label="Examples">{ example_cards(&dispatcher, None) }</div>
            { for QUESTION_TOPICS.map(|topic| questions(&dispatcher, topic)) }
            if saved_work.is_empty() {
                <p class="muted">{ "Whatever you edit is saved in this browser, and listed here." }</p>
            }
            <footer>
                <div class="row wrap grow">
                    <FileButtons />
                    { button("small", Some(Icon::Grid), "Import a cluster", import) }
                </div>
            </footer>
        </Modal>
    }
}

fn questions(dispatcher: &Dispatcher, topic: &str) -> Html {
    let title = format!("Questions about {topic}");
    html! {
        <>
            <h3>{ &title }</h3>
            <div class="cards" role="group" aria-label={title.clone()}>{ example_cards(dispatcher, Some(topic)) }</div>
        </>
    }
}

/// Shows the examples that answer a question on a topic or, for `None`, those that are not questions.
fn example_cards(dispatcher: &Dispatcher, topic: Option<&str>) -> Html {
    let examples = EXAMPLES
        .iter()
        .enumerate()
        .filter(|(_, example)| example.asks_about() == topic);
    let cards = examples.map(|(index, example)| {
        html! {
            <button class="card" onclick={dispatcher.opens(Source::Example(index))}>
                <strong>{ example.title() }</strong>
                { " " }
                <span class="muted">{ example.about }</span>
            </button>
        }
    });
    cards.collect()
}

fn saved_row(
    dispatcher: &Dispatcher,
    saved: &Saved,
    key_to_delete: &UseStateHandle<Option<String>>,
    list: UseStateSetter<Option<Vec<Saved>>>,
) -> Html {
    let title = saved.name(MAX_TITLE_LETTERS);
    let key = &saved.key;
    let ask = ask_to_delete(key.clone(), key_to_delete.setter());
    html! {
        <li key={key.clone()}>
            <button class="card" onclick={dispatcher.opens(Source::Saved(key.clone()))}>
                <strong>{ &title }</strong>
                { " " }
                <span class="muted">{ &saved.about }</span>
                if saved.unsaved { <span class="tag bad">{ "not saved" }</span> }
                { " " }
                <time class="muted">{ local_time(saved.time) }</time>
            </button>
            if dispatcher.opener().autosave().is_open(saved) {
                <span class="tag">{ "open" }</span>
            } else if key_to_delete.as_ref() == Some(key) {
                { button("small danger", None, "Delete for good", delete(dispatcher, key.clone(), list)) }
            } else {
                { icon_button(Icon::Trash, format!("Delete {title}"), ask) }
            }
        </li>
    }
}

fn ask_to_delete(key: String, key_to_delete: UseStateSetter<Option<String>>) -> Callback<MouseEvent> {
    Callback::from(move |_| {
        key_to_delete.set(Some(key.clone()));
        ui::focus_soon(".saved .danger".into());
    })
}

/// Returns a handler that deletes a saved scenario, and then fetches the list again.
fn delete(dispatcher: &Dispatcher, key: String, list: UseStateSetter<Option<Vec<Saved>>>) -> Callback<MouseEvent> {
    let autosave = dispatcher.opener().autosave().clone();
    Callback::from(move |_| {
        let autosave = autosave.clone();
        let list = list.clone();
        let key = key.clone();
        spawn_local(async move {
            autosave.saved_work.delete(&key).await;
            list.set(Some(autosave.list().await));
        });
    })
}

/// Writes a time, given in milliseconds since 1970, as the user's locale does.
fn local_time(millis: f64) -> String {
    let style = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
    js_sys::Date::new(&millis.into()).to_locale_string("default", &style).into()
}
