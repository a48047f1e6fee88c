//! The worker's side: it moves requests to the engine and replies back.

use super::Report;
use placeground::api::{Reply, Request, Server};
use placeground::problem::Problem;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// Events in one message. The page reads each message in one go, and can draw only between them.
const BATCH: usize = 2000;

/// Answers `[id, request]` messages for as long as the worker lives.
pub fn serve() {
    let mut server = Server::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |message: MessageEvent| {
        let parts = js_sys::Array::from(&message.data());
        let id = parts.get(0).as_f64().unwrap_or_default() as u32;
        report(&Report::Began(id));
        let mut reply = match serde_wasm_bindgen::from_value::<Request>(parts.get(1)) {
            Ok(request) => server.answer(request),
            Err(error) => refusal(&error),
        };
        if let Reply::Timeline(timeline) = &mut reply {
            let rest = timeline.events.split_off(timeline.events.len() / BATCH * BATCH);
            timeline.events.chunks(BATCH).for_each(|batch| report(&Report::Events(batch.to_vec())));
            timeline.events = rest;
        }
        report(&Report::Answered(id, reply));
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
