//! Parts that belong to no one scheduler.

pub mod constraints;
pub mod devices;
pub mod distinct_hosts;
pub mod fewest;
pub mod formula;
pub mod limit;
pub mod measures;
pub mod ports;
pub mod resources;
pub mod scope;
pub mod searches;
pub mod slots;
pub mod tiers;
pub mod volumes;
