//! The error of the YAML deserializer.

use crate::problem::{Place, Problem};
use serde::de;
use std::fmt::{self, Display};

/// A [`Problem`] in a box. Serde's code passes an error on at every field of every struct, and passing on a pointer
/// takes far less code than passing on a whole problem.
#[derive(Debug)]
pub struct ReadError(Box<Problem>);

impl ReadError {
    #[inline(never)]
    pub fn new(message: String) -> Self {
        Self(Problem::new(message).into())
    }

    /// Sets the place, unless the error has one.
    #[inline(never)]
    pub fn at(self, place: Place) -> Self {
        Self(self.0.at(place).into())
    }

    #[inline(never)]
    pub fn within_key(self, key: &str) -> Self {
        Self(self.0.within(key).into())
    }

    #[inline(never)]
    pub fn within_item(self, index: usize) -> Self {
        Self(self.0.within(index).into())
    }

    #[inline(never)]
    pub fn into_problem(self) -> Problem {
        *self.0
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    #[inline(never)]
    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self(Problem::unknown("key", field, expected.iter().copied()).into())
    }

    #[inline(never)]
    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self(Problem::unknown("value", variant, expected.iter().copied()).into())
    }

    #[inline(never)]
    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("`{field}` is missing"))
    }
}
