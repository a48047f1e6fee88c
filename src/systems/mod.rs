//! The parts that are particular to one scheduler.

pub mod nomad;
