//! The foot of a form: its buttons, and what the engine's check found that belongs to no field.

use super::{button, prose};
use crate::state::{Action, Check, FormAction};
use crate::store::use_store;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The label of the button that accepts.
    pub accept: AttrValue,
    /// Whether the form can be submitted as it stands.
    pub ready: bool,
    /// A refusal that is about no one field.
    pub problem: Option<String>,
    /// More buttons, at the left.
    pub children: Html,
}

#[component]
pub fn FormFoot(props: &Props) -> Html {
    let store = use_store();
    let is_edited = !store.typed().is_empty();
    // Edits that were there when the form opened must not pass for what is saved.
    let opened_with_edits = use_mut_ref(|| is_edited);
    *opened_with_edits.borrow_mut() &= is_edited;

    use_effect_with(matches!(store.check(), Check::Refused(..)), |&refused| {
        if refused {
            show_wrong_field();
        }
    });
    let accept = match store.check() {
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
            } else if *opened_with_edits.borrow() {
                <div class="callout row">
                    <p class="grow">{ "This form has edits that you have not saved." }</p>
                    { button("small", None, "Discard them", store.on(discard.clone())) }
                </div>
            }
            <div class="row grow">{ props.children.clone() }</div>
            { button("", None, "Cancel", store.on(discard.then(Action::Dialog(None)))) }
            <button class="button primary" disabled={!props.ready}>{ accept }</button>
        </footer>
    }
}

/// Gives the focus to the field that has an error, and unfolds it first if it is under "More".
fn show_wrong_field() {
    if let Ok(Some(more)) = gloo_utils::document().query_selector("dialog details:has(.field .error)") {
        _ = more.set_attribute("open", "");
    }
    super::focus("dialog .field:has(.error) :is(input, textarea, button)");
    // The browser takes a field that lies under the foot to be in sight, and would not scroll to it.
    if let Ok(Some(field)) = gloo_utils::document().query_selector("dialog .field:has(.error)") {
        field.scroll_into_view();
    }
}
