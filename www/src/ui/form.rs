//! A dialog that shows a form's fields, and closes once the engine has accepted what was typed.

use super::{FormFooter, Modal, fields};
use crate::forms::Filled;
use crate::state::{Action, FormAction};
use crate::store::{Same, Store, use_store};
use yew::html::IntoPropValue;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    /// The label of the button that submits the form.
    pub accept: AttrValue,
    pub form: Same<Filled>,
    #[prop_or_default]
    pub about: Option<AttrValue>,
    /// It stands under the title.
    #[prop_or_default]
    pub head: Html,
    /// More buttons, which stand at the left of the footer.
    #[prop_or_default]
    pub children: Html,
}

impl IntoPropValue<Same<Filled>> for Filled {
    fn into_prop_value(self) -> Same<Filled> {
        Same(self.into())
    }
}

#[component]
pub fn FormDialog(props: &Props) -> Html {
    let store = use_store();
    let form = &props.form.0;
    html! {
        <Modal title={&props.title}>
            <form onsubmit={submitting(&store, form)} novalidate=true>
                { props.head.clone() }
                if let Some(about) = &props.about {
                    <p class="muted">{ about }</p>
                }
                { fields(&form.fields, &filling(&store)) }
                <FormFooter accept={&props.accept} ready={form.submission.is_some()} problem={form.problem.clone()}>
                    { props.children.clone() }
                </FormFooter>
            </form>
        </Modal>
    }
}

/// Returns a handler that stores a field's new text. It is given the field's label and the text.
pub fn filling(store: &Store) -> Callback<(String, String)> {
    store.reform(|(label, text)| Action::Form(FormAction::Fill(label, text)))
}

/// Returns a handler for a form's `submit` event.
pub fn submitting(store: &Store, form: &Filled) -> Callback<SubmitEvent> {
    let submission = form.submission.clone();
    store.with(move |_, event: SubmitEvent| {
        event.prevent_default();
        submission.clone().map(Action::from)
    })
}
