//! The scenario's steps in a row, to visit, edit, reorder and add to.

use super::streams::Course;
use crate::analysis::Standing;
use crate::browser;
use crate::state::{Action, Dialog, Run, Subject, Transport, gestures};
use crate::store::{Same, use_store};
use crate::ui::{Icon, button, hue, icon, icon_button};
use crate::words::verb;
use placeground::record::EventKind;
use placeground::scenario::{Scenario, Step};
use yew::prelude::*;

/// How many steps are drawn on each side of the playhead.
const WINDOW: usize = 60;
/// A step with more events than this shows a bar in place of a bead for each.
const BEADS: usize = 14;
/// The type under which a drag carries its step's index. Nothing else remembers it, so it ends with the drag.
const DRAGGED_STEP: &str = "application/x-step";

#[component]
pub fn Steps() -> Html {
    let (store, list) = (use_store(), use_node_ref());
    let (steps, current) = (&store.doc().steps, store.step());
    use_effect_with((list.clone(), current, steps.len()), |(list, ..)| {
        let list = list.cast::<web_sys::Element>();
        if let Some((list, step)) = list.and_then(|list| Some((list.clone(), list.query_selector(".current").ok()??))) {
            browser::centre_within(&list, &step);
        }
    });
    let first = current.unwrap_or(0).saturating_sub(WINDOW);
    let (dispatch, broken) = (use_memo((), |_| store.reform(|action| action)), store.error().and_then(|it| it.step()));
    let shown = (first..steps.len().min(first + 2 * WINDOW)).map(|index| {
        let (span, position) = (store.run().span(index), store.playhead().position);
        let card = CardProps {
            run: Same(store.run().clone()),
            doc: Same(store.doc().clone()),
            index,
            position: position.clamp(span.start, span.end),
            passed: position >= span.end,
            current: current == Some(index),
            draggable: store.shows(crate::embed::Control::Edit),
            broken: broken == Some(index),
            here: store
                .subject()
                .filter(|it| matches!(it, Subject::Event(event) if span.contains(event))),
            dispatch: (*dispatch).clone(),
        };
        html! { <Card key={index} ..card /> }
    });
    let later = steps.len().saturating_sub(first + 2 * WINDOW);
    let visit_later = store.on(gestures::visit_step(store.run(), steps.len() - later));
    html! {
        <div class="steps" ref={list}>
            if !store.doc().start.is_empty() {
                { button("start", None, "Starting state", store.on(Action::Transport(Transport::Seek(0)))) }
            }
            if first > 0 {
                { button("quiet", None, format!("{first} earlier"), store.on(gestures::visit_step(store.run(), first - 1))) }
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

/// All that a card shows, so that a move of the playhead redraws only the cards that it passes.
#[derive(PartialEq, Properties)]
struct CardProps {
    run: Same<Run>,
    doc: Same<Scenario>,
    index: usize,
    /// The playhead's, kept within the step.
    position: usize,
    passed: bool,
    current: bool,
    broken: bool,
    draggable: bool,
    here: Option<Subject>,
    dispatch: Callback<Action>,
}

#[component]
fn Card(props: &CardProps) -> Html {
    let index = props.index;
    let steps = props.doc.0.steps.len();
    let ondragstart = move |event: DragEvent| {
        event
            .data_transfer()
            .map(|data| data.set_data(DRAGGED_STEP, &index.to_string()));
    };
    let ondragover = |event: DragEvent| {
        if event
            .data_transfer()
            .is_some_and(|data| data.types().includes(&DRAGGED_STEP.into(), 0))
        {
            event.prevent_default();
        }
    };
    let dispatch = props.dispatch.clone();
    let ondrop = move |event: DragEvent| {
        event.prevent_default();
        let from = event
            .data_transfer()
            .and_then(|data| data.get_data(DRAGGED_STEP).ok()?.parse().ok());
        if let Some(from) = from.filter(|&from| from != index && from < steps) {
            dispatch.emit(gestures::move_step(from, index));
        }
    };
    let insert = props.dispatch.reform(move |_| Action::open(Dialog::ChooseStep(index)));
    html! {
        <li draggable={props.draggable.to_string()} {ondragstart} {ondrop} {ondragover}>
            <span class="insert">{ icon_button(Icon::Plus, format!("Insert before step {}", index + 1), insert) }</span>
            { face(props) }
        </li>
    }
}

fn face(props: &CardProps) -> Html {
    let &CardProps { index, position, current, broken, .. } = props;
    let (run, step) = (&props.run.0, &props.doc.0.steps[index]);
    let on = |action: Action| props.dispatch.reform(move |_| action.clone());
    let (span, record) = (run.span(index), run.timeline.steps.get(index));
    let verdict = record.and_then(|record| record.verdict.as_ref()).filter(|_| props.passed);
    let status = match verdict {
        _ if broken => Some(("bad", Icon::Warning, "error")),
        Some(verdict) => Some(Standing::of(step, verdict).tag()),
        None if step.action.key() == "rebalance" => Some(("", Icon::Move, "Placeground's own")),
        None => (!step.pin.is_empty()).then_some(("", Icon::Pin, "pinned")),
    };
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
        let here = props.here == Some(Subject::Event(event));
        let class = classes!(kind, (event < position).then_some("done"), here.then_some("here"));
        html! { <i {class} title={run.narrate(event)} onclick={on(gestures::visit(event))} /> }
    };
    let done = 100.0 * (position - span.start) as f64 / span.len().max(1) as f64;
    let beads = match span.len() {
        ..=BEADS => span.map(bead).collect(),
        _ if run.is_churn(index) => html! { <Course run={Same(run.clone())} step={index} {done} /> },
        _ => html! { <b style={format!("--done:{done:.1}%")} /> },
    };
    let edit = on(Action::open(Dialog::EditStep(index)));
    html! {
        <div {class} data-step={index.to_string()}>
            <button
                class="visit"
                aria-current={current.then_some("step")}
                onclick={on(gestures::visit_step(run, index))}
            >
                <span class="number">{ index + 1 }</span>
                { " " }
                if *step == Step::as_imported() {
                    <strong>{ "As exported" }</strong>
                } else {
                    <strong>{ verb(&step.action) }</strong>
                    { " " }
                    <span class="object">{ run.object(index, &step.action) }</span>
                }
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
