//! What the catalog tells a form about its presets.

use super::Setting;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresetInfo {
    pub name: String,
    /// A few words for a menu.
    pub title: String,
    pub help: String,
    /// The scheduler that it belongs to.
    pub system: String,
    pub origin: Origin,
    /// Whether the node with the lowest total is chosen.
    pub lowest_wins: bool,
    pub options: Vec<OptionInfo>,
}

/// Whether a scheduler ever behaved as a preset does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Real,
    /// Asked for, and never built.
    Proposed,
    /// A simpler account of the real thing.
    Idealised,
    /// Placeground's own.
    Invented,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptionInfo {
    /// Nested keys are joined by dots: `preemption.service`.
    pub key: String,
    pub label: String,
    pub help: String,
    pub kind: OptionKind,
    /// `None` where leaving it out means something that no value does.
    pub default: Option<Setting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OptionKind {
    Flag,
    Choice(Vec<String>),
    /// Some of these, in order.
    Order(Vec<String>),
    Number {
        least: f64,
        most: f64,
        whole: bool,
    },
    Text,
    /// A whole file, pasted.
    Document,
}

/// Every part and option of one policy. Keys are for [`PolicySpec::set`](super::PolicySpec::set), and an
/// option's `default` is what the preset has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyInfo {
    /// Each is set to a flag.
    pub filters: Vec<PartInfo>,
    /// Each is set to a flag.
    pub preferences: Vec<PartInfo>,
    /// Each is set to a weight or, if it is the user's own, to a map with `formula` and `weight`.
    pub scorers: Vec<PartInfo>,
    /// The search, the tie-break, and the other choices of how parts go together.
    pub structure: Vec<OptionInfo>,
    /// The options that the parts in use read.
    pub options: Vec<OptionInfo>,
    /// For each option that only one part reads, the key of that part or of the `structure` that chose it.
    pub readers: BTreeMap<String, String>,
    /// What the values of `structure` mean, under names such as `search.ring`.
    pub choices: Vec<Term>,
    /// What a formula can name.
    pub facts: Vec<Term>,
    pub functions: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartInfo {
    pub key: String,
    pub term: Term,
    /// 0 is off.
    pub weight: f64,
    pub preset_weight: f64,
    pub formula: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    pub help: String,
}
