//! Draws the fields of a form. The `forms` module decides what the fields are, and checks what is typed in them.

use super::{Icon, icon_button, prose, typed};
use crate::forms::{Field, Input, items};
use crate::words::capitalized;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlInputElement};
use yew::prelude::*;

/// Draws a form's fields, with the extra ones folded under "More".
/// `onfill` is given the label and the new text of a field that changes.
pub fn fields(fields: &[Field], onfill: &Callback<(String, String)>) -> Html {
    let has_extras = fields.iter().any(|field| field.extra);
    let hidden_error = fields.iter().find(|field| field.extra && field.error.is_some());
    html! {
        <>
            { field_group(fields, false, onfill) }
            if has_extras {
                <details>
                    <summary>
                        { "More" }
                        if let Some(field) = hidden_error {
                            <span class="error">{ format!(": check {}", field.label) }</span>
                        }
                    </summary>
                    { field_group(fields, true, onfill) }
                </details>
            }
        </>
    }
}

/// Draws either the extra fields or the others.
fn field_group(fields: &[Field], extra: bool, onfill: &Callback<(String, String)>) -> Html {
    let members = fields.iter().enumerate().filter(|(_, field)| field.extra == extra);
    let views = members.map(|(index, field)| FieldView::new(field, index, onfill).view());
    html! { <div class="fields">{ views.collect::<Html>() }</div> }
}

struct FieldView<'a> {
    field: &'a Field,
    id: AttrValue,
    /// The id of the line under the field, which holds its hint or its error.
    message_id: AttrValue,
    set_text: Callback<String>,
}

impl<'a> FieldView<'a> {
    fn new(field: &'a Field, index: usize, onfill: &Callback<(String, String)>) -> Self {
        let label = field.label.clone();
        Self {
            field,
            id: format!("field-{index}").into(),
            message_id: format!("field-{index}-about").into(),
            set_text: onfill.reform(move |text| (label.clone(), text)),
        }
    }

    fn view(&self) -> Html {
        let field = self.field;
        let class = classes!("field", field.wide.then_some("wide"), field.narrow.then_some("narrow"));
        let message = field.error.as_deref().map_or(field.hint.clone(), capitalized);
        let message_class = if field.error.is_some() { "error" } else { "muted" };
        html! {
            <div key={field.label.clone()} {class}>
                { self.control() }
                if !field.picks.is_empty() {
                    { self.suggestions() }
                }
                <p id={&self.message_id} class={message_class}>{ prose(&message) }</p>
            </div>
        }
    }

    fn control(&self) -> Html {
        match self.field.input {
            Input::Text | Input::List => html! { <>{ self.label() }{ self.text_input() }</> },
            Input::Code | Input::Prose => html! { <>{ self.label() }{ self.text_area() }</> },
            Input::Whole => html! { <>{ self.label() }{ self.stepper() }</> },
            Input::Flag => self.checkbox(),
            // The suggestions are the whole control.
            Input::Choice => html! { <span class="label">{ &self.field.label }</span> },
        }
    }

    fn label(&self) -> Html {
        html! { <label for={&self.id}>{ &self.field.label }</label> }
    }

    fn oninput(&self) -> Callback<InputEvent> {
        self.set_text.reform(|event: InputEvent| typed(&event))
    }

    fn text_input(&self) -> Html {
        let set_text = self.set_text.clone();
        let onpaste = move |event: Event| {
            if let Some(text) = paste_as_list(event.unchecked_ref()) {
                set_text.emit(text);
            }
        };
        html! {
            <input
                id={&self.id}
                value={self.field.text.clone()}
                oninput={self.oninput()}
                {onpaste}
                autocomplete="off"
                spellcheck="false"
                autocapitalize="off"
                inputmode={(self.field.input == Input::Whole).then_some("numeric")}
                aria-invalid={self.field.error.is_some().to_string()}
                aria-describedby={&self.message_id}
            />
        }
    }

    fn text_area(&self) -> Html {
        let is_prose = self.field.input == Input::Prose;
        html! {
            <textarea
                id={&self.id}
                class={classes!(is_prose.then_some("writing"))}
                rows={if is_prose { "3" } else { "14" }}
                spellcheck={is_prose.to_string()}
                value={self.field.text.clone()}
                oninput={self.oninput()}
                aria-invalid={self.field.error.is_some().to_string()}
                aria-describedby={&self.message_id}
            />
        }
    }

    fn checkbox(&self) -> Html {
        let onchange = self.set_text.reform(|event: Event| {
            let checkbox: HtmlInputElement = event.target_unchecked_into();
            checkbox.checked().to_string()
        });
        html! {
            <div class="row">
                <input type="checkbox" id={&self.id} checked={self.field.text == "true"} {onchange} />
                { self.label() }
            </div>
        }
    }

    fn stepper(&self) -> Html {
        let number = self.field.text.trim().parse::<u32>().unwrap_or(0);
        let set_number = |number: u32| self.set_text.reform(move |_| number.to_string());
        html! {
            <div class="stepper">
                { self.text_input() }
                { icon_button(Icon::Minus, "One fewer", set_number(number.saturating_sub(1))) }
                { icon_button(Icon::Plus, "One more", set_number(number.saturating_add(1))) }
            </div>
        }
    }

    fn suggestions(&self) -> Html {
        let class = classes!("picks", (self.field.input == Input::Choice).then_some("choices"));
        html! {
            <div {class} role="group" aria-label={format!("{} choices", self.field.label)}>
                { for self.field.picks.iter().map(|value| self.suggestion(value)) }
            </div>
        }
    }

    /// Draws a button that fills in a value. In a list of names, it adds the value or removes it.
    fn suggestion(&self, value: &str) -> Html {
        let text = &self.field.text;
        let is_list_of_names = self.field.input == Input::List && !text.contains('=');
        let is_pressed = if is_list_of_names {
            items(text).any(|item| item == value)
        } else {
            text == value
        };
        // A label such as `zone=a` replaces the names, because it cannot join them. A taint, which has a colon, can.
        let is_label = value.contains('=') && !value.contains(':');
        let new_text = if is_list_of_names && !is_label {
            toggled_in_list(text, value)
        } else {
            value.to_owned()
        };
        let onclick = self.set_text.reform(move |_| new_text.clone());
        html! { <button type="button" class="chip" aria-pressed={is_pressed.to_string()} {onclick}>{ value }</button> }
    }
}

/// Removes a value from a list if it is there, and otherwise adds it at the end.
fn toggled_in_list(list: &str, value: &str) -> String {
    let mut names: Vec<&str> = items(list).collect();
    if names.contains(&value) {
        names.retain(|&name| name != value);
    } else {
        names.push(value);
    }
    names.join(", ")
}

/// Pastes several lines as the items of a list, because a field of one line would run them together.
/// Returns the field's new text, or `None` if the paste is left to the browser.
fn paste_as_list(event: &ClipboardEvent) -> Option<String> {
    let pasted = event.clipboard_data()?.get_data("text/plain").ok()?;
    let lines = pasted.lines().map(|line| line.trim().trim_end_matches(','));
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    if lines.len() < 2 {
        return None;
    }
    let input: HtmlInputElement = event.target_unchecked_into();
    let list = lines.join(", ");
    // The browser counts positions in UTF-16 units.
    let cursor = input.selection_start().ok()?? + list.encode_utf16().count() as u32;
    input.set_range_text(&list).ok()?;
    input.set_selection_range(cursor, cursor).ok()?;
    event.prevent_default();
    Some(input.value())
}
