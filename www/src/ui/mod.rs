//! The controls that every part of the page is built from.

mod access;
mod clicks;
mod copy;
mod editor;
mod fields;
mod foot;
mod form;
mod icon;
mod inline;
mod modal;
mod refocus;
mod window;

pub use access::{Access, focus, focus_soon};
pub use clicks::{drop_stray_clicks, repeatable};
pub use copy::copy;
pub use editor::{CodeEditor, Editor, Mark, Setup};
pub use fields::fields;
pub use foot::FormFoot;
pub use form::{FormDialog, filling, submitting};
pub use icon::{Icon, icon};
pub use inline::Inline;
pub use modal::Modal;
pub use window::{MOST_ROWS, Window};

use crate::browser;
use crate::state::{Action, Run};
use placeground::model::JobId;
use placeground::problem::Problem;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

type Click = Callback<MouseEvent>;

/// The class that gives `--job` a job's colour.
pub fn hue(run: &Run, job: JobId) -> String {
    format!("hue-{}", run.hues[job.index()] % 8)
}

/// `style` is empty, `quiet`, `primary` or `small`.
pub fn button(style: &'static str, picture: Option<Icon>, label: impl Into<String>, onclick: Click) -> Html {
    html! {
        <button type="button" class={classes!("button", style)} {onclick}>
            { for picture.map(icon) }
            <span>{ label.into() }</span>
        </button>
    }
}

pub fn icon_button(picture: Icon, label: impl Into<AttrValue>, onclick: Click) -> Html {
    icon_button_if(true, picture, label, onclick)
}

pub fn icon_button_if(enabled: bool, picture: Icon, label: impl Into<AttrValue>, onclick: Click) -> Html {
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
            { icon(picture) }
        </button>
    }
}

pub fn toggle_button(picture: Icon, label: &'static str, pressed: bool, onclick: Click) -> Html {
    html! {
        <button
            type="button"
            class="button quiet square"
            aria-label={label}
            title={label}
            aria-pressed={pressed.to_string()}
            {onclick}
        >
            { icon(picture) }
        </button>
    }
}

pub fn switch(label: impl Into<AttrValue>, on: bool, onchange: Callback<Event>) -> Html {
    html! { <input type="checkbox" role="switch" aria-label={label.into()} checked={on} {onchange} /> }
}

/// A menu of values, each with its title.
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
struct SelectProps {
    label: AttrValue,
    value: String,
    choices: Vec<(String, String)>,
    onchange: Callback<String>,
}

#[component]
fn Select(props: &SelectProps) -> Html {
    // Once the user has chosen, the `selected` attribute no longer moves the menu; only its value does.
    let element = use_node_ref();
    let (menu, value) = (element.clone(), props.value.clone());
    use_effect(move || {
        menu.cast::<HtmlSelectElement>()
            .into_iter()
            .for_each(|menu| menu.set_value(&value))
    });
    let onchange = props
        .onchange
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let option = |(value, title): &(String, String)| html! { <option value={value.clone()}>{ title }</option> };
    html! {
        <span class="select">
            <select ref={element} aria-label={&props.label} title={&props.label} {onchange}>
                { for props.choices.iter().map(option) }
            </select>
            { icon(Icon::Down) }
        </span>
    }
}

/// The text of the input or text area that an event came from.
pub fn typed(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// A sentence of the engine's, with what it puts in backticks set as code.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html! { { part } },
        _ => html! { <code>{ part }</code> },
    };
    text.split('`').enumerate().map(part).collect()
}

/// A problem with its place.
pub fn problem(problem: &Problem) -> Html {
    prose(&crate::words::capitalized(&problem.to_string()))
}

/// Saves a text as a file, and returns what to say if that fails.
pub fn download(name: &str, extension: &str, text: &str) -> Option<Action> {
    browser::download(name, extension, text)
        .err()
        .map(|_| Action::say("The browser would not save the file."))
}
