//! One component's link to the state, and what the component gets from it each time that it draws.

use super::dispatcher::{Dispatcher, Subscriber};
use crate::effects::Source;
use crate::state::{Action, State};
use std::ops::Deref;
use std::rc::Rc;
use yew::Callback;

/// Tells a component when it has to draw again, until it is dropped. A function component gets one through
/// `use_store`, and a struct component keeps one in a field.
pub struct Subscription {
    dispatcher: Dispatcher,
    subscriber: Rc<Subscriber>,
}

impl Subscription {
    /// Subscribes to nothing yet. `on_change` is called when a field that was read through [`Self::read`] changes.
    pub fn new(dispatcher: &Dispatcher, on_change: Callback<()>) -> Self {
        let subscription = Self::to_everything(dispatcher, on_change);
        subscription.read();
        subscription
    }

    /// Calls `on_change` after every action, for as long as [`Self::read`] is not called.
    pub(super) fn to_everything(dispatcher: &Dispatcher, on_change: Callback<()>) -> Self {
        let subscriber = Rc::new(Subscriber { drawn: None.into(), on_change });
        dispatcher.subscribe(&subscriber);
        Self { dispatcher: dispatcher.clone(), subscriber }
    }

    /// Returns the current state for one draw. What earlier draws read no longer counts.
    pub fn read(&self) -> Store {
        let state = self.dispatcher.copy_for_draw();
        self.subscriber.drawn.replace(Some(state.clone()));
        Store { state, dispatcher: self.dispatcher.clone() }
    }
}

/// The state for one draw of one component, with shortcuts to the [`Dispatcher`]'s handlers.
///
/// It is not `Clone`, and cannot be a property. Anything that kept it could later read a field that the draw did not
/// read, and that field might be out of date.
pub struct Store {
    state: Rc<State>,
    dispatcher: Dispatcher,
}

impl Store {
    pub fn dispatcher(&self) -> &Dispatcher {
        &self.dispatcher
    }

    /// See [`Dispatcher::on`].
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.dispatcher.on(action)
    }

    /// See [`Dispatcher::reform`].
    pub fn reform<E: 'static>(&self, action: impl Fn(E) -> Action + 'static) -> Callback<E> {
        self.dispatcher.reform(action)
    }

    /// See [`Dispatcher::with`].
    pub fn with<E: 'static>(&self, action: impl Fn(&State, E) -> Option<Action> + 'static) -> Callback<E> {
        self.dispatcher.with(action)
    }

    /// See [`Dispatcher::opens`].
    pub fn opens<E>(&self, source: Source) -> Callback<E> {
        self.dispatcher.opens(source)
    }
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}
