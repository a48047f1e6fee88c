//! What a learner tries at a goal. It is kept beside the lesson, and is never written into it.

use crate::edit::steps;
use placeground::catalog::{PolicySpec, Setting};
use placeground::scenario::Scenario;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The learner's changes at one goal. It is part of saved work, so its serialised names must stay as they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// The index of the fix that the learner chose, among those that the goal suggests.
    #[serde(rename = "cure")]
    pub fix: Option<usize>,
    /// The policy that the learner chose or tuned.
    pub policy: Option<PolicySpec>,
    /// The placements that were made by hand, in order. Each has its step, and all of that step's pins from then on.
    pub picks: Vec<(usize, Vec<String>)>,
    /// The options that have been typed but not tried yet, by their dotted keys.
    pub typed: BTreeMap<String, String>,
}

impl Attempt {
    /// Returns the lesson with these changes made at the goal of `step`, or `None` if they change nothing.
    pub fn applied_to(&self, lesson: &Scenario, step: usize) -> Option<Scenario> {
        let goal = lesson.steps.get(step)?.teaching.goal.as_deref()?;
        let mut changed = match self.fix.and_then(|index| goal.what_ifs.get(index)) {
            Some(fix) => fix.applied_to(lesson, step + 1),
            None => lesson.clone(),
        };
        if let Some(policy) = &self.policy {
            changed.policy = policy.clone();
        }
        for (step, pins) in &self.picks {
            steps::set_pins(&mut changed, *step, pins);
        }
        (changed != *lesson).then_some(changed)
    }

    /// Tries the options that have been typed, on top of `policy`. An empty option goes back to its default.
    pub fn tune(&mut self, mut policy: PolicySpec) {
        for (key, text) in std::mem::take(&mut self.typed) {
            let text = text.trim();
            let setting = match text.parse::<f64>() {
                Ok(number) if number.is_finite() => Some(Setting::Number(number)),
                _ if text.is_empty() => None,
                _ => Some(Setting::Text(text.into())),
            };
            policy.set(&key, setting);
        }
        self.policy = Some(policy);
    }
}
