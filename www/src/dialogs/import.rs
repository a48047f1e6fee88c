//! The dialog that explains how to import a live cluster: how to export it, and where to put the files.

use super::copy::{CopyStatus, copy};
use super::files::PickFiles;
use crate::state::Action;
use crate::store::use_store;
use crate::ui::{Modal, button, prose};
use placeground::systems::{kubernetes, nomad};
use yew::prelude::*;

/// A scheduler that a cluster can be imported from.
struct System {
    name: &'static str,
    /// The preset under which its tab is the one that is shown first.
    preset: &'static str,
    instruction: &'static str,
    command: &'static str,
}

const SYSTEMS: &[System] = &[
    System {
        name: "Nomad",
        preset: "nomad",
        instruction: "Run this where `nomad` reaches your cluster. It only reads.",
        command: nomad::import::EXPORT_COMMAND,
    },
    System {
        name: "Kubernetes",
        preset: "kubernetes",
        instruction: "Run this where `kubectl` reaches your cluster. It only reads.",
        command: kubernetes::import::EXPORT_COMMAND,
    },
];

#[component]
pub fn Import() -> Html {
    let store = use_store();
    let matches_policy = |system: &System| system.preset.eq_ignore_ascii_case(&store.doc().policy.preset);
    let shown_tab = use_state(|| SYSTEMS.iter().position(matches_policy).unwrap_or(0));
    let status = use_state(CopyStatus::default);
    let system = &SYSTEMS[*shown_tab];
    let oncopy = {
        let status = status.setter();
        Callback::from(move |_| copy(system.command.into(), status.clone()))
    };
    let tab = |(index, system): (usize, &System)| {
        let is_selected = index == *shown_tab;
        let shown_tab = shown_tab.setter();
        let status = status.setter();
        let onclick = move |_| {
            shown_tab.set(index);
            status.set(CopyStatus::NotTried);
        };
        html! { <button role="tab" aria-selected={is_selected.to_string()} {onclick}>{ system.name }</button> }
    };
    html! {
        <Modal title="Import a cluster" wide=true>
            <p class="muted">
                { "Start from your own nodes and what runs on them, then try a deploy or a drain. \
                   It opens as a new scenario, and this one is kept." }
            </p>
            <div class="tabs" role="tablist" aria-label="Scheduler">{ for SYSTEMS.iter().enumerate().map(tab) }</div>
            <ol class="guide import">
                <li>
                    <p>{ prose(system.instruction) }</p>
                    <pre tabindex="0" role="group" aria-label="Export command">{ system.command }</pre>
                    <div class="row">
                        { button("small", Some(status.icon()), "Copy the command", oncopy) }
                        <span class="muted" aria-live="polite">
                            { status.message("Select it, and copy it with your keyboard.") }
                        </span>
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
