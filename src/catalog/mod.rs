//! Policies by name: the presets, their options, and the parts that they are made of.

mod build;
mod configuration;
mod describe;
mod info;
mod options;
mod plugins;
mod policy;
mod presets;
mod spec;
mod warnings;

pub use configuration::inspect_configuration;
pub use describe::describe;
pub use info::{OptionInfo, OptionKind, Origin, PartInfo, PolicyInfo, PresetInfo, Term};
pub use policy::Policy;
pub use presets::{REFERENCE, presets, switch_preset};
pub use spec::{PolicySpec, Setting};
