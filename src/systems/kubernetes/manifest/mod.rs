//! Reads Kubernetes manifests, and writes them again with only what affects placement.
//!
//! `document` splits a text into documents, and `series` turns those into jobs, nodes and objects. The structs of
//! `document` and `pod_schema` are used both for reading and for writing, so a field that is not read can never reach
//! a share link.

pub(crate) mod document;
mod inspect;
mod keeper;
pub(crate) mod node;
mod nulls;
pub(crate) mod pod_schema;
mod profile;
mod quantity;
pub(crate) mod requests;
mod rules;
mod series;
mod slips;
mod translate;
mod workload;

pub use inspect::{Inspection, WorkloadSummary, inspect};
pub use profile::{Configuration, Profile, Resource, Scoring};
pub use quantity::Quantity;
pub(crate) use series::{Series, is_workload_kind};
