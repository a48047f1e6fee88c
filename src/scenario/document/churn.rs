//! The `churn` step.

use super::{Cpu, Size, is_default};
use crate::model::Millis;
use serde::{Deserialize, Serialize};

/// A workload that arrives over time. The seed decides it, and the policy has no bearing on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Churn {
    /// The jobs are named after it, with a number.
    pub job: String,
    #[serde(rename = "for")]
    pub duration: Millis,
    /// Jobs a minute. With several rates, each holds for an equal part of the time.
    pub rate: Vec<f64>,
    /// Jobs arrive at even intervals, not at random.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steady: bool,
    pub sizes: Vec<ChurnSize>,
    /// How long each runs: one duration, or the shortest and the longest. Left out, for ever.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lifetime: Vec<Millis>,
    /// The share of the jobs that are production work, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub production: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ChurnSize {
    pub cpu: Cpu,
    pub memory: Size,
    /// Allocations in each such job; 1 if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<u32>,
    /// How common it is beside the other sizes; 1 if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<f64>,
}
