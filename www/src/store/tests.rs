//! A subscriber is told of a change only if it has read the field that changed.

use super::{Dispatcher, Subscription};
use crate::state::fixtures::blue_green;
use crate::state::{Action, Panel, Transport, gestures};
use std::cell::Cell;
use std::rc::Rc;
use yew::Callback;

/// Returns a new subscription, and a count of how often it has been told to redraw.
fn subscribe(dispatcher: &Dispatcher) -> (Subscription, Rc<Cell<u32>>) {
    let redraws = Rc::new(Cell::new(0));
    let counter = redraws.clone();
    let on_change = Callback::from(move |()| counter.update(|count| count + 1));
    (Subscription::new(dispatcher, on_change), redraws)
}

const FORWARD: Action = Action::Transport(Transport::Forward);

#[test]
fn a_change_redraws_only_those_who_read_it() {
    let dispatcher = Dispatcher::for_test(blue_green(0));
    let (header, header_redraws) = subscribe(&dispatcher);
    let (clock, clock_redraws) = subscribe(&dispatcher);
    let (_idle, idle_redraws) = subscribe(&dispatcher);
    header.read().doc();
    clock.read().time();

    dispatcher.apply_for_test(FORWARD);
    assert_eq!([header_redraws.get(), clock_redraws.get(), idle_redraws.get()], [0, 1, 0]);
    clock.read().time();
    dispatcher.apply_for_test(gestures::set_seed(100));
    assert_eq!([header_redraws.get(), clock_redraws.get(), idle_redraws.get()], [1, 1, 0]);
}

#[test]
fn only_the_reads_of_the_latest_draw_count() {
    let dispatcher = Dispatcher::for_test(blue_green(0));
    let (subscription, redraws) = subscribe(&dispatcher);
    subscription.read().playhead();
    subscription.read().panel();
    dispatcher.apply_for_test(FORWARD);
    assert_eq!(redraws.get(), 0);
    dispatcher.apply_for_test(Action::Show(Panel::Text));
    assert_eq!(redraws.get(), 1);
}

#[test]
fn a_component_that_is_gone_is_not_redrawn() {
    let dispatcher = Dispatcher::for_test(blue_green(0));
    let (subscription, redraws) = subscribe(&dispatcher);
    subscription.read().playhead();
    drop(subscription);
    dispatcher.apply_for_test(FORWARD);
    assert_eq!(redraws.get(), 0);
}

#[test]
fn a_handler_reads_the_state_of_the_moment_when_it_is_called() {
    let dispatcher = Dispatcher::for_test(blue_green(0));
    let (subscription, redraws) = subscribe(&dispatcher);
    let seen = Rc::new(Cell::new(0));
    let recorder = seen.clone();
    let handler = subscription.read().with(move |state, ()| {
        recorder.set(state.playhead().position);
        None
    });
    for position in [1, 2] {
        dispatcher.apply_for_test(FORWARD);
        handler.emit(());
        assert_eq!(seen.get(), position);
    }
    assert_eq!(redraws.get(), 0, "what a handler reads is no reason to redraw");
}
