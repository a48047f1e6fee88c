//! The scenario's steps in a row, to visit, edit, reorder and add to.

use super::streams::Course;
use crate::analysis::Standing;
use crate::browser;
use crate::state::{Action, Dialog, Subject, gestures};
use crate::store::{Same, Store, use_store};
use crate::ui::{Icon, button, hue, icon, icon_button};
use crate::words::verb;
use placeground::record::EventKind;
use placeground::scenario::Step;
use yew::prelude::*;

/// How many steps are drawn on each side of the playhead.
const WINDOW: usize = 60;
/// A step with more events than this shows a bar in place of a bead for each.
const BEADS: usize = 14;

#[component]
pub fn Steps() -> Html {
    let (store, list, dragged) = (use_store(), use_node_ref(), use_mut_ref(|| None::<usize>));
    let (steps, current) = (&store.doc().steps, store.step());
    use_effect_with((list.clone(), current, steps.len()), |(list, ..)| {
        let list = list.cast::<web_sys::Element>();
        if let Some((list, step)) = list.and_then(|list| Some((list.clone(), list.query_selector(".current").ok()??))) {
            browser::centre_within(&list, &step);
        }
    });
    let first = current.unwrap_or(0).saturating_sub(WINDOW);
    let shown = steps.iter().enumerate().skip(first).take(2 * WINDOW).map(|(index, step)| {
        let (picked, dropped) = (dragged.clone(), dragged.clone());
        let ondragstart = move |event: DragEvent| {
            *picked.borrow_mut() = Some(index);
            event.data_transfer().map(|data| data.set_data("application/x-step", &index.to_string()));
        };
        let ondrop = store.with(move |_, event: DragEvent| {
            event.prevent_default();
            dropped.take().map(|from| gestures::move_step(from, index))
        });
        let insert = Action::open(Dialog::ChooseStep(index));
        html! {
            <li
                key={index}
                draggable="true"
                {ondragstart}
                {ondrop}
                ondragover={|event: DragEvent| event.prevent_default()}
            >
                <span class="insert">
                    { icon_button(Icon::Plus, format!("Insert before step {}", index + 1), store.on(insert)) }
                </span>
                { card(&store, index, step) }
            </li>
        }
    });
    let later = steps.len().saturating_sub(first + 2 * WINDOW);
    let visit_later = store.on(gestures::visit_step(&store, steps.len() - later));
    html! {
        <div class="steps" ref={list}>
            if first > 0 {
                { button("quiet", None, format!("{first} earlier"), store.on(gestures::visit_step(&store, first - 1))) }
            }
            <ol
                aria-label="Steps"
            >
                { for shown }
            </ol>
            if later > 0 { { button("quiet", None, format!("{later} later"), visit_later) } }
            { button("add", Some(Icon::Plus), "Add a step", store.on(Action::open(Dialog::ChooseStep(steps.len())))) }
            if steps.is_empty() {
                <p class="muted">{ "All that you do to the cluster is written here, and can be changed later." }</p>
            }
        </div>
    }
}

fn card(store: &Store, index: usize, step: &Step) -> Html {
    let (run, position) = (&store.run, store.playhead.position);
    let (span, record) = (run.span(index), run.timeline.steps.get(index));
    let broken = store.error().and_then(|problem| problem.step()) == Some(index);
    let verdict = record.and_then(|record| record.verdict.as_ref()).filter(|_| position >= span.end);
    let status = match verdict {
        _ if broken => Some(("bad", Icon::Warning, "error")),
        Some(verdict) => Some(Standing::of(step, verdict).tag()),
        None if step.action.key() == "rebalance" => Some(("", Icon::Move, "Placeground's own")),
        None => (!step.pin.is_empty()).then_some(("", Icon::Pin, "pinned")),
    };
    let current = store.step() == Some(index);
    let class = classes!(
        "step",
        current.then_some("current"),
        broken.then_some("broken"),
        record.is_none().then_some("unreached")
    );
    // The beads repeat, for a pointer, what the arrow keys and the step's own list of events offer.
    let bead = |event: usize| {
        let kind = match &run.timeline.events[event].kind {
            EventKind::Placement(it) => classes!(if it.landed.is_some() { "lands" } else { "waits" }, hue(run, it.job)),
            EventKind::Stop { .. } => classes!("stops"),
            EventKind::Action(_) | EventKind::Note(_) => Classes::new(),
        };
        let here = store.subject() == Some(Subject::Event(event));
        let class = classes!(kind, (event < position).then_some("done"), here.then_some("here"));
        html! { <i {class} title={run.narrate(event)} onclick={store.on(gestures::visit(event))} /> }
    };
    let done = 100.0 * (position.clamp(span.start, span.end) - span.start) as f64 / span.len().max(1) as f64;
    let beads = match span.len() {
        ..=BEADS => span.map(bead).collect(),
        _ if run.churns(index) => html! { <Course run={Same(run.clone())} step={index} {done} /> },
        _ => html! { <b style={format!("--done:{done:.1}%")} /> },
    };
    let edit = store.on(Action::open(Dialog::EditStep(index)));
    html! {
        <div {class}>
            <button
                class="visit"
                aria-current={current.then_some("step")}
                onclick={store.on(gestures::visit_step(store, index))}
            >
                <span class="number">{ index + 1 }</span>
                { " " }
                <strong>{ verb(&step.action) }</strong>
                { " " }
                <span class="object">{ run.object(index, &step.action) }</span>
            </button>
            { icon_button(Icon::Pencil, format!("Edit step {}", index + 1), edit) }
            <div class="foot">
                <div class="beads" aria-hidden="true">{ beads }</div>
                if let Some((tone, picture, word)) = status {
                    <span class={classes!("tag", tone)}>{ icon(picture) }{ word }</span>
                }
            </div>
        </div>
    }
}
