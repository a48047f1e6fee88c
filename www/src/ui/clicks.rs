//! A double click acts once.
//!
//! The first click often changes the page, so the second would hit whatever has slid under the pointer. It is
//! dropped here, before any control hears it, unless it lands where the first did and has a meaning there.

use crate::keys::closest;
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// What acts when it is clicked.
const CONTROLS: &str =
    "button, a, summary, select, input, label:has([type=checkbox]), .button, .beads, [role=option], .canvas, dialog";
/// The controls on which a second click means something: it selects a word, is the board's own gesture, or goes on
/// counting. A dialog is listed for its text, and is a control because a click on its backdrop closes it.
const TAKE_REPEATS: &str = "input:not([type=checkbox], [type=file]), .canvas, dialog, .stepper *, .repeatable *";
/// Someone who goes on clicking for this long after the last click that acted means it.
const INSISTENCE_MS: f64 = 500.0;

/// Marks buttons that people press several times in quick succession, such as Zoom in and Undo.
pub fn repeatable(buttons: Html) -> Html {
    html! { <span class="repeatable">{ buttons }</span> }
}

/// The last press that was let through.
#[derive(Default)]
struct Accepted {
    /// `None` on plain text.
    control: Option<Element>,
    time: f64,
    /// A later press was dropped, so its click must go too.
    has_dropped: bool,
}

impl Accepted {
    fn hear(&mut self, press: &MouseEvent) {
        let control = closest(press, CONTROLS);
        let takes_repeats = control.as_ref().is_none_or(|it| it.matches(TAKE_REPEATS) == Ok(true));
        let is_meant = takes_repeats && control == self.control;
        if is_meant || !is_stray(press.detail(), press.time_stamp() - self.time) {
            *self = Self { control, time: press.time_stamp(), has_dropped: false };
        } else {
            self.has_dropped = true;
        }
    }
}

/// Whether a press is the tail of a double click, by the browser's count of the presses in a row.
fn is_stray(count: i32, millis_since_accepted: f64) -> bool {
    count == 2 || (count > 2 && millis_since_accepted < INSISTENCE_MS)
}

/// Keeps the rule for the whole page, for as long as the listeners live.
pub fn drop_stray_clicks() -> [EventListener; 2] {
    let accepted = Rc::new(RefCell::new(Accepted::default()));
    ["mousedown", "click"].map(|kind| {
        let accepted = accepted.clone();
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        EventListener::new_with_options(&gloo_utils::window(), kind, options, move |event| {
            let event: &MouseEvent = event.unchecked_ref();
            if kind == "mousedown" {
                accepted.borrow_mut().hear(event);
            }
            // A click that a key or a script makes has a count of 0.
            if accepted.borrow().has_dropped && event.detail() > 0 {
                event.prevent_default();
                event.stop_propagation();
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::is_stray;

    #[test]
    fn a_double_or_triple_click_acts_once_but_steady_clicking_gets_through() {
        assert!(!is_stray(1, 20.0));
        assert!(is_stray(2, 120.0) && is_stray(3, 240.0));
        assert!(is_stray(2, 900.0), "the system's setting says how slow a double click may be");
        assert!(!is_stray(3, 700.0));
    }
}
