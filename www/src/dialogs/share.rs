//! The share link, and all that it holds.

use crate::browser;
use crate::store::{Same, use_store};
use crate::ui::{self, Icon, Modal, button};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Some chat tools cut a link that is longer.
const LONG_LINK: usize = 4000;

#[component]
pub fn Share() -> Html {
    let (store, field) = (use_store(), use_node_ref());
    let (shared, copied) = (use_state(|| None), use_state(|| None::<bool>));
    let at = *use_state(|| store.moment());
    let (engine, answer) = (store.engine.clone(), shared.setter());
    use_effect_with(Same(store.doc().clone()), move |doc| {
        let doc = doc.0.clone();
        spawn_local(async move { answer.set(Some(engine.share(&doc, at).await)) });
    });
    let (input, outcome) = (field.clone(), copied.setter());
    let copy = Callback::from(move |_| {
        let Some(input) = input.cast::<HtmlInputElement>() else { return };
        let (clipboard, outcome) = (gloo_utils::window().navigator().clipboard(), outcome.clone());
        input.select();
        // A page served without TLS has no clipboard.
        let offered = !JsValue::is_undefined(&clipboard);
        spawn_local(async move {
            outcome.set(Some(offered && JsFuture::from(clipboard.write_text(&input.value())).await.is_ok()));
        });
    });
    let picture = if *copied == Some(true) { Icon::Check } else { Icon::Copy };
    let status = copied.map(|done| if done { "Copied." } else { "The link is selected: copy it with your keyboard." });
    let body = match &*shared {
        None => html! { <p class="muted">{ "Making the link…" }</p> },
        Some(Err(problem)) => html! { <p class="callout bad" role="alert">{ ui::problem(problem) }</p> },
        Some(Ok(shared)) => html! {
            <>
                <div class="row">
                    <input
                        ref={field}
                        class="grow link"
                        readonly=true
                        aria-label="Link"
                        value={browser::site_address() + &shared.fragment}
                    />
                    { button("primary", Some(picture), "Copy link", copy) }
                </div>
                <p role="status">{ status }</p>
                if shared.fragment.len() > LONG_LINK {
                    <p class="callout">{ "Some chat tools cut a link this long. A file is safer." }</p>
                    <div class="row"><super::FileButtons /></div>
                }
                <details>
                    <summary>{ "What the link holds" }</summary>
                    <pre tabindex="0">{ &shared.text }</pre>
                </details>
            </>
        },
    };
    let opens = at.map(|at| format!(" It opens at step {}, placement {}.", at.step + 1, at.placement + 1));
    html! {
        <Modal title="Share this run">
            <p class="muted">
                { "The whole scenario and its seed are in the link. Nothing is sent to a server." }
                { opens }
            </p>
            if store.history.now.draft.is_some() {
                <p class="callout">
                    { "The text has an error, so the link holds the last version that could be read." }
                </p>
            }
            { body }
        </Modal>
    }
}
