//! The dialogs that choose the variant for one column of the comparison.

use crate::forms::{self, Form};
use crate::saved::Saved;
use crate::state::{Action, AnalysisAction, Dialog, Edited, Submission, Variant};
use crate::store::{Dispatcher, Store, use_saved_work, use_store};
use crate::ui::{FormDialog, Modal, prose};
use placeground::analysis::letter;
use placeground::scenario::WhatIf;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

const MAX_SAVED_LISTED: usize = 30;
const MAX_TITLE_CHARS: usize = 60;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The index of the column.
    pub column: usize,
}

#[component]
pub fn ChooseVariant(&Props { column }: &Props) -> Html {
    let store = use_store();
    let saved_work = use_saved_work();
    let cards = Cards { store: &store, column };
    let fixes = &store.doc().what_ifs;
    let is_other = |saved: &&Saved| !store.dispatcher().opener().autosave().is_open(saved);
    let other_work: Vec<&Saved> = saved_work
        .iter()
        .flatten()
        .filter(is_other)
        .take(MAX_SAVED_LISTED)
        .collect();
    let edit_options = store.on(Action::open(Dialog::VariantOptions(column)));
    html! {
        <Modal title={format!("What is {}?", letter(column))} wide=true>
            <h3>{ "This scenario" }</h3>
            <div class="cards three">
                { cards.variant("As it is now", "It follows your edits", Variant::Current) }
                { card("With an option changed", "Of its policy, or another", edit_options) }
                { cards.earlier_versions() }
            </div>
            if !fixes.is_empty() {
                <h3>{ "Worth trying here" }</h3>
                <div class="cards three">{ for fixes.iter().map(|fix| cards.fix(fix)) }</div>
            }
            <h3>{ "Under another policy" }</h3>
            <div class="cards three">{ cards.presets() }</div>
            if !other_work.is_empty() {
                <h3>{ "A saved scenario" }</h3>
                <div class="cards three">{ for other_work.iter().map(|saved| cards.saved(saved)) }</div>
            }
        </Modal>
    }
}

/// Returns the action that closes the dialog and puts a variant in a column.
fn choose(column: usize, variant: Variant) -> Action {
    Action::Dialog(None).then(AnalysisAction::Variant(column, Some(variant)).into())
}

fn card(title: &str, about: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="card" {onclick}>
            <strong>{ title }</strong>
            { " " }
            <span class="muted">{ prose(about) }</span>
        </button>
    }
}

/// Draws the cards that fill one column.
struct Cards<'a> {
    store: &'a Store,
    column: usize,
}

impl Cards<'_> {
    fn variant(&self, title: &str, about: &str, variant: Variant) -> Html {
        card(title, about, self.store.on(choose(self.column, variant)))
    }

    /// Offers the versions of this scenario that are in the undo history, and those that the user has kept.
    fn earlier_versions(&self) -> Html {
        let history = self.store.history().earlier().into_iter();
        let from_history = history.map(|(name, doc)| Variant::Other(name.into(), doc.clone()));
        let versions = from_history.chain(self.store.kept_states().iter().cloned());
        let cards = versions.filter_map(|variant| {
            let Variant::Other(name, doc) = &variant else { return None };
            Some(self.variant(name, &format!("Under {}", doc.policy.preset), variant.clone()))
        });
        cards.collect()
    }

    fn presets(&self) -> Html {
        let presets = self.store.presets().iter();
        presets
            .map(|preset| self.variant(&preset.name, &preset.title, Variant::Preset(preset.name.clone())))
            .collect()
    }

    /// Offers one of the fixes that the scenario suggests. A fix that changes only the policy follows later edits.
    fn fix(&self, fix: &WhatIf) -> Html {
        let variant = match (&fix.policy, &fix.instead) {
            (Some(policy), None) => Variant::Policy(policy.clone()),
            _ => Variant::Other(fix.label.clone(), fix.applied_to(self.store.doc(), usize::MAX).into()),
        };
        self.variant(&fix.label, fix.about.as_deref().unwrap_or_default(), variant)
    }

    fn saved(&self, saved: &Saved) -> Html {
        let title = saved.name(MAX_TITLE_CHARS);
        let onclick = {
            let dispatcher = self.store.dispatcher().clone();
            let column = self.column;
            let key = saved.key.clone();
            let title = title.clone();
            move |_| spawn_local(choose_saved(dispatcher.clone(), column, key.clone(), title.clone()))
        };
        card(&title, &saved.about, onclick.into())
    }
}

/// Reads the saved scenario that has this key, and puts it in a column.
async fn choose_saved(dispatcher: Dispatcher, column: usize, key: String, name: String) {
    let Some(saved) = dispatcher.opener().autosave().saved_work.find(&key).await else {
        return;
    };
    let text = saved.latest().clone();
    let action = match dispatcher.engine().open_text(&text).await {
        Ok(opened) => choose(column, Variant::Other(name, opened.scenario.into())),
        Err(problem) => Action::open(Dialog::Unreadable(name, problem, Some(text))),
    };
    dispatcher.send(action);
}

/// Draws the form that edits the policy of one column.
pub fn variant_options(store: &Store, column: usize) -> Html {
    let mut policy = match store.variants().get(column) {
        Some(Variant::Policy(policy)) => policy.clone(),
        _ => store.doc().policy.clone(),
    };
    let form = Form::fill(store, |form| {
        forms::policy::bind(form, &mut policy, store.presets());
        Submission::new(Edited::Policy(policy.clone()), choose(column, Variant::Policy(policy)))
    });
    let title = format!("The policy of {}", letter(column));
    html! { <FormDialog key="variant-options" {title} accept="Compare" {form} /> }
}
