//! Keeps the keyboard's place when the control that has the focus leaves the page.

use crate::store::use_every_change;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use gloo_utils::{document, document_element};
use web_sys::Element;
use yew::prelude::*;

/// What may take the focus in a control's place.
const REGIONS: &str = "li.job, [role=group], section, main";

/// Gives the focus to the nearest region around a control that has gone, where it would else fall to the body.
#[hook]
pub fn use_refocus() {
    // Controls come and go with the state, so this looks again at each change of it.
    use_every_change();
    // The element that last had the focus, and those around it. Once it has gone, it no longer knows them.
    let trail = use_mut_ref(Vec::<Element>::new);
    let recorded = trail.clone();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&document(), "focusin", move |event| {
            *recorded.borrow_mut() =
                std::iter::successors(event.target_dyn_into::<Element>(), |it| it.parent_element()).collect();
        });
        move || drop(listener)
    });
    use_effect(move || {
        // The wait lets a part of the page that knows a better place go first.
        if trail.borrow().first().is_some_and(|control| !control.is_connected()) {
            Timeout::new(0, move || rescue(&trail)).forget();
        }
    });
}

fn rescue(trail: &std::cell::RefCell<Vec<Element>>) {
    let is_lost = document().active_element().is_some_and(|it| it.tag_name() == "BODY");
    if !is_lost {
        return;
    }
    let region = trail
        .take()
        .into_iter()
        .find(|it| it.is_connected() && it.matches(REGIONS) == Ok(true));
    // An embed takes no focus from its page.
    if let Some(region) = region.filter(|_| document().has_focus() == Ok(true)) {
        // Whoever has scrolled away meanwhile is not pulled back.
        let scrolled = document_element().scroll_top();
        drop(super::access::focusable(region).focus());
        document_element().set_scroll_top(scrolled);
    }
}
