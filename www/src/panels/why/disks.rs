//! Explains one disk, and lists them all.

use super::widgets::{List, alloc_chips, heading};
use crate::state::{Action, Cue, State, Subject, gestures};
use crate::store::Store;
use crate::ui::{Icon, button, icon, prose};
use crate::words::{capitalized, volume_facts};
use placeground::record::{Reach, VolumeView, count, short_key};
use yew::prelude::*;

const MAX_DISKS_WITHOUT_SCROLLING: usize = 30;

pub fn one(store: &Store) -> Html {
    let name = store.selected_volume().unwrap_or_default();
    let picture = store.picture();
    let Some(volume) = picture.volume(name) else {
        return heading("This disk does not exist at this point of the run", name);
    };
    let users: Vec<_> = picture.volume_users(name).map(|alloc| alloc.id).collect();
    let is_unbound = volume.reach == Reach::Unbound;
    let is_confined = !is_unbound && volume.reach != Reach::Anywhere;
    html! {
        <>
            { heading(if is_unbound { "A claim with no disk" } else { "Disk" }, name) }
            <p class="lead">{ format!("{}.", capitalized(&volume_facts(volume))) }</p>
            <p>{ prose(&volume.details) }</p>
            if users.is_empty() {
                <p class="muted">{ "Nothing uses it now." }</p>
            } else {
                { alloc_chips(store, "Used by", &users) }
            }
            if is_confined {
                <p class="tip">{ "A disk does not move. Whatever uses it can run only on a node that reaches it." }</p>
            }
            <div class="row wrap">
                if let Some(label) = label_to_group_by(store, volume) {
                    { grouping_button(store, label) }
                }
                { button("small", Some(Icon::Disk), "All disks", store.on(gestures::ask_about(Subject::Volumes))) }
            </div>
        </>
    }
}

/// Returns the label that a disk is bound by, unless the board is grouped by it already or cannot be changed.
fn label_to_group_by(state: &State, volume: &VolumeView) -> Option<String> {
    let Reach::Labels(pairs) = &volume.reach else { return None };
    let (key, _) = pairs.last()?;
    let is_grouped = state.doc().board.group_by.as_deref().map(short_key) == Some(short_key(key));
    (!is_grouped && !state.is_locked()).then(|| key.clone())
}

/// Offers to group an ungrouped board, on which a disk seems to belong to whichever node happens to be above it.
pub fn grouping_offer(store: &Store) -> Html {
    let label = store
        .picture()
        .volumes()
        .find_map(|volume| label_to_group_by(store, volume));
    html! {
        if let Some(label) = label.filter(|_| store.doc().board.group_by.is_none()) {
            <p>{ "Some disks can be reached from only a part of the cluster." }</p>
            <div class="row">{ grouping_button(store, label) }</div>
        }
    }
}

fn grouping_button(store: &Store, label: String) -> Html {
    let text = format!("Group nodes by {}", short_key(&label));
    let group = Action::edit(Cue::Stay, move |doc| doc.board.group_by = Some(label.clone()));
    button("small", Some(Icon::Grid), text, store.on(group))
}

pub fn all(store: &Store) -> Html {
    let volumes: Vec<_> = store
        .picture()
        .volumes()
        .map(|volume| (volume.name.clone(), volume_facts(volume)))
        .collect();
    let total = volumes.len();
    let dispatcher = store.dispatcher().clone();
    let item = Callback::from(move |row: usize| {
        let (name, facts) = &volumes[row];
        let chosen = name.clone();
        let onclick = dispatcher.with(move |state, _| gestures::ask_about_volume(state, &chosen));
        html! { <li key={row}><button {onclick}><span><b>{ name }</b>{ " " }{ facts }</span></button></li> }
    });
    let list = List {
        label: "Disks",
        count: total,
        max_without_scrolling: MAX_DISKS_WITHOUT_SCROLLING,
        follows_end: false,
        item,
    };
    html! { <>{ heading("At the playhead", &count(total, "disk")) }{ list.view() }</> }
}

/// Names some disks, each on a button that selects it.
pub fn chips(store: &Store, volumes: &[&VolumeView]) -> Html {
    let chips = volumes.iter().map(|volume| {
        let name = volume.name.clone();
        let onclick = store.with(move |state, _| gestures::ask_about_volume(state, &name));
        let text = format!("{}, {}", volume.name, volume.reach.describe());
        html! {
            <button class="chip disk-chip" title={text.clone()} {onclick}>
                { icon(Icon::Disk) }
                <span>{ text }</span>
            </button>
        }
    });
    html! {
        if !volumes.is_empty() {
            <div class="row wrap" role="group" aria-label="Its disks">{ for chips }</div>
        }
    }
}
