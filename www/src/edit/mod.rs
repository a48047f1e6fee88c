//! Edits to the scenario. Every gesture on the page comes down to one of these.

pub mod jobs;
pub mod mentions;
pub mod merge;
pub mod names;
pub mod nodes;
pub mod policy;
pub mod room;
pub mod steps;
