//! Kubernetes: its manifests, its exports, kube-scheduler and the controllers.

mod budgets;
mod controller;
pub mod import;
pub mod manifest;
pub mod model;
mod scheduler;

pub use controller::Controllers;
pub use scheduler::*;
