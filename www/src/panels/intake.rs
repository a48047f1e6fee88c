//! Pasting and dropping, anywhere on the page.

use crate::effects::Opener;
use crate::store::use_store;
use crate::ui::{Icon, icon};
use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element};
use yew::prelude::*;

/// A paste of so many lines is not meant for a field of one, unless that field is in a dialog.
const DOCUMENT_LINES: usize = 3;

#[component]
pub fn Intake() -> Html {
    let (store, hovering) = (use_store(), use_state_eq(|| false));
    let (opener, hover) = (store.dispatcher().opener().clone(), hovering.setter());
    use_effect_with((), move |()| {
        let (over, left, dropped) = (hover.clone(), hover.clone(), opener.clone());
        let listeners = [
            listen("paste", move |event| paste(&opener, event.unchecked_ref())),
            listen("dragover", move |event| over.set(claim_files(event).is_some())),
            listen("dragleave", move |event| {
                if event.unchecked_ref::<DragEvent>().related_target().is_none() {
                    left.set(false);
                }
            }),
            listen("drop", move |event| {
                hover.set(false);
                claim_files(event)
                    .and_then(|data| data.files())
                    .inspect(|files| dropped.take_files(files));
            }),
        ];
        move || drop(listeners)
    });
    html! {
        if *hovering {
            <div class="dropping">
                <div>
                    { icon(Icon::Download) }
                    <h2>{ "Drop it anywhere" }</h2>
                    <p>{ "A jobspec, manifests, a cluster's export or a scenario. It stays in your browser." }</p>
                </div>
            </div>
        }
    }
}

/// Hears an event before any part of the page does.
fn listen(kind: &'static str, handle: impl FnMut(&Event) + 'static) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&gloo_utils::window(), kind, options, handle)
}

/// Keeps a drag of files from the editor, and from the browser, which would leave the page to show them.
fn claim_files(event: &Event) -> Option<DataTransfer> {
    let data = event.unchecked_ref::<DragEvent>().data_transfer()?;
    data.types().includes(&"Files".into(), 0).then(|| {
        event.prevent_default();
        event.stop_propagation();
        data
    })
}

fn paste(opener: &Opener, event: &ClipboardEvent) {
    let Some(data) = event.clipboard_data() else { return };
    let within = |owner| {
        event
            .target_dyn_into::<Element>()
            .is_some_and(|it| matches!(it.closest(owner), Ok(Some(_))))
    };
    let text = data.get_data("text/plain").unwrap_or_default();
    if within("textarea, .cm-editor, dialog input:read-write")
        || within("input:not([type=range])") && text.trim().lines().count() < DOCUMENT_LINES
    {
        return;
    }
    event.prevent_default();
    match data.files().filter(|files| files.length() > 0) {
        Some(files) => opener.take_files(&files),
        None if text.trim().is_empty() => {}
        None => opener.take_text(text),
    }
}
