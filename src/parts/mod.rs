//! Parts that belong to no one scheduler.

pub mod constraints;
pub mod devices;
pub mod distinct_hosts;
pub mod limit;
pub mod ports;
pub mod resources;
pub mod scope;
pub mod searches;
pub mod volumes;
