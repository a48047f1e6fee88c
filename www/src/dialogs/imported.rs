//! What an import came to: what the export left unknown, and the node meta that was left out and can be kept.

use crate::state::{Action, Cue};
use crate::store::{Same, Store, use_store};
use crate::ui::{Modal, button, prose};
use placeground::import::{File, Imported};
use std::collections::BTreeSet;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub imported: Same<Imported>,
    /// The export. It is let go with this dialog, and is never saved.
    pub files: Same<Vec<File>>,
}

#[component]
pub fn Outcome(props: &Props) -> Html {
    let store = use_store();
    let ticked = use_state(BTreeSet::<String>::new);
    let imported = &props.imported.0;
    let meta: Vec<&String> = imported.meta_left_out().collect();
    let attributes: Vec<&String> = imported.scenario.left_out.attributes.iter().collect();
    let (label, finish) = match ticked.len() {
        0 => ("Show the board".into(), store.on(Action::Dialog(None))),
        more => (format!("Keep {more} more, and show the board"), keep(&store, &props.files.0, &ticked)),
    };
    html! {
        <Modal title="Your cluster is on the board">
            <p>{ format!("{}.", store.run().end.census(&store.run().timeline.words)) }</p>
            if !imported.unknown.is_empty() {
                <h3>{ "Unknown, or left out" }</h3>
                <ul class="warnings" aria-label="Unknown, or left out">
                    { for imported.unknown.iter().map(|it| html! { <li>{ prose(it) }</li> }) }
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
                { choices("Node meta to keep", &meta, &ticked) }
            }
            if !attributes.is_empty() {
                <details>
                    <summary>{ "Node attributes that were left out" }</summary>
                    { choices("Node attributes to keep", &attributes, &ticked) }
                </details>
            }
            <footer>{ button("primary", None, label, finish) }</footer>
        </Modal>
    }
}

fn choices(label: &'static str, keys: &[&String], ticked: &UseStateHandle<BTreeSet<String>>) -> Html {
    let choice = |&key: &&String| {
        let (handle, own) = (ticked.clone(), key.clone());
        let onchange = move |_| {
            let mut keys = BTreeSet::clone(&handle);
            if !keys.remove(&own) {
                keys.insert(own.clone());
            }
            handle.set(keys);
        };
        html! { <label class="row"><input type="checkbox" checked={ticked.contains(key)} {onchange} /><code>{ key }</code></label> }
    };
    html! { <div class="left-out" role="group" aria-label={label}>{ for keys.iter().map(choice) }</div> }
}

/// Imports the same files again, and gives the open scenario the nodes that come of that.
fn keep<E>(store: &Store, files: &Rc<Vec<File>>, keys: &BTreeSet<String>) -> Callback<E> {
    let (store, files, keys) = (store.clone(), files.clone(), Vec::from_iter(keys.clone()));
    Callback::from(move |_| {
        let (store, files, keys) = (store.clone(), files.to_vec(), keys.clone());
        spawn_local(async move {
            let outcome = match store.dispatcher().engine().import(files, keys).await {
                Ok(fuller) => Action::edit(Cue::Stay, move |doc| {
                    doc.nodes.clone_from(&fuller.scenario.nodes);
                    doc.left_out.clone_from(&fuller.scenario.left_out);
                }),
                Err(problem) => Action::say(format!("Nothing more was kept: {problem}.")),
            };
            store.dispatcher().send(Action::Dialog(None).then(outcome));
        });
    })
}
