//! The timers that move the playhead and take a notice away.

use crate::state::{Action, State, Transport};
use gloo_render::{AnimationFrame, request_animation_frame};
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use yew::Callback;

/// How long a notice stays.
const NOTICE_MS: u32 = 9000;

/// Dropping a timer cancels it, so replacing a field here cancels the timer that it held.
#[derive(Default)]
pub struct Clock {
    next_tick: Option<Timeout>,
    next_frame: Option<AnimationFrame>,
    notice_expiry: Option<Timeout>,
}

impl Clock {
    pub fn follow(&mut self, before: &State, state: &State, dispatch: &Callback<Action>) {
        let playhead = state.playhead();
        if playhead != before.playhead() || !Rc::ptr_eq(state.run(), before.run()) {
            let plays_by_ticks = playhead.is_playing() && !playhead.plays_in_batches();
            let tick = Action::Transport(Transport::Tick);
            self.next_tick = plays_by_ticks.then(|| send_after(playhead.stage_ms(state.run()), tick, dispatch));
            self.next_frame = playhead.plays_in_batches().then(|| send_next_frame(dispatch));
        }
        if state.notice().map(Rc::as_ptr) != before.notice().map(Rc::as_ptr) {
            self.notice_expiry = state
                .notice()
                .map(|_| send_after(NOTICE_MS, Action::Notify(None), dispatch));
        }
    }
}

/// Sends an action after a delay, unless the returned timer is dropped first.
pub fn send_after(millis: u32, action: Action, dispatch: &Callback<Action>) -> Timeout {
    let dispatch = dispatch.clone();
    Timeout::new(millis, move || dispatch.emit(action))
}

fn send_next_frame(dispatch: &Callback<Action>) -> AnimationFrame {
    let dispatch = dispatch.clone();
    let began = js_sys::Date::now();
    request_animation_frame(move |_| dispatch.emit(Action::Transport(Transport::Frame(js_sys::Date::now() - began))))
}
