//! A small store of values of any type, for the services whose types are chosen by plugins.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// Holds only what can be worked out again. A policy fills a handful of slots, so a list is quick to search.
#[derive(Default)]
pub(super) struct Slots(RefCell<Vec<Rc<dyn Any>>>);

/// A clone starts empty, so that a checkpoint stays small and shares nothing that can change.
impl Clone for Slots {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Slots {
    /// Returns the value of type `T` that passes the test. If there is none, it adds the one that `make` returns.
    pub fn find_or_insert<T: 'static>(&self, is_wanted: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> Rc<T> {
        let mut slots = self.0.borrow_mut();
        let found = slots.iter().find(|slot| slot.downcast_ref().is_some_and(&is_wanted));
        if let Some(value) = found.and_then(|slot| Rc::clone(slot).downcast().ok()) {
            return value;
        }
        let value = Rc::new(make());
        slots.push(value.clone());
        value
    }
}
