//! The dialogs. One at most is open, and the state says which.

mod files;
mod import;
mod imported;
mod library;
mod nodes;
mod share;
mod source;
mod steps;

pub use files::FileButtons;
pub use library::use_saved_work;

use crate::analysis::{ChooseVariant, FailingSeed, RebalancePreview, Shrink, variant_options};
use crate::effects::Source;
use crate::keys;
use crate::shortcuts::KEYS;
use crate::state::{Action, Dialog};
use crate::store::{Same, Store, use_store};
use crate::ui::{self, Modal, button};
use crate::words::clipped;
use placeground::problem::Problem;
use placeground::scenario::{self, Step};
use std::rc::Rc;
use yew::prelude::*;

#[component]
pub fn Dialogs() -> Html {
    let store = use_store();
    match store.dialog().cloned() {
        None => Html::default(),
        Some(Dialog::Library) => html! { <library::Library /> },
        Some(Dialog::Share) => html! { <share::Share /> },
        Some(Dialog::Save) => html! { <files::Save /> },
        Some(Dialog::Configuration(text)) => {
            html! { <><source::Configuration key={text.clone()} text={text.clone()} /></> }
        }
        Some(Dialog::Import) => html! { <import::Import /> },
        Some(Dialog::Imported(imported, files)) => {
            html! { <imported::Outcome imported={Same(imported)} files={Same(files)} /> }
        }
        Some(Dialog::Gallery) => html! { <crate::teach::Gallery /> },
        Some(Dialog::Lesson) => crate::teach::lesson_form(&store),
        Some(Dialog::Keys) => key_list(),
        Some(Dialog::AddNodes) => nodes::add(&store),
        Some(Dialog::EditNode(name)) => nodes::edit(&store, name).unwrap_or_default(),
        Some(Dialog::ChooseStep(index)) => steps::choose(&store, index),
        Some(Dialog::NewStep(index, Step { action: scenario::Action::Rebalance(rebalance), .. })) => {
            html! { <RebalancePreview {index} {rebalance} /> }
        }
        Some(Dialog::NewStep(index, step)) => steps::add(&store, index, step),
        Some(Dialog::EditStep(index)) => steps::edit(&store, index).unwrap_or_default(),
        Some(Dialog::FailingSeed(step)) => html! { <FailingSeed {step} /> },
        Some(Dialog::Shrink(step, seed)) => html! { <Shrink {step} {seed} /> },
        Some(Dialog::ChooseVariant(place)) => html! { <ChooseVariant {place} /> },
        Some(Dialog::VariantOptions(place)) => variant_options(&store, place),
        Some(Dialog::Unreadable(name, problem, text)) => unreadable(&store, &name, &problem, text),
    }
}

fn key_list() -> Html {
    let entry = |&(keys, meaning): &(&[&'static str], &'static str)| {
        html! { <><dt>{ for keys.iter().map(|key| html! { <kbd>{*key}</kbd> }) }</dt><dd>{ meaning }</dd></> }
    };
    let (label, switch) = (
        "Keys of one character are on",
        Callback::from(|_| keys::switch_letters(!keys::letters_are_on())),
    );
    html! {
        <Modal key="keys" title="Keys" wide=true>
            <dl class="keys">{ for KEYS.iter().map(entry) }</dl>
            <footer><label class="row grow">{ ui::switch(label, keys::letters_are_on(), switch) }{ label }</label></footer>
        </Modal>
    }
}

fn unreadable(store: &Store, name: &str, problem: &Problem, text: Option<Rc<str>>) -> Html {
    let line = problem.place.zip(text.as_ref()).and_then(|(place, text)| {
        let line = text.lines().nth((place.line as usize).checked_sub(1)?)?;
        Some(format!("{} │ {}", place.line, clipped(line, 200)))
    });
    html! {
        <Modal key="unreadable" title={format!("{} could not be opened", clipped(name, 60))}>
            <p class="callout bad" role="alert">{ ui::problem(problem) }</p>
            if let Some(line) = line { <pre>{ line }</pre> }
            <p class="muted">{ "What you were working on is as you left it." }</p>
            <footer>
                { for text.map(|text| button("", None, "Mend it in the editor", store.opens(Source::Draft(text)))) }
                { button("primary", None, "Back to my work", store.on(Action::Dialog(None))) }
            </footer>
        </Modal>
    }
}
