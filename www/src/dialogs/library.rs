//! The examples, the user's saved scenarios, and files.

use crate::effects::Source;
use crate::examples::{EXAMPLES, Example};
use crate::saved::Saved;
use crate::state::{Action, Dialog};
use crate::store::use_store;
use crate::ui::{self, Icon, Modal, button, icon_button};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// The list of saved work, once the store has given it.
#[hook]
pub fn use_saved_work() -> UseStateHandle<Option<Vec<Saved>>> {
    let (keeper, listed) = (use_store().dispatcher().opener().autosave().clone(), use_state(|| None));
    let answer = listed.setter();
    use_effect_with((), move |()| {
        spawn_local(async move {
            keeper.finish_saving().await;
            answer.set(Some(keeper.saved_work.list().await));
        });
    });
    listed
}

#[component]
pub fn Library() -> Html {
    let (store, listed, doomed) = (use_store(), use_saved_work(), use_state(|| None::<String>));
    // The list stands above the examples, and would push them from under the pointer if it came later.
    let Some(kept) = &*listed else { return Html::default() };
    let example = |(index, example): (usize, &Example)| {
        html! {
            <button class="card" onclick={store.opens(Source::Example(index))}>
                <strong>{ example.title() }</strong>
                { " " }
                <span class="muted">{ example.about }</span>
            </button>
        }
    };
    let cards = |system: Option<&str>| -> Html {
        EXAMPLES
            .iter()
            .enumerate()
            .filter(|(_, it)| it.asks_about() == system)
            .map(example)
            .collect()
    };
    let questions = |system: &'static str| {
        let title = format!("Questions about {system}");
        html! {
            <>
                <h3>{ &title }</h3>
                <div class="cards" role="group" aria-label={title.clone()}>{ cards(Some(system)) }</div>
            </>
        }
    };
    let entry = |saved: &Saved| {
        let (title, keeper) = (saved.name(80), store.dispatcher().opener().autosave().clone());
        let style = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
        let time = String::from(js_sys::Date::new(&saved.time.into()).to_locale_string("default", &style));
        let (listed, deleted) = (listed.setter(), saved.key.clone());
        let delete = Callback::from(move |_| {
            let (keeper, listed, key) = (keeper.clone(), listed.clone(), deleted.clone());
            spawn_local(async move {
                keeper.saved_work.delete(&key).await;
                keeper.finish_saving().await;
                listed.set(Some(keeper.saved_work.list().await));
            });
        });
        let (ask, key) = (doomed.clone(), saved.key.clone());
        let doom = Callback::from(move |_| {
            ask.set(Some(key.clone()));
            ui::focus_soon(".saved .danger".into());
        });
        html! {
            <li key={saved.key.clone()}>
                <button class="card" onclick={store.opens(Source::Saved(saved.key.clone()))}>
                    <strong>{ &title }</strong>
                    { " " }
                    <span class="muted">{ &saved.about }</span>
                    if saved.unsaved { <span class="tag bad">{ "not saved" }</span> }
                    { " " }
                    <time class="muted">{ time }</time>
                </button>
                if store.dispatcher().opener().autosave().is_open(saved) {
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
            if !kept.is_empty() {
                <h3>{ "Saved in this browser" }</h3>
                <ul class="saved" aria-label="Saved work">{ for kept.iter().map(entry) }</ul>
                <h3>{ "Examples" }</h3>
            }
            <div
                class="cards"
                role="group"
                aria-label="Examples"
            >
                { cards(None) }
            </div>
            { for ["Nomad", "Kubernetes"].map(questions) }
            if kept.is_empty() {
                <p class="muted">{ "Whatever you edit is saved in this browser, and listed here." }</p>
            }
            <footer>
                <div class="row wrap grow">
                    <super::FileButtons />
                    { button("small", Some(Icon::Grid), "Import a cluster", store.on(Action::open(Dialog::Import))) }
                </div>
            </footer>
        </Modal>
    }
}
