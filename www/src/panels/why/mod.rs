//! The answer to "why?" for whatever is selected or playing: a placement, a stop, a step or a node.

mod node;
mod placement;
mod reservations;
mod scores;
mod stages;
mod start;
mod step;
mod summary;

pub use summary::placement_summary;

use crate::state::{Action, Subject, gestures};
use crate::store::{Store, use_store};
use crate::ui::{Window, button, hue, prose};
use crate::words::thousands;
use placeground::model::AllocId;
use placeground::record::EventKind;
use std::ops::Range;
use yew::prelude::*;

const ALLOCS_NAMED: usize = 24;

#[component]
pub fn Why() -> Html {
    let (store, panel) = (use_store(), use_node_ref());
    let scrolled = panel.clone();
    use_effect_with((store.selected(), store.focus()), move |_| {
        scrolled.cast::<web_sys::Element>().inspect(|panel| panel.set_scroll_top(0));
    });
    let shows_start = store.shows_start() && store.lesson().is_none();
    let body = match (store.subject(), store.focus()) {
        (_, Some(node)) if store.moment().is_none() => node::summary(&store, node),
        (None, _) if shows_start => start::view(&store),
        (Some(Subject::Step(step)), _) if shows_start && store.step() == Some(step) => start::view(&store),
        (None, _) => step::opening(&store),
        (Some(Subject::Step(step)), _) => step::view(&store, step),
        (Some(Subject::Event(event)), _) => match &store.run().timeline.events[event].kind {
            EventKind::Placement(decision) => placement::view(&store, event, decision),
            EventKind::Stop { alloc, .. } => stop(&store, event, *alloc),
            EventKind::Action(_) | EventKind::Note(_) => step::view(&store, store.run().step_of(event)),
        },
    };
    html! { <div class="why" ref={panel} tabindex="0" role="group" aria-label="Explanation">{ body }</div> }
}

fn stop(store: &Store, event: usize, alloc: AllocId) -> Html {
    let landed = store.run().placement_of(alloc).map(gestures::visit);
    let title = format!("Why did {} stop?", store.run().alloc_name(alloc));
    html! {
        <>
            { heading(&format!("Step {}", store.run().step_of(event) + 1), &title) }
            <p class="lead">{ prose(&store.run().narrate(event)) }</p>
            <div class="row">
                { for landed.map(|it| button("small", None, "Why did it land there?", store.on(it))) }
            </div>
        </>
    }
}

fn heading(context: &str, title: &str) -> Html {
    html! { <hgroup><p>{ context }</p><h2>{ title }</h2></hgroup> }
}

/// Allocations by name, each leading to its own placement.
fn allocs(store: &Store, title: &str, allocs: &[AllocId]) -> Html {
    let chip = |&id: &AllocId| {
        let class = classes!("chip", "job-chip", store.run().end.alloc(id).map(|alloc| hue(store.run(), alloc.job)));
        let onclick = store.with(move |state, _| gestures::why_there(state, id));
        html! { <button {class} {onclick}>{ store.run().alloc_name(id) }</button> }
    };
    html! {
        if !allocs.is_empty() {
            <div class="row wrap" role="group" aria-label={title.to_owned()}>
                <span class="muted">{ title }</span>
                { for allocs.iter().take(ALLOCS_NAMED).map(chip) }
                if allocs.len() > ALLOCS_NAMED {
                    <span class="muted">{ format!("and {} more", allocs.len() - ALLOCS_NAMED) }</span>
                }
            </div>
        }
    }
}

/// A list of entries. A long one scrolls in a box of its own, which can keep to its end.
fn entries(label: &'static str, count: usize, few: usize, follows: bool, entry: Callback<usize, Html>) -> Html {
    let rows = move |rows: Range<usize>| {
        html! { <ol class="entries" aria-label={label}>{ for rows.map(|row| entry.emit(row)) }</ol> }
    };
    match count <= few {
        true => rows(0..count),
        false => {
            html! { <Window label={format!("{label}, {}", thousands(count))} class="sentences" {count} {rows} {follows} /> }
        }
    }
}

/// Picks a node and keeps the subject, even if that was only where the playhead stood.
fn ask_about(store: &Store, node: placeground::model::NodeId) -> Callback<MouseEvent> {
    store.on(Action::Select(store.subject()).then(Action::Focus(Some(node))))
}
