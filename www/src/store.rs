//! What every component gets from [`use_store`]: the state, a way to change it, and the services around it.

use crate::effects::{Opener, Source};
use crate::engine::Engine;
use crate::state::{Action, State};
use std::{ops::Deref, rc::Rc};
use yew::prelude::*;

#[derive(Clone)]
pub struct Store {
    pub state: Rc<State>,
    pub dispatch: Callback<Action>,
    pub engine: Engine,
    pub opener: Opener,
}

impl Store {
    pub fn send(&self, action: Action) {
        self.dispatch.emit(action);
    }

    /// A handler that sends this action.
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.dispatch.reform(move |_| action.clone())
    }

    /// A handler that works out its action only when it is called.
    pub fn with<E: 'static>(&self, action: impl Fn(&State, E) -> Option<Action> + 'static) -> Callback<E> {
        let store = self.clone();
        Callback::from(move |event| {
            if let Some(action) = action(&store, event) {
                store.send(action);
            }
        })
    }

    /// A handler that opens another scenario.
    pub fn opens<E>(&self, source: Source) -> Callback<E> {
        let opener = self.opener.clone();
        Callback::from(move |_| opener.open(source.clone()))
    }
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the app provides the store")
}

/// Compares by address, for large values among a hook's dependencies or a component's properties.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
