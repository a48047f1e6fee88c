//! Taking a run elsewhere: as Markdown, as a picture, or inside another page.

use super::picture::Pictures;
use super::{report};
use crate::store::use_store;
use crate::ui::{self, Icon, button};
use wasm_bindgen_futures::spawn_local;
use crate::embed::{self, Control};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The `#` part of the share link.
    pub fragment: AttrValue,
}

#[component]
pub fn Elsewhere(props: &Props) -> Html {
    let (store, controls) = (use_store(), use_state(|| vec![Control::Play, Control::Steps, Control::Why]));
    let (status, uncopied) = (use_state(AttrValue::default), use_state(|| None::<String>));
    let copy = |done: &'static str, text: Callback<(), String>| {
        let (status, uncopied) = (status.setter(), uncopied.setter());
        Callback::from(move |_| {
            let (status, uncopied, text) = (status.clone(), uncopied.clone(), text.emit(()));
            spawn_local(async move {
                let copied = ui::copy(&text).await;
                let said = if copied {
                    done
                } else {
                    "The browser would not copy it. Here it is, to copy by hand."
                };
                status.set(said.into());
                uncopied.set((!copied).then_some(text));
            });
        })
    };
    let setter = status.setter();
    let onstatus = Callback::from(move |said: String| setter.set(said.into()));
    let control = |name: Control| {
        let label = name.label();
        let (shown, controls) = (controls.contains(&name), controls.clone());
        let onclick = move |_| {
            let names = Control::ALL.into_iter();
            controls.set(names.filter(|it| controls.contains(it) != (*it == name)).collect());
        };
        html! { <button class="chip" aria-pressed={shown.to_string()} {onclick}>{ label }</button> }
    };
    let (state, link) = (store.state.clone(), crate::browser::home_address() + &props.fragment);
    let markdown = copy("Copied as Markdown.", (move |()| report::markdown(&state, &link)).into());
    let snippet = embed::snippet(&crate::browser::home_address(), &props.fragment, &store.doc().title, &controls);
    let code = snippet.clone();
    let copy_code = copy("The code is copied.", (move |()| code.clone()).into());
    html! {
        <>
            <div class="row wrap" role="group" aria-label="Take it elsewhere">
                { button("small", Some(Icon::Copy), "Copy as Markdown", markdown) }
                <Pictures {onstatus} />
            </div>
            <details>
                <summary>{ "Embed in a page" }</summary>
                <div class="picks" role="group" aria-label="Controls to show">
                    { for Control::ALL.map(control) }
                </div>
                <div class="field"><textarea readonly=true rows="4" aria-label="Embed code" value={snippet} /></div>
                <div class="row">
                    { button("small", Some(Icon::Copy), "Copy the code", copy_code) }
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
