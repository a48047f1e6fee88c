//! Edits to a scenario. Every gesture on the page comes down to one of these functions.
//!
//! They know nothing of the page's state. Each one leaves the scenario consistent: renaming a node, for example, also
//! renames it in every step that mentions it.

pub mod jobs;
pub mod mentions;
pub mod merge;
pub mod names;
pub mod nodes;
pub mod policy;
pub mod room;
pub mod steps;
