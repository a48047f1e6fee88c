//! Submitting a scheduler's own text: an editor, and beside it what the worker makes of the text.

mod configuration;
mod panes;
mod reading;
mod summary;

pub use configuration::Configuration;

use crate::forms::save::{StepEdit, Target};
use crate::forms::source::{self, Language, TEXT, bind_policy, bind_variables};
use crate::forms::step::{bind, new_job};
use crate::forms::{Form, room};
use crate::state::{Action, Dialog, Edited, State, Submission};
use crate::store::{Store, use_store};
use crate::ui::{self, Editor, FormFoot, Modal};
use crate::words::capitalized;
use panes::Panes;
use placeground::scenario::{self, Step};
use reading::{Kind, Reading, Vars, use_reading};
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub target: Target,
    pub step: Step,
    pub language: Language,
}

/// The dialog for a step, if it holds a text.
pub fn dialog(target: Target, step: &Step) -> Option<Html> {
    let (language, text) = Language::of(&step.action)?;
    // Another text that is dropped on the open dialog starts it afresh.
    let key = format!("{language:?} {} {text}", target.replaces);
    Some(html! { <><Source {key} {target} step={step.clone()} {language} /></> })
}

/// The ways to describe a new job.
pub fn modes(store: &Store, index: usize, shown: Option<Language>) -> Html {
    let tab = |mode: Option<Language>| {
        let onclick = store.with(move |state, _| {
            let action = mode.map_or_else(|| new_job(state), |language| source::starter(state, language));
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
    let &Props { target, language, .. } = props;
    let Target { index, replaces } = target;
    let store = use_store();
    let editor = use_state(|| None::<Editor>);
    let reading = use_reducer(Reading::default);

    let text: Rc<str> = store.typed().get(TEXT).map_or(own_text(&props.step), String::as_str).into();
    let vars = source::vars(&store, target, &props.step.action, reading.name.as_deref());
    let kind = Kind::Submit(language);
    let current = use_reading(&store.dispatcher().engine(), &reading, kind, &text, &vars);
    let mut form = Form::fill(&store, |form| bind_all(form, &store, props, &text, vars, &reading));
    form.submission
        .take_if(|_| text.trim().is_empty() || !current || reading.error.is_some());

    let fill = ui::filling(&store);
    let write = fill.reform(|text: Rc<str>| (TEXT.into(), text.to_string()));
    let title = if replaces {
        format!("Step {}: Submit", index + 1)
    } else {
        "Submit a job".into()
    };
    let accept = if replaces { "Save" } else { "Submit" };
    let goes_at = form
        .submission
        .as_ref()
        .and_then(|submission| submission.edited.step())
        .unwrap_or(index);
    html! {
        <Modal {title} wide=true>
            <form class="source" onsubmit={ui::submitting(&store, &form)} novalidate=true>
                if !replaces { { modes(&store, index, Some(language)) } }
                <Panes {kind} {text} marks={reading.marks()} {current} {write} ready={editor.setter()}>
                    { summary::asks(&store, index, language, &reading, &editor) }
                    { ui::fields(&form.fields, &fill) }
                    { summary::warnings(&reading, &editor) }
                </Panes>
                <FormFoot {accept} ready={form.submission.is_some()} problem={form.problem.clone()}>
                    if replaces {
                        { super::steps::tools(&store, index, &form) }
                    } else if index < store.doc().steps.len() {
                        <p class="muted">{ super::steps::replayed(goes_at) }</p>
                    }
                </FormFoot>
            </form>
        </Modal>
    }
}

/// The text that the dialog opened with.
fn own_text(step: &Step) -> &str {
    Language::of(&step.action).map_or("", |(_, text)| text)
}

/// The fields beside the text, and what submitting the text with them does.
fn bind_all(
    form: &mut Form,
    state: &State,
    props: &Props,
    text: &str,
    mut vars: Vars,
    reading: &Reading,
) -> Submission {
    let &Props { target, language, .. } = props;
    let is_as_saved = target.replaces && text == own_text(&props.step);
    bind_variables(form, &vars, &reading.variables, &reading.needed);
    let jobs: Vec<_> = reading.jobs.iter().map(|(_, job)| job).collect();
    let brings_nodes = reading.others.iter().any(|other| other.starts_with("Node "));
    let room = if brings_nodes {
        None
    } else {
        room::bind(form, state, target.index, &jobs, is_as_saved)
    };
    let policy = bind_policy(form, language, state.doc());
    let mut step = props.step.clone();
    bind(form, &mut step, state, target);
    if let scenario::Action::Submit(submit) = &mut step.action {
        language.write(submit, text);
        vars.retain(|name, _| is_as_saved || reading.variables.iter().any(|variable| variable.name == *name));
        submit.vars = vars;
    }

    let names: Vec<String> = jobs.iter().map(|job| job.name.clone()).collect();
    let edit = StepEdit::new(state, target, step, &names);
    let index = target.index + room.as_ref().map_or(0, |room| room.steps(target.index));
    let action = Action::edit(Target { index, ..target }.cue(), move |doc| {
        let index = room.as_ref().map_or(target.index, |room| room.make(doc, target.index));
        if let Some(policy) = &policy {
            doc.policy = policy.clone();
        }
        edit.apply(doc, index);
    });
    Submission::new(Edited::Step(index), action)
}
