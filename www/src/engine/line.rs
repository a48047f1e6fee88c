//! The page's line to one worker, which may die at any time.

use super::Report;
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_util::StreamExt;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use placeground::{api::Reply, run::Headway};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker};

/// How long a worker may take to download and start.
const START_MS: u32 = 60_000;
/// An idle worker says at once that it has begun. One that the browser ended says nothing, not even an error.
const BEGIN_MS: u32 = 4_000;

/// Why no reply will come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Died,
    Abandoned,
}

pub type Signal = Result<Report, Cut>;

pub struct Line {
    worker: Worker,
    signals: UnboundedReceiver<Signal>,
    sender: UnboundedSender<Signal>,
    last_id: u32,
    _listeners: [EventListener; 2],
}

impl Line {
    pub async fn start() -> Result<Self, Cut> {
        let worker = Worker::new(&crate::browser::release_file("worker_loader.js")).map_err(|_| Cut::Died)?;
        let (sender, signals) = unbounded();
        let (on_message, on_error) = (sender.clone(), sender.clone());
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                let data = event.unchecked_ref::<MessageEvent>().data();
                let report = match data.dyn_ref::<js_sys::Uint8Array>() {
                    Some(bytes) => super::packed::unpack(&bytes.to_vec()),
                    None => serde_wasm_bindgen::from_value(data).ok(),
                };
                drop(on_message.unbounded_send(report.ok_or(Cut::Died)));
            }),
            EventListener::new(&worker, "error", move |_| drop(on_error.unbounded_send(Err(Cut::Died)))),
        ];
        let mut line = Self { worker, signals, sender, last_id: 0, _listeners: listeners };
        let _deadline = line.cut_after(START_MS, Cut::Died);
        line.next().await?;
        Ok(line)
    }

    /// Sends a request, already in JavaScript's form, and waits for the reply with its id.
    pub async fn exchange(&mut self, request: &JsValue, watch: &dyn Fn(Headway)) -> Result<Reply, Cut> {
        self.last_id += 1;
        let message = js_sys::Array::of3(&self.last_id.into(), request, &JsValue::TRUE);
        self.worker.post_message(&message).map_err(|_| Cut::Died)?;
        let mut deadline = Some(self.cut_after(BEGIN_MS, Cut::Died));
        loop {
            match self.next().await? {
                Report::Began(id) if id == self.last_id => drop(deadline.take()),
                Report::Headway(headway) => watch(headway),
                Report::Answered(id, reply) if id == self.last_id => return Ok(reply),
                _ => {}
            }
        }
    }

    /// A way to end the wait from outside.
    pub fn interrupter(&self) -> UnboundedSender<Signal> {
        self.sender.clone()
    }

    fn cut_after(&self, millis: u32, cut: Cut) -> Timeout {
        let sender = self.interrupter();
        Timeout::new(millis, move || drop(sender.unbounded_send(Err(cut))))
    }

    async fn next(&mut self) -> Signal {
        self.signals.next().await.unwrap_or(Err(Cut::Died))
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
