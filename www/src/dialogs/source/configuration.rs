//! The dialog that gives the policy a KubeSchedulerConfiguration.

use super::inspection::{Inspection, TextKind, use_inspection};
use super::panes::Panes;
use super::summary;
use crate::edit::policy::{self, CONFIGURATION_KEY, KUBERNETES_PRESET};
use crate::forms::Form;
use crate::forms::source::{TEXT, Vars};
use crate::state::{Action, Cue, Edited, Submission};
use crate::store::use_store;
use crate::ui::{self, Editor, FormFooter, Modal, button};
use placeground::catalog::PolicySpec;
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The text that the dialog opens with.
    pub text: Rc<str>,
}

#[component]
pub fn Configuration(props: &Props) -> Html {
    let store = use_store();
    let editor = use_state(|| None::<Editor>);
    let inspection = use_reducer(Inspection::default);

    let text = store
        .typed()
        .get(TEXT)
        .map_or_else(|| props.text.clone(), |text| text.as_str().into());
    let kind = TextKind::Configuration;
    let is_current = use_inspection(&inspection, kind, &text, &Vars::new());
    let policy = &store.doc().policy;
    let mut form = Form::fill(&store, |_| submission(policy, Some(&text)));
    if !is_current || !inspection.accepts(&text) {
        form.submission = None;
    }

    let onchange = ui::filling(&store).reform(|text: Rc<str>| (TEXT.into(), text.to_string()));
    let about = if policy.preset == KUBERNETES_PRESET {
        "Options and weights that you set in the policy override it.".into()
    } else {
        format!("This changes the policy from {} to kubernetes.", policy.preset)
    };
    html! {
        <Modal title="Scheduler configuration" wide=true>
            <form class="source" onsubmit={ui::submitting(&store, &form)} novalidate=true>
                <Panes {kind} {text} marks={inspection.marks()} {is_current} {onchange} editor={editor.setter()}>
                    if let Some(error) = &inspection.error {
                        { summary::error(error, &editor) }
                    } else {
                        { summary::tags("It sets", &inspection.other_contents) }
                        <p class="muted">{ about }</p>
                    }
                    { summary::warnings(&inspection, &editor) }
                </Panes>
                <FormFooter accept="Apply" ready={form.submission.is_some()} problem={form.problem.clone()}>
                    if policy.get(CONFIGURATION_KEY).is_some() {
                        { button("quiet", None, "Remove it", store.on(submission(policy, None).into())) }
                    }
                </FormFooter>
            </form>
        </Modal>
    }
}

/// Returns the submission that gives a policy this configuration or, with `None`, removes its configuration.
fn submission(current: &PolicySpec, text: Option<&str>) -> Submission {
    let mut next = current.clone();
    policy::configure(&mut next, text);
    Submission::new(Edited::Policy(next.clone()), Action::edit(Cue::Stay, move |doc| doc.policy = next.clone()))
}
