//! The marks that an import leaves in a scenario.

use super::{Action, Scenario, Step, Submit};
use crate::model::Millis;

impl Step {
    /// Returns the step that an import writes if it has no other. The step changes nothing.
    ///
    /// With it, `steps` is a list that can be added to both as text and as data, and the last step of a run always
    /// has the state that the run ends in.
    #[doc(hidden)]
    pub fn as_imported() -> Self {
        Self {
            note: Some("The cluster as it was exported.".into()),
            ..Action::Wait(Millis(0)).into()
        }
    }
}

impl Submit {
    /// Returns whether it is a system's own text with its allocations in place, as an import writes it.
    #[doc(hidden)]
    pub fn is_imported(&self) -> bool {
        self.holds_source() && self.running.is_some()
    }
}

impl Scenario {
    /// Returns how many steps must be played before the cluster is as it was imported. A viewer opens it there.
    #[doc(hidden)]
    pub fn steps_to_load(&self) -> usize {
        // A lesson always opens at its beginning.
        if self.is_lesson() {
            return 0;
        }
        let is_loading = |step: &Step| match &step.action {
            Action::Submit(submit) => submit.is_imported(),
            _ => *step == Step::as_imported(),
        };
        self.steps.iter().rposition(is_loading).map_or(0, |last| last + 1)
    }
}
