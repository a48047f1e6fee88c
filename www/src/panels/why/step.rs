//! A step: its note, its verdict and its events. Also what the panel says before the first.

use super::{entries, heading};
use crate::analysis::{Standing, follow_ups, rebalance_offer};
use crate::browser::fresh_seed;
use crate::edit::policy::setting_text;
use crate::edit::policy::variants;
use crate::examples::EXAMPLES;
use crate::panels::transport::has_play;
use crate::state::{Action, Cue, Dialog, Transport, gestures};
use crate::store::Store;
use crate::teach::Note;
use crate::ui::{Icon, MOST_ROWS, button, icon, prose, repeatable};
use crate::words::{capitalized, examined};
use placeground::record::{Verdict, count};
use placeground::scenario::WhatIf;
use yew::prelude::*;

const EVENTS_LISTED: usize = 30;

pub fn opening(store: &Store) -> Html {
    let doc = store.doc();
    let context = format!("{} · {}", count(store.run().timeline.nodes.len(), "node"), count(doc.steps.len(), "step"));
    let title = if doc.title.is_empty() { "Where will it land?" } else { &doc.title };
    html! {
        if store.open_count() > 0 {
            { heading(&context, title) }
            if doc.steps.is_empty() {
                <ol class="numbered guide">
                    <li><strong>{ "Draw nodes" }</strong>{ " by dragging on the board, or add many at once." }</li>
                    <li><strong>{ "Submit a job" }</strong>{ ", then deploy it, scale it, or fail a node." }</li>
                    <li><strong>{ "Click what landed" }</strong>{ " to see the scheduler's own numbers." }</li>
                </ol>
            } else {
                if let Some(text) = doc.lesson.intro.clone().or(doc.steps[0].note.clone()) { <Note {text} /> }
                { tip(store) }
            }
            { policy(store) }
        }
    }
}

pub fn view(store: &Store, index: usize) -> Html {
    let (run, position) = (store.run(), store.playhead().position);
    let (Some(step), span) = (run.scenario.steps.get(index), run.span(index)) else {
        return Html::default();
    };
    let record = run.timeline.steps.get(index);
    let verdict = record.and_then(|record| record.verdict.as_ref());
    let end = position.clamp(span.start, span.end);
    let first = end.saturating_sub(MOST_ROWS).max(span.start);
    let state = store.clone();
    let entry = Callback::from(move |row: usize| {
        let (visit, sentence) = (state.on(gestures::visit(first + row)), state.run().narrate(first + row));
        html! { <li key={row}><button onclick={visit}><span>{ prose(&sentence) }</span></button></li> }
    });
    let watch = store.on(Action::Transport(Transport::Play(span.start, span.end)));
    html! {
        <>
            { heading(&format!("Step {} of {}", index + 1, run.scenario.steps.len()), &run.step_title(index)) }
            if let Some(text) = step.note.clone() { <Note {text} /> }
            if record.is_none() {
                <p class="callout">{ "The run ends before this step. Mend the broken one, and it plays again." }</p>
            }
            if let Some(verdict) = verdict {
                { outcome(store, verdict, Standing::of(step, verdict)) }
                { follow_ups(store, index, Standing::of(step, verdict)) }
            } else if run.is_churn(index) && store.playhead().is_playing() {
                <p class="muted">{ "Pause to see each arrival, placement and end." }</p>
            } else if store.playhead().plays_in_batches() {
                <p class="muted">{ "Pause to see each placement." }</p>
            } else {
                if let Some(mean) = run.examined_in(index) {
                    <p class="muted examined">{ format!("In this step, {}.", examined(mean)) }</p>
                }
                if first > span.start { <p class="muted">{ count(first - span.start, "earlier event") }</p> }
                { entries("Events", end - first, EVENTS_LISTED, true, entry) }
                { rebalance_offer(store, index) }
            }
            { tip(store) }
            <div class="row wrap actions">
                { button("small", Some(Icon::Replay), "Watch this step", watch) }
                { button("small", Some(Icon::Pencil), "Edit", store.on(Action::open(Dialog::EditStep(index)))) }
            </div>
        </>
    }
}

fn outcome(store: &Store, verdict: &Verdict, standing: Standing) -> Html {
    let (tone, picture, _) = standing.tag();
    let cures = &store.doc().cures;
    let others = variants(&store.doc().policy, store.presets())
        .filter(|_| cures.is_empty())
        .map(|preset| {
            let switch = store.on(gestures::switch_policy(preset, Cue::PlayChanges));
            button(
                if standing == Standing::Broken { "primary" } else { "" },
                None,
                format!("Try {}", preset.name),
                switch,
            )
        });
    let reroll = store.with(|_, _| Some(gestures::set_seed(fresh_seed())));
    html! {
        <>
            <div class={classes!("callout", "verdict", tone)}>
                <h3>
                    { icon(picture) }
                    { standing.title() }
                </h3>
                <p>{ prose(&capitalized(&verdict.text)) }</p>
            </div>
            if !cures.is_empty() {
                <h3>{ "The same steps under" }</h3>
                <div class="variants" role="group" aria-label="Cures">
                    { for cures.iter().map(|it| cure(store, it)) }
                </div>
            }
            <div class="row wrap">
                { for others }
                { repeatable(button("", Some(Icon::Dice), "Another seed", reroll)) }
                if !verdict.held {
                    { button("", Some(Icon::Pencil), "Write a scorer", store.on(gestures::write_scorer())) }
                }
            </div>
        </>
    }
}

fn cure(store: &Store, cure: &WhatIf) -> Html {
    let pressed = cure.is_made_in(store.doc()).to_string();
    let change = cure.clone();
    let onclick = store.on(Action::edit(Cue::Stay, move |doc| *doc = change.applied_to(doc, usize::MAX)));
    html! {
        <button aria-pressed={pressed} {onclick}>
            <strong>{ &cure.label }</strong>
            { " " }
            <span class="muted">{ cure.about.clone() }</span>
        </button>
    }
}

fn tip(store: &Store) -> Html {
    let more = store.playhead().position < store.run().length() && !store.playhead().is_playing() && has_play(store);
    html! {
        <p class="tip">
            if more { { "Press " }<strong>{ "Play" }</strong>{ " to watch what happens next. " } }
            { format!("Click any {} on the board to see why it landed there.", store.run().timeline.words.alloc) }
            if store.doc().title == EXAMPLES[0].title() && !store.is_embedded() {
                { " New to schedulers? " }<strong>{ "Learn" }</strong>{ " has a tour and lessons." }
            }
        </p>
    }
}

fn policy(store: &Store) -> Html {
    let policy = &store.doc().policy;
    let options = policy
        .options
        .iter()
        .map(|(key, value)| html! { <span class="tag">{ format!("{key}: {}", setting_text(value)) }</span> });
    html! {
        if let Some(preset) = store.presets().iter().find(|preset| preset.name == policy.preset) {
            <h3>{ &preset.title }</h3>
            <p class="muted">{ prose(&preset.help) }</p>
            <div class="row wrap">{ for options }</div>
        }
    }
}
