//! Giving the policy a KubeSchedulerConfiguration.

use super::reading::{Kind, use_reading};
use super::{Panes, summary};
use crate::edit::policy::configure;
use crate::forms::source::Language;
use crate::state::{Action, Cue};
use crate::store::use_store;
use crate::ui::{Editor, Modal, button};
use std::{collections::BTreeMap, rc::Rc};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: Rc<str>,
}

#[component]
pub fn Configuration(props: &Props) -> Html {
    let (store, text, editor) = (use_store(), use_state(|| props.text.clone()), use_state(|| None::<Editor>));
    let (reading, current) = use_reading(&store.engine, Kind::Configuration, &text, &BTreeMap::new());
    let (setter, blank) = (text.setter(), text.trim().is_empty());
    let write = Callback::from(move |text| setter.set(text));
    let applying = |text: Option<Rc<str>>| {
        let edit = Action::edit(Cue::Stay, move |doc| configure(&mut doc.policy, text.as_deref()));
        store.on(Action::Dialog(None).then(edit))
    };
    let (policy, valid) = (&store.doc().policy, !blank && current && reading.error.is_none());
    let about = match policy.preset == Language::Kubernetes.preset() {
        true => "Options and weights that you set in the policy override it.".into(),
        false => format!("This changes the policy from {} to kubernetes.", policy.preset),
    };
    let kind = Kind::Configuration;
    html! {
        <Modal title="Scheduler configuration" wide=true>
            <div class="source">
                <Panes {kind} text={(*text).clone()} marks={reading.marks()} {current} {write} ready={editor.setter()}>
                    if let Some(error) = &reading.error {
                        { summary::fault(error, &editor) }
                    } else {
                        { summary::tags("It sets", &reading.others) }
                        <p class="muted">{ about }</p>
                    }
                    { summary::warnings(&reading, &editor) }
                </Panes>
                <footer>
                    <div class="row grow">
                        if policy.get("configuration").is_some() {
                            { button("quiet", None, "Remove it", applying(None)) }
                        }
                    </div>
                    { button("", None, "Cancel", store.on(Action::Dialog(None))) }
                    <button class="button primary" disabled={!valid} onclick={applying(Some((*text).clone()))}>
                        { "Apply" }
                    </button>
                </footer>
            </div>
        </Modal>
    }
}
