//! Importing a live cluster: how to export it, and where to put the files.

use super::files::PickFiles;
use crate::state::Action;
use crate::store::use_store;
use crate::ui::{self, Icon, Modal, button, prose};
use placeground::import::export;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

struct System {
    name: &'static str,
    needs: &'static str,
    command: &'static str,
}

const SYSTEMS: &[System] = &[
    System {
        name: "Nomad",
        needs: "Run this where `nomad` reaches your cluster. It only reads.",
        command: export::NOMAD,
    },
    System {
        name: "Kubernetes",
        needs: "Run this where `kubectl` reaches your cluster. It only reads.",
        command: export::KUBERNETES,
    },
];

#[component]
pub fn Import() -> Html {
    let (store, copied) = (use_store(), use_state(|| None::<bool>));
    let is_current = |system: &System| system.name.eq_ignore_ascii_case(&store.doc().policy.preset);
    let shown = use_state(|| SYSTEMS.iter().position(is_current).unwrap_or(0));
    let (system, outcome) = (&SYSTEMS[*shown], copied.setter());
    let copy = Callback::from(move |_| {
        let outcome = outcome.clone();
        spawn_local(async move { outcome.set(Some(ui::copy(system.command).await)) });
    });
    let tab = |(index, system): (usize, &System)| {
        let (selected, show, copied) = ((index == *shown).to_string(), shown.setter(), copied.setter());
        let onclick = move |_| {
            show.set(index);
            copied.set(None);
        };
        html! { <button role="tab" aria-selected={selected} {onclick}>{ system.name }</button> }
    };
    let picture = if *copied == Some(true) { Icon::Check } else { Icon::Copy };
    let status = copied.map(|done| {
        if done {
            "Copied."
        } else {
            "Select it, and copy it with your keyboard."
        }
    });
    html! {
        <Modal title="Import a cluster" wide=true>
            <p class="muted">
                { "Start from your own nodes and what runs on them, then try a deploy or a drain. \
                   It opens as a new scenario, and this one is kept." }
            </p>
            <div class="tabs" role="tablist" aria-label="Scheduler">{ for SYSTEMS.iter().enumerate().map(tab) }</div>
            <ol class="guide import">
                <li>
                    <p>{ prose(system.needs) }</p>
                    <pre tabindex="0" role="group" aria-label="Export command">{ system.command }</pre>
                    <div class="row">
                        { button("small", Some(picture), "Copy the command", copy) }
                        <span class="muted" aria-live="polite">{ status }</span>
                    </div>
                </li>
                <li>
                    <p>
                        { prose("Drop `cluster.json` on this page. Several files will do, as will part of an export.") }
                    </p>
                    <div class="empty">
                        <PickFiles label="Choose files" style="primary" />
                        <p>{ "They are read in your browser, and only what bears on placement is kept." }</p>
                    </div>
                </li>
            </ol>
            <footer>{ button("", None, "Cancel", store.on(Action::Dialog(None))) }</footer>
        </Modal>
    }
}
