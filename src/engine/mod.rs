//! The engine: the state of a run, the pipeline that picks a node, and the controllers that plan placements.

pub mod cluster;
pub mod controller;
pub mod pipeline;
