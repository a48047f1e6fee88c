//! The trays under the cluster: one for work that waits for a node, and one for work that a rule refuses to make.

use super::text::without_namespace;
use crate::state::{State, Subject, gestures};
use crate::store::{Store, use_store};
use crate::ui::{Icon, button, hue, icon};
use crate::words::{capitalized, group_name, thousands};
use placeground::record::{GroupView, JobView, Picture, WithheldKind};
use yew::prelude::*;

/// How many groups are listed at first, and how many each press of the button adds.
const LISTED_AT_FIRST: usize = 4;
const LISTED_PER_PRESS: usize = 200;

/// Some allocations of one group that are on no node.
pub struct Unplaced<'a> {
    pub job: &'a JobView,
    group: &'a GroupView,
    pub count: u32,
    /// What keeps them from the scheduler, and the name of that rule. It is `None` if they found no node.
    withheld: Option<(WithheldKind, &'a str)>,
}

impl Unplaced<'_> {
    pub fn name(&self) -> String {
        group_name(self.job, self.group)
    }

    /// Returns what follows the name: the count and, for work that is withheld, what withholds it.
    pub fn detail(&self) -> String {
        match self.withheld {
            None => format!(" × {}", self.count),
            Some((WithheldKind::Gated, _)) => format!(" × {}, gated", self.count),
            Some((WithheldKind::Refused, rule)) => format!(" × {} by {rule}", self.count),
        }
    }
}

/// The contents of one tray.
pub struct Heap<'a> {
    /// The word for its work.
    pub word: &'static str,
    pub icon: Icon,
    pub items: Vec<Unplaced<'a>>,
}

impl Heap<'_> {
    /// Returns a title such as `3 pending`.
    pub fn title(&self) -> String {
        let total: u64 = self.items.iter().map(|item| u64::from(item.count)).sum();
        format!("{} {}", thousands(total), self.word)
    }
}

/// Returns the pending work and then the refused work, without whichever there is none of.
pub fn heaps(picture: &Picture) -> Vec<Heap<'_>> {
    let mut pending = Heap { word: "pending", icon: Icon::Clock, items: Vec::new() };
    let mut refused = Heap { word: "refused", icon: Icon::Ban, items: Vec::new() };
    for (job, group, waiting) in picture.pending() {
        let gated = picture.withheld_of(group.id).iter().filter(|work| !work.is_refused());
        let count = waiting.saturating_sub(gated.map(|work| work.count).sum());
        if count > 0 {
            pending.items.push(Unplaced { job, group, count, withheld: None });
        }
    }
    for (job, group, work) in picture.withheld() {
        let heap = if work.is_refused() { &mut refused } else { &mut pending };
        heap.items
            .push(Unplaced { job, group, count: work.count, withheld: Some((work.kind, &work.rule)) });
    }
    [pending, refused]
        .into_iter()
        .filter(|heap| !heap.items.is_empty())
        .collect()
}

#[component]
pub fn Tray() -> Html {
    let store = use_store();
    let limit = use_state(|| LISTED_AT_FIRST);
    // If nothing ever waits, the tray has no need to follow the playhead.
    let picture = store.run().has_pending_work.then(|| store.shown());
    let heaps = picture.as_deref().map(heaps).unwrap_or_default();
    html! { <div class="tray-row">{ for heaps.iter().map(|heap| tray(&store, heap, &limit)) }</div> }
}

fn tray(store: &Store, heap: &Heap, limit: &UseStateHandle<usize>) -> Html {
    let unlisted = heap.items.len().saturating_sub(**limit);
    let is_expanded = **limit > LISTED_AT_FIRST && heap.items.len() > LISTED_AT_FIRST;
    let is_crowded = !is_expanded && heap.items.len() >= LISTED_AT_FIRST;
    let chips = heap.items.iter().take(**limit).map(|item| chip(store, item, is_crowded));
    let limit_button = |label: String, new_limit: usize| {
        let limit = limit.setter();
        button("quiet", None, label, Callback::from(move |_| limit.set(new_limit)))
    };
    let class = classes!("tray", heap.word, is_expanded.then_some("open"));
    html! {
        <div key={heap.word} {class} role="group" aria-label={format!("{} work", capitalized(heap.word))}>
            { icon(heap.icon) }
            <strong>{ heap.title() }</strong>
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

/// Draws a button that asks why a group's work is on no node. In a crowded tray, only its tooltip has the namespace.
fn chip(store: &Store, item: &Unplaced, is_crowded: bool) -> Html {
    let name = item.name();
    let job = item.job.id;
    let group = item.group.id;
    let is_withheld = item.withheld.is_some();
    let ask = move |state: &State, _| {
        Some(if is_withheld {
            gestures::ask_about(Subject::Withheld(group))
        } else {
            gestures::why_waiting(state, group, state.shown_position())
        })
    };
    let title = match item.withheld {
        Some((WithheldKind::Refused, _)) => format!("Why is {name} refused?"),
        _ => format!("Why does {name} wait?"),
    };
    html! {
        <button class={classes!("chip", "job-chip", hue(store.run(), job))} {title} onclick={store.with(ask)}>
            <span>{ if is_crowded { without_namespace(&name, 0) } else { &name } }</span>
            if is_withheld {
                <span>{ item.detail() }</span>
            } else {
                { item.detail() }
            }
        </button>
    }
}
