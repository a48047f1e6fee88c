//! A share of the runs, which a file writes as a percentage.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

/// A share is rounded to a whole number of these parts of 1. Otherwise 99.9% would be a little more than 999 runs in
/// 1,000, and would not print as it was written.
const PARTS: f64 = 1e12;
const PARTS_PER_PERCENT: f64 = PARTS / 100.0;

/// A share that a file writes as a percentage, such as `95%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Percent(
    /// The share, from 0 to 1.
    pub f64,
);

impl FromStr for Percent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().strip_suffix('%');
        match number.and_then(|number| number.trim().parse::<f64>().ok()) {
            Some(percent @ 0.0..=100.0) => Ok(Self((percent * PARTS_PER_PERCENT).round() / PARTS)),
            _ => Err(format!("`{text}` is not a percentage from 0% to 100%; write one with its sign, such as 95%")),
        }
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", (self.0 * PARTS).round() / PARTS_PER_PERCENT)
    }
}

impl Serialize for Percent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
