//! Submitting a scheduler's own text: an editor, and beside it what the worker makes of the text.

mod configuration;
mod panes;
mod reading;
mod room;
mod summary;

pub use configuration::Configuration;

use crate::edit::steps;
use crate::forms::source::{Language, bind_policy, bind_variables, vars};
use crate::forms::step::{bind, new_job};
use crate::forms::{Form, Typed};
use crate::state::{Action, Cue, Dialog};
use crate::store::{Store, use_store};
use crate::ui::{self, Editor, Modal, button};
use crate::words::capitalized;
use panes::Panes;
use placeground::scenario::{self, Step};
use reading::{Kind, use_reading};
use std::{cell::RefCell, rc::Rc};
use yew::prelude::*;

/// What has been entered in the dialog.
#[derive(Clone, PartialEq)]
struct Entered {
    text: Rc<str>,
    typed: Typed,
}

thread_local! {
    /// What was in the dialog when it was last left without an answer, and the step that it had opened with.
    static UNSENT: RefCell<Option<(Step, Entered)>> = RefCell::default();
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub index: usize,
    pub step: Step,
    pub language: Language,
    /// Whether it takes the place of the step at `index`.
    pub replaces: bool,
}

/// The dialog for a step, if it holds a text.
pub fn dialog(index: usize, step: &Step, replaces: bool) -> Option<Html> {
    let (language, text) = Language::of(&step.action)?;
    // Another text that is dropped on the open dialog starts it afresh.
    let key = format!("{language:?} {replaces} {text}");
    Some(html! { <><Source {key} {index} step={step.clone()} {language} {replaces} /></> })
}

/// The ways to describe a new job.
pub fn modes(store: &Store, index: usize, shown: Option<Language>) -> Html {
    let tab = |mode: Option<Language>| {
        let onclick = store.with(move |state, _| {
            let action = mode.map_or_else(|| new_job(state), |language| language.submit(""));
            (mode != shown).then(|| Action::open(Dialog::NewStep(index, action.into())))
        });
        html! {
            <button type="button" role="tab" aria-selected={(mode == shown).to_string()} {onclick}>
                { mode.map_or("Simple".into(), |language| capitalized(language.noun())) }
            </button>
        }
    };
    let all = [None].into_iter().chain(Language::ALL.iter().copied().map(Some));
    html! { <div class="tabs" role="tablist" aria-label="How to describe it">{ for all.map(tab) }</div> }
}

#[component]
fn Source(props: &Props) -> Html {
    let &Props { index, language, replaces, .. } = props;
    let (store, editor) = (use_store(), use_state(|| None::<Editor>));
    let entered = use_state(|| at_first(&props.step, language));
    let (kind, given) = (Kind::Submit(language), vars(&props.step, &entered.typed));
    let (reading, current) = use_reading(&store.engine, kind, &entered.text, &given);

    let (handle, opened) = (entered.clone(), props.step.clone());
    let enter = Callback::from(move |next: Entered| {
        UNSENT.set(Some((opened.clone(), next.clone())));
        handle.set(next);
    });
    let (typed, before) = (entered.typed.clone(), Entered::clone(&entered));
    let write = enter.reform(move |text| Entered { text, typed: typed.clone() });
    let fill = enter.reform(move |field: (String, String)| {
        let mut next = before.clone();
        next.typed.extend([field]);
        next
    });

    let (mut step, mut form) = (props.step.clone(), Form::new(&entered.typed));
    bind_variables(&mut form, &given, &reading.variables, &reading.needed);
    let room = room::bind(&mut form, &store, index, &reading);
    let policy = bind_policy(&mut form, language, store.doc());
    bind(&mut form, &mut step, &store);
    if let scenario::Action::Submit(submit) = &mut step.action {
        language.write(submit, &entered.text);
        submit.vars = given;
        submit.vars.retain(|name, _| reading.variables.iter().any(|variable| variable.name == *name));
    }
    let blank = entered.text.trim().is_empty();
    let valid = !blank && current && reading.error.is_none() && form.is_valid();
    let joins = room.as_ref().map_or(0, |room| room.steps(index));
    let action = Action::edit(if replaces { Cue::Stay } else { Cue::PlayStep(index + joins) }, move |doc| {
        let index = room.as_ref().map_or(index, |room| room.make(doc, index));
        if let Some(policy) = &policy {
            doc.policy = policy.clone();
        }
        if replaces {
            steps::remove(doc, index);
        }
        steps::insert(doc, index, step.clone());
    });
    let onsubmit = store.with(move |_, event: SubmitEvent| {
        event.prevent_default();
        valid.then(|| finish().then(action.clone()))
    });

    let title = if replaces { format!("Step {}: Submit", index + 1) } else { "Submit a job".into() };
    html! {
        <Modal {title} wide=true>
            <form class="source" {onsubmit} novalidate=true>
                if !replaces { { modes(&store, index, Some(language)) } }
                <Panes
                    {kind}
                    text={entered.text.clone()}
                    marks={reading.marks()}
                    {current}
                    {write}
                    ready={editor.setter()}
                >
                    { summary::asks(&store, index, language, &reading, &editor) }
                    { ui::fields(&form, &fill) }
                    { summary::warnings(&reading, &editor) }
                </Panes>
                <footer>
                    <div class="row grow">
                        if replaces {
                            { super::steps::tools(&store, index) }
                        } else if index < store.doc().steps.len() {
                            <p class="muted">{ super::steps::replayed(index + joins) }</p>
                        }
                    </div>
                    { button("", None, "Cancel", store.with(|_, _| Some(finish()))) }
                    <button class="button primary" disabled={!valid}>
                        { if replaces { "Save" } else { "Submit" } }
                    </button>
                </footer>
            </form>
        </Modal>
    }
}

/// The step's own text or, after a stray Escape or a change of mode, what had been entered.
fn at_first(step: &Step, language: Language) -> Entered {
    let text = Language::of(&step.action).map_or("", |source| source.1);
    let continues = |(opened, _): &(Step, Entered)| {
        opened == step || text.is_empty() && Language::of(&opened.action).is_some_and(|it| it.0 == language)
    };
    let unsent = UNSENT.with_borrow(Option::clone).filter(continues);
    unsent.map_or_else(|| Entered { text: text.into(), typed: Typed::new() }, |unsent| unsent.1)
}

fn finish() -> Action {
    UNSENT.take();
    Action::Dialog(None)
}
