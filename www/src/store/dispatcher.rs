//! The handle through which components send actions and reach the services.

use crate::effects::{Opener, Services, Source};
use crate::engine::{Engine, Pool};
use crate::state::{Action, State};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use yew::Callback;

/// Holds the current state, the services and the subscribers. The page has one, which stays the same for its whole
/// life, so a clone in a handler or in a component's properties is never out of date and never causes a redraw.
#[derive(Clone)]
pub struct Dispatcher(Rc<Shared>);

struct Shared {
    state: RefCell<Rc<State>>,
    subscribers: RefCell<Vec<Weak<Subscriber>>>,
    dispatch: Callback<Action>,
    services: Services,
    /// Tests draw components with Yew's server renderer, which drops each one at once. This keeps what they read.
    #[cfg(test)]
    every_draw: RefCell<Vec<Rc<State>>>,
}

/// One component that reads the state.
pub(super) struct Subscriber {
    /// The state that the component last drew from, which knows what was read from it. Without one, the
    /// subscriber is told of every new state.
    pub drawn: RefCell<Option<Rc<State>>>,
    pub on_change: Callback<()>,
}

impl Dispatcher {
    /// Creates the dispatcher. `dispatch` gets every action, and has to [`Self::publish`] the state that results.
    pub fn new(state: State, dispatch: Callback<Action>, services: Services) -> Self {
        Self(Rc::new(Shared {
            state: Rc::new(state).into(),
            subscribers: RefCell::default(),
            dispatch,
            services,
            #[cfg(test)]
            every_draw: RefCell::default(),
        }))
    }

    /// Returns the state as it is now. Reading it does not subscribe to anything.
    pub fn current(&self) -> Rc<State> {
        self.0.state.borrow().clone()
    }

    /// Makes `state` the current state, and tells each subscriber that has read something which is now different.
    pub fn publish(&self, state: Rc<State>) {
        self.0.state.replace(state.clone());
        self.0
            .subscribers
            .borrow_mut()
            .retain(|subscriber| subscriber.strong_count() > 0);
        // The list is copied, because a redraw may add subscribers to it.
        let subscribers = self.0.subscribers.borrow().clone();
        for subscriber in subscribers.iter().filter_map(Weak::upgrade) {
            let is_outdated = subscriber
                .drawn
                .borrow()
                .as_ref()
                .is_none_or(|drawn| drawn.is_outdated_by(&state));
            if is_outdated {
                subscriber.on_change.emit(());
            }
        }
    }

    /// Returns a copy of the current state for one draw. Nothing has been read from it yet.
    pub(super) fn copy_for_draw(&self) -> Rc<State> {
        let state = Rc::new(State::clone(&self.current()));
        #[cfg(test)]
        self.0.every_draw.borrow_mut().push(state.clone());
        state
    }

    /// Adds a subscriber, for as long as something else keeps it alive.
    pub(super) fn subscribe(&self, subscriber: &Rc<Subscriber>) {
        self.0.subscribers.borrow_mut().push(Rc::downgrade(subscriber));
    }

    pub fn send(&self, action: Action) {
        self.0.dispatch.emit(action);
    }

    /// Returns a handler that sends this action.
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.0.dispatch.reform(move |_| action.clone())
    }

    /// Returns a handler that turns its argument into an action.
    pub fn reform<E: 'static>(&self, action: impl Fn(E) -> Action + 'static) -> Callback<E> {
        self.0.dispatch.reform(action)
    }

    /// Returns a handler that works out its action when it is called, from the state at that time.
    pub fn with<E: 'static>(&self, action: impl Fn(&State, E) -> Option<Action> + 'static) -> Callback<E> {
        let dispatcher = self.clone();
        Callback::from(move |event| {
            if let Some(action) = action(&dispatcher.current(), event) {
                dispatcher.send(action);
            }
        })
    }

    /// Returns a handler that opens another scenario.
    pub fn opens<E>(&self, source: Source) -> Callback<E> {
        let opener = self.opener().clone();
        Callback::from(move |_| opener.open(source.clone()))
    }

    /// Returns the engine that runs the open scenario. Long work goes to [`Self::pool`] instead.
    pub fn engine(&self) -> &Engine {
        &self.0.services.engine
    }

    pub fn pool(&self) -> &Pool {
        &self.0.services.pool
    }

    pub fn opener(&self) -> &Opener {
        &self.0.services.opener
    }
}

impl PartialEq for Dispatcher {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[cfg(test)]
impl Dispatcher {
    /// Returns a dispatcher that needs no browser. It ignores the actions that are sent to it.
    pub fn for_test(state: State) -> Self {
        let dispatch = Callback::noop();
        let services = Services::new(&dispatch, crate::saved::SavedWork::none());
        Self::new(state, dispatch, services)
    }

    /// Carries out an action as the app does, but starts no effects.
    pub fn apply_for_test(&self, action: Action) {
        let mut state = State::clone(&self.current());
        state.reduce(action);
        self.publish(state.into());
    }

    /// Returns whether any draw so far has read something that has changed since.
    pub fn has_outdated_draw(&self) -> bool {
        self.0
            .every_draw
            .borrow()
            .iter()
            .any(|drawn| drawn.is_outdated_by(&self.current()))
    }
}
