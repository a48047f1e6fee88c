//! A goal: the means that the learner is given, and the engine's judgement of each attempt.

use super::player::eyebrow;
use super::question::{node_buttons, verdict, work};
use super::{Note, progress};
use crate::edit::policy::setting_text;
use crate::engine::Engine;
use crate::state::{Action, LessonAction};
use crate::store::{Same, Store, use_store};
use crate::ui::{self, Icon, button, hue, icon, prose, select, typed};
use crate::words::{short_cpu, size};
use futures_util::future::abortable;
use placeground::record::count;
use placeground::run::{Expectation, Judgement};
use placeground::scenario::{Goal, WhatIf};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

const QUEUE_SHOWN: usize = 12;

#[component]
pub fn GoalCard() -> Html {
    // A thousand seeds take a while, so they have a worker to themselves.
    let (store, engine, judged) = (use_store(), use_state(Engine::default), use_state(|| None));
    let step = store
        .goal()
        .map(|(step, _)| step)
        .filter(|_| !store.is_busy() && store.awaited_pick().is_none());
    let entry = store.lesson().and_then(|lesson| lesson.in_course);
    let (engine, answer) = (Engine::clone(&engine), judged.setter());
    use_effect_with((Same(store.played().clone()), step), move |(doc, step)| {
        let (doc, step) = (doc.0.clone(), *step);
        let (judging, handle) = abortable(async move {
            let Some(step) = step else { return };
            let outcome = engine.check_goal(&doc, step).await;
            if let Some(entry) = entry.filter(|it| it.is_challenge() && outcome.as_ref().is_ok_and(|it| it.met)) {
                progress::mark_done(entry.name);
            }
            answer.set(Some((doc, outcome)));
        });
        spawn_local(async move { judging.await.unwrap_or_default() });
        move || handle.abort()
    });
    let Some((_, goal)) = store.goal() else { return Html::default() };
    let untouched = !store.shows_attempt();
    let take_back = store.on(Action::Lesson(LessonAction::Unplace));
    let take_back = ui::repeatable(button("small", Some(Icon::Undo), "Take one back", take_back));
    let outcome = match judged.as_ref().filter(|(doc, _)| Rc::ptr_eq(doc, store.played())) {
        _ if store.awaited_pick().is_some() => Html::default(),
        None => {
            let seeds = count(goal.runs.unwrap_or(1), "seed");
            verdict(None, "", html! { <p>{ format!("Trying {seeds}…") }</p> })
        }
        Some((_, Err(problem))) => html! { <p class="callout bad">{ ui::problem(problem) }</p> },
        Some((_, Ok(judgement))) => judgement_of(goal, judgement, untouched),
    };
    html! {
        <>
            { eyebrow("Your turn") }
            <Note text={goal.task.clone()} />
            { means(&store, goal) }
            { outcome }
            if !untouched {
                <div class="row wrap">
                    if goal.by_hand {
                        { take_back }
                    }
                    { button("small", Some(Icon::Start), "Start again", store.on(Action::Lesson(LessonAction::Reset))) }
                </div>
            }
            if let Some(text) = goal.hint.clone() { <details><summary>{ "Hint" }</summary><Note {text} /></details> }
        </>
    }
}

fn means(store: &Store, goal: &Goal) -> Html {
    let tried = store.attempt().and_then(|attempt| attempt.fix);
    let cure = |(index, cure): (usize, &WhatIf)| {
        let (pressed, onclick) =
            ((tried == Some(index)).to_string(), store.on(Action::Lesson(LessonAction::Try(index))));
        html! {
            <button class="card choice" aria-pressed={pressed} {onclick}>
                <span>{ prose(&cure.label) }{ for cure.about.iter().map(|it| html! { <small>{ prose(it) }</small> }) }</span>
            </button>
        }
    };
    let switch = store.reform(|name| Action::Lesson(LessonAction::Preset(name)));
    let presets = store.presets().iter().map(|it| (it.name.clone(), it.name.clone()));
    html! {
        <>
            if !goal.cures.is_empty() {
                <div class="ways" role="group" aria-label="Things to try">
                    { for goal.cures.iter().enumerate().map(cure) }
                </div>
            }
            if !goal.tune.is_empty() { { knobs(store, &goal.tune) } }
            if goal.by_hand {
                { by_hand(store) }
            } else if goal.cures.is_empty() && goal.tune.is_empty() {
                <div class="joined">
                    <span class="label">{ "Policy" }</span>
                    { select("Policy to try", &store.played().policy.preset, presets, switch) }
                </div>
            }
        </>
    }
}

fn by_hand(store: &Store) -> Html {
    let (Some(event), Some((step, _))) = (store.awaited_pick(), store.goal()) else {
        return Html::default();
    };
    let events = &store.run().timeline.events[event..store.run().span(step).end];
    let why = events[0].moment().and_then(|at| store.explained(at)?.answer.as_ref().ok());
    let refusal = why.and_then(|why| why.rejected.iter().find(|it| Some(it.node) == store.focus()));
    let queue = events[1..]
        .iter()
        .filter_map(|event| event.decision())
        .take(QUEUE_SHOWN)
        .map(|it| {
            let needs = format!("{} · {}", short_cpu(it.ask.cpu, &store.run().timeline.words), size(it.ask.memory));
            html! { <span class={classes!("tag", hue(store.run(), it.job))}><i class="swatch" />{ needs }</span> }
        });
    let queue: Vec<Html> = queue.collect();
    html! {
        <>
            { for events[0].decision().map(|decision| work(store, decision)) }
            { node_buttons(store, why.is_some() && !store.is_busy(), false) }
            if let Some(it) = refusal {
                <p class="callout bad">
                    { prose(&format!("Not on {}: {}.", store.run().node_name(it.node), it.reason)) }
                </p>
            }
            if !queue.is_empty() { <div class="row wrap"><span class="muted">{ "Then" }</span>{ for queue }</div> }
        </>
    }
}

/// A field for each of the policy's options that the learner may set.
fn knobs(store: &Store, keys: &[String]) -> Html {
    let knob = |key: &String| {
        let untried = store.attempt().and_then(|attempt| attempt.typed.get(key).cloned());
        let value = untried
            .or_else(|| store.played().policy.get(key).map(setting_text))
            .unwrap_or_default();
        let name = key.clone();
        let oninput =
            store.reform(move |event: InputEvent| Action::Lesson(LessonAction::Type(name.clone(), typed(&event))));
        html! {
            <label>
                <code>{ key }</code>
                <input {value} {oninput} autocomplete="off" autocapitalize="off" spellcheck="false" />
            </label>
        }
    };
    let onsubmit = store.with(|_, event: SubmitEvent| {
        event.prevent_default();
        Some(Action::Lesson(LessonAction::Tune))
    });
    html! {
        <form class="knobs" {onsubmit}>
            { for keys.iter().map(knob) }
            <button class="button primary">{ "Try it" }</button>
        </form>
    }
}

fn judgement_of(goal: &Goal, judgement: &Judgement, untouched: bool) -> Html {
    let runs = u64::from(judgement.runs);
    let finding = |it: &Expectation| {
        let wanted = match it.text.split_once("xpected of ") {
            Some((_, wanted)) => format!("Wanted of {wanted}"),
            None => it.text.clone(),
        };
        let held = runs - it.broken - it.unreached;
        let needs = if it.needs < 1.0 {
            format!(", and needs {:.0}%", it.needs * 100.0)
        } else {
            String::new()
        };
        let seed = it
            .seed
            .filter(|_| runs > 1)
            .map(|seed| format!(" That was seed {seed}."))
            .unwrap_or_default();
        html! {
            <div class="finding">
                if runs > 1 {
                    <Note text={format!("**Holds for {held} of {runs} seeds{needs}.**")} />
                    <div class="share" style={format!("--done:{:.1}%", it.chance * 100.0)} />
                }
                <p class="small">{ prose(&format!("{wanted}{seed}")) }</p>
            </div>
        }
    };
    let rival = |(policy, met): (&placeground::catalog::PolicySpec, &bool)| {
        html! {
            <li class={classes!("tag", if *met { "good" } else { "bad" })}>
                { icon(if *met { Icon::Check } else { Icon::Close }) }
                { format!("{} {}", policy.preset, if *met { "manages it" } else { "fails" }) }
            </li>
        }
    };
    let body = html! {
        <>
            if untouched && !judgement.met { <p class="muted">{ "As it stands" }</p> }
            { for judgement.findings.iter().map(finding) }
            if !goal.rivals.is_empty() {
                <ul class="row wrap" aria-label="The policies">
                    { for goal.rivals.iter().zip(&judgement.rivals).map(rival) }
                </ul>
            }
        </>
    };
    let right = Some(judgement.met).filter(|&met| met || !untouched);
    verdict(right, if judgement.met { "Goal met" } else { "Not yet" }, body)
}
