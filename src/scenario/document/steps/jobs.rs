//! The steps that act on a job that has been submitted.

use crate::format::is_default;
use serde::{Deserialize, Serialize};

/// A new version of a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Deploy {
    /// The name of the job.
    pub job: String,
    /// How many canaries to start. Without it the update is a rolling one. As many as the job's count is blue/green.
    #[serde(default, skip_serializing_if = "is_default")]
    pub canary: Option<u32>,
    /// With `false`, the new version never turns healthy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub healthy: Option<bool>,
}

/// A new count for a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scale {
    /// The name of the job.
    pub job: String,
    /// The name of the group. It is needed only if the job has several.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// How many allocations the group should have.
    pub count: u32,
}

/// One or more runs of a periodic or parameterized job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Launch {
    /// The name of the job.
    pub job: String,
    /// How many times it is launched. The default is 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: Option<u32>,
}

/// A job to even out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rebalance {
    /// The name of the job, or `*` for all of them.
    pub job: String,
    /// A label. The job is then evened out over its values, and not over nodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub over: Option<String>,
}

impl Rebalance {
    /// In place of a job's name, this evens out all jobs together.
    pub const ALL_JOBS: &str = "*";
}

/// One allocation of a job on a node: the oldest that matches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct OneAlloc {
    /// The name of its job.
    pub job: String,
    /// The name of its node.
    pub node: String,
    /// The name of its group.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// Its number in its group, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<u32>,
    /// The version of the job that it runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<u32>,
}
