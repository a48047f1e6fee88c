//! The things that can be compared, and the user's choice of them.

use super::{Action, State, View};
use crate::edit::policy::{switched, variants};
use placeground::catalog::{PolicySpec, REFERENCE};
use placeground::run::letter;
use placeground::scenario::Scenario;
use serde::{Deserialize, Serialize};
use std::{ops::RangeInclusive, rc::Rc};

/// Policies that were proposed as alternatives to each other, after the one that they were to replace.
const RIVALS: [&str; 4] = ["aurora", "first-fit", "bin-packed", "even-distribution"];

/// What the user has set up in the Compare tab. It is saved with the scenario.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    /// What is compared. It is empty until the user chooses.
    variants: Vec<Variant>,
    /// States of the scenario that were kept, to compare with later ones.
    kept: Vec<Variant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
        let chosen = &self.unfinished.comparison.variants;
        if !chosen.is_empty() {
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
        [Variant::Current]
            .into_iter()
            .chain(others)
            .take(*Variant::AT_ONCE.end())
            .collect()
    }

    pub fn kept_states(&self) -> &[Variant] {
        &self.unfinished.comparison.kept
    }

    /// Puts a variant in this place or after the last, or takes the one that is there away.
    pub(super) fn put_variant(&mut self, place: usize, variant: Option<Variant>) {
        let mut variants = self.variants();
        variants.splice(place.min(variants.len())..(place + 1).min(variants.len()), variant);
        if Variant::AT_ONCE.contains(&variants.len()) {
            self.unfinished_mut().comparison.variants = variants;
        }
    }

    /// Keeps the scenario as it is. It joins the variants that the user has chosen, and replaces none of them.
    pub(super) fn keep_state(&mut self) {
        let doc = self.doc().clone();
        let comparison = &mut self.unfinished_mut().comparison;
        let name = comparison.keep(doc);
        let said = match comparison
            .variants
            .iter()
            .position(|it| matches!(it, Variant::Other(own, _) if *own == name))
        {
            Some(place) => format!("Kept as {}, which stays as it is whatever you change.", letter(place)),
            None => format!("Kept as “{name}”. The comparison is full, so click a variant's name to put it there."),
        };
        self.reduce(Action::offer(said, "To the board", View::Board.into()));
    }
}

impl Comparison {
    /// Adds a state to those that are kept and, if there is room, to the variants. Returns its name.
    fn keep(&mut self, doc: Rc<Scenario>) -> String {
        let known = self
            .kept
            .iter()
            .position(|kept| matches!(kept, Variant::Other(_, other) if *other == doc));
        let name = format!("Kept state {}", known.unwrap_or(self.kept.len()) + 1);
        let state = Variant::Other(name.clone(), doc);
        if known.is_none() {
            self.kept.push(state.clone());
        }
        if self.variants.is_empty() {
            self.variants = vec![state, Variant::Current];
        } else if self.variants.len() < *Variant::AT_ONCE.end() && !self.variants.contains(&state) {
            self.variants.push(state);
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::{blue_green, reloaded, settle};
    use super::super::{Cue, Inquiry};
    use super::*;

    #[test]
    fn a_comparison_keeps_two_to_four_variants() {
        let mut state = blue_green(1);
        (0..9).for_each(|_| state.inquire(Inquiry::Variant(9, Some(Variant::Current))));
        assert_eq!(state.variants().len(), 4);
        (0..9).for_each(|_| state.inquire(Inquiry::Variant(0, None)));
        assert_eq!(state.variants().len(), 2);
    }

    #[test]
    fn keeping_a_state_replaces_no_chosen_variant_and_a_double_click_keeps_it_once() {
        let mut state = blue_green(1);
        state.inquire(Inquiry::Variant(2, Some(Variant::Preset("aurora".into()))));
        let mut expected = state.variants();
        expected.push(Variant::Other("Kept state 1".into(), state.doc().clone()));
        state.inquire(Inquiry::Keep);
        state.inquire(Inquiry::Keep);
        assert_eq!((state.variants(), state.kept_states().len()), (expected.clone(), 1));

        settle(&mut state, Action::edit(Cue::Stay, |doc| doc.nodes[0].count = Some(5)));
        state.inquire(Inquiry::Keep);
        assert_eq!((state.variants(), state.kept_states().len()), (expected, 2));
    }

    #[test]
    fn a_comparison_comes_back_after_a_reload() {
        let mut state = blue_green(1);
        state.inquire(Inquiry::Keep);
        state.inquire(Inquiry::Variant(2, Some(Variant::Policy(PolicySpec::preset("aurora")))));
        let after = reloaded(&state);
        assert_eq!((after.variants(), after.kept_states()), (state.variants(), state.kept_states()));
    }
}
