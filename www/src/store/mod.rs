//! How components reach the state.
//!
//! A component calls [`use_store`] and reads what it needs. The state notes each field that is read, and the component
//! is redrawn only when one of those fields changes. So there is nothing to declare, and a component that reads less
//! is redrawn less.
//!
//! A [`Store`] is the state as it was for one draw. An event handler runs later, so it must not keep one: it keeps a
//! [`Dispatcher`], which reads the current state when it is called.

mod dispatcher;
mod saved_work;
mod subscription;
#[cfg(test)]
mod tests;

pub use dispatcher::Dispatcher;
pub use saved_work::use_saved_work;
pub use subscription::{Store, Subscription};

use std::rc::Rc;
use yew::prelude::*;

/// Returns the current state, and redraws the component when any field that it reads from that state changes.
#[hook]
pub fn use_store() -> Store {
    let dispatcher = use_dispatcher();
    let redraw = use_force_update();
    let subscription =
        use_memo((), move |()| Subscription::new(&dispatcher, Callback::from(move |()| redraw.force_update())));
    subscription.read()
}

/// Returns the dispatcher, for a component that shows nothing of the state. It never causes a redraw.
#[hook]
pub fn use_dispatcher() -> Dispatcher {
    use_context().expect("the app provides the dispatcher")
}

/// Redraws the component after every action, whatever it changes.
#[hook]
pub fn use_every_change() {
    let dispatcher = use_dispatcher();
    let redraw = use_force_update();
    use_memo((), move |()| {
        Subscription::to_everything(&dispatcher, Callback::from(move |()| redraw.force_update()))
    });
}

/// Compares by address. It is for large values among a hook's dependencies or a component's properties.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
