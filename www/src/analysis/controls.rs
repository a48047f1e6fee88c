//! The controls that the views share: what to count, how many runs, progress, pins and export.

use super::figures::runs;
use super::task::{Status, Task};
use crate::edit::steps;
use crate::state::{Action, Cue, AnalysisAction, Run};
use crate::store::{Same, Store};
use crate::ui::{self, Icon, button, icon, select};
use crate::words::thousands;
use placeground::api::Sheet;
use placeground::record::{count, list};
use std::{collections::BTreeSet, rc::Rc};
use yew::prelude::*;

/// How many jobs or labels a menu lists.
pub const LISTED: usize = 200;

/// The labels that the run's nodes have. Those that every node has by default are listed only if they differ.
#[hook]
pub fn use_labels(run: &Rc<Run>) -> Rc<Vec<String>> {
    use_memo(Same(run.clone()), |run| {
        let nodes = || run.0.end.nodes().iter().map(|view| &view.node);
        let differs = |key: &&str| nodes().zip(nodes().skip(1)).any(|(a, b)| a.label(key) != b.label(key));
        let written = nodes().flat_map(|node| node.labels.keys().map(String::as_str));
        let keys: BTreeSet<&str> = written
            .chain(["datacenter", "class", "pool"].into_iter().filter(differs))
            .collect();
        keys.into_iter().take(LISTED).map(String::from).collect()
    })
}

/// A menu in an outline, after its label.
pub fn menu(label: &'static str, value: &str, choices: Vec<(String, String)>, onchange: Callback<String>) -> Html {
    html! { <div class="joined"><span class="label">{ label }</span>{ select(label, value, choices, onchange) }</div> }
}

/// A menu of names, whose first entry stands for no name.
pub fn name_menu(
    label: &'static str,
    none: &str,
    names: &[String],
    value: Option<&String>,
    onchange: Callback<Option<String>>,
) -> Html {
    let names = names.iter().chain(value.filter(|value| !names.contains(value)));
    let choices = [(String::new(), none.into())]
        .into_iter()
        .chain(names.map(|name| (name.clone(), name.clone())));
    let onchange = onchange.reform(|name: String| (!name.is_empty()).then_some(name));
    menu(label, value.map_or("", String::as_str), choices.collect(), onchange)
}

pub fn label_menu(store: &Store, title: &'static str, labels: &[String]) -> Html {
    let onchange = store.reform(|label| AnalysisAction::Over(label).into());
    name_menu(title, "node", labels, store.grouping().over.as_ref(), onchange)
}

pub fn runs_menu(runs: &UseStateHandle<u64>, choices: [u64; 4]) -> Html {
    let setter = runs.setter();
    let onchange = Callback::from(move |text: String| text.parse().into_iter().for_each(|runs| setter.set(runs)));
    menu(
        "Runs",
        &runs.to_string(),
        choices.map(|runs| (runs.to_string(), thousands(runs))).into(),
        onchange,
    )
}

/// How far a sweep has got, with one button that cancels it or runs it again. `done` is said at the end.
pub fn progress<T: 'static>(task: &Rc<Task<T>>, made: u64, wanted: u64, done: &str) -> Html {
    let again = task.again.reform(|_| ());
    let (said, label, onclick) = match task.status() {
        Status::Running => (String::new(), "Cancel", task.cancel()),
        Status::Done => (done.into(), "Run again", again),
        Status::Cancelled => (format!("Cancelled after {}.", runs(made)), "Run again", again),
        Status::Failed(_) => ("Stopped by an error.".into(), "Run again", again),
    };
    html! {
        <div class="sweep">
            <span class="gauge">
                if task.is_running() {
                    <progress aria-label="Runs done" max={wanted.to_string()} value={made.to_string()} />
                    <span class="muted">{ format!("{} of {}", thousands(made), thousands(wanted)) }</span>
                }
            </span>
            <span class="muted" role="status">{ said }</span>
            { button("small", None, label, onclick) }
        </div>
    }
}

pub fn failure<T: 'static>(task: &Task<T>) -> Html {
    match task.status() {
        Status::Failed(problem) => html! { <p class="callout bad" role="alert">{ ui::problem(&problem) }</p> },
        _ => Html::default(),
    }
}

/// Says which placements are not left to the scheduler, if any.
pub fn pins(store: &Store) -> Html {
    let pinned = store.doc().steps.iter().zip(1..).filter(|(step, _)| !step.pin.is_empty());
    html! {
        if let pins @ 1.. = steps::pins(store.doc()) {
            <div class="callout pinned" role="note" aria-label="Pins">
                { icon(Icon::Pin) }
                <p class="grow">
                    <strong>{ format!("{} in every run, whatever the seed or policy. ", count(pins, "pin")) }</strong>
                    { for pinned.take(6).map(|(step, number)| format!("Step {number}: {}. ", list(step.pin.iter().map(|(_, node)| node)))) }
                </p>
                { button("small", None, "Remove the pins", store.on(Action::edit(Cue::Stay, steps::unpin_all))) }
            </div>
        }
    }
}

/// Buttons that save a table. It is made only when one is pressed.
pub fn export(store: &Store, what: &'static str, sheet: impl Fn() -> Sheet + 'static) -> Html {
    let sheet = Rc::new(sheet);
    let save = |format: &'static str, write: fn(&Sheet) -> String| {
        let sheet = sheet.clone();
        let onclick = store.with(move |state, _| {
            let name = format!("{what} {}", state.doc().title);
            ui::download(&name, &format.to_lowercase(), &write(&sheet()))
        });
        let label = format!("Export the {what} as {format}");
        html! {
            <button type="button" class="button small quiet" aria-label={label.clone()} title={label} {onclick}>
                { icon(Icon::Download) }
                { format }
            </button>
        }
    };
    html! { <div class="row tight export">{ save("CSV", Sheet::csv) }{ save("JSON", Sheet::json) }</div> }
}
