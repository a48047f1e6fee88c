//! The part of the Share dialog that takes a run elsewhere: as Markdown, as a picture, or inside another page.

use super::picture::Pictures;
use super::report;
use crate::browser::home_address;
use crate::embed::{self, Control};
use crate::store::use_store;
use crate::ui::{self, Icon, button, chip};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The `#` part of the share link.
    pub fragment: AttrValue,
}

#[component]
pub fn Elsewhere(props: &Props) -> Html {
    let store = use_store();
    let controls = use_state(|| vec![Control::Play, Control::Steps, Control::Why]);
    let status = use_state(String::new);
    let uncopied = use_state(|| None::<String>);
    let clipboard = Clipboard { status: status.setter(), uncopied: uncopied.setter() };

    let copy_markdown = {
        let clipboard = clipboard.clone();
        let dispatcher = store.dispatcher().clone();
        let link = home_address() + &props.fragment;
        Callback::from(move |_| clipboard.copy(report::markdown(&dispatcher.current(), &link), "Copied as Markdown."))
    };
    let snippet = embed::snippet(&home_address(), &props.fragment, &store.doc().title, &controls);
    let copy_snippet = {
        let snippet = snippet.clone();
        Callback::from(move |_| clipboard.copy(snippet.clone(), "The code is copied."))
    };
    let set_status = status.setter();
    html! {
        <>
            <div class="row wrap" role="group" aria-label="Take it elsewhere">
                { button("small", Some(Icon::Copy), "Copy as Markdown", copy_markdown) }
                <Pictures onstatus={move |text| set_status.set(text)} />
            </div>
            <details>
                <summary>{ "Embed in a page" }</summary>
                <div class="picks" role="group" aria-label="Controls to show">
                    { for Control::ALL.map(|control| control_chip(control, controls.clone())) }
                </div>
                <div class="field"><textarea readonly=true rows="4" aria-label="Embed code" value={snippet} /></div>
                <div class="row">
                    { button("small", Some(Icon::Copy), "Copy the code", copy_snippet) }
                    <span class="muted">{ "An embed saves nothing in its visitor's browser." }</span>
                </div>
            </details>
            <p class="outcome" aria-live="polite">{ &*status }</p>
            if let Some(text) = &*uncopied {
                <textarea readonly=true rows="6" aria-label="Text to copy" value={text.clone()} />
            }
        </>
    }
}

/// Copies a text, and shows how that went.
#[derive(Clone)]
struct Clipboard {
    status: UseStateSetter<String>,
    /// It is given the text if the browser would not copy it, so that the user can copy it by hand.
    uncopied: UseStateSetter<Option<String>>,
}

impl Clipboard {
    fn copy(&self, text: String, success_message: &'static str) {
        let Self { status, uncopied } = self.clone();
        spawn_local(async move {
            if ui::copy(&text).await {
                status.set(success_message.into());
                uncopied.set(None);
            } else {
                status.set("The browser would not copy it. Here it is, to copy by hand.".into());
                uncopied.set(Some(text));
            }
        });
    }
}

/// Draws the button that adds a control to the embed, or takes it out.
fn control_chip(control: Control, shown: UseStateHandle<Vec<Control>>) -> Html {
    let is_shown = shown.contains(&control);
    let onclick = Callback::from(move |_| {
        // Filtering the full list keeps the controls in their usual order.
        let will_show = |other: &Control| if *other == control { !is_shown } else { shown.contains(other) };
        shown.set(Control::ALL.into_iter().filter(will_show).collect());
    });
    chip(control.label(), is_shown, onclick)
}
