//! A drop-down menu.

use super::{Icon, icon};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

/// Draws a menu. Each choice is a value and the title that is shown for it.
pub fn select(
    label: impl Into<AttrValue>,
    value: &str,
    choices: impl IntoIterator<Item = (String, String)>,
    onchange: Callback<String>,
) -> Html {
    let choices: Vec<_> = choices.into_iter().collect();
    html! { <Select label={label.into()} value={value.to_owned()} {choices} {onchange} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    label: AttrValue,
    value: String,
    choices: Vec<(String, String)>,
    onchange: Callback<String>,
}

#[component]
fn Select(props: &Props) -> Html {
    let element = use_node_ref();
    let redraw = use_force_update();

    // Once the user has chosen, the `selected` attribute no longer moves the menu. Only setting its value does.
    let menu = element.clone();
    let value = props.value.clone();
    use_effect(move || {
        if let Some(menu) = menu.cast::<HtmlSelectElement>() {
            menu.set_value(&value);
        }
    });

    let report = props.onchange.clone();
    let onchange = move |event: Event| {
        report.emit(event.target_unchecked_into::<HtmlSelectElement>().value());
        // If the choice is refused, no property changes. The menu must still go back to its value.
        redraw.force_update();
    };
    let options = props.choices.iter().map(|(value, title)| {
        html! { <option value={value.clone()}>{ title }</option> }
    });
    html! {
        <span class="select">
            <select ref={element} aria-label={&props.label} title={&props.label} {onchange}>
                { for options }
            </select>
            { icon(Icon::Down) }
        </span>
    }
}
