//! The sentence under the board that says what is happening.

use super::transport::has_play;
use crate::state::{Stage, State, Subject};
use crate::store::use_store;
use crate::teach;
use crate::ui::prose;
use placeground::record::count;
use placeground::scenario::Action;
use yew::prelude::*;

#[component]
pub fn Caption() -> Html {
    let store = use_store();
    html! { <p class="caption"><span>{ prose(&sentence(&store)) }</span></p> }
}

/// Advice is given only where the page has the means to follow it, which an embed may not.
fn advised(fact: String, can_follow: bool, advice: &str) -> String {
    if can_follow { format!("{fact} {advice}") } else { fact }
}

fn sentence(state: &State) -> String {
    if let Some(sentence) = teach::caption(state) {
        return sentence;
    }
    if state.shows_start() && !matches!(state.selected(), Some(Subject::Event(_))) {
        let fact = format!("At the start: {}.", state.picture().census(&state.run().timeline.words));
        let has_more = state.doc().steps.len() > state.doc().steps_to_load();
        return advised(fact, has_more && has_play(state), "Press Play.");
    }
    match state.selected() {
        Some(Subject::Event(event)) if state.playhead().event() != Some(event) => {
            let scores = if state.moment().is_some() {
                " The board is as it stood then."
            } else {
                ""
            };
            return format!("Step {}: {}{scores}", state.run().step_of(event) + 1, state.run().narrate(event));
        }
        Some(Subject::Step(step)) if step + 1 < state.run().timeline.steps.len() => {
            let next = state.run().step_title(step + 1);
            let lead = if has_play(state) { "Press Play for the next" } else { "Next" };
            return format!("Step {} is done. {lead}: {next}.", step + 1);
        }
        _ => {}
    }
    let Some(event) = state.playhead().event() else {
        let edits = !state.is_locked();
        return match (state.run().end.nodes().len(), state.run().length()) {
            _ if state.is_busy() => String::new(),
            (0, _) => advised("An empty board.".into(), edits, "Draw a node to begin."),
            (nodes, 0) => advised(format!("{}, and nothing to run yet.", count(nodes, "node")), edits, "Submit a job."),
            _ => {
                let nodes = count(state.picture().nodes().len(), "node");
                advised(format!("{nodes} before the first step."), has_play(state), "Press Play.")
            }
        };
    };
    if state.playhead().fast_forwards(state.run(), event)
        && let Action::Churn(churn) = &state.run().scenario.steps[state.run().step_of(event)].action
        && let Some(tally) = super::streams::tallies(&state.picture()).get(&churn.job)
    {
        return format!("Jobs come and go: {}.", tally.sentence());
    }
    if state.playhead().plays_in_batches() {
        let (step, picture) = (state.run().step_of(event), state.picture());
        let running: usize = picture.jobs().iter().map(|job| picture.running_of(job.id)).sum();
        return format!("{}: {} running in all.", state.run().step_title(step), crate::words::thousands(running));
    }
    let decision = state.run().timeline.events[event]
        .decision()
        .filter(|_| state.playhead().stage < Stage::Move);
    let Some(decision) = decision else { return state.run().narrate(event) };
    let name = format!(
        "{} v{}",
        state.run().end.alloc_name(decision.job, decision.group, decision.index),
        decision.version
    );
    match (state.playhead().stage, state.explanation().map(|why| why.funnel)) {
        (Stage::Filter, Some(funnel)) => format!("{name} fits on {} of {}.", funnel.fit, count(funnel.all, "node")),
        (_, Some(funnel)) if funnel.fit > 0 && funnel.searched == funnel.fit => {
            "The search reaches every node that fits.".into()
        }
        (_, Some(funnel)) if funnel.fit > 0 => {
            format!("The search reaches {} of the {} that fit.", funnel.searched, funnel.fit)
        }
        _ => format!("Looking for a node for {name}."),
    }
}
