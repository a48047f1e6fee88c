//! Keeps the keyboard's place when the control that has the focus is removed from the page.

use super::access::{is_focus_lost, make_focusable};
use crate::store::use_every_change;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use gloo_utils::{document, document_element};
use std::cell::RefCell;
use web_sys::Element;
use yew::prelude::*;

/// Matches the elements that may take the focus in a control's place.
const REGIONS: &str = "li.job, [role=group], section, main";

/// Gives the focus to the nearest region around a control that has been removed. Otherwise it would go to the body.
#[hook]
pub fn use_refocus() {
    // Any change of the state may remove a control.
    use_every_change();
    // This holds the element that last had the focus, and then its ancestors. Once removed, it no longer knows them.
    let ancestry = use_mut_ref(Vec::<Element>::new);

    let recorded = ancestry.clone();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&document(), "focusin", move |event| {
            let focused = event.target_dyn_into::<Element>();
            recorded.replace(std::iter::successors(focused, |element| element.parent_element()).collect());
        });
        move || drop(listener)
    });

    use_effect(move || {
        let was_removed = ancestry.borrow().first().is_some_and(|control| !control.is_connected());
        if was_removed {
            // The wait lets a component that knows a better place move the focus first.
            Timeout::new(0, move || focus_nearest_region(&ancestry)).forget();
        }
    });
}

fn focus_nearest_region(ancestry: &RefCell<Vec<Element>>) {
    if !is_focus_lost() {
        return;
    }
    let is_region = |element: &Element| element.is_connected() && element.matches(REGIONS) == Ok(true);
    let Some(region) = ancestry.take().into_iter().find(is_region) else { return };
    // An embed must not take the focus from the page around it.
    if document().has_focus() == Ok(true) {
        // Focusing scrolls the page, but a user who has scrolled away meanwhile must not be pulled back.
        let scroll_top = document_element().scroll_top();
        make_focusable(region).focus().ok();
        document_element().set_scroll_top(scroll_top);
    }
}
