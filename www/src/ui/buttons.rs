//! Buttons and switches.

use super::{Icon, icon};
use yew::prelude::*;

type OnClick = Callback<MouseEvent>;

/// Draws a button with a label. `style` is empty, or has some of the classes `quiet`, `primary` and `small`.
pub fn button(style: &'static str, symbol: Option<Icon>, label: impl Into<String>, onclick: OnClick) -> Html {
    html! {
        <button type="button" class={classes!("button", style)} {onclick}>
            { for symbol.map(icon) }
            <span>{ label.into() }</span>
        </button>
    }
}

/// Draws a button that shows only an icon. The label is its tooltip, and its name for screen readers.
pub fn icon_button(symbol: Icon, label: impl Into<AttrValue>, onclick: OnClick) -> Html {
    icon_button_if(true, symbol, label, onclick)
}

/// Draws an [`icon_button`] that may be disabled.
pub fn icon_button_if(enabled: bool, symbol: Icon, label: impl Into<AttrValue>, onclick: OnClick) -> Html {
    let label = label.into();
    html! {
        <button
            type="button"
            class="button quiet square"
            aria-label={&label}
            title={label}
            disabled={!enabled}
            {onclick}
        >
            { icon(symbol) }
        </button>
    }
}

/// Draws an [`icon_button`] that stays pressed while something is on.
pub fn toggle_button(symbol: Icon, label: &'static str, pressed: bool, onclick: OnClick) -> Html {
    html! {
        <button
            type="button"
            class="button quiet square"
            aria-label={label}
            title={label}
            aria-pressed={pressed.to_string()}
            {onclick}
        >
            { icon(symbol) }
        </button>
    }
}

/// Draws a small button that stands for one of several choices.
pub fn chip(label: &str, pressed: bool, onclick: OnClick) -> Html {
    html! { <button class="chip" aria-pressed={pressed.to_string()} {onclick}>{ label }</button> }
}

pub fn switch(label: impl Into<AttrValue>, is_on: bool, onchange: Callback<Event>) -> Html {
    html! { <input type="checkbox" role="switch" aria-label={label.into()} checked={is_on} {onchange} /> }
}
