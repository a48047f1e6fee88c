//! How often each expectation holds.

use crate::analysis::expectation::watch;
use crate::analysis::figures::{percent, runs};
use crate::state::{Action, Dialog};
use crate::store::Store;
use crate::ui::{Icon, button, icon};
use crate::words::{object, thousands, verb};
use placeground::run::{Expectation, Halt, Odds, Outcome};
use placeground::scenario::{self, Expect, Percent};
use yew::prelude::*;

const LISTED: usize = 50;

pub fn view(store: &Store, odds: &Odds) -> Html {
    let steps = &store.doc().steps;
    let grouping = store.grouping().clone();
    let expect = Expect {
        job: grouping.job,
        over: grouping.over,
        max_skew: Some(1),
        ..Expect::default()
    };
    let add = Action::open(Dialog::NewStep(steps.len(), scenario::Action::Expect(expect).into()));
    html! {
        <div class="aside">
            <h2>{ "Expectations" }</h2>
            if !store.doc().has_expectations() {
                <p class="empty">{ "Say what a good ending is, and see how often you get one." }</p>
            }
            <ul aria-label="Expectations">
                { for odds.unfinished().take(LISTED).map(|(outcome, halt)| unfinished(store, outcome, halt)) }
                { for odds.expectations.iter().take(LISTED).filter_map(|it| entry(store, it, odds.runs)) }
            </ul>
            if odds.expectations.len() > LISTED {
                <p class="muted">{ format!("And {} more.", odds.expectations.len() - LISTED) }</p>
            }
            <div class="row">{ button("small", Some(Icon::Plus), "Add an expectation", store.on(add)) }</div>
        </div>
    }
}

/// A step that some runs cannot take. That fails the scenario, whatever its expectations ask.
fn unfinished(store: &Store, outcome: &Outcome, halt: &Halt) -> Html {
    let index = halt.step as usize - 1;
    let step = store
        .doc()
        .steps
        .get(index)
        .map(|step| format!("{} {}.", verb(&step.action), object(&step.action)));
    html! {
        <li key={index} class="callout verdict bad">
            <h3>{ icon(Icon::Close) }{ format!("Cannot finish {} of the time", percent(outcome.chance)) }</h3>
            <p><strong>{ format!("Step {}. ", halt.step) }</strong>{ step }</p>
            <p class="muted">{ "Those runs end here, and meet no later expectation." }</p>
            { for outcome.seed.map(|seed| follow_ups(store, index, seed)) }
        </li>
    }
}

/// The ways on from a seed that fails at the step with this index.
fn follow_ups(store: &Store, index: usize, seed: u64) -> Html {
    html! {
        <div class="row wrap">
            { button("small", Some(Icon::Play), "Watch a failing seed", watch(store, seed)) }
            { button("small", None, "Shrink", store.on(Action::open(Dialog::Shrink(index, seed)))) }
        </div>
    }
}

fn entry(store: &Store, it: &Expectation, made: Option<u64>) -> Option<Html> {
    let index = (it.step as usize).checked_sub(1)?;
    let action = &store.doc().steps.get(index)?.action;
    let scenario::Action::Expect(expect) = action else { return None };
    let whose = expect.job.as_ref().map_or("Of all jobs".into(), |job| format!("Of {job}"));
    let (tone, picture, word) = if it.held {
        ("good", Icon::Check, "Held")
    } else {
        ("bad", Icon::Close, "Broken")
    };
    let found = match made {
        Some(made) => format!("It held in {} of {}", thousands(made - it.broken - it.unreached), runs(made)),
        None => format!("Its exact chance of holding is {}", percent(it.chance)),
    };
    let needs = if it.needs < 1.0 {
        format!("at least {} of runs", Percent(it.needs))
    } else {
        "every run".into()
    };
    Some(html! {
        <li key={index} class={classes!("callout", "verdict", tone)}>
            <h3>{ icon(picture) }{ format!("{word}: holds {} of the time", percent(it.chance)) }</h3>
            <p><strong>{ format!("Step {}. ", it.step) }</strong>{ format!("{whose}: {}", object(action)) }{ "." }</p>
            <p class="muted">{ format!("{found}, and it needs {needs}.") }</p>
            { for it.seed.map(|seed| follow_ups(store, index, seed)) }
        </li>
    })
}
