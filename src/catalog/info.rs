//! What the catalog tells a form about its presets.

use super::Setting;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresetInfo {
    pub name: String,
    /// A few words for a menu.
    pub title: String,
    pub help: String,
    pub options: Vec<OptionInfo>,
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
}
