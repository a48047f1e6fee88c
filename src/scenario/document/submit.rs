//! The `submit` step.

use super::{Cpu, Running, Size, is_default};
use crate::model::{JobKind, Labels, Millis};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A plain job, which has a `job`; a jobspec, which has `nomad`; or manifests, which have `kubernetes`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Submit {
    #[serde(skip_serializing_if = "is_default")]
    pub job: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kind: Option<JobKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub cpu: Option<Cpu>,
    #[serde(skip_serializing_if = "is_default")]
    pub memory: Option<Size>,
    #[serde(skip_serializing_if = "is_default")]
    pub disk: Option<Size>,
    #[serde(skip_serializing_if = "is_default")]
    pub priority: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub production: bool,
    /// Only nodes with these labels.
    #[serde(skip_serializing_if = "is_default")]
    pub require: Labels,
    /// At most so many for each value of a label.
    #[serde(skip_serializing_if = "is_default")]
    pub limit: BTreeMap<String, u32>,
    /// Evenly over this label's values, where it can.
    #[serde(skip_serializing_if = "is_default")]
    pub spread: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_parallel: Option<u32>,
    /// So many like jobs, numbered from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub copies: Option<u32>,
    /// How long batch work runs.
    #[serde(skip_serializing_if = "is_default")]
    pub duration: Option<Millis>,
    /// `false`: its allocations never turn healthy.
    #[serde(skip_serializing_if = "is_default")]
    pub healthy: Option<bool>,
    /// A Nomad jobspec, HCL or JSON.
    #[serde(skip_serializing_if = "is_default")]
    pub nomad: Option<String>,
    /// Kubernetes manifests, YAML or JSON.
    #[serde(skip_serializing_if = "is_default")]
    pub kubernetes: Option<String>,
    /// Values for the jobspec's variables.
    #[serde(skip_serializing_if = "is_default")]
    pub vars: BTreeMap<String, crate::catalog::Setting>,
    /// The allocations that the job has from the start. With it, even if empty, the step places nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub running: Option<Vec<Running>>,
    /// In `start`: at least so many wait for a node, though the job itself may ask for fewer at a time.
    #[serde(skip_serializing_if = "is_default")]
    pub pending: u32,
    /// Beside `running`: its latest deployment has failed, so its older allocations stay.
    #[serde(skip_serializing_if = "is_default")]
    pub deployment_failed: bool,
}
