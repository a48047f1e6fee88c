//! The placement core of Placeground. A run is a pure function of its scenario.
//!
//! ```
//! use placeground::{api::report, run, scenario, sim::Script};
//!
//! let scenario = scenario::parse(
//!     "nodes: [{name: node, count: 3, cpu: 4000, memory: 8 GiB}]
//! steps: [{submit: {job: web, count: 2}}]",
//! )?;
//! let first = &report::run(&scenario, true)?.steps[0].placements[0];
//! assert_eq!(first.candidates.as_ref().map(Vec::len), Some(3));
//!
//! let odds = run::exact(&Script::compile(&scenario)?.into(), &run::Grouping::default())?;
//! assert_eq!(odds.outcomes[0].layout, [1, 1, 0]);
//! # Ok::<(), placeground::problem::Problem>(())
//! ```
//!
//! The API that stays stable is small: [`scenario`] to read, print and share; [`api::report`] and [`run`] for
//! results; and [`sim::Script::with_scorer`] with [`place::Scorer`] to add a scorer. The rest is public for the page.
//!
//! Each module uses only those listed above it.

pub mod limits;

pub mod problem;

pub mod yaml;

pub mod random;

pub mod model;

pub mod record;

pub mod engine;

pub mod plugins;

pub mod actors;

pub mod format;

pub mod policy;

pub mod systems;

pub mod catalog;

pub mod scenario;

mod script;

pub mod sim;

pub mod analysis;

pub mod import;

pub mod api;

pub mod run;

pub mod place;

#[cfg(feature = "cli")]
pub mod cli;
