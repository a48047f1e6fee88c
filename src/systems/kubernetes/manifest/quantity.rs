//! Amounts as manifests write them: `250m`, `1.5Gi`, `5e8`, `25%`.

use crate::systems::kubernetes::model::Share;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The largest amount, in thousandths. Bytes of it fit 64 bits with room to add.
const MOST: u128 = (1 << 56) * 1000;

/// Kept to a thousandth, rounded up, as the API server keeps it.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    text: String,
    thousandths: u128,
}

impl Quantity {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let shown: String = text.chars().take(40).collect();
        if text.starts_with('-') {
            return Err(format!("`{shown}` is below zero"));
        }
        let unsigned = text.strip_prefix('+').unwrap_or(text);
        let (number, suffix) = unsigned.split_at(
            unsigned
                .find(|c: char| !c.is_ascii_digit() && c != '.')
                .unwrap_or(unsigned.len()),
        );
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = format!("{whole}{fraction}").parse::<u128>().ok();
        let Some((digits, (tens, twos))) = digits.zip(scale(suffix)) else {
            return Err(format!(
                "`{shown}` is not a quantity; write one like 250m, 2, 512Mi or 1.5G, with no space or B"
            ));
        };
        let tens = i64::from(tens) + 3 - fraction.len() as i64;
        let power = u32::try_from(tens.abs()).ok().and_then(|tens| 10u128.checked_pow(tens));
        let thousandths = digits.checked_mul(1 << twos).and_then(|amount| match power {
            _ if tens >= 0 => amount.checked_mul(power?),
            Some(power) => Some(amount.div_ceil(power)),
            None => Some(amount.min(1)),
        });
        match thousandths.filter(|amount| *amount <= MOST) {
            Some(thousandths) => Ok(Self { text: text.into(), thousandths }),
            None => Err(format!("`{shown}` is past the limit of 64Pi for a quantity")),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn units(&self) -> u64 {
        self.thousandths.div_ceil(1000) as u64
    }

    pub fn thousandths(&self) -> u64 {
        self.thousandths.min(crate::limits::AMOUNT.into()) as u64
    }
}

/// The powers of ten and of two that a suffix stands for.
fn scale(suffix: &str) -> Option<(i32, u32)> {
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
        .iter()
        .position(|each| *each == suffix);
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|each| *each == suffix);
    match (decimal, binary) {
        (Some(at), _) => Some((at as i32 * 3 - 9, 0)),
        (_, Some(at)) => Some((0, at as u32 * 10 + 10)),
        _ => Some((suffix.strip_prefix(['e', 'E'])?.parse().ok()?, 0)),
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Share {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let share = match text.strip_suffix('%') {
            Some(percent) => percent.parse().map(Self::Percent),
            None => text.parse().map(Self::Count),
        };
        share.map_err(|_| de::Error::custom("expected a whole number or a percentage, such as 1 or 25%"))
    }
}

impl Serialize for Share {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Count(count) => serializer.serialize_u32(*count),
            Self::Percent(_) => serializer.collect_str(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_exact_and_round_up() {
        let units = |text| Quantity::parse(text).unwrap().units();
        assert_eq!(
            ["200M", "1.5Gi", "5e8", "1E", "+.5k"].map(|it| Quantity::parse(it).is_ok()),
            [true, true, true, false, true]
        );
        assert_eq!(
            ["200M", "1.5Gi", "5e8", "123456789", "100m", "0"].map(units),
            [200_000_000, 3 << 29, 500_000_000, 123_456_789, 1, 0]
        );
        assert_eq!(
            ["250m", "0.5", "1", "0.0001", "1e-900"].map(|it| Quantity::parse(it).unwrap().thousandths()),
            [250, 500, 1000, 1, 1]
        );
    }

    #[test]
    fn what_kubernetes_would_refuse_is_refused() {
        for text in ["512MB", "1 Gi", "1K", "", "Mi", "1.2.3", "-1", "1e999999999999", "9e99"] {
            assert!(Quantity::parse(text).is_err(), "{text}");
        }
    }
}
