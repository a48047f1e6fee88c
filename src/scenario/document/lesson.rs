//! What makes a scenario a lesson. None of it bears on the run.

use super::{Action, Expect, Scenario, is_default};
use crate::catalog::PolicySpec;
use serde::{Deserialize, Serialize};

/// What a lesson says before its first step and after its last, in Markdown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    #[serde(skip_serializing_if = "is_default")]
    pub intro: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub takeaway: Option<String>,
}

/// The keys that a lesson puts beside a step's action.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Teaching {
    /// Asked before the step plays.
    #[serde(skip_serializing_if = "is_default")]
    pub ask: Option<Box<Ask>>,
    /// The nodes and jobs that are ringed on the board while the note shows. `pending` rings the work that waits.
    #[serde(skip_serializing_if = "is_default")]
    pub point: Vec<String>,
    /// Set once the step has played.
    #[serde(skip_serializing_if = "is_default")]
    pub goal: Option<Box<Goal>>,
}

/// With `choices`, a question of multiple choice. Without, the learner predicts the node of a placement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ask {
    pub question: String,
    /// Which of the step's placements is to be predicted, from 1; the first if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placement: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Vec<String>,
    /// The right choice, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answer: Option<u32>,
}

/// Something for the learner to bring about. Without `try`, `tune` or `by_hand`, any policy may be chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub task: String,
    /// What must hold after the step.
    pub expect: Vec<Expect>,
    /// For how many seeds; 1 if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub runs: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hint: Option<String>,
    /// Changes that one click makes.
    #[serde(default, rename = "try", skip_serializing_if = "is_default")]
    pub cures: Vec<WhatIf>,
    /// The policy's options that the learner may set, by their dotted keys.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tune: Vec<String>,
    /// The facts that a formula among those options may use; any, if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: Vec<String>,
    /// The learner picks the node for every placement that has no pin.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_hand: bool,
    /// Policies that are set the same goal, to compare with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rivals: Vec<PolicySpec>,
}

/// A change that the reader is invited to try. It may or may not help.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct WhatIf {
    pub label: String,
    /// A line under the label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: Option<String>,
    /// Takes the place of the scenario's policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub policy: Option<PolicySpec>,
    /// Takes the place of the latest action of its kind.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instead: Option<Action>,
}

impl WhatIf {
    /// The scenario with this change. It leaves alone all but the first so many steps.
    pub fn applied_to(&self, scenario: &Scenario, steps: usize) -> Scenario {
        let mut cured = scenario.clone();
        cured.policy = self.policy.clone().unwrap_or(cured.policy);
        if let Some(action) = &self.instead
            && let Some(step) = cured
                .steps
                .iter_mut()
                .take(steps)
                .rfind(|step| step.action.key() == action.key())
        {
            step.action = action.clone();
        }
        cured
    }

    pub fn is_made_in(&self, scenario: &Scenario) -> bool {
        let latest = |action: &Action| scenario.steps.iter().rfind(|step| step.action.key() == action.key());
        self.policy.as_ref().is_none_or(|policy| *policy == scenario.policy)
            && self
                .instead
                .as_ref()
                .is_none_or(|action| latest(action).is_some_and(|step| step.action == *action))
    }
}

impl Teaching {
    /// What would keep a learner from answering, with its key.
    pub fn fault(&self) -> Option<(&'static str, &'static str)> {
        let answerable = |ask: &Ask| {
            ask.answer
                .is_some_and(|it| (1..=ask.choices.len()).contains(&(it as usize)))
        };
        match (self.ask.as_deref(), self.goal.as_deref()) {
            (Some(ask), _) if (ask.answer.is_some() || !ask.choices.is_empty()) && !answerable(ask) => {
                Some(("ask", "`answer` is the number of one of the `choices`, from 1"))
            }
            (Some(Ask { placement: Some(0), .. }), _) => Some(("ask", "placements count from 1")),
            (_, Some(goal)) if goal.expect.is_empty() => Some(("goal", "a goal needs something to `expect`")),
            _ => None,
        }
    }
}

impl Scenario {
    pub fn is_lesson(&self) -> bool {
        !is_default(&self.lesson) || self.steps.iter().any(|step| !is_default(&step.teaching))
    }

    /// Its own cures, and then those of its goals.
    pub fn all_cures(&self) -> impl Iterator<Item = &WhatIf> {
        self.cures.iter().chain(self.goals().flat_map(|goal| &goal.cures))
    }

    pub fn goals(&self) -> impl Iterator<Item = &Goal> {
        self.steps.iter().filter_map(|step| step.teaching.goal.as_deref())
    }
}
