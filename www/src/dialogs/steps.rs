//! Choosing, adding and editing a step.

use super::source;
use crate::edit::names;
use crate::forms::{Filled, Form, save::Target, step};
use crate::state::{Action, Dialog, FormAction, gestures};
use crate::store::Store;
use crate::ui::{FormDialog, Icon, Modal, icon_button, icon_button_if};
use crate::words::verb;
use placeground::scenario::{self, Step};
use yew::prelude::*;

pub fn choose(store: &Store, index: usize) -> Html {
    let card = |(action, about): (scenario::Action, &'static str)| {
        let title = verb(&action);
        let onclick = store.on(Action::open(Dialog::NewStep(index, action.into())));
        html! {
            <button class="card" {onclick}>
                <strong>{ title }</strong>
                { " " }
                <span class="muted">{ about }</span>
            </button>
        }
    };
    html! {
        <Modal key="choose-step" title={format!("What happens at step {}?", index + 1)} wide=true>
            <div class="cards three">{ for step::starters(store, index).into_iter().map(card) }</div>
        </Modal>
    }
}

pub fn add(store: &Store, index: usize, step: Step) -> Html {
    let target = Target { index, replaces: false };
    if let Some(dialog) = source::dialog(target, &step) {
        return dialog;
    }
    let accept = verb(&step.action);
    let (title, head) = match step.action {
        scenario::Action::Submit(_) => ("Submit a job".into(), source::modes(store, index, None)),
        _ => (accept.clone(), Html::default()),
    };
    let about = (index < store.doc().steps.len()).then(|| AttrValue::from(replayed(index)));
    let form = Form::fill(store, |form| step::form(form, store, target, &step));
    html! { <FormDialog key="new-step" {title} {head} {about} {accept} {form} /> }
}

pub fn replayed(index: usize) -> String {
    format!("This becomes step {}, and the steps after it are replayed.", index + 1)
}

pub fn edit(store: &Store, index: usize) -> Option<Html> {
    let step = store.doc().steps.get(index)?;
    let target = Target { index, replaces: true };
    if let Some(dialog) = source::dialog(target, step) {
        return Some(dialog);
    }
    let title = format!("Step {}: {}", index + 1, verb(&step.action));
    let about =
        matches!(&step.action, scenario::Action::Add(specs) if specs.len() > 1 && names::folded(specs).is_none())
            .then_some("It adds several kinds of node. Edit each on the board, or all in the text.");
    let form = Form::fill(store, |form| step::form(form, store, target, step));
    let tools = tools(store, index, &form);
    Some(html! { <FormDialog key="edit-step" {title} {about} accept="Save" {form}>{ tools }</FormDialog> })
}

/// The buttons that delete and move a step. A step that is moved takes the form's edits with it.
pub fn tools(store: &Store, index: usize, form: &Filled) -> Html {
    let moving = |icon, label, to: Option<usize>| {
        let action = to.and_then(|to| match store.typed().is_empty() {
            true => Some(Action::Dialog(None).then(gestures::move_step(index, to))),
            false => {
                // Saving may put a step that adds nodes ahead of this one.
                let submission = form.submission.clone()?;
                let from = submission.edited.step().unwrap_or(index);
                Some(submission.then(gestures::move_step(from, to + from - index)).into())
            }
        });
        icon_button_if(action.is_some(), icon, label, store.with(move |_, _| action.clone()))
    };
    let delete = Action::Form(FormAction::Discard)
        .then(Action::Dialog(None))
        .then(gestures::delete_step(index));
    html! {
        <>
            { icon_button(Icon::Trash, "Delete step", store.on(delete)) }
            { moving(Icon::Back, "Move earlier", index.checked_sub(1)) }
            { moving(Icon::Forward, "Move later", Some(index + 1).filter(|&to| to < store.doc().steps.len())) }
        </>
    }
}
