//! Plugins of your own.

pub use crate::engine::pipeline::*;
