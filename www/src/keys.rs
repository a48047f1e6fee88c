//! Reading keyboard and pointer events. The shortcuts of the page and of the board are built on this.

use crate::browser::local_storage;
use crate::state::State;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, EventTarget, KeyboardEvent};
use yew::{Callback, TargetCast};

const LETTERS_OFF_KEY: &str = "placeground.letters-off";

/// Returns whether shortcuts of one character work. Speech input can type letters by accident, so the user can
/// switch these off.
pub fn letters_are_on() -> bool {
    let setting = local_storage().and_then(|storage| storage.get_item(LETTERS_OFF_KEY).ok()?);
    setting.is_none()
}

pub fn switch_letters(on: bool) {
    let Some(storage) = local_storage() else { return };
    if on {
        storage.remove_item(LETTERS_OFF_KEY).ok();
    } else {
        storage.set_item(LETTERS_OFF_KEY, "true").ok();
    }
}

/// Listens to every key press, wherever the focus is. A listener on the document is called before one on the window.
pub fn listen(target: &EventTarget, onkey: Callback<KeyboardEvent>) -> EventListener {
    let forward = move |event: &Event| onkey.emit(event.clone().unchecked_into());
    EventListener::new_with_options(target, "keydown", EventListenerOptions::enable_prevent_default(), forward)
}

/// Returns the name of the key in lower case, or `None` if the key must not act as a shortcut now.
pub fn pressed(state: &State, event: &KeyboardEvent) -> Option<String> {
    let key = event.key().to_lowercase();
    let is_taken = closest(event, controls_that_use(&key)).is_some() || event.default_prevented() || event.alt_key();
    if is_taken || state.dialog().is_some() {
        return None;
    }
    let is_letter = key.len() == 1 && key != " " && !event.ctrl_key() && !event.meta_key();
    (!is_letter || letters_are_on()).then_some(key)
}

/// Returns a selector for the controls that need this key themselves while they have the focus.
fn controls_that_use(key: &str) -> &'static str {
    match key {
        " " => "input:not([type=range]), textarea, select, .cm-editor, button, summary",
        "arrowleft" | "arrowright" | "arrowup" | "arrowdown" | "pageup" | "pagedown" | "home" | "end" => {
            "input:not(.scrubber), textarea, select, .cm-editor"
        }
        _ => "input:not([type=range], [type=checkbox]), textarea, select, .cm-editor",
    }
}

/// Returns the direction of an arrow key that is pressed with Shift, as x and y.
pub fn arrow(event: &KeyboardEvent) -> Option<[f64; 2]> {
    let direction = match event.key().as_str() {
        "ArrowLeft" => [-1.0, 0.0],
        "ArrowRight" => [1.0, 0.0],
        "ArrowUp" => [0.0, -1.0],
        "ArrowDown" => [0.0, 1.0],
        _ => return None,
    };
    event.shift_key().then_some(direction)
}

/// Returns the event's target, or the nearest element around it, that matches a selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target_dyn_into::<Element>()?.closest(selector).ok()?
}

/// Returns the number in an attribute of the event's target, or of the nearest element around it that has one.
pub fn number(event: &Event, attribute: &str) -> Option<u32> {
    let element = closest(event, &format!("[{attribute}]"))?;
    element.get_attribute(attribute)?.parse().ok()
}
