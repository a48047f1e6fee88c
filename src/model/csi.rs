//! Storage that lives outside the nodes, and that a node attaches through a CSI plugin.

use super::{Labels, StoreEdit, Table, TableEdit};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A CSI volume, as it is registered with the scheduler.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CsiVolume {
    /// What a group's `source` calls the volume. With `per_alloc`, allocation 0 asks for `SOURCE[0]`.
    pub id: String,
    /// The plugin that a node must list under `csi`.
    pub plugin: String,
    /// The most that the volume allows. The default is `single-node-writer`.
    #[serde(default)]
    pub access_mode: AccessMode,
    /// Where it can be attached: on a node that has every label of any one of these maps. The default is anywhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub topology: Vec<Labels>,
    /// The namespace whose jobs can use it. The default is every namespace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// The registered volumes, by their IDs. Each key is a volume's [`CsiVolume::key`].
pub type CsiVolumes = Table<String, Rc<CsiVolume>>;

impl CsiVolume {
    /// Returns the name that tells the volume from all others: its ID, after its namespace if it has one.
    pub fn key(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}/{}", self.id),
            None => self.id.clone(),
        }
    }

    /// Returns the edit that registers the volume, in place of any with the same key.
    pub(crate) fn registration(&self) -> StoreEdit {
        StoreEdit::new::<CsiVolumes>(TableEdit::Put(self.key(), self.clone().into()))
    }
}

/// Who may use a volume at the same time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum AccessMode {
    /// One reader.
    SingleNodeReaderOnly,
    /// Any number of readers.
    MultiNodeReaderOnly,
    /// One reader or one writer.
    #[default]
    SingleNodeWriter,
    /// One writer, and any number of readers.
    MultiNodeSingleWriter,
    /// Any number of readers and writers.
    MultiNodeMultiWriter,
}

impl AccessMode {
    /// Every mode with its spelling, from the one that allows the least to the one that allows the most.
    pub const SPELLINGS: [(&str, Self); 5] = [
        ("single-node-reader-only", Self::SingleNodeReaderOnly),
        ("multi-node-reader-only", Self::MultiNodeReaderOnly),
        ("single-node-writer", Self::SingleNodeWriter),
        ("multi-node-single-writer", Self::MultiNodeSingleWriter),
        ("multi-node-multi-writer", Self::MultiNodeMultiWriter),
    ];

    /// Returns the mode that is spelt so.
    pub fn parse(text: &str) -> Option<Self> {
        let (_, mode) = Self::SPELLINGS.into_iter().find(|(spelling, _)| *spelling == text)?;
        Some(mode)
    }

    /// Returns the mode as a file spells it.
    pub fn spelling(self) -> &'static str {
        Self::SPELLINGS[self as usize].0
    }

    /// Returns whether anything may write to the volume.
    pub fn allows_writing(self) -> bool {
        !matches!(self, Self::SingleNodeReaderOnly | Self::MultiNodeReaderOnly)
    }
}

/// A CSI plugin that runs on a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CsiPlugin {
    pub name: String,
    /// The most volumes that it can attach to the node, if there is a limit.
    pub most_volumes: Option<u32>,
}

impl CsiPlugin {
    /// Reads `ebs`, or `ebs:25` for a plugin that attaches at most 25 volumes.
    pub fn parse(text: &str) -> Self {
        let limited = text
            .rsplit_once(':')
            .and_then(|(name, most)| Some((name, most.trim().parse().ok()?)));
        match limited {
            Some((name, most)) => Self { name: name.into(), most_volumes: Some(most) },
            None => Self { name: text.into(), most_volumes: None },
        }
    }
}
