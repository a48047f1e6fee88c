//! The actions of a form. A form does not close until the engine has checked the scenario that it would give.

use super::Action;
use placeground::catalog::PolicySpec;
use placeground::problem::{Key, Problem};
use placeground::scenario::Scenario;
use std::rc::Rc;

#[derive(Clone)]
pub enum FormAction {
    /// Gives the field with this label a new text.
    Fill(String, String),
    /// Forgets what was typed, and leaves the form open.
    Discard,
    /// Has the engine check the form, and saves the form if nothing is wrong.
    Submit(Rc<Submission>),
    /// The engine has checked the form, and found these problems.
    Checked(Rc<PendingCheck>, Vec<Problem>),
}

/// What a form does if it is accepted.
#[derive(Clone)]
pub struct Submission {
    pub action: Action,
    pub edited: Edited,
    /// An action that follows once the form is saved. The check does not cover it.
    pub then: Option<Action>,
}

/// The part of the scenario that a form edits.
#[derive(Clone)]
pub enum Edited {
    /// Only text that no run reads.
    Words,
    Step(usize),
    /// The nodes of the `add` step at this index or, with `None`, those of the starting cluster.
    Nodes(Option<usize>),
    /// A policy, which is checked in place of the scenario's own.
    Policy(PolicySpec),
}

/// A submission that waits for the engine's check.
pub struct PendingCheck {
    /// The scenario that the submission would give.
    pub scenario: Scenario,
    pub submission: Rc<Submission>,
}

impl Submission {
    pub fn new(edited: Edited, action: Action) -> Self {
        Self { action, edited, then: None }
    }

    #[must_use]
    pub fn then(self, next: Action) -> Self {
        Self { then: Some(next), ..self }
    }
}

impl Edited {
    /// Returns the index of the step that is edited as a whole.
    pub fn step(&self) -> Option<usize> {
        match *self {
            Self::Step(index) => Some(index),
            _ => None,
        }
    }

    /// Returns the names on the path from this part to a problem's value, or `None` if the value lies elsewhere.
    pub fn path_to(&self, problem: &Problem) -> Option<Vec<String>> {
        let own_path: Vec<Key> = match *self {
            Self::Words => return None,
            Self::Step(index) => vec!["steps".into(), index.into()],
            Self::Nodes(Some(index)) => vec!["steps".into(), index.into(), "add".into()],
            Self::Nodes(None) => vec!["nodes".into()],
            Self::Policy(_) => vec!["policy".into()],
        };
        let rest = problem.path.strip_prefix(own_path.as_slice())?;
        let names = rest.iter().filter_map(|key| match key {
            Key::Name(name) => Some(name.to_lowercase()),
            _ => None,
        });
        Some(names.collect())
    }
}
