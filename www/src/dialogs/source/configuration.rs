//! Giving the policy a KubeSchedulerConfiguration.

use super::reading::{Kind, Reading, Vars, use_reading};
use super::{Panes, summary};
use crate::edit::policy::configure;
use crate::forms::Form;
use crate::forms::source::{Language, TEXT};
use crate::state::{Action, Cue, Edited, Submission};
use crate::store::use_store;
use crate::ui::{self, Editor, FormFoot, Modal, button};
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: Rc<str>,
}

#[component]
pub fn Configuration(props: &Props) -> Html {
    let store = use_store();
    let editor = use_state(|| None::<Editor>);
    let reading = use_reducer(Reading::default);
    let text = store
        .typed()
        .get(TEXT)
        .map_or_else(|| props.text.clone(), |text| text.as_str().into());
    let current = use_reading(&store.dispatcher().engine(), &reading, Kind::Configuration, &text, &Vars::new());
    let write = ui::filling(&store).reform(|text: Rc<str>| (TEXT.into(), text.to_string()));

    let policy = &store.doc().policy;
    let applying = |text: Option<&str>| {
        let mut policy = policy.clone();
        configure(&mut policy, text);
        Submission::new(Edited::Policy(policy.clone()), Action::edit(Cue::Stay, move |doc| doc.policy = policy.clone()))
    };
    let mut form = Form::fill(&store, |_| applying(Some(&text)));
    form.submission
        .take_if(|_| text.trim().is_empty() || !current || reading.error.is_some());
    let about = match policy.preset == Language::Kubernetes.preset() {
        true => "Options and weights that you set in the policy override it.".into(),
        false => format!("This changes the policy from {} to kubernetes.", policy.preset),
    };
    let kind = Kind::Configuration;
    html! {
        <Modal title="Scheduler configuration" wide=true>
            <form class="source" onsubmit={ui::submitting(&store, &form)} novalidate=true>
                <Panes {kind} {text} marks={reading.marks()} {current} {write} ready={editor.setter()}>
                    if let Some(error) = &reading.error {
                        { summary::fault(error, &editor) }
                    } else {
                        { summary::tags("It sets", &reading.others) }
                        <p class="muted">{ about }</p>
                    }
                    { summary::warnings(&reading, &editor) }
                </Panes>
                <FormFoot accept="Apply" ready={form.submission.is_some()} problem={form.problem.clone()}>
                    if policy.get("configuration").is_some() {
                        { button("quiet", None, "Remove it", store.on(applying(None).into())) }
                    }
                </FormFoot>
            </form>
        </Modal>
    }
}
