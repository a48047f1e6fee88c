//! Keeps a slider at its value.

use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Returns a reference for an `<input type="range">`, and gives that input this value after every draw.
///
/// The value cannot be an attribute. A slider rounds and clamps its value by the limits that it has at that moment,
/// and Yew sets the value before the other attributes.
#[hook]
pub fn use_slider(value: f64) -> NodeRef {
    let slider = use_node_ref();
    let element = slider.clone();
    use_effect(move || {
        if let Some(input) = element.cast::<HtmlInputElement>() {
            input.set_value_as_number(value);
        }
    });
    slider
}
