//! The steps that act on nodes, and how they pick those nodes.

use crate::format::is_default;
use crate::model::Labels;
use serde::de::{MapAccess, SeqAccess, Visitor, value};
use serde::{Deserialize, Deserializer, Serialize};
use std::{collections::BTreeMap, fmt};

/// A change to the labels of some nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Relabel {
    /// The nodes to change.
    pub nodes: Selector,
    /// The labels to give them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: BTreeMap<String, String>,
    /// The keys of the labels to take away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remove: Vec<String>,
}

/// A change to the taints of some nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Taint {
    /// The nodes to change.
    pub nodes: Selector,
    /// The taints to give them, as `key=value:Effect` or `key:Effect`. Each replaces one with its key and effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub add: Vec<String>,
    /// The taints to take away, as `key`, or as `key:Effect` for only one effect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remove: Vec<String>,
}

/// Some of the nodes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Selector {
    /// The nodes with these names: `[node1, node2]`, or just `node1`.
    Names(Vec<String>),
    /// The nodes that have all of these labels: `{rack: a}`.
    Labels(Labels),
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SelectorVisitor)
    }
}

struct SelectorVisitor;

impl<'de> Visitor<'de> for SelectorVisitor {
    type Value = Selector;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes, or labels such as {rack: a}")
    }

    fn visit_str<E>(self, name: &str) -> Result<Selector, E> {
        Ok(Selector::Names(vec![name.into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Selector, A::Error> {
        Deserialize::deserialize(value::SeqAccessDeserializer::new(names)).map(Selector::Names)
    }

    fn visit_map<A: MapAccess<'de>>(self, labels: A) -> Result<Selector, A::Error> {
        Deserialize::deserialize(value::MapAccessDeserializer::new(labels)).map(Selector::Labels)
    }
}
