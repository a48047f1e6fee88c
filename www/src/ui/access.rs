//! For those who use no pointer or no screen: moving the focus, links past the header, and announcements.

use gloo_timers::callback::Timeout;
use gloo_utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

const SKIPS: [(&str, &str); 3] = [
    ("Skip to the board", "main .board, main [role=tablist] ~ section"),
    ("Skip to the timeline", "main .play"),
    ("Skip to the details", "main .side, main .measures"),
];

#[component]
pub fn Access() -> Html {
    super::refocus::use_refocus();
    let skip = |(label, selector)| super::button("", None, label, Callback::from(move |_| _ = focus(selector)));
    html! {
        <>
            <nav class="skips" aria-label="Skip">{ for SKIPS.map(skip) }</nav>
            <div id="announcements" class="unseen" role="log" aria-live="polite" aria-label="What happened" />
        </>
    }
}

/// Gives the focus to the first element that a selector matches, and says whether there is one.
pub fn focus(selector: &str) -> bool {
    let Ok(Some(element)) = document().query_selector(selector) else {
        return false;
    };
    focusable(element).focus().is_ok()
}

/// Lets an element take the focus, without making it a stop for the Tab key.
pub(super) fn focusable(element: web_sys::Element) -> HtmlElement {
    // An SVG element has the same two members.
    let element: HtmlElement = element.unchecked_into();
    if element.tab_index() < 0 {
        element.set_tab_index(-1);
    }
    element
}

/// Gives the focus to an element that is about to be drawn. It gives up after two seconds, or if the focus moves on.
pub fn focus_soon(selector: String) {
    fn attempt(selector: String, from: Option<web_sys::Element>, left: u32) {
        let retry = move || {
            let stayed = document().active_element() == from || from.as_ref().is_some_and(|it| !it.is_connected());
            if stayed && !focus(&selector) && left > 0 {
                attempt(selector, from, left - 1);
            }
        };
        Timeout::new(20, retry).forget();
    }
    attempt(selector, document().active_element(), 100);
}
