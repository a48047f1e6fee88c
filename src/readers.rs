//! Lets the page's first worker leave out the readers of jobspecs, manifests and exports, which are half of its size.
//!
//! With the feature `lean` they are off until [`link`] is called. In a program that never calls it the switch is a
//! constant, so link-time optimisation drops all that lies behind each `need`. Without the feature they are always on.

use crate::problem::Problem;
use std::cell::Cell;

thread_local! {
    static LINKED: Cell<bool> = const { Cell::new(false) };
    static MISSED: Cell<bool> = const { Cell::new(false) };
}

/// Turns the readers on, and so keeps them in the program.
pub fn link() {
    LINKED.set(true);
}

/// The work's result, unless it needed a reader that is off. It must then be done again by a program that has them.
pub fn unless_missed<T>(work: impl FnOnce() -> T) -> Option<T> {
    MISSED.set(false);
    Some(work()).filter(|_| !MISSED.get())
}

/// Stands at each way into a reader.
#[inline(always)]
pub(crate) fn need() -> Result<(), Problem> {
    if cfg!(feature = "lean") && !LINKED.get() {
        MISSED.set(true);
        return Err(Problem::new("this program was built without the readers of jobspecs and manifests"));
    }
    Ok(())
}
