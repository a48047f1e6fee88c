//! Devices such as GPUs: what a node offers, what a task asks for, and which devices the task gets.

use super::{Affinity, Condition, Labels, Operand};
use serde::{Deserialize, Serialize, Serializer};

// The positions of the parts of a device's name.
const VENDOR: usize = 0;
const TYPE: usize = 1;
const MODEL: usize = 2;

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

/// The devices that a task needs.
#[derive(Clone, Debug, PartialEq)]
pub struct DeviceAsk {
    /// The name is `type`, `vendor/type` or `vendor/type/model`.
    pub name: String,
    pub count: u32,
    pub constraints: Vec<Condition>,
    pub affinities: Vec<Affinity>,
}

/// The devices that an allocation was given for one ask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeviceGrant {
    /// The position in the node's list of devices.
    pub device: usize,
    pub count: u32,
    /// The total weight of the ask's affinities that the devices meet.
    pub liked: i32,
}

impl Device {
    /// Writes devices with no field left out. A binary format names no fields, so it cannot skip one.
    pub(super) fn serialize_all_fields<S: Serializer>(devices: &[Self], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            devices
                .iter()
                .map(|device| (&device.name, device.count, &device.attributes)),
        )
    }

    fn name_part(&self, position: usize) -> Option<&str> {
        split_name(&self.name).nth(position)
    }

    /// Returns the value on this device of an operand such as `${device.attr.memory}`.
    fn value<'a>(&'a self, operand: &'a Operand) -> Option<&'a str> {
        match operand {
            Operand::Text(text) => Some(text),
            Operand::Other(name) => match name.strip_prefix("device.")? {
                "vendor" => self.name_part(VENDOR),
                "type" => self.name_part(TYPE),
                "model" => self.name_part(MODEL),
                other => self.attributes.get(other.strip_prefix("attr.")?).map(String::as_str),
            },
            _ => None,
        }
    }

    fn meets(&self, condition: &Condition) -> bool {
        let left = self.value(&condition.left);
        let right = self.value(&condition.right);
        compare_amounts(condition, left, right).unwrap_or_else(|| condition.holds_for(left, right))
    }
}

impl DeviceAsk {
    /// Returns whether the device has the name that is asked for and meets every constraint.
    pub fn suits(&self, device: &Device) -> bool {
        let first_position = if self.name.contains('/') { VENDOR } else { TYPE };
        let name_matches = split_name(&self.name)
            .zip(first_position..)
            .all(|(wanted, position)| device.name_part(position) == Some(wanted));
        name_matches && self.constraints.iter().all(|condition| device.meets(condition))
    }

    /// Returns the most that testing a device could cost, in the units of [`crate::limits::WORK`].
    pub fn effort(&self, device: &Device) -> u64 {
        let preferred = self.affinities.iter().map(|affinity| &affinity.condition);
        let mut effort = 1;
        for condition in self.constraints.iter().chain(preferred) {
            effort += condition.effort_for(device.value(&condition.left), device.value(&condition.right));
        }
        effort
    }

    /// Gives each ask in turn the devices that it prefers. `free` says how many of each of the `devices` are free.
    /// The error is the position of the first ask that gets nothing.
    pub fn grant(asks: &[Self], devices: &[Device], mut free: Vec<u32>) -> Result<Vec<DeviceGrant>, usize> {
        let mut grants = Vec::new();
        for (position, ask) in asks.iter().enumerate() {
            let grant = ask.best_grant(devices, &free).ok_or(position)?;
            free[grant.device] -= grant.count;
            grants.push(grant);
        }
        Ok(grants)
    }

    /// Among equally good devices, the first in the node's list wins.
    fn best_grant(&self, devices: &[Device], free: &[u32]) -> Option<DeviceGrant> {
        let mut best: Option<DeviceGrant> = None;
        for (position, device) in devices.iter().enumerate() {
            if free[position] < self.count || !self.suits(device) {
                continue;
            }
            let met = self.affinities.iter().filter(|affinity| device.meets(&affinity.condition));
            let liked = met.map(|affinity| affinity.weight).sum();
            if best.is_none_or(|best| liked > best.liked) {
                best = Some(DeviceGrant { device: position, count: self.count, liked });
            }
        }
        best
    }
}

/// Splits a name into at most three parts. A model may have a `/` of its own.
fn split_name(name: &str) -> impl Iterator<Item = &str> {
    name.splitn(3, '/')
}

/// Tests two amounts with units, so that `16 GiB` is more than `512 MiB`. Amounts of different base units fail.
/// Returns `None` if a side is not an amount, or the operator is not a comparison.
fn compare_amounts(condition: &Condition, left: Option<&str>, right: Option<&str>) -> Option<bool> {
    let (left_number, left_unit) = parse_amount(left?)?;
    let (right_number, right_unit) = parse_amount(right?)?;
    let passes = condition.operator.accepts(left_number.partial_cmp(&right_number)?)?;
    Some(passes && left_unit == right_unit)
}

/// Reads `16 GiB` or `1.5 GHz` as a number and its base unit, which is `B` or `Hz` for these.
fn parse_amount(text: &str) -> Option<(f64, &'static str)> {
    let text = text.trim();
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '/');
    let unit = &text[digits.len()..];
    let base = ["B/s", "B", "Hz", "W", ""].into_iter().find(|base| unit.ends_with(base))?;
    let scale = match unit.strip_suffix(base)? {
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
    let number: f64 = digits.trim().parse().ok()?;
    Some((number * scale, base))
}
