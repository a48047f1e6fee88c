//! Work on the policy, and what is remembered so that trying another preset or a switch loses none of it.

use super::{Action, Cue, Panel, State};
use crate::edit::policy::{self, OwnScorer, Scorer};
use placeground::catalog::{PartInfo, PolicySpec, PresetInfo};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyWork {
    /// Scorers that are half written, by the name that each has in the policy. A new one has the empty name.
    pub scorers: BTreeMap<String, ScorerDraft>,
    /// The weight that each scorer had when it was switched off, by its key. That of a formula is as it would be
    /// where the highest total wins, so that it favours the same nodes under any preset.
    weights: BTreeMap<String, f64>,
    /// The options that stayed behind when another preset was chosen, by the name of their own.
    left_behind: BTreeMap<String, PolicySpec>,
}

/// The fields of the scorer's editor, as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScorerDraft {
    pub name: String,
    pub formula: String,
    pub weight: String,
    /// The key of a scorer that is switched off in its favour.
    pub replaces: String,
}

#[derive(Clone)]
pub enum PolicyAction {
    /// Changes to a preset, with the options that it had when it was last left.
    Choose(PresetInfo, Cue),
    Reset,
    Weigh(PartInfo, f64),
    /// Gives a scorer the weight that it had when it was switched off.
    SwitchOn(PartInfo),
    /// Keeps what is typed in the editor of the scorer of this name or, with `None`, discards it.
    Draft(String, Option<ScorerDraft>),
    SaveScorer(Scorer),
    /// Deletes the scorer of this name.
    DeleteScorer(String),
}

impl From<PolicyAction> for Action {
    fn from(action: PolicyAction) -> Self {
        Self::Policy(action.into())
    }
}

impl State {
    pub(super) fn change_policy(&mut self, action: PolicyAction) {
        match action {
            PolicyAction::Choose(preset, cue) => {
                let next = self.policy_under(&preset);
                self.reduce(Action::edit(cue, move |doc| doc.policy = next.clone()));
            }
            PolicyAction::Reset => {
                self.edit(Cue::Stay, |doc| doc.policy.options.clear());
                let kept = if self.doc().policy.options.is_empty() {
                    ""
                } else {
                    " Your scorers are kept, switched off."
                };
                let text = format!("The policy is back to {}.{kept}", self.doc().policy.preset);
                self.reduce(Action::offer(text, "Undo", Action::Undo));
            }
            PolicyAction::Weigh(part, weight) => {
                if weight == 0.0 {
                    self.remember_weight_of(&part);
                }
                self.edit(Cue::Stay, |doc| policy::weigh(&mut doc.policy, &part, weight));
            }
            PolicyAction::SwitchOn(part) => {
                let usual = if part.preset_weight == 0.0 { 1.0 } else { part.preset_weight };
                let remembered = self.unfinished.policy.weights.get(&part.key.to_lowercase());
                let weight = remembered.unwrap_or(&usual) * self.sign_of(&part);
                self.change_policy(PolicyAction::Weigh(part, weight));
            }
            PolicyAction::Draft(name, Some(draft)) => drop(self.unfinished_mut().policy.scorers.insert(name, draft)),
            PolicyAction::Draft(name, None) => drop(self.unfinished_mut().policy.scorers.remove(&name)),
            PolicyAction::SaveScorer(scorer) => {
                scorer.replaces.iter().for_each(|other| self.remember_weight_of(other));
                self.edit_own_scorers(|policy| scorer.save(policy));
                self.change_policy(PolicyAction::Draft(scorer.was, None));
                self.scorer = None;
            }
            PolicyAction::DeleteScorer(name) => {
                self.edit_own_scorers(|policy| policy.set(&policy::scorer_key(&name), None));
                self.reduce(Action::offer(format!("Deleted the scorer {name}."), "Undo", Action::Undo));
                self.change_policy(PolicyAction::Draft(name, None));
            }
        }
    }

    /// Whether "Reset to the preset" would change anything.
    pub fn can_reset_policy(&self) -> bool {
        !policy::without_idle_scorers(&self.doc().policy).options.is_empty()
    }

    /// The only kind of edit that can take one of the user's formulas away.
    fn edit_own_scorers(&mut self, change: impl FnOnce(&mut PolicySpec)) {
        let mut doc = self.doc().as_ref().clone();
        change(&mut doc.policy);
        self.commit(Cue::Stay, doc);
    }

    fn remember_weight_of(&mut self, part: &PartInfo) {
        self.remember_weight(&part.key, policy::weight(&self.doc().policy, part) * self.sign_of(part));
    }

    /// What a remembered weight of this scorer is multiplied by under the present policy.
    fn sign_of(&self, part: &PartInfo) -> f64 {
        if part.formula.is_some() {
            policy::favouring_weight(&self.doc().policy, &self.presets)
        } else {
            1.0
        }
    }

    fn remember_weight(&mut self, key: &str, weight: f64) {
        if weight != 0.0 {
            self.unfinished_mut().policy.weights.insert(key.to_lowercase(), weight);
        }
    }

    fn policy_under(&self, preset: &PresetInfo) -> PolicySpec {
        let now = &self.doc().policy;
        let mut next = policy::switched(now, preset);
        for (key, setting) in self
            .unfinished
            .policy
            .left_behind
            .get(&preset.name)
            .iter()
            .flat_map(|it| &it.options)
        {
            if next.get(key).is_none() {
                next.options.insert(key.clone(), setting.clone());
            }
        }
        // The user's own scorers came along, and may have been rewritten or deleted since.
        let own = policy::own_scorers(now);
        for earlier in policy::own_scorers(&next) {
            match own.iter().find(|scorer| scorer.key == earlier.key) {
                Some(scorer) => OwnScorer { weight: earlier.weight, ..scorer.clone() }.write(&mut next),
                None => next.set(&earlier.key, None),
            }
        }
        next
    }

    /// Sees to it that an edit which replaces the policy loses nothing, and returns what to say of that.
    ///
    /// A formula comes along switched off, since presets differ in their scales and in whether a high score is good.
    /// Other options wait for their preset to be chosen again.
    pub(super) fn keep_policy_work(&mut self, next: &mut PolicySpec) -> Option<String> {
        let now = self.doc().policy.clone();
        if now == *next {
            return None;
        }
        let mut said = Vec::new();
        for scorer in policy::own_scorers(&now) {
            if next.get(&scorer.key).is_none() {
                if scorer.weight != 0.0 && said.is_empty() {
                    said.push("Your scorers are kept, switched off.".to_owned());
                }
                self.remember_weight(&scorer.key, scorer.weight * policy::favouring_weight(&now, &self.presets));
                OwnScorer { weight: 0.0, ..scorer }.write(next);
            }
        }
        if now.preset != next.preset {
            let mut left = policy::without_idle_scorers(&now);
            left.options.retain(|key, setting| next.get(key) != Some(setting));
            let left_behind = &mut self.unfinished_mut().policy.left_behind;
            if left.options.is_empty() {
                left_behind.remove(&now.preset);
            } else {
                said.push(format!("Choose {} again to get it back as you left it.", now.preset));
                left_behind.insert(now.preset, left);
            }
        }
        (!said.is_empty()).then(|| said.join(" "))
    }

    /// Shows the editor of a scorer that was left half written, unless the text has a draft to show.
    pub(super) fn resume_scorer(&mut self) {
        self.scorer = self.unfinished.policy.scorers.keys().next().cloned();
        if self.scorer.is_some() && self.draft.is_none() {
            self.panel = Panel::Policy;
        }
    }
}
