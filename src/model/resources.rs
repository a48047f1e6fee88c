//! Amounts of CPU, memory and disk, and how people write them.

use crate::limits;
use serde::{Deserialize, Serialize};
use std::ops::{Add, AddAssign, Sub, SubAssign};

/// The number of bytes in one MiB.
pub const MEBIBYTE: u64 = 1 << 20;

/// How far from a whole number a CPU amount may be. `2.4 GHz` is not exactly 2400 in floating point.
const WHOLE_NUMBER_TOLERANCE: f64 = 1e-6;

/// An amount of each resource. CPU is in MHz or millicores, as the policy says. Memory and disk are in MiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    pub cpu: u64,
    pub memory: u64,
    pub disk: u64,
}

impl Resources {
    /// Returns whether there is at least `ask` of every resource.
    pub fn covers(self, ask: Self) -> bool {
        self.cpu >= ask.cpu && self.memory >= ask.memory && self.disk >= ask.disk
    }

    /// Combines two amounts, resource by resource.
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            cpu: combine(self.cpu, other.cpu),
            memory: combine(self.memory, other.memory),
            disk: combine(self.disk, other.disk),
        }
    }
}

impl Add for Resources {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, u64::saturating_add)
    }
}

/// Subtraction stops at zero, since an overcommitted node has nothing free.
impl Sub for Resources {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, u64::saturating_sub)
    }
}

impl AddAssign for Resources {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Resources {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Reads `500`, `500 MHz`, `2.4 GHz`, `250m` or `2 cores` as MHz or millicores.
pub fn parse_cpu(text: &str) -> Result<u64, String> {
    let (number, unit) = split_unit(text, "500 or 2.4 GHz")?;
    let scale = match unit.as_str() {
        "" | "mhz" | "m" | "millicores" => 1.0,
        "ghz" | "core" | "cores" => 1000.0,
        _ => return Err(format!("`{text}` has an unknown unit; CPU takes MHz, GHz, m or cores")),
    };
    let amount = number * scale;
    if (amount - amount.round()).abs() > WHOLE_NUMBER_TOLERANCE {
        return Err(format!("`{text}` is no whole number of MHz or millicores; for cores, write `{number} cores`"));
    }
    within_limit(amount.round(), text)
}

/// Reads `512`, `8 GiB` or `8Gi` as MiB.
pub fn parse_mebibytes(text: &str) -> Result<u64, String> {
    let (number, unit) = split_unit(text, "512 or 8 GiB")?;
    let scale = match unit.as_str() {
        "kib" | "ki" => 1.0 / 1024.0,
        "" | "mib" | "mi" => 1.0,
        "gib" | "gi" => 1024.0,
        "tib" | "ti" => 1024.0 * 1024.0,
        "kb" | "k" | "mb" | "m" | "gb" | "g" | "tb" | "t" => {
            let binary = format!("{number} {}iB", unit[..1].to_uppercase());
            return Err(format!(
                "`{text}` is ambiguous: Nomad counts it in 1024s and Kubernetes in 1000s. Write `{binary}`, or plain MiB"
            ));
        }
        _ => return Err(format!("`{text}` has an unknown unit; sizes take MiB, GiB or TiB")),
    };
    if unit.is_empty() && number.fract() != 0.0 {
        return Err(format!("`{text}` is no whole number of MiB; for GiB, write `{number} GiB`"));
    }
    within_limit((number * scale).round(), text)
}

/// Splits an amount into its number and its unit in lower case. `example` goes into the error message.
fn split_unit(text: &str, example: &str) -> Result<(f64, String), String> {
    let digits = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[digits.len()..].to_lowercase();
    match digits.trim().replace('_', "").parse::<f64>() {
        Ok(number) if number >= 0.0 => Ok((number, unit)),
        Ok(_) => Err(format!("`{text}` is below zero")),
        Err(_) => Err(format!("`{text}` is not an amount; write one like {example}, with no comma")),
    }
}

fn within_limit(amount: f64, text: &str) -> Result<u64, String> {
    if amount <= limits::AMOUNT as f64 {
        Ok(amount as u64)
    } else {
        Err(format!("`{text}` is past the limit of {} for an amount", limits::AMOUNT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_take_any_case_and_spacing() {
        for text in ["8192", "8 GiB", "8Gi", "8gib", " 8192 MiB ", "8_192", "8192.0"] {
            assert_eq!(parse_mebibytes(text), Ok(8192), "{text}");
        }
        for text in ["2400", "2.4 GHz", "2400m", "2400 mhz", "2.4 Cores"] {
            assert_eq!(parse_cpu(text), Ok(2400), "{text}");
        }
    }

    #[test]
    fn doubtful_amounts_name_their_cause() {
        assert!(parse_mebibytes("8 GB").unwrap_err().contains("8 GiB"));
        assert!(parse_mebibytes("1.5").unwrap_err().contains("1.5 GiB"));
        assert!(parse_mebibytes("8,192").unwrap_err().contains("comma"));
        assert!(parse_mebibytes("1e30").unwrap_err().contains("limit"));
        assert!(parse_cpu("0.5").unwrap_err().contains("0.5 cores"));
        assert!(parse_cpu("-1").unwrap_err().contains("below zero"));
    }
}
