//! The page's line to one worker, which may die at any time.

use super::Report;
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_util::StreamExt;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use placeground::api::Reply;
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
                let report = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data());
                drop(on_message.unbounded_send(report.map_err(|_| Cut::Died)));
            }),
            EventListener::new(&worker, "error", move |_| drop(on_error.unbounded_send(Err(Cut::Died)))),
        ];
        let mut line = Self { worker, signals, sender, last_id: 0, _listeners: listeners };
        let _deadline = line.cut_after(START_MS, Cut::Died);
        line.next().await?;
        Ok(line)
    }

    /// Sends a request, already in JavaScript's form, and waits for the reply with its id.
    pub async fn exchange(&mut self, request: &JsValue) -> Result<Reply, Cut> {
        self.last_id += 1;
        self.worker.post_message(&js_sys::Array::of2(&self.last_id.into(), request)).map_err(|_| Cut::Died)?;
        let mut deadline = Some(self.cut_after(BEGIN_MS, Cut::Died));
        let mut events = Vec::new();
        loop {
            match self.next().await? {
                Report::Began(id) if id == self.last_id => drop(deadline.take()),
                Report::Events(batch) => events.extend(batch),
                Report::Answered(id, mut reply) if id == self.last_id => {
                    if let Reply::Timeline(timeline) = &mut reply {
                        events.append(&mut timeline.events);
                        timeline.events = events;
                    }
                    return Ok(reply);
                }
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
