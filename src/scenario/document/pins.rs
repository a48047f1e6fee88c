//! Pins, which force some placements of a step to land on given nodes.

use crate::problem::Key;
use crate::sorting::CollectSorted;
use serde::de::{self, MapAccess, SeqAccess, Visitor, value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{collections::BTreeMap, fmt};

/// The names of nodes, by slot. A slot is the position, from 0, of a placement among those of its step that a pin can
/// steer.
///
/// A file lists the nodes, as in `[node1, node2]`. If some placements in between are left to the policy, it numbers
/// them from 1 instead, as in `{2: node1, 900: node2}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pins(BTreeMap<u32, String>);

impl Pins {
    /// Returns whether no placement is pinned.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns how many placements are pinned.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Unpins every placement.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns the node to which the placement in this slot is pinned.
    pub fn get(&self, slot: u32) -> Option<&str> {
        self.0.get(&slot).map(String::as_str)
    }

    /// Pins one placement or, with `None`, unpins it. The others keep their slots.
    pub fn set(&mut self, slot: u32, node: Option<String>) {
        match node {
            Some(node) => self.0.insert(slot, node),
            None => self.0.remove(&slot),
        };
    }

    /// Keeps only the pins whose node `keeps` accepts, in their own slots. `keeps` may also rename the node.
    pub fn retain(&mut self, mut keeps: impl FnMut(&mut String) -> bool) {
        self.0.retain(|_, node| keeps(node));
    }

    /// Returns each slot with its node, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        self.0.iter().map(|(slot, node)| (*slot, node.as_str()))
    }

    /// Returns whether the pins fill the first slots with no gap, and so can be written as a list.
    #[doc(hidden)]
    pub fn is_list(&self) -> bool {
        let last_slot = self.0.keys().next_back();
        last_slot.is_none_or(|last| *last as usize + 1 == self.0.len())
    }

    /// Returns the key under `pin` at which the file has this slot, for the path of a problem.
    #[doc(hidden)]
    pub fn key(&self, slot: u32) -> Key {
        if self.is_list() {
            Key::Item(slot as usize)
        } else {
            Key::Name((slot + 1).to_string())
        }
    }

    /// Reads the number of a placement, which counts from 1, and returns its slot.
    #[doc(hidden)]
    pub fn slot(number: &str) -> Result<u32, String> {
        match number.trim().parse::<u32>() {
            Ok(number @ 1..) => Ok(number - 1),
            _ => Err(format!("`{number}` is not the number of a placement; they count from 1")),
        }
    }
}

impl FromIterator<String> for Pins {
    fn from_iter<I: IntoIterator<Item = String>>(nodes: I) -> Self {
        Self((0..).zip(nodes).collect_sorted())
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

    /// YAML takes a single node that is named `7` for a number, and one named `true` for a flag.
    fn visit_f64<E: de::Error>(self, node: f64) -> Result<Pins, E> {
        self.visit_str(&node.to_string())
    }

    fn visit_bool<E: de::Error>(self, node: bool) -> Result<Pins, E> {
        self.visit_str(&node.to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, nodes: A) -> Result<Pins, A::Error> {
        Vec::deserialize(value::SeqAccessDeserializer::new(nodes)).map(Pins::from_iter)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Pins, A::Error> {
        let mut pins = Pins::default();
        while let Some((number, node)) = map.next_entry::<String, String>()? {
            pins.set(Pins::slot(&number).map_err(de::Error::custom)?, Some(node));
        }
        Ok(pins)
    }
}
