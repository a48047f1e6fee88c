//! The `expect` step.

use crate::format::is_default;
use crate::scenario::Percent;
use serde::{Deserialize, Serialize};

/// Something that should be true of the cluster. It holds if every one of its conditions does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    /// Only this job's allocations are counted. The default is all jobs together.
    #[serde(skip_serializing_if = "is_default")]
    pub job: Option<String>,
    /// Only the allocations of this version are counted.
    #[serde(skip_serializing_if = "is_default")]
    pub version: Option<u32>,
    /// Only the allocations on this node are counted.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<String>,
    /// Exactly this many allocations are running.
    #[serde(skip_serializing_if = "is_default")]
    pub running: Option<u32>,
    /// Exactly this many allocations wait for a node.
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Option<u32>,
    /// No node has more than this many allocations.
    #[serde(skip_serializing_if = "is_default")]
    pub max_per_node: Option<u32>,
    /// The fullest and the emptiest node differ by at most this many allocations.
    #[serde(skip_serializing_if = "is_default")]
    pub max_skew: Option<u32>,
    /// A label. `max_skew` is then measured between its values, and not between nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub over: Option<String>,
    /// When many seeds are tried, the expectation need hold only in this share of the runs.
    #[serde(skip_serializing_if = "is_default")]
    pub in_runs: Option<Percent>,
}
