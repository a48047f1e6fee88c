//! The things that can be compared.

use super::State;
use crate::edit::policy::{switched, variants};
use placeground::catalog::{PolicySpec, REFERENCE};
use placeground::scenario::Scenario;
use std::{ops::RangeInclusive, rc::Rc};

/// Policies that were proposed as alternatives to each other, after the one that they were to replace.
const RIVALS: [&str; 4] = ["aurora", "first-fit", "bin-packed", "even-distribution"];

#[derive(Clone, PartialEq)]
pub enum Variant {
    /// The scenario on the page, whatever it becomes.
    Current,
    /// That scenario under another preset, with those of its options that carry over.
    Preset(String),
    Policy(PolicySpec),
    /// Another scenario, or an earlier state of this one, by name.
    Other(String, Rc<Scenario>),
}

impl Variant {
    pub const AT_ONCE: RangeInclusive<usize> = 2..=4;

    /// Its scenario, and the policy that takes the place of that scenario's own.
    pub fn resolve(&self, state: &State) -> (Rc<Scenario>, PolicySpec) {
        let doc = state.doc();
        let policy = match self {
            Self::Current => doc.policy.clone(),
            Self::Preset(name) => match state.presets.iter().find(|preset| preset.name == *name) {
                Some(preset) => switched(&doc.policy, preset),
                None => PolicySpec::preset(name),
            },
            Self::Policy(policy) => policy.clone(),
            Self::Other(_, other) => return (other.clone(), other.policy.clone()),
        };
        (doc.clone(), policy)
    }
}

impl State {
    /// What is compared. Until the user chooses, it is the scenario under its policy and that policy's kin.
    pub fn variants(&self) -> Vec<Variant> {
        if let Some(chosen) = &self.analysis.variants {
            return chosen.clone();
        }
        let policy = &self.doc().policy;
        let mut others: Vec<&str> = match RIVALS.contains(&policy.preset.as_str()) {
            true => RIVALS[1..].iter().copied().filter(|name| *name != policy.preset).collect(),
            false => variants(policy, &self.presets).map(|preset| preset.name.as_str()).collect(),
        };
        if others.is_empty() {
            others.push(if policy.preset == REFERENCE { "nomad" } else { REFERENCE });
        }
        let others = others.into_iter().map(|name| Variant::Preset(name.into()));
        [Variant::Current].into_iter().chain(others).take(*Variant::AT_ONCE.end()).collect()
    }
}
