//! The dialog of a `deschedule` step. It shows the DeschedulerPolicy in an editor, and beside it the plugins that run.

use super::inspection::{Inspection, TextKind, use_inspection};
use super::panes::Panes;
use super::{footer_note, summary};
use crate::forms::save::{StepEdit, Target};
use crate::forms::source::{self, Language, TEXT, Vars};
use crate::forms::{Form, deschedule, step};
use crate::state::{Action, Edited, State, Submission};
use crate::store::use_store;
use crate::ui::{self, Editor, FormFooter, Modal, prose};
use placeground::scenario::Step;
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub target: Target,
    pub step: Step,
    /// The text that the dialog opens with.
    pub text: Rc<str>,
}

#[component]
pub fn Descheduler(props: &Props) -> Html {
    let Target { index, replaces } = props.target;
    let store = use_store();
    let editor = use_state(|| None::<Editor>);
    let inspection = use_reducer(Inspection::default);

    let text = store
        .typed()
        .get(TEXT)
        .map_or_else(|| props.text.clone(), |text| text.as_str().into());
    let kind = TextKind::Descheduler;
    let is_current = use_inspection(&inspection, kind, &text, &Vars::new());
    let mut form = Form::fill(&store, |form| bind(form, &store, props, &text));
    if !is_current || !inspection.accepts(&text) {
        form.submission = None;
    }

    let fill = ui::filling(&store);
    let onchange = fill.reform(|text: Rc<str>| (TEXT.into(), text.to_string()));
    let title = if replaces {
        format!("Step {}: Deschedule", index + 1)
    } else {
        "Run the descheduler".into()
    };
    let accept = if replaces { "Save" } else { "Deschedule" };
    html! {
        <Modal {title} wide=true>
            <form class="source" onsubmit={ui::submitting(&store, &form)} novalidate=true>
                <Panes {kind} {text} marks={inspection.marks()} {is_current} {onchange} editor={editor.setter()}>
                    if let Some(error) = &inspection.error {
                        { summary::error(error, &editor) }
                    } else {
                        { plugins(&inspection) }
                    }
                    { summary::warnings(&inspection, &editor) }
                    { ui::fields(&form.fields, &fill) }
                </Panes>
                <FormFooter {accept} ready={form.submission.is_some()} problem={form.problem.clone()}>
                    { footer_note(&store, props.target, &form) }
                </FormFooter>
            </form>
        </Modal>
    }
}

fn plugins(inspection: &Inspection) -> Html {
    let items = inspection.plugins.iter().map(|(name, help)| {
        html! { <><dt>{ name }</dt><dd class="muted">{ prose(help) }</dd></> }
    });
    html! {
        <>
            <h3>{ "One pass runs" }</h3>
            <dl class="plugins-run">{ for items }</dl>
            <p class="muted">{ "It only evicts. The scheduler places the replacements, maybe on the same nodes." }</p>
        </>
    }
}

/// Binds the fields beside the text, and returns what submitting the text with them does.
fn bind(form: &mut Form, state: &State, props: &Props, text: &str) -> Submission {
    let target = props.target;
    let policy = source::bind_policy(form, Language::Kubernetes, state.doc());
    let mut step = props.step.clone();
    // An untouched policy stays in the form in which the scenario has it.
    if text != &*props.text {
        step.action = deschedule::step(text);
    }
    step::bind(form, &mut step, state, target);
    let edit = StepEdit::new(state, target, step, &[]);
    let action = Action::edit(target.cue(), move |doc| {
        if let Some(policy) = &policy {
            doc.policy = policy.clone();
        }
        edit.apply(doc, target.index);
    });
    Submission::new(Edited::Step(target.index), action)
}
