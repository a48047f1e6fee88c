//! Amounts that a file may give as a bare number or with a unit.

use crate::model::{parse_cpu, parse_mebibytes};
use serde::{Deserialize, Deserializer, Serialize, de};
use std::fmt;

/// An amount of CPU. A file may write it as `500`, `2.4 GHz` or `2 cores`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cpu(
    /// The amount in MHz or in millicores, whichever the scheduler counts in.
    pub u64,
);

/// An amount of memory or disk. A file may write it as `512`, `8 GiB` or `8Gi`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Size(
    /// The amount in MiB.
    pub u64,
);

impl<'de> Deserialize<'de> for Cpu {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AmountVisitor { parse: parse_cpu }).map(Self)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_any(AmountVisitor { parse: parse_mebibytes })
            .map(Self)
    }
}

/// Reads a number as text too, so that both spellings get the same checks and the same messages.
struct AmountVisitor {
    parse: fn(&str) -> Result<u64, String>,
}

impl de::Visitor<'_> for AmountVisitor {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an amount")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u64, E> {
        (self.parse)(text).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<u64, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<u64, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u64, E> {
        self.visit_str(&number.to_string())
    }
}
