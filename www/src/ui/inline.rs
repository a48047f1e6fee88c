//! A text field outside any form.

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

/// A text field that keeps what is being typed through redraws, and reports it when it is done.
#[component]
pub fn Inline(props: &Props) -> Html {
    let draft = use_state(|| None::<String>);
    let (typing, done, left, report) = (draft.setter(), draft.setter(), draft.setter(), props.onchange.clone());
    // Leaving the page is being done too, though the browser sends no `change` for it.
    use_effect_with((Option::clone(&draft), report.clone()), |(typed, report)| {
        let report = report.clone();
        let listener = typed.clone().map(|typed| {
            EventListener::new(&gloo_utils::window(), "beforeunload", move |_| report.emit(typed.clone()))
        });
        move || drop(listener)
    });
    let onchange = move |event: Event| {
        report.emit(typed(&event));
        done.set(None);
    };
    html! {
        <input
            class={props.class}
            aria-label={&props.label}
            placeholder={props.placeholder}
            spellcheck="false"
            value={draft.as_ref().unwrap_or(&props.value).clone()}
            {onchange}
            onblur={move |_| left.set(None)}
            oninput={move |event: InputEvent| typing.set(Some(typed(&event)))}
        />
    }
}
