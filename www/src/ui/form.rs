//! A dialog that shows a form's fields.

use super::{Icon, Modal, button, icon_button, prose, typed};
use crate::forms::{Field, Form, Input, Typed, items};
use crate::state::Action;
use crate::store::use_store;
use crate::words::capitalized;
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Lists a form's fields, and gives the action that accepting them would send.
#[derive(Clone)]
pub struct Binder(Rc<dyn Fn(&mut Form) -> Action>);

impl Binder {
    pub fn new(bind: impl Fn(&mut Form) -> Action + 'static) -> Self {
        Self(Rc::new(bind))
    }
}

impl PartialEq for Binder {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    /// The label of the button that accepts.
    pub accept: AttrValue,
    pub binder: Binder,
    #[prop_or_default]
    pub about: Option<AttrValue>,
    /// What stands under the title.
    #[prop_or_default]
    pub head: Html,
    /// More buttons, at the left of the foot.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn FormDialog(props: &Props) -> Html {
    let (store, entered) = (use_store(), use_state(Typed::new));
    let mut form = Form::new(&entered);
    let action = (props.binder.0)(&mut form);
    let valid = form.is_valid();
    let onsubmit = store.with(move |_, event: SubmitEvent| {
        event.prevent_default();
        valid.then(|| Action::Dialog(None).then(action.clone()))
    });
    let known = entered.clone();
    let fill = Callback::from(move |field| known.set(Typed::clone(&known).into_iter().chain([field]).collect()));
    html! {
        <Modal title={&props.title}>
            <form {onsubmit} novalidate=true>
                { props.head.clone() }
                if let Some(about) = &props.about { <p class="muted">{ about }</p> }
                { fields(&form, &fill) }
                <footer>
                    <div class="row grow">{ props.children.clone() }</div>
                    { button("", None, "Cancel", store.on(Action::Dialog(None))) }
                    <button class="button primary" disabled={!valid}>{ &props.accept }</button>
                </footer>
            </form>
        </Modal>
    }
}

/// A form's fields. `fill` is told the label and the text of one that changes.
pub fn fields(form: &Form, fill: &Callback<(String, String)>) -> Html {
    let fields = |extra: bool| -> Html {
        let fields = form.fields.iter().enumerate().filter(|(_, field)| field.extra == extra);
        let view = |(index, field): (usize, &Field)| {
            let label = field.label.clone();
            view(field, &format!("field-{index}"), &fill.reform(move |text| (label.clone(), text)))
        };
        html! { <div class="fields">{ fields.map(view).collect::<Html>() }</div> }
    };
    let hidden_error = form.fields.iter().find(|field| field.extra && field.error.is_some());
    html! {
        <>
            { fields(false) }
            if form.fields.iter().any(|field| field.extra) {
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
    let label = html! { <label for={&id}>{ &field.label }</label> };
    let input = html! {
        <input
            id={&id}
            value={field.text.clone()}
            oninput={&oninput}
            autocomplete="off"
            spellcheck="false"
            autocapitalize="off"
            inputmode={(field.input == Input::Whole).then_some("numeric")}
            aria-invalid={field.error.is_some().to_string()}
            aria-describedby={&about}
        />
    };
    let control = match field.input {
        Input::Text | Input::List => html! { <>{ label }{ input }</> },
        Input::Code => {
            html! { <>{ label }<textarea {id} rows="14" spellcheck="false" value={field.text.clone()} {oninput} /></> }
        }
        Input::Prose => html! {
            <>{ label }<textarea {id} class="writing" rows="3" value={field.text.clone()} {oninput} /></>
        },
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
