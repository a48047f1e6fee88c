//! The placements of a step that must land on given nodes.

use serde::de::{self, MapAccess, SeqAccess, Visitor, value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{collections::BTreeMap, fmt};

/// Node names by slot: the place, from 0, of a placement among those of its step that a pin can steer.
///
/// A file lists the nodes, as in `[node1, node2]`. Where some placements between are left to the policy, it numbers
/// them from 1 instead, as in `{2: node1, 900: node2}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pins(BTreeMap<u32, String>);

impl Pins {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn get(&self, slot: u32) -> Option<&str> {
        self.0.get(&slot).map(String::as_str)
    }

    /// Pins one placement, or unpins it, and leaves the others as they are.
    pub fn set(&mut self, slot: u32, node: Option<String>) {
        match node {
            Some(node) => self.0.insert(slot, node),
            None => self.0.remove(&slot),
        };
    }

    /// Keeps the pins whose node `keeps` accepts, in their own slots. It may rename the node.
    pub fn retain(&mut self, mut keeps: impl FnMut(&mut String) -> bool) {
        self.0.retain(|_, node| keeps(node));
    }

    /// Each slot and its node, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        self.0.iter().map(|(slot, node)| (*slot, node.as_str()))
    }

    /// Whether they fill the first slots, and so can be written as a plain list.
    pub fn is_list(&self) -> bool {
        self.0
            .last_key_value()
            .is_none_or(|(last, _)| *last as usize + 1 == self.0.len())
    }

    /// The key under `pin` at which the file has this slot.
    pub fn key(&self, slot: u32) -> crate::problem::Key {
        if self.is_list() {
            (slot as usize).into()
        } else {
            (slot + 1).to_string().as_str().into()
        }
    }

    /// Reads a placement's number, which counts from 1, as its slot.
    pub fn slot(number: &str) -> Result<u32, String> {
        let slot = number.trim().parse::<u32>().ok().and_then(|number| number.checked_sub(1));
        slot.ok_or_else(|| format!("`{number}` is not the number of a placement; they count from 1"))
    }
}

impl FromIterator<String> for Pins {
    fn from_iter<I: IntoIterator<Item = String>>(nodes: I) -> Self {
        Self((0..).zip(nodes).collect())
    }
}

impl Serialize for Pins {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_list() {
            return serializer.collect_seq(self.0.values());
        }
        serializer.collect_map(self.iter().map(|(slot, node)| ((slot + 1).to_string(), node)))
    }
}

impl<'de> Deserialize<'de> for Pins {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PinsVisitor)
    }
}

struct PinsVisitor;

impl<'de> Visitor<'de> for PinsVisitor {
    type Value = Pins;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes, or nodes by the number of their placement, such as {3: node1}")
    }

    fn visit_str<E>(self, node: &str) -> Result<Pins, E> {
        Ok(Pins::from_iter([node.to_owned()]))
    }

    /// YAML takes a lone node that is named `7` for a number, and one named `true` for a flag.
    fn visit_f64<E: de::Error>(self, node: f64) -> Result<Pins, E> {
        self.visit_str(&node.to_string())
    }

    fn visit_bool<E: de::Error>(self, node: bool) -> Result<Pins, E> {
        self.visit_str(&node.to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, nodes: A) -> Result<Pins, A::Error> {
        Vec::deserialize(value::SeqAccessDeserializer::new(nodes)).map(Pins::from_iter)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Pins, A::Error> {
        let mut pins = Pins::default();
        while let Some((number, node)) = entries.next_entry::<String, String>()? {
            pins.set(Pins::slot(&number).map_err(de::Error::custom)?, Some(node));
        }
        Ok(pins)
    }
}
