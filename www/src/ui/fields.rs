//! The controls for a form's fields.

use super::{Icon, icon_button, prose, typed};
use crate::forms::{Field, Input, items};
use crate::words::capitalized;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlInputElement};
use yew::prelude::*;

/// A form's fields. `fill` is told the label and the text of one that changes.
pub fn fields(all: &[Field], fill: &Callback<(String, String)>) -> Html {
    let fields = |extra: bool| -> Html {
        let fields = all.iter().enumerate().filter(|(_, field)| field.extra == extra);
        let view = |(index, field): (usize, &Field)| {
            let label = field.label.clone();
            view(field, &format!("field-{index}"), &fill.reform(move |text| (label.clone(), text)))
        };
        html! { <div class="fields">{ fields.map(view).collect::<Html>() }</div> }
    };
    let hidden_error = all.iter().find(|field| field.extra && field.error.is_some());
    html! {
        <>
            { fields(false) }
            if all.iter().any(|field| field.extra) {
                <details>
                    <summary>
                        { "More" }
                        if let Some(field) = hidden_error {
                            <span class="error">{ format!(": check {}", field.label) }</span>
                        }
                    </summary>
                    { fields(true) }
                </details>
            }
        </>
    }
}

fn view(field: &Field, id: &str, set: &Callback<String>) -> Html {
    let (id, about) = (AttrValue::from(id.to_owned()), AttrValue::from(format!("{id}-about")));
    let oninput = set.reform(|event: InputEvent| typed(&event));
    let pasted = set.clone();
    let onpaste = move |event: Event| {
        paste_as_list(event.unchecked_ref())
            .into_iter()
            .for_each(|it| pasted.emit(it))
    };
    let label = html! { <label for={&id}>{ &field.label }</label> };
    let input = html! {
        <input
            id={&id}
            value={field.text.clone()}
            oninput={&oninput}
            {onpaste}
            autocomplete="off"
            spellcheck="false"
            autocapitalize="off"
            inputmode={(field.input == Input::Whole).then_some("numeric")}
            aria-invalid={field.error.is_some().to_string()}
            aria-describedby={&about}
        />
    };
    let area = |is_prose: bool| {
        html! {
            <textarea
                id={&id}
                class={classes!(is_prose.then_some("writing"))}
                rows={if is_prose { "3" } else { "14" }}
                spellcheck={is_prose.to_string()}
                value={field.text.clone()}
                oninput={&oninput}
                aria-invalid={field.error.is_some().to_string()}
                aria-describedby={&about}
            />
        }
    };
    let control = match field.input {
        Input::Text | Input::List => html! { <>{ label }{ input }</> },
        Input::Code | Input::Prose => html! { <>{ label }{ area(field.input == Input::Prose) }</> },
        Input::Choice => html! { <span class="label">{ &field.label }</span> },
        Input::Flag => {
            let onchange =
                set.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked().to_string());
            html! {
                <div class="row"><input type="checkbox" {id} checked={field.text == "true"} {onchange} />{ label }</div>
            }
        }
        Input::Whole => {
            let number = field.text.trim().parse::<u32>().unwrap_or(0);
            let to = |number: u32| set.reform(move |_| number.to_string());
            html! {
                <>
                    { label }
                    <div class="stepper">
                        { input }
                        { icon_button(Icon::Minus, "One fewer", to(number.saturating_sub(1))) }
                        { icon_button(Icon::Plus, "One more", to(number.saturating_add(1))) }
                    </div>
                </>
            }
        }
    };
    let class = classes!("field", field.wide.then_some("wide"), field.narrow.then_some("narrow"));
    html! {
        <div key={field.label.clone()} {class}>
            { control }
            if !field.picks.is_empty() {
                <div
                    class={classes!("picks", (field.input == Input::Choice).then_some("choices"))}
                    role="group"
                    aria-label={format!("{} choices", field.label)}
                >
                    { for field.picks.iter().map(|each| pick(field, each, set)) }
                </div>
            }
            <p
                id={about}
                class={if field.error.is_some() { "error" } else { "muted" }}
            >
                { prose(&field.error.as_deref().map_or(field.hint.clone(), capitalized)) }
            </p>
        </div>
    }
}

/// A field of one line would run pasted lines together, so they become the items of a list. Returns the field's text.
fn paste_as_list(event: &ClipboardEvent) -> Option<String> {
    let pasted = event.clipboard_data()?.get_data("text/plain").ok()?;
    let lines = pasted.lines().map(|line| line.trim().trim_end_matches(','));
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    if lines.len() < 2 {
        return None;
    }
    let input: HtmlInputElement = event.target_unchecked_into();
    let text = lines.join(", ");
    let end = input.selection_start().ok()?? + text.encode_utf16().count() as u32;
    input.set_range_text(&text).ok()?;
    input.set_selection_range(end, end).ok()?;
    event.prevent_default();
    Some(input.value())
}

/// A value that one click fills in or, in a list, puts in or takes out.
fn pick(field: &Field, value: &str, set: &Callback<String>) -> Html {
    let (pressed, text) = match field.input {
        Input::List if !field.text.contains('=') => {
            let pressed = items(&field.text).any(|item| item == value);
            let others = items(&field.text).filter(|&item| item != value);
            (pressed, others.chain((!pressed).then_some(value)).collect::<Vec<_>>().join(", "))
        }
        _ => (field.text == value, value.to_owned()),
    };
    let onclick = set.reform(move |_| text.clone());
    html! { <button type="button" class="chip" aria-pressed={pressed.to_string()} {onclick}>{ value }</button> }
}
