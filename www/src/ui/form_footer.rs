//! The footer of a form. It has the form's buttons, and whatever the engine's check found that belongs to no field.

use super::{button, prose};
use crate::state::{Action, Check, FormAction};
use crate::store::use_store;
use gloo_utils::document;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The label of the button that submits the form.
    pub accept: AttrValue,
    /// Whether the form can be submitted as it stands.
    pub ready: bool,
    /// A refusal that is not about any one field.
    pub problem: Option<String>,
    /// More buttons, which stand at the left.
    pub children: Html,
}

#[component]
pub fn FormFooter(props: &Props) -> Html {
    let store = use_store();
    let has_edits = !store.typed().is_empty();
    // Edits that were already there when the form opened must not be mistaken for what is saved.
    let has_old_edits = use_mut_ref(|| has_edits);
    if !has_edits {
        has_old_edits.replace(false);
    }
    use_effect_with(matches!(store.check(), Check::Refused(..)), |&is_refused| {
        if is_refused {
            show_wrong_field();
        }
    });

    let accept_label = match store.check() {
        Check::Breaks(_) => format!("{} anyway", props.accept),
        _ => props.accept.to_string(),
    };
    let discard = Action::Form(FormAction::Discard);
    html! {
        <footer aria-busy={store.pending_check().is_some().to_string()}>
            if let Some(problem) = &props.problem {
                <p class="callout bad" role="alert"><strong>{ "This cannot run: " }</strong>{ prose(problem) }</p>
            } else if let Check::Breaks(problem) = store.check() {
                <p class="callout" role="alert">
                    <strong>{ format!("This breaks step {}: ", problem.step().unwrap_or_default() + 1) }</strong>
                    { prose(&problem.message) }
                </p>
            } else if *has_old_edits.borrow() {
                <div class="callout row">
                    <p class="grow">{ "This form has edits that you have not saved." }</p>
                    { button("small", None, "Discard them", store.on(discard.clone())) }
                </div>
            }
            <div class="row grow">{ props.children.clone() }</div>
            { button("", None, "Cancel", store.on(discard.then(Action::Dialog(None)))) }
            <button class="button primary" disabled={!props.ready}>{ accept_label }</button>
        </footer>
    }
}

/// Gives the focus to the field that has an error. If that field is under "More", it is unfolded first.
fn show_wrong_field() {
    if let Ok(Some(more)) = document().query_selector("dialog details:has(.field .error)") {
        more.set_attribute("open", "").ok();
    }
    super::focus("dialog .field:has(.error) :is(input, textarea, button)");
    // The browser thinks that a field behind the footer is visible, so focusing it does not scroll to it.
    if let Ok(Some(field)) = document().query_selector("dialog .field:has(.error)") {
        field.scroll_into_view();
    }
}
