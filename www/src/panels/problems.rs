//! What is wrong, above the board: a run that broke and how to mend it, warnings, and work that is not saved.

use crate::dialogs::FileButtons;
use crate::state::{Action, Dialog, Panel, gestures};
use crate::store::{Store, use_store};
use crate::ui::{self, Icon, button, icon};
use crate::words::thousands;
use placeground::problem::{Key, Problem};
use placeground::record::count;
use placeground::run::Headway;
use yew::prelude::*;

const WARNINGS_SHOWN: usize = 50;

#[component]
pub fn Problems() -> Html {
    let store = use_store();
    let warnings = &store.run().timeline.warnings;
    // A goal's card says what is wrong with the attempt at it.
    let error = store.error().filter(|_| !(store.goal().is_some() && store.shows_attempt()));
    // A lesson shows neither the text nor the means to edit it.
    let in_lesson = store.lesson().is_some();
    let told =
        |problem: &Problem| ui::problem(&Problem { place: problem.place.filter(|_| !in_lesson), ..problem.clone() });
    html! {
        <div class="problems">
            if let Some(problem) = error {
                <div class="banner bad" role="alert">
                    { icon(Icon::Warning) }
                    <p class="grow">
                        { told(problem) }
                        if store.refusal().is_some() && !store.run().end.nodes().is_empty() {
                            <br />
                            <span class="muted">{ "The board shows the last run that worked." }</span>
                        }
                    </p>
                    if !in_lesson { { mends(&store, problem) } }
                </div>
            }
            if store.save_failed() {
                <div class="banner" role="alert">
                    { icon(Icon::Warning) }
                    <p class="grow">
                        { "This browser's storage is full or switched off, so your work is not being saved." }
                    </p>
                    <FileButtons />
                    { button("small", None, "Show saved work", store.on(Action::open(Dialog::Library))) }
                </div>
            }
            if let Some(first) = warnings.first() {
                <details class="banner">
                    <summary>
                        <strong>{ count(warnings.len(), "warning") }</strong>
                        { " " }
                        <span>{ told(first) }</span>
                    </summary>
                    <ul>{ for warnings.iter().take(WARNINGS_SHOWN).map(|it| html! { <li>{ told(it) }</li> }) }</ul>
                </details>
            }
            if store.is_busy() || store.is_fetching() {
                if let Some(it) = store.headway() {
                    { headway(&store, it) }
                } else {
                    <div class="progress" role="progressbar" aria-label="Running the scenario" />
                }
            }
        </div>
    }
}

fn headway(store: &Store, Headway { step, steps, placed }: Headway) -> Html {
    let opener = store.dispatcher().opener().clone();
    // Nothing says how long a step will be, so a run of one step has no measure.
    let value = (steps > 1).then(|| format!("{step}.5"));
    html! {
        <div class="headway" role="group" aria-label="Long run">
            <p>
                <strong>{ format!("Running step {} of {}", thousands(steps.min(step + 1)), thousands(steps)) }</strong>
                <br />
                <span class="muted">{ format!("{} placed so far", thousands(placed)) }</span>
            </p>
            { button("small", None, "Cancel", Callback::from(move |_| opener.stop())) }
            if let Some(value) = value {
                <progress aria-label="Running the scenario" max={steps.to_string()} {value} />
            } else {
                <progress aria-label="Running the scenario" />
            }
        </div>
    }
}

fn mends(store: &Store, problem: &Problem) -> Html {
    let mend = |label: &str, action| button("small", None, label, store.on(action));
    let in_policy = problem.path.first() == Some(&Key::from("policy"));
    let step = problem
        .step()
        .filter(|_| !store.is_busy())
        .and_then(|index| Some((index, store.doc().steps.get(index)?)));
    html! {
        <div class="row wrap">
            if problem.scorer().is_some() && store.doc().policy.get("scorers").is_some() || in_policy {
                if store.panel() != Panel::Policy { { mend("Show the policy", Action::Show(Panel::Policy)) } }
                if in_policy { { mend("Show the text", Action::Show(Panel::Text)) } }
                if store.history().can_undo() { { mend("Undo the edit", Action::Undo) } }
            } else if let Some((index, step)) = step {
                if !step.pin.is_empty() && problem.path.get(2).is_none_or(|key| *key == Key::from("pin")) {
                    { mend("Remove the pins", gestures::unpin(index)) }
                }
                { mend("Edit the step", Action::open(Dialog::EditStep(index))) }
                { mend("Delete the step", gestures::delete_step(index)) }
            } else {
                if store.refusal().is_some_and(|refusal| refusal.was_stopped) { { mend("Run it again", Action::Rerun) } }
                { mend("Show the text", Action::Show(Panel::Text)) }
                if store.history().can_undo() { { mend("Undo the edit", Action::Undo) } }
            }
        </div>
    }
}
