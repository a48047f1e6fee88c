//! The dialog that cuts a failing scenario down to the smallest one that still fails.

use super::controls;
use super::task::{ScenarioSetup, Status, Task, use_task};
use crate::browser;
use crate::store::use_store;
use crate::ui::{self, Icon, Modal, button, prose};
use crate::words::extent;
use placeground::analysis::Shrunk;
use placeground::api::Shared;
use placeground::problem::Problem;
use placeground::scenario::Scenario;
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The index of the step that fails.
    pub step: usize,
    /// A seed with which it fails.
    pub seed: u64,
}

#[derive(Clone, PartialEq)]
struct Question {
    setup: ScenarioSetup,
    step: usize,
    seed: u64,
}

struct Smallest {
    shrunk: Box<Shrunk>,
    /// Its text, and its link.
    shared: Shared,
}

async fn shrink(Question { setup, step, seed }: Question, task: Rc<Task<Option<Smallest>>>) -> Result<(), Problem> {
    let scenario = Scenario { seed, ..setup.to_scenario() };
    let Some(mut shrunk) = task.pool.shrink(scenario, step).await? else {
        return Ok(());
    };
    shrunk.scenario.title = match setup.0.title.as_str() {
        "" => "Shrunk".into(),
        title => format!("Shrunk: {title}"),
    };
    let shared = task.pool.share(shrunk.scenario.clone()).await?;
    task.report(|smallest| *smallest = Some(Smallest { shrunk, shared }));
    Ok(())
}

#[component]
pub fn Shrink(&Props { step, seed }: &Props) -> Html {
    let store = use_store();
    // This is `None` until the user tries to copy the link.
    let was_copied = use_state(|| None::<bool>);
    let task = use_task(Question { setup: ScenarioSetup(store.doc().clone()), step, seed }, true, shrink);
    let smallest = task.results();
    let link = smallest
        .as_ref()
        .map(|smallest| AttrValue::from(browser::site_address() + &smallest.shared.fragment));
    let summary = match (&*smallest, task.status()) {
        (Some(smallest), _) => describe_shrinking(store.doc(), &smallest.shrunk),
        (None, Status::Running) => "Cutting away nodes, jobs and steps for as long as it still breaks…".into(),
        (None, Status::Done) => "No seed that was tried breaks it, so there is nothing to shrink.".into(),
        (None, _) => String::new(),
    };
    html! {
        <Modal title={format!("Shrink the failure at step {}", step + 1)} wide=true>
            <p role="status">{ summary }</p>
            { controls::failure(&task.status()) }
            if task.is_running() {
                <progress aria-label="Shrinking" />
            }
            if let Some(Smallest { shrunk, shared }) = &*smallest {
                <p class="callout bad">{ format!("With seed {}. ", shrunk.scenario.seed) }{ prose(&shrunk.verdict) }</p>
                <pre tabindex="0" role="group" aria-label="The smallest scenario">{ &shared.text }</pre>
                if *was_copied == Some(false) {
                    <p class="muted" role="alert">{ "The browser would not copy it. Copy it from here." }</p>
                    <input class="link" readonly=true aria-label="Link" value={link.clone()} />
                }
            }
            <footer>
                if let Some(link) = link {
                    { copy_button(link.clone(), &was_copied) }
                    <a class="button primary" href={link} target="_blank" rel="noopener">{ "Open in a new tab" }</a>
                } else {
                    { controls::close_button(&store, task.is_running()) }
                }
            </footer>
        </Modal>
    }
}

fn describe_shrinking(original: &Scenario, shrunk: &Shrunk) -> String {
    let before = extent(original).join(" and ");
    let after = extent(&shrunk.scenario).join(" and ");
    let ending = if shrunk.smallest {
        "No further cut fails for the same cause."
    } else {
        "The search stopped early, so it may shrink further."
    };
    if before == after {
        format!("It still has {after}. {ending}")
    } else {
        format!("From {before} to {after}. {ending}")
    }
}

fn copy_button(link: AttrValue, was_copied: &UseStateHandle<Option<bool>>) -> Html {
    let report = was_copied.setter();
    let onclick = Callback::from(move |_| {
        let link = link.clone();
        let report = report.clone();
        spawn_local(async move { report.set(Some(ui::copy(&link).await)) });
    });
    if **was_copied == Some(true) {
        button("", Some(Icon::Check), "Copied", onclick)
    } else {
        button("", Some(Icon::Copy), "Copy link", onclick)
    }
}
