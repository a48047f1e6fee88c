//! Has the engine check an attempt at a goal, and shows what it found.

use super::widgets::{Grade, Verdict};
use super::{Note, progress};
use crate::engine::Engine;
use crate::store::{Same, Store};
use crate::ui::{self, Icon, icon, prose, spawn_until_dropped};
use placeground::analysis::{Expectation, GoalResult};
use placeground::problem::Problem;
use placeground::record::count;
use placeground::scenario::{Goal, Scenario};
use std::rc::Rc;
use yew::prelude::*;

pub struct Checked {
    attempt: Rc<Scenario>,
    outcome: Result<GoalResult, Problem>,
}

/// Checks each complete attempt at the goal that is shown. It returns `None` until the current one has been checked.
/// A challenge is marked as done when its goal is met.
#[hook]
pub fn use_goal_check(store: &Store) -> Option<Rc<Checked>> {
    // A thousand seeds take a while, so they get a worker of their own.
    let engine = use_memo((), |()| Engine::default());
    let checked = use_state(|| None::<Rc<Checked>>);

    let is_complete = !store.is_busy() && store.awaited_pick().is_none();
    let step = store.goal().map(|(step, _)| step).filter(|_| is_complete);
    let challenge = store
        .lesson()
        .and_then(|lesson| lesson.in_course)
        .filter(|lesson| lesson.is_challenge());
    let dispatcher = store.dispatcher().clone();
    let report = checked.setter();
    use_effect_with((Same(store.played().clone()), step), move |&(Same(ref attempt), step)| {
        let attempt = attempt.clone();
        let checking = spawn_until_dropped(async move {
            let Some(step) = step else { return };
            let outcome = engine.check_goal(&attempt, step).await;
            let is_met = outcome.as_ref().is_ok_and(|judgement| judgement.met);
            if is_met && let Some(challenge) = challenge {
                progress::mark_done(&dispatcher, challenge);
            }
            report.set(Some(Rc::new(Checked { attempt, outcome })));
        });
        move || drop(checking)
    });
    Option::clone(&checked).filter(|checked| Rc::ptr_eq(&checked.attempt, store.played()))
}

/// `has_tried` says whether the learner has changed anything yet. Until then, missing the goal is no failure.
pub fn view(goal: &Goal, checked: Option<&Checked>, has_tried: bool) -> Html {
    let judgement = match checked.map(|checked| &checked.outcome) {
        Some(Ok(judgement)) => judgement,
        Some(Err(problem)) => return html! { <p class="callout bad">{ ui::problem(problem) }</p> },
        None => {
            let seeds = count(goal.runs.unwrap_or(1), "seed");
            return html! { <Verdict><p>{ format!("Trying {seeds}…") }</p></Verdict> };
        }
    };
    let grade = if judgement.met {
        Some(Grade { is_right: true, title: "Goal met" })
    } else {
        has_tried.then_some(Grade { is_right: false, title: "Not yet" })
    };
    let findings = judgement
        .findings
        .iter()
        .map(|expectation| finding(expectation, judgement.runs.into()));
    let rivals = goal
        .rivals
        .iter()
        .zip(&judgement.rivals)
        .map(|(policy, &met)| rival(&policy.preset, met));
    html! {
        <Verdict {grade}>
            if grade.is_none() {
                <p class="muted">{ "As it stands" }</p>
            }
            { for findings }
            if !goal.rivals.is_empty() {
                <ul class="row wrap" aria-label="The policies">{ for rivals }</ul>
            }
        </Verdict>
    }
}

/// Says how one of the goal's expectations did, over this many runs.
fn finding(expectation: &Expectation, runs: u64) -> Html {
    // The engine's sentence has "Expected of" or "expected of" in it. To a learner it is something that is wanted.
    let mut text = match expectation.text.split_once("xpected of ") {
        Some((_, wanted)) => format!("Wanted of {wanted}"),
        None => expectation.text.clone(),
    };
    if let Some(seed) = expectation.seed.filter(|_| runs > 1) {
        text += &format!(" That was seed {seed}.");
    }
    html! {
        <div class="finding">
            if runs > 1 {
                <Note text={share_of_seeds(expectation, runs)} />
                <div class="share" style={format!("--done:{:.1}%", expectation.chance * 100.0)} />
            }
            <p class="small">{ prose(&text) }</p>
        </div>
    }
}

/// Says, in Markdown, for how many seeds an expectation holds.
fn share_of_seeds(expectation: &Expectation, runs: u64) -> String {
    let held = runs - expectation.broken - expectation.unreached;
    if expectation.needs < 1.0 {
        format!("**Holds for {held} of {runs} seeds, and needs {:.0}%.**", expectation.needs * 100.0)
    } else {
        format!("**Holds for {held} of {runs} seeds.**")
    }
}

/// Says whether a policy that the learner competes with meets the goal.
fn rival(preset: &str, meets_goal: bool) -> Html {
    if meets_goal {
        html! { <li class="tag good">{ icon(Icon::Check) }{ format!("{preset} manages it") }</li> }
    } else {
        html! { <li class="tag bad">{ icon(Icon::Close) }{ format!("{preset} fails") }</li> }
    }
}
