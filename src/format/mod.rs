//! The pieces of the scenario file that systems also need.

mod policy_spec;
mod setting;

pub use policy_spec::PolicySpec;
pub use setting::Setting;
