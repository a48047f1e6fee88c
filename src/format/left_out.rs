//! The scenario's `left_out`, which an importer writes.

use super::is_default;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The names of what an import did not keep. A rule that names one cannot work as it does in the real cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LeftOut {
    /// The keys of the nodes' meta that were left out.
    #[serde(skip_serializing_if = "is_default")]
    pub meta: BTreeSet<String>,
    /// The keys of the nodes' attributes that were left out.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeSet<String>,
}
