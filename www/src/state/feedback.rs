//! What the page says in answer to the user's actions: a passing notice, and the result of checking a form.

use super::action::{Notice, PendingCheck};
use super::tracked::state_part;
use placeground::problem::Problem;
use std::rc::Rc;

state_part! {
    pub struct Feedback {
        pub notice: Tracked<Option<Rc<Notice>>>,
        pub check: Tracked<Check>,
    }
}

/// How far the engine has got with checking the open form.
#[derive(Clone, Default)]
pub enum Check {
    #[default]
    NotAsked,
    Pending(Rc<PendingCheck>),
    /// The form has a mistake. If that is in a value that the form edits, the names are the path to that value.
    Refused(Problem, Option<Vec<String>>),
    /// The form is valid, but another step would no longer run. The user may intend that, and can submit it again.
    Breaks(Problem),
}

impl Feedback {
    /// Forgets the result of the last check.
    pub fn reset_check(&mut self) {
        if !matches!(*self.check, Check::NotAsked) {
            self.check.replace(Check::NotAsked);
        }
    }
}
