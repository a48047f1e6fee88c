//! A range of ports, such as those that a node keeps for itself, and how people write one.

use crate::sorting::Sort;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::str::FromStr;

/// One port, or several in a row. It is written as `22` or `8000-8100`, and both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortRange {
    /// The lowest port of the range.
    pub first: u16,
    /// The highest port of the range.
    pub last: u16,
}

impl PortRange {
    /// The range from which dynamic ports are given out, unless a node has its own.
    pub(crate) const DYNAMIC: Self = Self { first: 20000, last: 32000 };

    /// Returns the same ports as ranges that are in order and do not overlap.
    pub(crate) fn merge(ranges: &[Self]) -> Vec<Self> {
        let mut sorted = ranges.to_vec();
        sorted.stable_sort_by_key(|range| range.first);
        sorted.dedup_by(|later, earlier| {
            let overlaps = later.first <= earlier.last;
            if overlaps {
                earlier.last = earlier.last.max(later.last);
            }
            overlaps
        });
        sorted
    }

    /// Returns the ports that are in both ranges, if there are any.
    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let shared = Self { first: self.first.max(other.first), last: self.last.min(other.last) };
        (shared.first <= shared.last).then_some(shared)
    }

    /// Returns whether the port is in the range.
    pub fn contains(self, port: u16) -> bool {
        (self.first..=self.last).contains(&port)
    }
}

impl From<u16> for PortRange {
    fn from(port: u16) -> Self {
        Self { first: port, last: port }
    }
}

impl FromStr for PortRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let port = |digits: &str| {
            let not_a_port = |_| format!("`{text}` is not a port up to 65535, nor a range such as 8000-8100");
            digits.trim().parse::<u16>().map_err(not_a_port)
        };
        let range = Self { first: port(first)?, last: port(last)? };
        if range.first > range.last {
            return Err(format!("the range `{text}` runs backwards; write its lower port first"));
        }
        Ok(range)
    }
}

impl fmt::Display for PortRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(f, "{}", self.first)
        } else {
            write!(f, "{}-{}", self.first, self.last)
        }
    }
}

/// A file has a single port as a number. A binary format cannot tell a number from text, so there it is always text.
impl Serialize for PortRange {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.first == self.last && serializer.is_human_readable() {
            serializer.serialize_u16(self.first)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl<'de> Deserialize<'de> for PortRange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(RangeVisitor)
        } else {
            deserializer.deserialize_str(RangeVisitor)
        }
    }
}

/// Reads a number as text too, so that both spellings get the same checks.
struct RangeVisitor;

impl de::Visitor<'_> for RangeVisitor {
    type Value = PortRange;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a port, or a range such as 8000-8100")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<PortRange, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<PortRange, E> {
        self.visit_str(&number.to_string())
    }

    // A whole number that comes from JavaScript is signed.
    fn visit_i64<E: de::Error>(self, number: i64) -> Result<PortRange, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<PortRange, E> {
        self.visit_str(&number.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_ports_and_ranges() {
        for (text, expected) in [
            ("22", Some("22")),
            ("8000-8100", Some("8000-8100")),
            (" 80 - 80 ", Some("80")),
            ("81-80", None),
            ("65536", None),
            ("-1", None),
            ("22,80", None),
        ] {
            let printed = text.parse::<PortRange>().ok().map(|range| range.to_string());
            assert_eq!(printed.as_deref(), expected, "{text}");
        }
    }
}
