//! Makes a double click act only once.
//!
//! The first click often changes the page, so the second would hit whatever has moved under the pointer. The second
//! is dropped here, before any control receives it, unless it lands where the first did and has a meaning there.

use crate::keys::closest;
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// Matches everything that acts when it is clicked. A dialog does, because a click on its backdrop closes it.
const CONTROLS: &str =
    "button, a, summary, select, input, label:has([type=checkbox]), .button, .beads, [role=option], .canvas, dialog";
/// Matches the controls on which a second click means something: it selects a word in a field or in a dialog's text,
/// it is one of the board's gestures, or it goes on counting.
const REPEATABLE: &str = "input:not([type=checkbox], [type=file]), .canvas, dialog, .stepper *, .repeatable *";
/// A user who is still clicking this long after the last click that acted is clicking on purpose.
const DELIBERATE_AFTER_MS: f64 = 500.0;

/// Marks buttons that people press several times in quick succession, such as Zoom in and Undo.
pub fn repeatable(buttons: Html) -> Html {
    html! { <span class="repeatable">{ buttons }</span> }
}

#[derive(Default)]
struct ClickFilter {
    /// The control of the last press that was let through. It is `None` if that press was on plain text.
    accepted_control: Option<Element>,
    accepted_at: f64,
    /// Whether the latest press was dropped. Its click must then be dropped too.
    is_dropping: bool,
}

impl ClickFilter {
    fn record_press(&mut self, press: &MouseEvent) {
        let control = closest(press, CONTROLS);
        let is_repeatable = control
            .as_ref()
            .is_none_or(|control| control.matches(REPEATABLE) == Ok(true));
        let is_valid_repeat = is_repeatable && control == self.accepted_control;
        self.is_dropping = !is_valid_repeat && is_stray(press.detail(), press.time_stamp() - self.accepted_at);
        if !self.is_dropping {
            self.accepted_control = control;
            self.accepted_at = press.time_stamp();
        }
    }
}

/// Returns whether a press is the tail of a double click. `count` is the browser's count of the presses in a row.
fn is_stray(count: i32, millis_since_accepted: f64) -> bool {
    count == 2 || (count > 2 && millis_since_accepted < DELIBERATE_AFTER_MS)
}

/// Filters the clicks of the whole page, for as long as the listeners live.
pub fn drop_stray_clicks() -> [EventListener; 2] {
    let filter = Rc::new(RefCell::new(ClickFilter::default()));
    ["mousedown", "click"].map(|event_type| {
        let filter = filter.clone();
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        EventListener::new_with_options(&gloo_utils::window(), event_type, options, move |event| {
            let event: &MouseEvent = event.unchecked_ref();
            if event_type == "mousedown" {
                filter.borrow_mut().record_press(event);
            }
            // A click that a key or a script makes has a count of 0.
            let is_from_pointer = event.detail() > 0;
            if is_from_pointer && filter.borrow().is_dropping {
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
