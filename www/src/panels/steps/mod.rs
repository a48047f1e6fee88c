//! The row of the scenario's steps, where they are visited, edited, reordered and added.

mod card;
mod sparkline;

use crate::browser;
use crate::embed::Control;
use crate::state::{Action, Dialog, Subject, Transport, gestures};
use crate::store::{Same, Store, use_store};
use crate::ui::{Icon, button};
use card::{CardProps, StepCard};
use web_sys::Element;
use yew::prelude::*;

/// This many steps are drawn on each side of the playhead.
const STEPS_EACH_SIDE: usize = 60;

#[component]
pub fn Steps() -> Html {
    let store = use_store();
    let row = use_node_ref();
    let count = store.doc().steps.len();
    let current = store.step();
    use_effect_with((row.clone(), current, count), |(row, ..)| {
        if let Some(row) = row.cast::<Element>()
            && let Ok(Some(current_card)) = row.query_selector(".current")
        {
            browser::centre_within(&row, &current_card);
        }
    });

    let start = current.unwrap_or(0).saturating_sub(STEPS_EACH_SIDE);
    let end = count.min(start + 2 * STEPS_EACH_SIDE);
    let cards = (start..end).map(|index| html! { <StepCard key={index} ..card_props(&store, index) /> });
    let visit = |step: usize| store.on(gestures::visit_step(store.run(), step));
    html! {
        <div class="steps" ref={row}>
            if !store.doc().start.is_empty() {
                { button("start", None, "Starting state", store.on(Action::Transport(Transport::Seek(0)))) }
            }
            if start > 0 {
                { button("quiet", None, format!("{start} earlier"), visit(start - 1)) }
            }
            <ol aria-label="Steps">{ for cards }</ol>
            if end < count {
                { button("quiet", None, format!("{} later", count - end), visit(end)) }
            }
            { button("add", Some(Icon::Plus), "Add a step", store.on(Action::open(Dialog::ChooseStep(count)))) }
            if count == 0 {
                <p class="muted">{ "All that you do to the cluster is written here, and can be changed later." }</p>
            }
        </div>
    }
}

fn card_props(store: &Store, index: usize) -> CardProps {
    let events = store.run().span(index);
    let position = store.playhead().position;
    CardProps {
        dispatcher: store.dispatcher().clone(),
        run: Same(store.run().clone()),
        doc: Same(store.doc().clone()),
        index,
        position: position.clamp(events.start, events.end),
        is_finished: position >= events.end,
        is_current: store.step() == Some(index),
        is_broken: store.error().is_some_and(|problem| problem.step() == Some(index)),
        is_draggable: store.shows(Control::Edit),
        explained_event: match store.subject() {
            Some(Subject::Event(event)) if events.contains(&event) => Some(event),
            _ => None,
        },
    }
}
