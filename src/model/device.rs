//! Devices such as GPUs: what a node offers, what a task asks, and who gets which.

use super::{Affinity, Condition, Labels, Operand};
use serde::{Deserialize, Serialize};

/// Some like devices of one node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Device {
    /// `vendor/type/model`, such as `nvidia/gpu/T4`.
    pub name: String,
    #[serde(default = "one")]
    pub count: u32,
    #[serde(default, skip_serializing_if = "Labels::is_empty")]
    pub attributes: Labels,
}

fn one() -> u32 {
    1
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceAsk {
    /// `type`, `vendor/type` or `vendor/type/model`.
    pub name: String,
    pub count: u32,
    pub constraints: Vec<Condition>,
    pub affinities: Vec<Affinity>,
}

/// Devices given to an allocation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeviceGrant {
    /// Which of the node's devices.
    pub device: usize,
    pub count: u32,
    /// The sum of the weights of the ask's affinities that they meet.
    pub liked: i32,
}

impl Device {
    /// Writes devices with no field left out, as a format that names no field needs.
    pub(super) fn serialize_all_fields<S: serde::Serializer>(devices: &[Self], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(
            devices
                .iter()
                .map(|Self { name, count, attributes }| (name, count, attributes)),
        )
    }

    fn part(&self, at: usize) -> Option<&str> {
        self.name.splitn(3, '/').nth(at)
    }

    fn value<'a>(&'a self, operand: &'a Operand) -> Option<&'a str> {
        match operand {
            Operand::Text(text) => Some(text),
            Operand::Other(name) => match name.strip_prefix("device.")? {
                "vendor" => self.part(0),
                "type" => self.part(1),
                "model" => self.part(2),
                other => self.attributes.get(other.strip_prefix("attr.")?).map(String::as_str),
            },
            _ => None,
        }
    }

    fn meets(&self, condition: &Condition) -> bool {
        let (left, right) = (self.value(&condition.left), self.value(&condition.right));
        let by_amount = || {
            let ((left, unit), (right, other_unit)) = (amount(left?)?, amount(right?)?);
            let accepted = condition.operator.accepts(left.partial_cmp(&right)?)?;
            Some(accepted && unit == other_unit)
        };
        by_amount().unwrap_or_else(|| condition.holds_for(left, right))
    }
}

impl DeviceAsk {
    pub fn suits(&self, device: &Device) -> bool {
        let parts: Vec<&str> = self.name.splitn(3, '/').collect();
        let first = usize::from(parts.len() == 1);
        parts
            .iter()
            .enumerate()
            .all(|(at, part)| device.part(first + at) == Some(part))
            && self.constraints.iter().all(|condition| device.meets(condition))
    }

    /// The most that it could cost to put its rules to a device, in the units of [`crate::limits::WORK`].
    pub fn effort(&self, device: &Device) -> u64 {
        let conditions = self
            .constraints
            .iter()
            .chain(self.affinities.iter().map(|affinity| &affinity.condition));
        conditions
            .map(|it| it.effort_for(device.value(&it.left), device.value(&it.right)))
            .sum::<u64>()
            + 1
    }

    /// Gives each ask the devices that it likes best among those `free`, or names the first ask left without.
    pub fn grant(asks: &[Self], devices: &[Device], mut free: Vec<u32>) -> Result<Vec<DeviceGrant>, usize> {
        let mut grants = Vec::new();
        for (at, ask) in asks.iter().enumerate() {
            let open = devices
                .iter()
                .enumerate()
                .filter(|(n, device)| free[*n] >= ask.count && ask.suits(device));
            let offers = open.map(|(n, device)| {
                let met = ask.affinities.iter().filter(|affinity| device.meets(&affinity.condition));
                DeviceGrant {
                    device: n,
                    count: ask.count,
                    liked: met.map(|affinity| affinity.weight).sum(),
                }
            });
            let best = offers.min_by_key(|grant| -grant.liked).ok_or(at)?;
            free[best.device] -= best.count;
            grants.push(best);
        }
        Ok(grants)
    }
}

/// Reads `16 GiB` or `1.5 GHz` as a number of its base unit, so that unlike prefixes compare.
fn amount(text: &str) -> Option<(f64, &'static str)> {
    let digits = text.trim().trim_end_matches(|c: char| c.is_alphabetic() || c == '/');
    let unit = &text.trim()[digits.len()..];
    let base = ["B/s", "B", "Hz", "W", ""].into_iter().find(|base| unit.ends_with(base))?;
    let scale = match &unit[..unit.len() - base.len()] {
        "" => 1.0,
        "m" => 1e-3,
        "k" | "K" => 1e3,
        "M" => 1e6,
        "G" => 1e9,
        "T" => 1e12,
        "Ki" => 1024.0,
        "Mi" => 1_048_576.0,
        "Gi" => 1_073_741_824.0,
        "Ti" => 1_099_511_627_776.0,
        _ => return None,
    };
    Some((digits.trim().parse::<f64>().ok()? * scale, base))
}
