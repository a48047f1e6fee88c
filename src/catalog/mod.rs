//! Policies by name: the presets, their options, and the parts that they are made of.

mod info;
mod spec;

pub use info::{OptionInfo, OptionKind, PresetInfo};
pub use spec::{PolicySpec, Setting};
