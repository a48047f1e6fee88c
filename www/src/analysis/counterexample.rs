//! The dialogs that find a seed which breaks an expectation, and a smallest scenario which does.

use super::controls;
use super::expectation::watch;
use super::task::{Setup, Status, Task, use_task};
use crate::browser;
use crate::state::{Action, Dialog};
use crate::store::{Store, use_store};
use crate::ui::{self, Icon, Modal, button, icon, prose};
use crate::words::{extent, thousands};
use placeground::api::Shared;
use placeground::problem::Problem;
use placeground::run::{Expectation, Grouping, Odds, Shrunk};
use placeground::scenario::{LARGEST_SEED, Scenario};
use std::{ops::ControlFlow, rc::Rc};
use yew::prelude::*;

const SEEDS: u64 = 10_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The index of the `expect`.
    pub step: usize,
}

fn breach(odds: &Odds, step: usize) -> Option<&Expectation> {
    odds.expectations
        .iter()
        .find(|it| it.step as usize == step + 1 && it.seed.is_some())
}

/// Closing the dialog ends its work.
fn leave(store: &Store, working: bool) -> Html {
    button("", None, if working { "Cancel" } else { "Done" }, store.on(Action::Dialog(None)))
}

/// Tries the seeds after the scenario's own, which the user has seen.
async fn search((setup, step): (Setup, usize), task: Rc<Task<Odds>>) -> Result<(), Problem> {
    let mut scenario = Scenario { seed: (setup.0.seed + 1).min(LARGEST_SEED), ..setup.scenario() };
    scenario.steps.truncate(step + 1);
    let slice = async |seeds| {
        let mut odds = task.pool.sweep(scenario.clone(), seeds, Grouping::default()).await?;
        let flow = breach(&odds, step).map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()));
        // The layouts would only take up room.
        odds.outcomes.retain(|outcome| outcome.unfinished.is_some());
        task.report(|sum| sum.merge(odds));
        Ok(flow)
    };
    crate::engine::in_slices(scenario.seeds(SEEDS), slice).await
}

#[component]
pub fn FailingSeed(&Props { step }: &Props) -> Html {
    let store = use_store();
    let task = use_task((Setup(store.doc().clone()), step), true, search);
    let odds = task.found();
    let found = breach(&odds, step)
        .filter(|_| !task.is_running())
        .and_then(|it| Some((it.seed?, it)));
    let tried = odds.runs.unwrap_or(0);
    html! {
        <Modal title={format!("A seed that breaks step {}", step + 1)}>
            { controls::pins(&store) }
            { controls::failure(&task) }
            <div role="status">
                if let Some((seed, failed)) = found {
                    <div class="callout verdict bad">
                        <h3>
                            { icon(Icon::Close) }
                            { format!("Seed {seed} {}", if failed.broken > 0 { "breaks it" } else { "cannot finish" }) }
                        </h3>
                        <p>{ prose(&failed.text) }</p>
                    </div>
                } else if task.status() == Status::Done {
                    <div class="callout verdict good">
                        <h3>{ icon(Icon::Check) }{ "None found" }</h3>
                        <p>{ format!("It held with each of the next {} seeds.", thousands(tried)) }</p>
                    </div>
                } else if task.is_running() {
                    <p class="muted">{ format!("Trying the next {} seeds…", thousands(SEEDS)) }</p>
                }
            </div>
            if task.is_running() {
                <progress aria-label="Seeds tried" max={SEEDS.to_string()} value={tried.to_string()} />
            }
            <footer>
                if let Some((seed, _)) = found {
                    { button("", None, "Shrink", store.on(Action::open(Dialog::Shrink(step, seed)))) }
                    { button("primary", Some(Icon::Play), "Watch it", watch(&store, seed)) }
                } else {
                    { leave(&store, task.is_running()) }
                }
            </footer>
        </Modal>
    }
}

type Smallest = Option<(Box<Shrunk>, Shared)>;

#[derive(PartialEq, Properties)]
pub struct ShrinkProps {
    /// The index of the step that fails.
    pub step: usize,
    /// A seed with which it does.
    pub seed: u64,
}

async fn shrink((setup, step, seed): (Setup, usize, u64), task: Rc<Task<Smallest>>) -> Result<(), Problem> {
    let Some(mut shrunk) = task.pool.shrink(Scenario { seed, ..setup.scenario() }, step).await? else {
        return Ok(());
    };
    shrunk.scenario.title = match setup.0.title.as_str() {
        "" => "Shrunk".into(),
        title => format!("Shrunk: {title}"),
    };
    let shared = task.pool.share(shrunk.scenario.clone()).await?;
    task.report(|found| *found = Some((shrunk, shared)));
    Ok(())
}

#[component]
pub fn Shrink(&ShrinkProps { step, seed }: &ShrinkProps) -> Html {
    let (store, copied) = (use_store(), use_state(|| None::<bool>));
    let task = use_task((Setup(store.doc().clone()), step, seed), true, shrink);
    let found = task.found();
    let link = found
        .as_ref()
        .map(|(_, shared)| AttrValue::from(browser::site_address() + &shared.fragment));
    let (text, outcome) = (link.clone().unwrap_or_default(), copied.setter());
    let copy = Callback::from(move |_| {
        let (text, outcome) = (text.clone(), outcome.clone());
        wasm_bindgen_futures::spawn_local(async move { outcome.set(Some(ui::copy(&text).await)) });
    });
    let said = match (&*found, task.status()) {
        (Some((shrunk, _)), _) => {
            let end = if shrunk.smallest {
                "No further cut fails for the same cause."
            } else {
                "The search stopped early, so it may shrink further."
            };
            match (extent(store.doc()).join(" and "), extent(&shrunk.scenario).join(" and ")) {
                (before, after) if before == after => format!("It still has {after}. {end}"),
                (before, after) => format!("From {before} to {after}. {end}"),
            }
        }
        (None, Status::Running) => "Cutting away nodes, jobs and steps for as long as it still breaks…".into(),
        (None, Status::Done) => "No seed that was tried breaks it, so there is nothing to shrink.".into(),
        (None, _) => String::new(),
    };
    html! {
        <Modal title={format!("Shrink the failure at step {}", step + 1)} wide=true>
            <p role="status">{ said }</p>
            { controls::failure(&task) }
            if task.is_running() { <progress aria-label="Shrinking" /> }
            if let Some((shrunk, shared)) = &*found {
                <p class="callout bad">{ format!("With seed {}. ", shrunk.scenario.seed) }{ prose(&shrunk.verdict) }</p>
                <pre tabindex="0" role="group" aria-label="The smallest scenario">{ &shared.text }</pre>
                if *copied == Some(false) {
                    <p class="muted" role="alert">{ "The browser would not copy it. Copy it from here." }</p>
                    <input class="link" readonly=true aria-label="Link" value={link.clone()} />
                }
            }
            <footer>
                if link.is_some() {
                    if *copied == Some(true) {
                        { button("", Some(Icon::Check), "Copied", copy) }
                    } else {
                        { button("", Some(Icon::Copy), "Copy link", copy) }
                    }
                    <a class="button primary" href={link} target="_blank" rel="noopener">{ "Open in a new tab" }</a>
                } else {
                    { leave(&store, task.is_running()) }
                }
            </footer>
        </Modal>
    }
}
