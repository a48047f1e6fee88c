//! A text field that stands outside any form, such as the scenario's title.

use super::typed;
use gloo_events::EventListener;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub class: &'static str,
    pub label: AttrValue,
    pub placeholder: &'static str,
    pub value: String,
    pub onchange: Callback<String>,
}

/// Reports its text when the user has finished typing. Until then, a redraw leaves the text alone.
#[component]
pub fn InlineField(props: &Props) -> Html {
    // This only mirrors what the element holds while it has the focus, so it is no part of the store.
    let typing = use_state(|| None::<String>);

    // Leaving the page finishes the typing too, but the browser sends no `change` event for that.
    use_effect_with((Option::clone(&typing), props.onchange.clone()), |(text, report)| {
        let report = report.clone();
        let listener = text
            .clone()
            .map(|text| EventListener::new(&gloo_utils::window(), "beforeunload", move |_| report.emit(text.clone())));
        move || drop(listener)
    });

    let oninput = {
        let typing = typing.setter();
        move |event: InputEvent| typing.set(Some(typed(&event)))
    };
    let onchange = {
        let typing = typing.setter();
        let report = props.onchange.clone();
        move |event: Event| {
            report.emit(typed(&event));
            typing.set(None);
        }
    };
    let onblur = {
        let typing = typing.setter();
        move |_| typing.set(None)
    };
    html! {
        <input
            class={props.class}
            aria-label={&props.label}
            placeholder={props.placeholder}
            spellcheck="false"
            value={typing.as_ref().unwrap_or(&props.value).clone()}
            {onchange}
            {onblur}
            {oninput}
        />
    }
}
