//! Work that is not part of the scenario yet, such as a form's edits. It is saved with the scenario, and comes back
//! with it after a reload.

use super::form::FormEdits;
use super::policy::PolicyWork;
use super::variant::Comparison;
use super::{Bookmark, State};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Each kind of unfinished work has a field here. Undo leaves them alone.
///
/// It is saved as JSON that every later release must read, so a field can be added but never renamed. The keys of a
/// map must be strings.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unfinished {
    /// Half-written scorers, and what a switch or another preset would otherwise lose.
    pub policy: PolicyWork,
    /// The learner's place in the scenario's lesson, once that has been started.
    pub lesson: Option<Bookmark>,
    /// The variants and kept states of the Compare tab.
    pub comparison: Comparison,
    /// What was typed into forms, and neither saved nor discarded.
    pub forms: FormEdits,
}

impl Unfinished {
    /// Whether it holds anything of the user's own making. That earns a scenario which was never edited a place in
    /// the list of saved work. Anything else is remembered only by the tab, until the scenario has such a place.
    pub fn is_own_work(&self) -> bool {
        let mut own = self.clone();
        own.lesson = None;
        own != Self::default()
    }
}

impl State {
    /// The unfinished work, for the reducer to change.
    pub(super) fn unfinished_mut(&mut self) -> &mut Unfinished {
        Rc::make_mut(&mut self.unfinished)
    }
}
