//! Choosing, adding and editing a step.

use super::source;
use crate::edit::steps;
use crate::forms::step::{bind, starters};
use crate::state::{Action, Cue, Dialog, gestures};
use crate::store::Store;
use crate::ui::{Binder, FormDialog, Icon, Modal, icon_button, icon_button_if};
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
            <div class="cards three">{ for starters(store).into_iter().map(card) }</div>
        </Modal>
    }
}

pub fn add(store: &Store, index: usize, step: Step) -> Html {
    if let Some(dialog) = source::dialog(index, &step, false) {
        return dialog;
    }
    let (state, accept) = (store.state.clone(), verb(&step.action));
    let (title, head) = match step.action {
        scenario::Action::Submit(_) => ("Submit a job".into(), source::modes(store, index, None)),
        _ => (accept.clone(), Html::default()),
    };
    let about = (index < store.doc().steps.len()).then(|| AttrValue::from(replayed(index)));
    let binder = Binder::new(move |form| {
        let mut step = step.clone();
        bind(form, &mut step, &state);
        Action::edit(Cue::PlayStep(index), move |doc| steps::insert(doc, index, step.clone()))
    });
    html! { <FormDialog key="new-step" {title} {head} {about} {accept} {binder} /> }
}

pub fn replayed(index: usize) -> String {
    format!("This becomes step {}, and the steps after it are replayed.", index + 1)
}

pub fn edit(store: &Store, index: usize) -> Option<Html> {
    let (state, step) = (store.state.clone(), store.doc().steps.get(index)?.clone());
    if let Some(dialog) = source::dialog(index, &step, true) {
        return Some(dialog);
    }
    let title = format!("Step {}: {}", index + 1, verb(&step.action));
    let about = matches!(&step.action, scenario::Action::Add(specs) if specs.len() > 1)
        .then_some("It adds several kinds of node. Edit each on the board, or all in the text.");
    let binder = Binder::new(move |form| {
        let mut step = step.clone();
        bind(form, &mut step, &state);
        Action::edit(Cue::Stay, move |doc| doc.steps.get_mut(index).into_iter().for_each(|old| *old = step.clone()))
    });
    let tools = tools(store, index);
    Some(html! { <FormDialog key="edit-step" {title} {about} accept="Save" {binder}>{ tools }</FormDialog> })
}

/// The buttons that delete and move a step.
pub fn tools(store: &Store, index: usize) -> Html {
    let closing = |action| store.on(Action::Dialog(None).then(action));
    let last = index + 1 == store.doc().steps.len();
    let earlier = closing(gestures::move_step(index, index.saturating_sub(1)));
    html! {
        <>
            { icon_button(Icon::Trash, "Delete step", closing(gestures::delete_step(index))) }
            { icon_button_if(index > 0, Icon::Back, "Move earlier", earlier) }
            { icon_button_if(!last, Icon::Forward, "Move later", closing(gestures::move_step(index, index + 1))) }
        </>
    }
}
