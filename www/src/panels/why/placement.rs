//! Why one placement went where it did.

use super::{allocs, ask_about, entries, heading, node, scores, stages};
use crate::state::{Action, Stage, Transport, gestures};
use crate::store::Store;
use crate::ui::{self, Icon, button, prose};
use crate::words;
use placeground::api::sheets;
use placeground::record::{Decision, Explanation, Moment, count};
use placeground::scenario;
use std::rc::Rc;
use yew::prelude::*;

const REJECTIONS_LISTED: usize = 12;

pub fn view(store: &Store, event: usize, decision: &Decision) -> Html {
    let at = Moment { step: store.run().timeline.events[event].step, placement: decision.number };
    let name = store.run().end.alloc_name(decision.job, decision.group, decision.index);
    let canary = if decision.canary { "canary " } else { "" };
    let context =
        format!("Step {}, placement {} · {canary}{name} v{}", at.step + 1, at.placement + 1, decision.version);
    let title = decision
        .landed
        .map_or("Why does it wait?".into(), |it| format!("Why {}?", store.run().node_name(it.1)));
    let body = match store.explained(at).map(|explained| &explained.answer) {
        None => html! { <p class="muted">{ "Asking the scheduler…" }</p> },
        Some(Err(problem)) => html! { <p class="callout bad">{ ui::problem(problem) }</p> },
        Some(Ok(why)) => explained(store, at, decision, why),
    };
    let note = store
        .run()
        .scenario
        .steps
        .get(at.step as usize)
        .and_then(|step| step.note.as_ref());
    html! {
        <>
            if let Some(note) = note.filter(|_| store.selected().is_none()) {
                <div class="note"><crate::teach::Note text={note.clone()} /></div>
            }
            { heading(&context, &title) }
            { body }
            { actions(store, event, decision) }
        </>
    }
}

fn explained(store: &Store, at: Moment, decision: &Decision, why: &Rc<Explanation>) -> Html {
    let chosen = why.candidates.iter().find(|it| Some(it.node) == why.node);
    let mean = words::nodes(store.run().examined.unwrap_or_default());
    let examined = format!("It examined {}. The run's mean is {mean}.", count(decision.examined, "node"));
    let other = store.focus().filter(|&node| Some(node) != why.node);
    html! {
        <>
            { for other.map(|other| node::why_not(store, at, decision, why, other)) }
            <p class="lead">{ prose(&why.headline) }</p>
            { funnel(why) }
            <p class="muted examined">{ examined }</p>
            if !why.candidates.is_empty() {
                { scores::bars(store, why) }
                if stages::has_stages(why) { { stages::table(store, why) } }
                { scores::table(store, why) }{ export(store) }
                if !stages::has_stages(why) { { scores::sums(store, why) } }
            }
            { for why.remarks.iter().map(|remark| html! { <p class="remark">{prose(remark)}</p> }) }
            if let Some(chosen) = chosen {
                { allocs(store, "Evicts", &chosen.victims) }
                if !why.columns.is_empty() {
                    <h3>{ format!("How {} was scored", store.run().node_name(chosen.node)) }</h3>
                    { scores::working(why, chosen) }
                }
            }
            { rejections(store, why) }
            if !why.search.is_empty() { <h3>{ "The search" }</h3><p>{ prose(&why.search) }</p> }
        </>
    }
}

fn export(store: &Store) -> Html {
    let state = store.state.clone();
    let sheet = move || {
        state
            .explanation()
            .map(|why| sheets::scores(&state.run().end, why))
            .unwrap_or_default()
    };
    crate::analysis::export(store, "scores", sheet)
}

fn funnel(why: &Explanation) -> Html {
    let all = why.funnel.all;
    let stages = [
        (all, if all == 1 { "node" } else { "nodes" }),
        (why.funnel.fit, "fit"),
        (why.funnel.searched, "searched"),
        (u32::from(why.node.is_some()), "chosen"),
    ];
    let stage = |(nodes, word): (u32, &'static str)| {
        let style = format!("--done:{:.1}%", 100.0 * f64::from(nodes) / f64::from(all.max(1)));
        html! { <li {style}><strong>{ nodes }</strong>{ " " }{ word }</li> }
    };
    html! { <ol class="funnel" aria-label="Funnel">{ for stages.map(stage) }</ol> }
}

fn rejections(store: &Store, why: &Rc<Explanation>) -> Html {
    let (store, explanation, rejected) = (store.clone(), why.clone(), why.rejected.len());
    let entry = Callback::from(move |row: usize| {
        let rejection = &explanation.rejected[row];
        let reason = match rejection.reason.is_empty() {
            true => &format!("by `{}`; click for the reason", rejection.filter),
            false => &rejection.reason,
        };
        html! {
            <li key={row}>
                <button onclick={ask_about(&store, rejection.node)}>
                    <strong>{ store.run().node_name(rejection.node) }</strong>
                    { " " }
                    <span>{ prose(reason) }</span>
                </button>
            </li>
        }
    });
    html! {
        if rejected > 0 {
            <h3>{ format!("{} rejected", count(rejected, "node")) }</h3>
            { entries("Rejected nodes", rejected, REJECTIONS_LISTED, false, entry) }
        }
    }
}

fn actions(store: &Store, event: usize, decision: &Decision) -> Html {
    let (run, picture) = (store.run(), store.picture());
    let running = decision.landed.filter(|&(id, _)| picture.runs(id));
    let one = running
        .filter(|_| store.playhead().stage == Stage::Rest)
        .and_then(|(id, _)| gestures::one_alloc(store, id));
    let stop = decision.landed.and_then(|(alloc, _)| run.stop_of(alloc));
    let pinned_at = run.timeline.events[event].moment().filter(|_| decision.pinned);
    let unpin = pinned_at.and_then(|at| gestures::unpin_placement(store, at));
    let small = |picture, label: &str, action| button("small", picture, label, store.on(action));
    html! {
        <div class="row wrap actions sticky">
            { small(Some(Icon::Replay), "Watch again", Action::Transport(Transport::Play(event, event + 1))) }
            if let Some(one) = one {
                { small(None, "Crash", Action::Perform(scenario::Action::Crash(one.clone()))) }
                { small(None, "Evict", Action::Perform(scenario::Action::Evict(one))) }
            }
            { for stop.map(|stop| small(None, "Why it stops", gestures::visit(stop))) }
            if let Some(unpin) = unpin {
                { small(Some(Icon::Pin), "Unpin", unpin) }
            }
        </div>
    }
}
