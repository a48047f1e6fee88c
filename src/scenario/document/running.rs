//! Allocations that are there before the scenario begins.

use super::{Cpu, Size, is_default};
use serde::{Deserialize, Serialize};

/// One allocation of a submitted job, put on its node with no placement and no filter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Running {
    pub node: String,
    /// Needed where the job has several.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// If left out, how many of its group come before it in the list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<u32>,
    /// How many versions older than the job it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behind: u32,
    /// It waits for promotion.
    #[serde(default, skip_serializing_if = "is_default")]
    pub canary: bool,
    /// It has finished, or failed for good: it takes no room, and is not replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ended: bool,
    /// What it takes, where that is not what its group asks. `cpu` includes what its cores are worth.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cpu: Option<Cpu>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory: Option<Size>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub disk: Option<Size>,
    /// The cores and static ports of one that is `behind`, where they are not its group's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cores: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ports: Option<Vec<u16>>,
}
