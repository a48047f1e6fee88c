//! The pieces that several kinds of lesson card share.

use super::Note;
use crate::browser;
use crate::state::{Action, Answer, LessonAction, Run, State};
use crate::store::Store;
use crate::ui::{Icon, hue, icon};
use crate::words::{short_cpu, size};
use gloo_timers::callback::Timeout;
use placeground::record::{Decision, cpu_asked};
use yew::prelude::*;

/// In a larger cluster, a node can be picked only on the board.
const MAX_NODE_BUTTONS: usize = 12;

/// Draws the small heading that says what kind of card this is.
pub fn card_heading(text: &'static str) -> Html {
    html! { <h2 class="eyebrow">{ text }</h2> }
}

/// Draws a step's note, if it has one.
pub fn step_note(state: &State, step: usize) -> Html {
    let note = state.doc().steps.get(step).and_then(|step| step.note.clone());
    note.map(|text| html! { <Note {text} /> }).unwrap_or_default()
}

/// Says what a placement asks for: `500 MHz · 256 MiB`.
pub fn requested_resources(run: &Run, decision: &Decision) -> String {
    let words = &run.timeline.words;
    let cpu = match run.end.group(decision.job, decision.group).filter(|group| group.cores > 0) {
        // What a core is worth depends on the node, so it is not given as an amount.
        Some(group) => cpu_asked(group.ask.cpu, group.cores, &words.cpu_unit),
        None => short_cpu(decision.ask.cpu, words),
    };
    format!("{cpu} · {}", size(decision.ask.memory))
}

/// Shows the allocation that is to be placed, and what it needs.
pub fn work_to_place(run: &Run, decision: &Decision) -> Html {
    html! {
        <p class={classes!("work", hue(run, decision.job))}>
            <strong>{ run.end.alloc_name(decision.job, decision.group, decision.index) }</strong>
            { " " }
            <span>{ requested_resources(run, decision) }</span>
        </p>
    }
}

/// Draws a button for each node, which does the same as clicking that node on the board.
pub fn node_buttons(store: &Store, enabled: bool, offers_no_node: bool) -> Html {
    let picture = store.picture();
    let nodes = if picture.nodes().len() <= MAX_NODE_BUTTONS {
        picture.nodes()
    } else {
        &[]
    };
    let button = |label: &str, action: Action| {
        html! { <button class="button" disabled={!enabled} onclick={store.on(action)}>{ label }</button> }
    };
    html! {
        <>
            <p class="muted">{ "Click a node on the board, or choose here." }</p>
            <div class="row wrap" role="group" aria-label="Answers">
                { for nodes.iter().map(|view| button(&view.node.name, Action::Focus(Some(view.id)))) }
                if offers_no_node {
                    { button("No node", Action::Lesson(LessonAction::Answer(Answer::Nowhere))) }
                }
            </div>
        </>
    }
}

/// Whether the learner has succeeded, and the heading that says so.
#[derive(Clone, Copy, PartialEq)]
pub struct Grade {
    pub is_right: bool,
    pub title: &'static str,
}

#[derive(PartialEq, Properties)]
pub struct VerdictProps {
    /// It is `None` if the learner is neither right nor wrong.
    #[prop_or_default]
    pub grade: Option<Grade>,
    pub children: Html,
}

/// Draws the box that responds to an answer or an attempt.
#[component]
pub fn Verdict(props: &VerdictProps) -> Html {
    let is_right = props.grade.map(|grade| grade.is_right);
    // On a small screen the box may be out of view. The wait lets the card scroll back to its top first.
    use_effect_with(is_right, |is_right| {
        let scroll = || browser::scroll_down_to(".card-body", ".card-body .verdict");
        let timer = is_right.is_some().then(|| Timeout::new(0, scroll));
        move || drop(timer)
    });
    let tone = is_right.map(|is_right| if is_right { "good" } else { "bad" });
    html! {
        <div class={classes!("callout", "verdict", tone)}>
            if let Some(Grade { is_right, title }) = props.grade {
                <h3>{ icon(if is_right { Icon::Check } else { Icon::Close }) }{ title }</h3>
            }
            { props.children.clone() }
        </div>
    }
}
