//! How a scenario describes nodes, and picks some of them.

use super::{Cpu, Size, is_default};
use crate::model::{Device, Labels, NodeStatus};
use crate::systems::kubernetes::manifest::Machine;
use serde::de::{MapAccess, SeqAccess, Visitor, value};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

/// One node or, with `count`, so many like ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NodeSpec {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<u32>,
    pub cpu: Cpu,
    pub memory: Size,
    #[serde(default, skip_serializing_if = "is_default")]
    pub disk: Option<Size>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub used: Used,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: NodeStatus,
    #[serde(default, skip_serializing_if = "is_default")]
    pub datacenter: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pool: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: Labels,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Labels,
    #[serde(default, skip_serializing_if = "is_default")]
    pub taints: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slots: Option<u32>,
    /// Kubernetes quantities: extended resources, and `memory` and `ephemeral-storage` to the byte.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allocatable: Labels,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cores: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub devices: Vec<Device>,
    /// Host volumes: `data`, or `certs:ro` for one that is read-only.
    #[serde(default, skip_serializing_if = "is_default")]
    pub volumes: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved_ports: Vec<u16>,
}

impl NodeSpec {
    /// The names of the nodes that this stands for.
    pub fn names(&self) -> impl Iterator<Item = String> {
        (1..=self.count.unwrap_or(1)).map(|number| match self.count {
            Some(_) => format!("{}{number}", self.name),
            None => self.name.clone(),
        })
    }
}

impl From<Machine> for NodeSpec {
    fn from(Machine { name, status, cpu, memory, disk, slots, allocatable, labels, taints }: Machine) -> Self {
        let (cpu, memory, disk) = (Cpu(cpu), Size(memory), disk.map(Size));
        Self {
            name,
            status,
            cpu,
            memory,
            disk,
            slots,
            allocatable,
            labels,
            taints,
            ..Self::default()
        }
    }
}

/// What is taken on a node from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Used {
    #[serde(skip_serializing_if = "is_default")]
    pub cpu: Cpu,
    #[serde(skip_serializing_if = "is_default")]
    pub memory: Size,
    #[serde(skip_serializing_if = "is_default")]
    pub disk: Size,
}

/// `[node1, node2]`, `node1` or `{rack: a}`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Selector {
    Names(Vec<String>),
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
