//! Work on the policy that the scenario itself does not hold. It lets the user try another preset, or switch a scorer
//! off, and lose nothing.
//!
//! These types are part of saved work, so their serialised names must stay as they are.

use placeground::catalog::PolicySpec;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyWork {
    /// The scorers that are half written, by the name that each has in the policy. A new one has the empty name.
    pub scorers: BTreeMap<String, ScorerDraft>,
    /// The weight that each scorer had when it was switched off, by its key in lower case. A formula's weight is
    /// stored as if the highest total won, so that it favours the same nodes under any preset.
    weights: BTreeMap<String, f64>,
    /// The options that each preset had when the user changed to another, by the preset's name.
    pub left_behind: BTreeMap<String, PolicySpec>,
}

/// The fields of the scorer editor, as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScorerDraft {
    pub name: String,
    pub formula: String,
    pub weight: String,
    /// The key of a scorer that is switched off when this one is saved.
    pub replaces: String,
}

impl PolicyWork {
    /// Returns the weight that a scorer had when it was last switched off.
    pub fn remembered_weight(&self, key: &str) -> Option<f64> {
        self.weights.get(&key.to_lowercase()).copied()
    }

    /// Notes the weight of a scorer that is being switched off. One that is off already keeps its earlier weight.
    pub fn remember_weight(&mut self, key: &str, weight: f64) {
        if weight != 0.0 {
            self.weights.insert(key.to_lowercase(), weight);
        }
    }
}
