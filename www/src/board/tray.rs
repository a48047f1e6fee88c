//! The tray under the cluster, where the work that found no node waits.

use crate::state::gestures;
use crate::store::use_store;
use crate::ui::{Icon, button, hue, icon};
use crate::words::{self, thousands};
use yew::prelude::*;

/// How many groups are listed at first, and how many more at each asking.
const FIRST: usize = 4;
const MORE: usize = 200;

#[component]
pub fn Tray() -> Html {
    let store = use_store();
    let listed = use_state(|| FIRST);
    let picture = store.shown();
    let total = picture.pending_total();
    let groups = picture.pending().count();
    let items = picture.pending().take(*listed).map(|(job, group, waiting)| {
        let name = words::group_name(job, group);
        let (owner, id) = (job.id, group.id);
        let onclick = store.with(move |state, _| gestures::why_waiting(state, owner, id, state.shown_position()));
        let class = classes!("chip", "job-chip", hue(store.run(), job.id));
        html! {
            <button {class} title={format!("Why does {name} wait?")} {onclick}>
                <span>{ &name }</span>{ format!(" × {waiting}") }
            </button>
        }
    });
    let unlisted = groups.saturating_sub(*listed);
    let is_open = *listed > FIRST && groups > FIRST;
    let list = |label: String, count: usize| {
        let listed = listed.setter();
        button("quiet", None, label, Callback::from(move |_| listed.set(count)))
    };
    html! {
        <div class="tray-row">
            if total > 0 {
                <div class={classes!("tray", is_open.then_some("open"))} role="group" aria-label="Pending work">
                    { icon(Icon::Clock) }
                    <strong>{ format!("{} pending", thousands(total)) }</strong>
                    <div class="waiting">{ for items }</div>
                    if unlisted > 0 { { list(format!("and {} more", thousands(unlisted)), *listed + MORE) } }
                    if is_open { { list("Show fewer".into(), FIRST) } }
                </div>
            }
        </div>
    }
}
