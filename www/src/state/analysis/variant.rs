//! The things that can be compared, and the user's choice among them.
//!
//! These types are part of saved work, so their serialised names must stay as they are.

use placeground::catalog::PolicySpec;
use placeground::scenario::Scenario;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// What the user has set up on the Compare screen.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    /// What is compared. It is empty until the user chooses.
    pub variants: Vec<Variant>,
    /// The versions of the scenario that the user has kept, to compare with later ones.
    pub kept: Vec<Variant>,
}

/// One column of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    /// The open scenario, whatever it becomes.
    Current,
    /// The open scenario under another preset, with those of its options that the preset also has.
    Preset(String),
    /// The open scenario under this policy.
    Policy(PolicySpec),
    /// Another scenario, or an earlier version of this one, with its name.
    Other(String, Rc<Scenario>),
}

impl Variant {
    /// How many variants a comparison may have.
    pub const AT_ONCE: RangeInclusive<usize> = 2..=4;
}

impl Comparison {
    /// Keeps a version of the scenario, and adds it to the variants if there is room. Returns the name that it got.
    pub fn keep(&mut self, doc: Rc<Scenario>) -> String {
        let is_same_scenario = |kept: &Variant| matches!(kept, Variant::Other(_, other) if *other == doc);
        let known_index = self.kept.iter().position(is_same_scenario);
        let name = format!("Kept state {}", known_index.unwrap_or(self.kept.len()) + 1);
        let variant = Variant::Other(name.clone(), doc);
        if known_index.is_none() {
            self.kept.push(variant.clone());
        }
        if self.variants.is_empty() {
            self.variants = vec![variant, Variant::Current];
        } else if self.variants.len() < *Variant::AT_ONCE.end() && !self.variants.contains(&variant) {
            self.variants.push(variant);
        }
        name
    }

    /// Returns the column that shows the kept or opened scenario of this name.
    pub fn column_of(&self, name: &str) -> Option<usize> {
        let has_name = |variant: &Variant| matches!(variant, Variant::Other(other, _) if other == name);
        self.variants.iter().position(has_name)
    }
}
