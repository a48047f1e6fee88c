//! Serves people who use a keyboard or a screen reader: skip links, announcements and the focus.

use gloo_timers::callback::Timeout;
use gloo_utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// [`focus_soon`] tries this often, for two seconds in all.
const FOCUS_RETRY_MS: u32 = 20;
const FOCUS_RETRIES: u32 = 100;

/// Draws the skip links, and the hidden log that screen readers read announcements from.
#[component]
pub fn Access() -> Html {
    super::refocus::use_refocus();
    html! {
        <>
            <nav class="skips" aria-label="Skip">
                { skip_link("Skip to the board", "main .board, main [role=tablist] ~ section") }
                { skip_link("Skip to the timeline", "main .play") }
                { skip_link("Skip to the details", "main .side, main .measures") }
            </nav>
            <div id="announcements" class="unseen" role="log" aria-live="polite" aria-label="What happened" />
        </>
    }
}

fn skip_link(label: &'static str, target: &'static str) -> Html {
    let onclick = Callback::from(move |_| {
        focus(target);
    });
    super::button("", None, label, onclick)
}

/// Gives the focus to the first element that a selector matches. Returns whether there is one.
pub fn focus(selector: &str) -> bool {
    let Ok(Some(element)) = document().query_selector(selector) else {
        return false;
    };
    make_focusable(element).focus().is_ok()
}

/// Gives the focus to the element that a reference points to, if that is on the page.
pub fn focus_ref(element: &NodeRef) {
    if let Some(element) = element.cast::<HtmlElement>() {
        element.focus().ok();
    }
}

/// Returns whether no control has the focus. The browser then gives it to the body.
pub fn is_focus_lost() -> bool {
    document()
        .active_element()
        .is_some_and(|element| element.tag_name() == "BODY")
}

/// Lets an element take the focus, without making it a stop for the Tab key.
pub(super) fn make_focusable(element: Element) -> HtmlElement {
    // The cast is safe for an SVG element too, because that also has `tabIndex` and `focus`.
    let element: HtmlElement = element.unchecked_into();
    if element.tab_index() < 0 {
        element.set_tab_index(-1);
    }
    element
}

/// Gives the focus to an element that is about to be drawn. It gives up if the user moves the focus meanwhile.
pub fn focus_soon(selector: String) {
    retry_focus(selector, document().active_element(), FOCUS_RETRIES);
}

fn retry_focus(selector: String, focused_at_first: Option<Element>, retries_left: u32) {
    let retry = move || {
        let was_removed = focused_at_first.as_ref().is_some_and(|element| !element.is_connected());
        let user_has_moved_on = document().active_element() != focused_at_first && !was_removed;
        if user_has_moved_on || focus(&selector) {
            return;
        }
        if retries_left > 0 {
            retry_focus(selector, focused_at_first, retries_left - 1);
        }
    };
    Timeout::new(FOCUS_RETRY_MS, retry).forget();
}
