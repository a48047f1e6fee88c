//! The placement core of Placeground. A run is a pure function of its scenario.
//!
//! Each module uses only those listed above it.

pub mod limits;

pub mod problem;

pub mod yaml;

pub mod chance;

pub mod domain;

pub mod record;

pub mod cluster;

pub mod place;

pub mod rollout;

pub mod parts;

pub mod systems;

pub mod catalog;

pub mod jobspec;

pub mod scenario;

pub mod sim;

pub mod run;

pub mod import;

pub mod api;

#[cfg(feature = "cli")]
pub mod cli;
