//! The tray under the cluster, where work waits if it found no node.

use crate::state::gestures;
use crate::store::{Store, use_store};
use crate::ui::{Icon, button, hue, icon};
use crate::words::{group_name, thousands};
use placeground::record::{GroupView, JobView};
use yew::prelude::*;

/// How many groups are listed at first, and how many each press of the button adds.
const LISTED_AT_FIRST: usize = 4;
const LISTED_PER_PRESS: usize = 200;

#[component]
pub fn Tray() -> Html {
    let store = use_store();
    let limit = use_state(|| LISTED_AT_FIRST);
    // If nothing ever waits, the tray has no need to follow the playhead.
    let has_pending = store.run().has_pending_work && store.shown().pending_total() > 0;
    html! {
        <div class="tray-row">
            if has_pending {
                { pending_work(&store, &limit) }
            }
        </div>
    }
}

fn pending_work(store: &Store, limit: &UseStateHandle<usize>) -> Html {
    let picture = store.shown();
    let groups = picture.pending().count();
    let unlisted = groups.saturating_sub(**limit);
    let is_expanded = **limit > LISTED_AT_FIRST && groups > LISTED_AT_FIRST;
    let chips = picture
        .pending()
        .take(**limit)
        .map(|(job, group, waiting)| chip(store, job, group, waiting));
    let limit_button = |label: String, new_limit: usize| {
        let limit = limit.setter();
        button("quiet", None, label, Callback::from(move |_| limit.set(new_limit)))
    };
    html! {
        <div class={classes!("tray", is_expanded.then_some("open"))} role="group" aria-label="Pending work">
            { icon(Icon::Clock) }
            <strong>{ format!("{} pending", thousands(picture.pending_total())) }</strong>
            <div class="waiting">{ for chips }</div>
            if unlisted > 0 {
                { limit_button(format!("and {} more", thousands(unlisted)), **limit + LISTED_PER_PRESS) }
            }
            if is_expanded {
                { limit_button("Show fewer".into(), LISTED_AT_FIRST) }
            }
        </div>
    }
}

/// Draws a button that asks why a group waits.
fn chip(store: &Store, job: &JobView, group: &GroupView, waiting: u32) -> Html {
    let name = group_name(job, group);
    let job = job.id;
    let group = group.id;
    let onclick = store.with(move |state, _| gestures::why_waiting(state, job, group, state.shown_position()));
    let class = classes!("chip", "job-chip", hue(store.run(), job));
    html! {
        <button {class} title={format!("Why does {name} wait?")} {onclick}>
            <span>{ &name }</span>
            { format!(" × {waiting}") }
        </button>
    }
}
