//! How text in the editor becomes the scenario. The board can be edited while a draft waits, so a draft is merged
//! with the scenario and never simply replaces it.

use crate::edit::merge::{Side, merge};
use crate::state::action::Action;
use crate::state::document::{Draft, Obstacle, ParsedDraft, Snapshot};
use crate::state::playback::Cue;
use crate::state::root::State;
use placeground::problem::Problem;
use placeground::scenario::Scenario;
use std::rc::Rc;

impl State {
    pub(super) fn type_draft(&mut self, text: Rc<str>) {
        let base = match self.draft() {
            Some(draft) => draft.base.clone(),
            None => self.history().now.text.clone(),
        };
        // Typing that was all taken back leaves no draft.
        let draft = (text != base).then_some(Draft { text, base, obstacle: None });
        self.document.draft.set(draft);
    }

    /// Accepts the draft with this text, or notes why it cannot be accepted. It ignores an answer about an older text.
    pub(super) fn receive_parsed_draft(&mut self, text: &str, outcome: Result<ParsedDraft, Problem>) {
        let Some(draft) = self.unparsed_draft().filter(|draft| *draft.text == *text).cloned() else {
            return;
        };
        let obstacle = match outcome {
            Ok(parsed) => {
                let merged = merge(&parsed.base, &parsed.typed, self.doc(), Side::Text);
                if merged.conflicts.is_empty() {
                    return self.accept_draft(parsed.typed, merged.doc);
                }
                Obstacle::Conflict(merged.conflicts, parsed)
            }
            Err(problem) => Obstacle::Error(problem),
        };
        self.document
            .draft
            .replace(Some(Draft { obstacle: Some(obstacle), ..draft }));
    }

    pub(super) fn resolve_conflict(&mut self, winner: Side) {
        if let Some(Obstacle::Conflict(_, parsed)) = self.draft().and_then(|draft| draft.obstacle.clone()) {
            let merged = merge(&parsed.base, &parsed.typed, self.doc(), winner);
            self.accept_draft(parsed.typed, merged.doc);
        }
    }

    /// Makes the draft the scenario. The board's edits are recorded on top of it as a step of their own, so that Undo
    /// gives the text as it was typed.
    fn accept_draft(&mut self, typed: Rc<Scenario>, merged: Scenario) {
        let Some(draft) = self.take_draft() else { return };
        let has_board_edits = merged != *typed;
        let history = self.document.history.make_mut();
        history.record_typing(Snapshot::new(typed, draft.text.clone()));
        if has_board_edits {
            history.record(Snapshot::with_old_text(merged, draft.text));
            self.reduce(Action::offer_undo("What you did on the board meanwhile is now in the text too."));
        }
        self.after_edit(Cue::Stay);
    }

    /// Discards the draft as one step for Undo.
    pub(super) fn discard_draft(&mut self) {
        let Some(draft) = self.take_draft() else { return };
        let history = self.document.history.make_mut();
        let next = Snapshot { discarded: None, ..history.now.clone() };
        history.now.discarded = Some(draft);
        history.record(next);
        self.reduce(Action::offer_undo("Your changes to the text were discarded."));
    }

    /// Brings back the draft that was discarded at the current version, unless there is a newer draft.
    pub(super) fn restore_discarded_draft(&mut self) {
        if self.draft().is_none() {
            let discarded = self.document.history.make_mut().now.discarded.take();
            self.document.draft.set(discarded);
        }
    }

    fn take_draft(&mut self) -> Option<Draft> {
        let draft = self.draft().cloned();
        self.document.draft.clear();
        draft
    }
}
