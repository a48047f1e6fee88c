//! The dialogs that choose what one variant is.

use crate::forms::{self, Form};
use crate::saved::Saved;
use crate::state::{Action, AnalysisAction, Dialog, Edited, Submission, Variant};
use crate::store::use_saved_work;
use crate::store::{Store, use_store};
use crate::ui::{FormDialog, Modal, prose};
use placeground::run::letter;
use placeground::scenario::WhatIf;
use yew::prelude::*;

const SAVED_LISTED: usize = 30;

fn put(place: usize, variant: Variant) -> Action {
    Action::Dialog(None).then(AnalysisAction::Variant(place, Some(variant)).into())
}

fn card(title: &str, about: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="card" {onclick}>
            <strong>{ title }</strong>{ " " }<span class="muted">{ prose(about) }</span>
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub place: usize,
}

#[component]
pub fn ChooseVariant(&Props { place }: &Props) -> Html {
    let (store, saved) = (use_store(), use_saved_work());
    let choice = |title: &str, about: &str, variant| card(title, about, store.on(put(place, variant)));
    let earlier = store
        .history()
        .earlier()
        .into_iter()
        .map(|(name, doc)| Variant::Other(name.into(), doc.clone()));
    let states = earlier
        .chain(store.kept_states().iter().cloned())
        .map(|variant| match &variant {
            Variant::Other(name, doc) => choice(name, &format!("Under {}", doc.policy.preset), variant.clone()),
            _ => Html::default(),
        });
    let presets = store
        .presets()
        .iter()
        .map(|it| choice(&it.name, &it.title, Variant::Preset(it.name.clone())));
    let cures = &store.doc().cures;
    let cure = |it: &WhatIf| {
        let variant = match (&it.policy, &it.instead) {
            (Some(policy), None) => Variant::Policy(policy.clone()),
            _ => Variant::Other(it.label.clone(), it.applied_to(store.doc(), usize::MAX).into()),
        };
        choice(&it.label, it.about.as_deref().unwrap_or_default(), variant)
    };
    let options = store.on(Action::open(Dialog::VariantOptions(place)));
    let others: Vec<_> = saved
        .iter()
        .flatten()
        .filter(|it| !store.dispatcher().opener().autosave().is_open(it))
        .take(SAVED_LISTED)
        .collect();
    let other = |saved: &&Saved| {
        let title = saved.name(60);
        let (store, name, key) = (store.clone(), title.clone(), saved.key.clone());
        let read = move |_| {
            let (store, name, key) = (store.clone(), name.clone(), key.clone());
            wasm_bindgen_futures::spawn_local(async move {
                let Some(saved) = store.dispatcher().opener().autosave().saved_work.find(&key).await else {
                    return;
                };
                let text = saved.latest().clone();
                store
                    .dispatcher()
                    .send(match store.dispatcher().engine().open_text(&text).await {
                        Ok(opened) => put(place, Variant::Other(name, opened.scenario.into())),
                        Err(problem) => Action::open(Dialog::Unreadable(name, problem, Some(text))),
                    });
            });
        };
        card(&title, &saved.about, read.into())
    };
    html! {
        <Modal title={format!("What is {}?", letter(place))} wide=true>
            <h3>{ "This scenario" }</h3>
            <div class="cards three">
                { choice("As it is now", "It follows your edits", Variant::Current) }
                { card("With an option changed", "Of its policy, or another", options) }
                { for states }
            </div>
            if !cures.is_empty() {
                <h3>{ "Worth trying here" }</h3>
                <div class="cards three">{ for cures.iter().map(cure) }</div>
            }
            <h3>{ "Under another policy" }</h3>
            <div class="cards three">{ for presets }</div>
            if !others.is_empty() {
                <h3>{ "A saved scenario" }</h3>
                <div class="cards three">{ for others.iter().map(other) }</div>
            }
        </Modal>
    }
}

pub fn variant_options(store: &Store, place: usize) -> Html {
    let mut policy = match store.variants().get(place) {
        Some(Variant::Policy(policy)) => policy.clone(),
        _ => store.doc().policy.clone(),
    };
    let form = Form::fill(store, |form| {
        forms::policy::bind(form, &mut policy, store.presets());
        Submission::new(Edited::Policy(policy.clone()), put(place, Variant::Policy(policy)))
    });
    let title = format!("The policy of {}", letter(place));
    html! { <FormDialog key="variant-options" {title} accept="Compare" {form} /> }
}
