//! The placement core of Placeground. A run is a pure function of its scenario.
//!
//! Each module uses only those listed above it.

pub mod limits;

pub mod problem;

pub mod domain;

pub mod record;

pub mod catalog;

pub mod jobspec;

pub mod scenario;

pub mod api;
