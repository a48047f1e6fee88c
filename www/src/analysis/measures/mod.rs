//! Every measure through the run, beside the board.

mod plot;

use super::controls::{self, use_labels};
use super::task::{Setup, Task, use_task};
use crate::store::{Same, use_store};
use placeground::api::sheets;
use placeground::problem::Problem;
use placeground::run::{Chart, MEASURES};
use plot::{Plot, Topic};
use std::rc::Rc;
use yew::prelude::*;

/// Measures that are read against each other share a chart. Every other has its own.
const TOGETHER: [(&str, [&str; 2]); 3] = [
    ("Skew", ["skew", "job_skew"]),
    ("Utilisation", ["cpu_used", "memory_used"]),
    ("Nodes in use, and the lower bound", ["nodes_used", "nodes_needed"]),
];

fn topics() -> Vec<Topic> {
    let place = |key: &str| MEASURES.iter().position(|measure| measure.key == key);
    let together = TOGETHER.map(|(title, keys)| Topic::Measures(title, keys.into_iter().filter_map(place).collect()));
    let alone = MEASURES
        .iter()
        .enumerate()
        .filter(|(_, it)| !TOGETHER.iter().any(|(_, keys)| keys.contains(&it.key)));
    let mut topics: Vec<_> = together
        .into_iter()
        .chain(alone.map(|(index, it)| Topic::Measures(it.label, vec![index])))
        .collect();
    topics.insert(1, Topic::Jobs);
    topics
}

async fn work(
    (setup, _, over): (Setup, u64, Option<String>),
    task: Rc<Task<Option<Rc<Chart>>>>,
) -> Result<(), Problem> {
    let chart = task.pool.chart(setup.scenario(), over).await?;
    task.report(|found| *found = Some(chart.into()));
    Ok(())
}

#[component]
pub fn Measures() -> Html {
    let (store, latest) = (use_store(), use_mut_ref(|| None::<Rc<Chart>>));
    let (scenario, labels) = (&store.run().scenario, use_labels(store.run()));
    let task = use_task((Setup(scenario.clone()), scenario.seed, store.grouping().over.clone()), true, work);
    // The old charts stay, dimmed, until the new ones come, so that the list keeps its place.
    if !task.is_running() {
        latest.replace(task.found().clone());
    }
    let chart = latest.borrow().clone().filter(|chart| chart.positions.len() > 1);
    html! {
        <section class="measures" role="tabpanel" aria-label="Measures" aria-busy={task.is_running().to_string()}>
            <div class="toolbar">
                <h2 class="grow">{ "Through this run" }</h2>
                { controls::label_menu(&store, "Skew and failure per", &labels) }
                if let Some(chart) = chart.clone() {
                    { controls::export(&store, "chart", move || sheets::chart(&chart)) }
                }
            </div>
            { controls::failure(&task) }
            if let Some(chart) = chart {
                <p class="muted">{ "Point at a chart, or use the arrow keys on it, and the board follows." }</p>
                <div class="plots">
                    { for topics().into_iter().map(|topic| html! { <Plot {topic} chart={Same(chart.clone())} /> }) }
                </div>
            } else if task.is_running() {
                <p class="empty">{ "Measuring…" }</p>
            } else {
                <p class="empty">{ "Nothing has happened yet. Add a step, and it is measured here." }</p>
            }
        </section>
    }
}
