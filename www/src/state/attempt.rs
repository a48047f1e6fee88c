//! What a learner tries at a goal. It is kept beside the lesson, and is never written into it.

use super::{Card, Cue, State};
use crate::edit::steps;
use placeground::catalog::{PolicySpec, Setting};
use placeground::scenario::{self, Scenario};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, rc::Rc};

/// The learner's changes at one goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// The index of the goal's cure that was chosen.
    pub cure: Option<usize>,
    /// The policy that was chosen or tuned.
    pub policy: Option<PolicySpec>,
    /// For each placement that was made by hand, in order, its step and that step's pins from then on.
    pub picks: Vec<(usize, Vec<String>)>,
    /// Options that have been typed but not tried yet, by their dotted keys.
    pub typed: BTreeMap<String, String>,
}

impl Attempt {
    /// The lesson with these changes to the goal at `step`, or `None` if they change nothing.
    pub fn applied_to(&self, lesson: &Scenario, step: usize) -> Option<Scenario> {
        let goal = lesson.steps.get(step)?.teaching.goal.as_deref()?;
        let mut changed = match self.cure.and_then(|index| goal.cures.get(index)) {
            Some(cure) => cure.applied_to(lesson, step + 1),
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

    /// Tries the options that have been typed, on top of `policy`. An empty one goes back to its default.
    pub(super) fn tune(&mut self, mut policy: PolicySpec) {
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

impl State {
    /// The scenario that is run: the document or, at a goal, the learner's attempt at it.
    pub fn played(&self) -> &Rc<Scenario> {
        self.lesson
            .as_ref()
            .and_then(|lesson| lesson.attempted.as_ref())
            .unwrap_or(self.doc())
    }

    /// Whether the board shows an attempt, and not the lesson as it was written.
    pub fn shows_attempt(&self) -> bool {
        self.lesson.as_ref().is_some_and(|lesson| lesson.attempted.is_some())
    }

    /// The learner's attempt at the goal that is shown.
    pub fn attempt(&self) -> Option<&Attempt> {
        self.bookmark()?.attempt(self.goal()?.0)
    }

    /// The latest attempt as a scenario of its own. It is no lesson, since the lesson's words are not true of it.
    pub fn attempt_as_scenario(&self) -> Option<Scenario> {
        let mut attempts = self.bookmark()?.attempts();
        let attempted = attempts.find_map(|(step, attempt)| attempt.applied_to(self.doc(), *step))?;
        Some(without_lesson(attempted))
    }

    /// Changes the attempt at the goal that is shown.
    pub(super) fn change_attempt(&mut self, change: impl FnOnce(&mut Attempt)) {
        if let Some((step, _)) = self.goal() {
            self.bookmark_mut().change_attempt(step, change);
        }
    }

    /// Changes the attempt, and shows what comes of it.
    pub(super) fn try_out(&mut self, change: impl FnOnce(&mut Attempt)) {
        self.change_attempt(change);
        self.show_card();
    }

    /// Has the card's scenario run, if that is not the one that was run last.
    pub(super) fn run_card(&mut self) {
        let attempted = self.attempted().map(Rc::new);
        if let Some(lesson) = self.lesson.as_mut().filter(|lesson| lesson.attempted != attempted) {
            lesson.attempted = attempted;
            self.rerun(Cue::Stay);
        }
    }

    /// The scenario with the attempt that belongs on show: that of the goal, on its own card and on an ending that
    /// follows it at once. Every other card is written for the scenario as it was.
    fn attempted(&self) -> Option<Scenario> {
        let shown = self.lesson.as_ref()?.cards.get(..=self.card_index())?;
        let ([.., Card::Goal(step)] | [.., Card::Goal(step), Card::End]) = shown else {
            return None;
        };
        self.bookmark()?.attempt(*step)?.applied_to(self.doc(), *step)
    }
}

/// A scenario without its questions, goals and notes, and without the expectations that keep those notes true.
fn without_lesson(mut scenario: Scenario) -> Scenario {
    scenario.title = format!("My attempt: {}", scenario.title).trim_end_matches(": ").into();
    scenario.lesson = Default::default();
    scenario
        .steps
        .retain(|step| !matches!(step.action, scenario::Action::Expect(_)));
    for step in &mut scenario.steps {
        step.teaching = Default::default();
        step.note = None;
    }
    scenario
}
