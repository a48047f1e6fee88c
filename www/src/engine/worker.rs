//! The code that runs inside a worker. It passes the page's requests to the engine, and sends the replies back.

use super::message::WorkerMessage;
use super::packed;
use placeground::api::{Reply, Request, Server};
use placeground::problem::Problem;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// How long a run goes on before it first reports its progress.
const FIRST_PROGRESS_MS: f64 = 400.0;
/// The time between later reports.
const NEXT_PROGRESS_MS: f64 = 100.0;

/// Answers messages for as long as the worker lives. Each message is an array of the request's id, the request, and
/// whether a large reply should come back as bytes.
pub fn serve() {
    let mut server = Server::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let message = js_sys::Array::from(&event.data());
        let id = message.get(0).as_f64().unwrap_or_default() as u32;
        send(&WorkerMessage::Began(id));
        let reply = answer(&mut server, message.get(1));
        let bytes = if message.get(2).is_truthy() {
            packed::pack(id, &reply)
        } else {
            None
        };
        match bytes {
            Some(bytes) => scope()
                .post_message(&js_sys::Uint8Array::from(bytes.as_slice()))
                .unwrap_throw(),
            None => send(&WorkerMessage::Answered(id, reply)),
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    send(&WorkerMessage::Ready);
}

fn answer(server: &mut Server, request: JsValue) -> Reply {
    let mut next_report_at = js_sys::Date::now() + FIRST_PROGRESS_MS;
    let mut report_progress = |run_progress| {
        if js_sys::Date::now() >= next_report_at {
            next_report_at = js_sys::Date::now() + NEXT_PROGRESS_MS;
            send(&WorkerMessage::RunProgress(run_progress));
        }
    };
    match serde_wasm_bindgen::from_value::<Request>(request) {
        Ok(request) => server.answer_watched(request, &mut report_progress),
        Err(error) => refusal(&error),
    }
}

fn send(message: &WorkerMessage) {
    match (serde_wasm_bindgen::to_value(message), message) {
        (Ok(value), _) => scope().post_message(&value).unwrap_throw(),
        // The page waits for an answer, so one that JavaScript cannot hold becomes a refusal.
        (Err(error), WorkerMessage::Answered(id, _)) => send(&WorkerMessage::Answered(*id, refusal(&error))),
        (Err(error), _) => wasm_bindgen::throw_val(error.into()),
    }
}

fn refusal(error: &serde_wasm_bindgen::Error) -> Reply {
    Reply::Refused(Problem::new(error.to_string()))
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
