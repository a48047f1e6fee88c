//! Changing the policy in a way that loses none of the user's work on it.

use crate::edit::policy::{self, OwnScorer, Scorer};
use crate::state::action::{Action, PolicyAction};
use crate::state::document::ScorerDraft;
use crate::state::playback::Cue;
use crate::state::root::State;
use crate::state::view::Panel;
use placeground::catalog::{PartInfo, PolicySpec, PresetInfo};
use placeground::scenario::Scenario;

const SCORERS_ARE_KEPT: &str = "Your scorers are kept, switched off.";

impl State {
    pub(super) fn reduce_policy(&mut self, action: PolicyAction) {
        match action {
            PolicyAction::Choose(preset, cue) => {
                let next = self.policy_under(&preset);
                self.edit(cue, |doc| doc.policy = next);
            }
            PolicyAction::Reset => self.reset_policy(),
            PolicyAction::Weigh(scorer, weight) => self.set_weight(&scorer, weight),
            PolicyAction::SwitchOn(scorer) => self.switch_on(&scorer),
            PolicyAction::Draft(name, draft) => self.set_scorer_draft(name, draft),
            PolicyAction::SaveScorer(scorer) => self.save_scorer(scorer),
            PolicyAction::DeleteScorer(name) => self.delete_scorer(name),
        }
    }

    /// Opens the editor of a scorer that was left half written. A draft of the text has the first claim on the panel.
    pub(super) fn resume_scorer(&mut self) {
        let Some(name) = self.scorer_drafts().keys().next().cloned() else { return };
        self.view.open_scorer.set(Some(name));
        if self.draft().is_none() {
            self.view.panel.set(Panel::Policy);
        }
    }

    /// Makes sure that nothing is lost when `next` replaces the policy. Returns what to tell the user about that.
    pub(super) fn keep_policy_work(&mut self, next: &mut PolicySpec) -> Option<String> {
        let current = self.doc().policy.clone();
        if current == *next {
            return None;
        }
        let mut sentences = Vec::new();
        if self.carry_own_scorers(&current, next) {
            sentences.push(SCORERS_ARE_KEPT.to_owned());
        }
        if current.preset != next.preset && self.leave_options_behind(&current, next) {
            sentences.push(format!("Choose {} again to get it back as you left it.", current.preset));
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// Copies the user's formulas that `next` lacks into it. They arrive switched off, because presets differ in their
    /// scales and in whether a high score is good. Returns whether any of them was on.
    fn carry_own_scorers(&mut self, current: &PolicySpec, next: &mut PolicySpec) -> bool {
        let mut was_any_on = false;
        for scorer in policy::own_scorers(current) {
            if next.get(&scorer.key).is_none() {
                was_any_on |= scorer.weight != 0.0;
                let sign = policy::favouring_weight(current, self.presets());
                self.remember_weight(&scorer.key, scorer.weight * sign);
                OwnScorer { weight: 0.0, ..scorer }.write(next);
            }
        }
        was_any_on
    }

    /// Stores the options that `next` lacks, for when their preset is chosen again. Returns whether there are any.
    fn leave_options_behind(&mut self, current: &PolicySpec, next: &PolicySpec) -> bool {
        let mut left = policy::without_idle_scorers(current);
        left.options.retain(|key, setting| next.get(key) != Some(setting));
        let has_options = !left.options.is_empty();
        self.document.policy_work.update(|work| {
            if has_options {
                work.left_behind.insert(current.preset.clone(), left);
            } else {
                work.left_behind.remove(&current.preset);
            }
        });
        has_options
    }

    /// Returns the policy that results from changing to a preset. It gets back the options that were left behind.
    fn policy_under(&self, preset: &PresetInfo) -> PolicySpec {
        let current = &self.doc().policy;
        let mut next = policy::switched(current, preset);
        if let Some(left) = self.document.policy_work.left_behind.get(&preset.name) {
            for (key, setting) in &left.options {
                if next.get(key).is_none() {
                    next.options.insert(key.clone(), setting.clone());
                }
            }
        }
        // The user may have rewritten or deleted a formula since, so only its weight comes back.
        let current_scorers = policy::own_scorers(current);
        for earlier in policy::own_scorers(&next) {
            match current_scorers.iter().find(|scorer| scorer.key == earlier.key) {
                Some(scorer) => OwnScorer { weight: earlier.weight, ..scorer.clone() }.write(&mut next),
                None => next.set(&earlier.key, None),
            }
        }
        next
    }

    fn reset_policy(&mut self) {
        self.edit(Cue::Stay, |doc| doc.policy.options.clear());
        let policy = &self.doc().policy;
        let mut text = format!("The policy is back to {}.", policy.preset);
        if !policy.options.is_empty() {
            text = format!("{text} {SCORERS_ARE_KEPT}");
        }
        self.reduce(Action::offer_undo(text));
    }

    fn set_weight(&mut self, scorer: &PartInfo, weight: f64) {
        if weight == 0.0 {
            self.remember_weight_of(scorer);
        }
        self.edit(Cue::Stay, |doc| policy::weigh(&mut doc.policy, scorer, weight));
    }

    fn switch_on(&mut self, scorer: &PartInfo) {
        let usual = if scorer.preset_weight == 0.0 { 1.0 } else { scorer.preset_weight };
        let weight = self.document.policy_work.remembered_weight(&scorer.key).unwrap_or(usual);
        self.set_weight(scorer, weight * self.sign_of(scorer));
    }

    fn set_scorer_draft(&mut self, name: String, draft: Option<ScorerDraft>) {
        self.document.policy_work.update(|work| {
            if let Some(draft) = draft {
                work.scorers.insert(name, draft);
            } else {
                work.scorers.remove(&name);
            }
        });
    }

    fn save_scorer(&mut self, scorer: Scorer) {
        if let Some(replaced) = &scorer.replaces {
            self.remember_weight_of(replaced);
        }
        self.edit_own_scorers(|policy| scorer.save(policy));
        self.set_scorer_draft(scorer.was, None);
        self.view.open_scorer.clear();
    }

    fn delete_scorer(&mut self, name: String) {
        self.edit_own_scorers(|policy| policy.set(&policy::scorer_key(&name), None));
        self.reduce(Action::offer_undo(format!("Deleted the scorer {name}.")));
        self.set_scorer_draft(name, None);
    }

    /// Edits the policy without [`Self::keep_policy_work`]. No other edit can take one of the user's formulas away.
    fn edit_own_scorers(&mut self, change: impl FnOnce(&mut PolicySpec)) {
        let mut doc = Scenario::clone(self.doc());
        change(&mut doc.policy);
        self.commit(Cue::Stay, doc);
    }

    fn remember_weight_of(&mut self, scorer: &PartInfo) {
        let weight = policy::weight(&self.doc().policy, scorer) * self.sign_of(scorer);
        self.remember_weight(&scorer.key, weight);
    }

    fn remember_weight(&mut self, key: &str, weight: f64) {
        self.document.policy_work.update(|work| work.remember_weight(key, weight));
    }

    /// Returns the factor between a scorer's remembered weight and its weight under the current policy.
    fn sign_of(&self, scorer: &PartInfo) -> f64 {
        if scorer.formula.is_some() {
            policy::favouring_weight(&self.doc().policy, self.presets())
        } else {
            1.0
        }
    }
}
