//! The share link, and all that it holds.

use crate::store::{Same, use_store};
use crate::teach::{Elsewhere};
use crate::ui::{self, Icon, Modal, button, prose};
use placeground::{api::Shared, problem::Problem, record::Moment};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Some chat tools cut a link that is longer.
const LONG_LINK: usize = 2000;

/// The link and the redacted text of the open scenario, once the worker has made them.
#[hook]
pub fn use_shared(at: Option<Moment>) -> UseStateHandle<Option<Result<Shared, Problem>>> {
    let (store, shared) = (use_store(), use_state(|| None));
    let (engine, answer) = (store.dispatcher().engine().clone(), shared.setter());
    use_effect_with(Same(store.doc().clone()), move |doc| {
        let doc = doc.0.clone();
        spawn_local(async move { answer.set(Some(engine.share(&doc, at).await)) });
    });
    shared
}

/// Says what redaction takes out, where there is anything to redact.
#[component]
pub fn LeftOut() -> Html {
    let store = use_store();
    html! {
        if store.doc().holds_sources() {
            <div class="callout good">
                <p>
                    <strong>{ "Secrets are left out: " }</strong>
                    { prose("`env`, templates, `config`, variables' values, images, Secrets, and all else that has \
                             no bearing on placement. The run is the same.") }
                </p>
                <p>
                    { "Names, labels, notes and whatever placement depends on are kept, even if a variable gave it." }
                </p>
            </div>
        }
    }
}

#[component]
pub fn Share() -> Html {
    let (store, field, copied) = (use_store(), use_node_ref(), use_state(|| None::<bool>));
    // A lesson's link opens at its first card, unless its author has selected a placement.
    let pointed = !store.doc().is_lesson() || store.selected().is_some() && store.lesson().is_none();
    let at = *use_state(|| store.moment().filter(|_| pointed));
    let shared = use_shared(at);
    let (input, outcome) = (field.clone(), copied.setter());
    let copy = Callback::from(move |_| {
        let (Some(input), outcome) = (input.cast::<HtmlInputElement>(), outcome.clone()) else {
            return;
        };
        input.select();
        spawn_local(async move { outcome.set(Some(ui::copy(&input.value()).await)) });
    });
    let picture = if *copied == Some(true) { Icon::Check } else { Icon::Copy };
    let status = copied.map(|done| {
        if done {
            "Copied."
        } else {
            "The link is selected: copy it with your keyboard."
        }
    });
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
                        value={crate::browser::home_address() + &shared.fragment}
                    />
                    { button("primary", Some(picture), "Copy link", copy) }
                </div>
                <p role="status">{ status }</p>
                if crate::browser::home_address().len() + shared.fragment.len() > LONG_LINK {
                    <p class="callout">{ "Some chat tools cut a link this long. A file is safer." }</p>
                    <div class="row"><super::FileButtons /></div>
                }
                <Elsewhere fragment={shared.fragment.clone()} />
                <LeftOut/>
                <details open={store.doc().holds_sources()}>
                    <summary>{ "What the link holds" }</summary>
                    <pre tabindex="0" role="group" aria-label="What the link holds">{ &shared.text }</pre>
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
                if store.shows_attempt() { { " It holds the lesson as it was written, without what you tried." } }
            </p>
            if store.draft().is_some() {
                <p class="callout">
                    { "The text has changes that are not on the board yet, and the link leaves them out." }
                </p>
            }
            { body }
        </Modal>
    }
}
