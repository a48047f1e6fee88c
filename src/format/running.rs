//! An item of a `submit`'s `running`: an allocation that exists before the scenario begins.

use super::{Cpu, Size, is_default};
use crate::record::Stranded;
use serde::{Deserialize, Serialize};

/// One allocation of a submitted job. It is put on its node as it is, and no filter is asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Running {
    /// The name of its node.
    pub node: String,
    /// The name of its group. It is needed only if the job has several.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// Its number in its group, from 0. The default is the number of its group's allocations earlier in the list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<u32>,
    /// How many versions older than the job it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behind: u32,
    /// Whether it is a canary that waits for promotion.
    #[serde(default, skip_serializing_if = "is_default")]
    pub canary: bool,
    /// Whether it has finished, or failed for good. It then takes no room, and is not replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ended: bool,
    /// Its state, if its node is down and it is neither running nor gone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stranded: Option<Stranded>,
    /// The CPU that it takes, if that differs from its group's. It includes the CPU of its reserved cores.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cpu: Option<Cpu>,
    /// The memory that it takes, if that differs from its group's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub memory: Option<Size>,
    /// The disk that it takes, if that differs from its group's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disk: Option<Size>,
    /// The reserved cores of an allocation that is `behind`, if they differ from its group's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cores: Option<u32>,
    /// The static ports of an allocation that is `behind`, if they differ from its group's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ports: Option<Vec<u16>>,
}
