//! The wrapper around every field of the state. It is how the page knows which components to redraw.
//!
//! Each component draws from its own clone of the state, and a field of that clone notes when it is read. A field
//! keeps its value behind an `Rc` that is replaced when the value changes. So a component is out of date exactly when
//! a field that it has read points somewhere else in the current state.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

/// A value that notes whether it has been read. Clones share the value until one of them changes it.
#[derive(Default)]
pub struct Tracked<T> {
    value: Rc<T>,
    was_read: Cell<bool>,
}

/// What is known about one tracked field, whatever its type.
pub struct FieldStatus {
    /// Two states have the same version of a field if they share its value.
    pub version: *const (),
    pub was_read: bool,
}

impl<T> Tracked<T> {
    /// Reads the value as an `Rc`, for a caller that keeps it.
    pub fn shared(&self) -> &Rc<T> {
        self.was_read.set(true);
        &self.value
    }

    /// Replaces the value without comparing it, for values that are costly or impossible to compare.
    pub fn replace(&mut self, value: impl Into<Rc<T>>) {
        self.value = value.into();
    }

    /// Describes the field. This does not count as reading it.
    pub fn status(&self) -> FieldStatus {
        FieldStatus { version: Rc::as_ptr(&self.value).cast(), was_read: self.was_read.get() }
    }
}

impl<T: PartialEq> Tracked<T> {
    /// Sets the value. An equal value is not a change, so it redraws nothing.
    pub fn set(&mut self, value: T) {
        if *self.value != value {
            self.replace(value);
        }
    }

    /// Compares with the same field of another state. It is quick when the two share their value.
    pub fn equals(&self, other: &Self) -> bool {
        Rc::ptr_eq(self.shared(), other.shared()) || self.value == other.value
    }
}

impl<T: Clone> Tracked<T> {
    /// Lends the value for a change that is certain. It counts as changed whatever the caller does.
    pub fn make_mut(&mut self) -> &mut T {
        Rc::make_mut(&mut self.value)
    }
}

impl<T: Clone + PartialEq> Tracked<T> {
    /// Applies a change that may turn out to change nothing.
    pub fn update(&mut self, change: impl FnOnce(&mut T)) {
        let mut value = T::clone(&self.value);
        change(&mut value);
        self.set(value);
    }
}

impl<T> Tracked<Option<T>> {
    /// Sets the value to `None`. That is not a change if it is `None` already.
    pub fn clear(&mut self) {
        if self.value.is_some() {
            self.replace(None);
        }
    }
}

impl<T> From<T> for Tracked<T> {
    fn from(value: T) -> Self {
        Self { value: Rc::new(value), was_read: Cell::new(false) }
    }
}

/// A clone starts out unread, so that it records only the reads of its own holder.
impl<T> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), was_read: Cell::new(false) }
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.shared()
    }
}

/// Declares a part of the state: a struct whose fields are all [`Tracked`], with a `fields` method that lists them.
/// The list comes from the declaration, so a new field cannot be left out of it.
macro_rules! state_part {
    (
        $(#[$part_doc:meta])*
        pub struct $part:ident {
            $($(#[$field_doc:meta])* pub $field:ident: Tracked<$value:ty>,)*
        }
    ) => {
        $(#[$part_doc])*
        #[derive(Clone, Default)]
        pub struct $part {
            $($(#[$field_doc])* pub $field: $crate::state::tracked::Tracked<$value>,)*
        }

        impl $part {
            /// Returns the name and the status of each field.
            pub fn fields(&self) -> Vec<(&'static str, $crate::state::tracked::FieldStatus)> {
                vec![$((stringify!($field), self.$field.status()),)*]
            }
        }
    };
}

pub(super) use state_part;
