//! The worker's side: it moves requests to the engine and replies back.

use super::Report;
use placeground::api::{Reply, Request, Server};
use placeground::problem::Problem;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// How long a run goes on before it first says how far it has got, and then between such reports.
const QUIET_MS: f64 = 400.0;
const HEADWAY_MS: f64 = 100.0;

/// Answers `[id, request, packed]` messages for as long as the worker lives. With `packed`, large replies are bytes.
pub fn serve() {
    let mut server = Server::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |message: MessageEvent| {
        let parts = js_sys::Array::from(&message.data());
        let id = parts.get(0).as_f64().unwrap_or_default() as u32;
        report(&Report::Began(id));
        let mut due = js_sys::Date::now() + QUIET_MS;
        let mut watch = |headway| {
            if js_sys::Date::now() >= due {
                due = js_sys::Date::now() + HEADWAY_MS;
                report(&Report::Headway(headway));
            }
        };
        let reply = match serde_wasm_bindgen::from_value::<Request>(parts.get(1)) {
            Ok(request) => server.answer_watched(request, &mut watch),
            Err(error) => refusal(&error),
        };
        match parts.get(2).is_truthy().then(|| super::packed::pack(id, &reply)).flatten() {
            Some(bytes) => scope().post_message(&js_sys::Uint8Array::from(&bytes[..])).unwrap_throw(),
            None => report(&Report::Answered(id, reply)),
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    report(&Report::Ready);
}

fn report(message: &Report) {
    match (serde_wasm_bindgen::to_value(message), message) {
        (Ok(value), _) => scope().post_message(&value).unwrap_throw(),
        (Err(error), Report::Answered(id, _)) => report(&Report::Answered(*id, refusal(&error))),
        (Err(error), _) => wasm_bindgen::throw_val(error.into()),
    }
}

fn refusal(error: &serde_wasm_bindgen::Error) -> Reply {
    Reply::Refused(Problem::new(error.to_string()))
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
