//! A text field outside any form.

use super::typed;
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
