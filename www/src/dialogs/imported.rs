//! The dialog that follows an import. It says what the export left unknown, and lets the user keep node meta and
//! attributes that were left out because they might be secret.

use crate::state::{Action, Cue};
use crate::store::{Dispatcher, Same, use_store};
use crate::ui::{Modal, button, prose};
use placeground::import::{File, Imported};
use std::collections::BTreeSet;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub imported: Same<Imported>,
    /// The files of the export. They are dropped when this dialog closes, and are never saved.
    pub files: Same<Vec<File>>,
}

#[component]
pub fn Outcome(props: &Props) -> Html {
    let store = use_store();
    let ticked = use_state(BTreeSet::<String>::new);
    let imported = &props.imported.0;
    let meta: Vec<&String> = imported.meta_left_out().collect();
    let attributes: Vec<&String> = imported.scenario.left_out.attributes.iter().collect();
    let finish = if ticked.is_empty() {
        button("primary", None, "Show the board", store.on(Action::Dialog(None)))
    } else {
        let dispatcher = store.dispatcher().clone();
        let files = props.files.0.clone();
        let keys: Vec<String> = ticked.iter().cloned().collect();
        let onclick =
            Callback::from(move |_| spawn_local(import_again(dispatcher.clone(), files.to_vec(), keys.clone())));
        button("primary", None, format!("Keep {} more, and show the board", ticked.len()), onclick)
    };
    let run = store.run();
    html! {
        <Modal title="Your cluster is on the board">
            <p>{ format!("{}.", run.end.census(&run.timeline.words)) }</p>
            if !imported.unknown.is_empty() {
                <h3>{ "Unknown, or left out" }</h3>
                <ul class="warnings" aria-label="Unknown, or left out">
                    { for imported.unknown.iter().map(|sentence| html! { <li>{ prose(sentence) }</li> }) }
                </ul>
                <p class="muted">{ "This list stays at the head of the Text tab." }</p>
            } else if meta.is_empty() {
                <p class="callout good">{ "The export left nothing unknown." }</p>
            }
            if !meta.is_empty() {
                <h3>{ "Node meta that was left out" }</h3>
                <p class="muted">
                    { "No job's rule names these, and any may be a secret. \
                       Choose those that you need. What is kept goes into links and saved files." }
                </p>
                { checkboxes("Node meta to keep", &meta, &ticked) }
            }
            if !attributes.is_empty() {
                <details>
                    <summary>{ "Node attributes that were left out" }</summary>
                    { checkboxes("Node attributes to keep", &attributes, &ticked) }
                </details>
            }
            <footer>{ finish }</footer>
        </Modal>
    }
}

fn checkboxes(label: &'static str, keys: &[&String], ticked: &UseStateHandle<BTreeSet<String>>) -> Html {
    html! {
        <div class="left-out" role="group" aria-label={label}>{ for keys.iter().map(|key| checkbox(key, ticked)) }</div>
    }
}

fn checkbox(key: &str, ticked: &UseStateHandle<BTreeSet<String>>) -> Html {
    let onchange = {
        let ticked = ticked.clone();
        let key = key.to_owned();
        move |_| {
            let mut keys = BTreeSet::clone(&ticked);
            if !keys.remove(&key) {
                keys.insert(key.clone());
            }
            ticked.set(keys);
        }
    };
    html! {
        <label class="row">
            <input type="checkbox" checked={ticked.contains(key)} {onchange} />
            <code>{ key }</code>
        </label>
    }
}

/// Imports the same files again and keeps these keys, then gives the open scenario the nodes that result.
async fn import_again(dispatcher: Dispatcher, files: Vec<File>, keys: Vec<String>) {
    let outcome = match dispatcher.engine().import(files, keys).await {
        Ok(imported) => Action::edit(Cue::Stay, move |doc| {
            doc.nodes.clone_from(&imported.scenario.nodes);
            doc.left_out.clone_from(&imported.scenario.left_out);
        }),
        Err(problem) => Action::say(format!("Nothing more was kept: {problem}.")),
    };
    dispatcher.send(Action::Dialog(None).then(outcome));
}
