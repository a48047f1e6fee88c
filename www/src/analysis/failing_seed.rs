//! The dialog that looks for a seed which breaks an expectation.

use super::controls;
use super::expectation::watch_seed;
use super::task::{ScenarioSetup, Status, Task, use_task};
use crate::engine::in_slices;
use crate::state::{Action, Dialog};
use crate::store::use_store;
use crate::ui::{Icon, Modal, button, icon, prose};
use crate::words::thousands;
use placeground::analysis::{Expectation, Grouping, Odds};
use placeground::problem::Problem;
use placeground::scenario::LARGEST_SEED;
use std::{ops::ControlFlow, rc::Rc};
use yew::prelude::*;

const SEEDS_TO_TRY: u64 = 10_000;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The index of the `expect` step.
    pub step: usize,
}

#[derive(Clone, PartialEq)]
struct Question {
    setup: ScenarioSetup,
    step: usize,
}

/// Returns the expectation at this step, if a seed has been found that fails it.
fn failed_expectation(odds: &Odds, step: usize) -> Option<&Expectation> {
    // The odds count steps from 1.
    let is_failed = |expectation: &&Expectation| expectation.step as usize == step + 1 && expectation.seed.is_some();
    odds.expectations.iter().find(is_failed)
}

/// Tries the seeds after the scenario's own, which the user has already seen, until one fails.
async fn search(Question { setup, step }: Question, task: Rc<Task<Odds>>) -> Result<(), Problem> {
    let mut scenario = setup.to_scenario();
    scenario.seed = (scenario.seed + 1).min(LARGEST_SEED);
    scenario.steps.truncate(step + 1);
    let try_seeds = async |seeds| {
        let mut odds = task.pool.sweep(scenario.clone(), seeds, Grouping::default()).await?;
        let has_failed = failed_expectation(&odds, step).is_some();
        // The layouts of the runs that finish are not shown, and would only take up memory.
        odds.outcomes.retain(|outcome| outcome.unfinished.is_some());
        task.report(|total| total.merge(odds));
        Ok(if has_failed {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    };
    in_slices(scenario.seeds(SEEDS_TO_TRY), try_seeds).await
}

#[component]
pub fn FailingSeed(&Props { step }: &Props) -> Html {
    let store = use_store();
    let task = use_task(Question { setup: ScenarioSetup(store.doc().clone()), step }, true, search);
    let odds = task.results();
    let tried = odds.runs.unwrap_or(0);
    let failed = failed_expectation(&odds, step).filter(|_| !task.is_running());
    let failing_seed = failed.and_then(|expectation| expectation.seed);
    html! {
        <Modal title={format!("A seed that breaks step {}", step + 1)}>
            { controls::pin_warning(&store) }
            { controls::failure(&task.status()) }
            <div role="status">
                if let Some((expectation, seed)) = failed.zip(failing_seed) {
                    { failure_found(expectation, seed) }
                } else if task.status() == Status::Done {
                    { none_found(tried) }
                } else if task.is_running() {
                    <p class="muted">{ format!("Trying the next {} seeds…", thousands(SEEDS_TO_TRY)) }</p>
                }
            </div>
            if task.is_running() {
                <progress aria-label="Seeds tried" max={SEEDS_TO_TRY.to_string()} value={tried.to_string()} />
            }
            <footer>
                if let Some(seed) = failing_seed {
                    { button("", None, "Shrink", store.on(Action::open(Dialog::Shrink(step, seed)))) }
                    { button("primary", Some(Icon::Play), "Watch it", watch_seed(&store, seed)) }
                } else {
                    { controls::close_button(&store, task.is_running()) }
                }
            </footer>
        </Modal>
    }
}

fn failure_found(expectation: &Expectation, seed: u64) -> Html {
    let outcome = if expectation.broken > 0 { "breaks it" } else { "cannot finish" };
    html! {
        <div class="callout verdict bad">
            <h3>{ icon(Icon::Close) }{ format!("Seed {seed} {outcome}") }</h3>
            <p>{ prose(&expectation.text) }</p>
        </div>
    }
}

fn none_found(tried: u64) -> Html {
    html! {
        <div class="callout verdict good">
            <h3>{ icon(Icon::Check) }{ "None found" }</h3>
            <p>{ format!("It held with each of the next {} seeds.", thousands(tried)) }</p>
        </div>
    }
}
