//! HashiCorp Nomad: its jobspecs, its exports, its scheduler and its controllers.

mod controller;
pub mod import;
pub mod jobspec;
mod scheduler;

pub use controller::Controllers;
pub use scheduler::*;
