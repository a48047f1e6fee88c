//! The parts that are particular to one scheduler.

pub mod aurora;
pub mod balanced;
pub mod kubernetes;
pub mod nomad;
pub mod openshift;
