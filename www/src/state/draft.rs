//! Text in the editor that has not become the scenario yet. It stays as it was typed until it is accepted or
//! discarded, whatever happens to the scenario meanwhile.

use super::{Action, Cue, Snapshot, State};
use crate::edit::merge::{Side, merge};
use placeground::{problem::Problem, scenario::Scenario};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub text: Rc<str>,
    /// The text that it began as. Whatever else the scenario has by now was done on the board.
    pub base: Rc<str>,
    /// Why it was not accepted. It is `None` until the draft has been read.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, PartialEq)]
pub enum Obstacle {
    Error(Problem),
    /// The text and the board have both changed these parts, and the user has to choose.
    Conflict(Vec<&'static str>, Reading),
}

/// The scenarios that a draft and its base read as.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub typed: Rc<Scenario>,
    pub base: Rc<Scenario>,
}

impl Draft {
    pub fn error(&self) -> Option<&Problem> {
        match &self.obstacle {
            Some(Obstacle::Error(problem)) => Some(problem),
            _ => None,
        }
    }
}

impl State {
    /// The text in the editor.
    pub fn shown_text(&self) -> &Rc<str> {
        self.draft.as_ref().map_or(&self.history.now.text, |draft| &draft.text)
    }

    /// The draft, if the engine has yet to read it. It waits while a lesson is played, whose cards it would change.
    pub fn unread_draft(&self) -> Option<&Draft> {
        self.draft
            .as_ref()
            .filter(|draft| draft.obstacle.is_none() && self.lesson.is_none())
    }

    pub(super) fn type_draft(&mut self, text: Rc<str>) {
        let base = self
            .draft
            .take()
            .map_or_else(|| self.history.now.text.clone(), |draft| draft.base);
        // Typing that was all taken back leaves no draft.
        self.draft = (text != base).then_some(Draft { text, base, obstacle: None });
    }

    pub(super) fn draft_read(&mut self, text: &str, outcome: Result<Reading, Problem>) {
        let Some(draft) = self.unread_draft().filter(|draft| *draft.text == *text).cloned() else {
            return;
        };
        let obstacle = match outcome {
            Ok(reading) => {
                let merged = merge(&reading.base, &reading.typed, self.doc(), Side::Text);
                if merged.conflicts.is_empty() {
                    return self.accept_draft(reading.typed, merged.doc);
                }
                Obstacle::Conflict(merged.conflicts, reading)
            }
            Err(problem) => Obstacle::Error(problem),
        };
        self.draft = Some(Draft { obstacle: Some(obstacle), ..draft });
    }

    pub(super) fn resolve_conflict(&mut self, winner: Side) {
        if let Some(Obstacle::Conflict(_, reading)) = self.draft.as_ref().and_then(|draft| draft.obstacle.clone()) {
            let merged = merge(&reading.base, &reading.typed, self.doc(), winner);
            self.accept_draft(reading.typed, merged.doc);
        }
    }

    /// The board's edits go on top of the text as an entry of their own, so that Undo gives the text as it was typed.
    fn accept_draft(&mut self, typed: Rc<Scenario>, merged: Scenario) {
        let Some(Draft { text, .. }) = self.draft.take() else { return };
        let has_board_edits = merged != *typed;
        self.history
            .record_typing(Snapshot { doc: typed, text: text.clone(), ..Snapshot::default() });
        if has_board_edits {
            self.history
                .record(Snapshot { doc: merged.into(), text, text_lags: true, discarded: None });
            self.reduce(Action::offer(
                "What you did on the board meanwhile is now in the text too.",
                "Undo",
                Action::Undo,
            ));
        }
        self.revise(Cue::Stay);
    }

    pub(super) fn discard_draft(&mut self) {
        let Some(draft) = self.draft.take() else { return };
        let next = Snapshot { discarded: None, ..self.history.now.clone() };
        self.history.now.discarded = Some(draft);
        self.history.record(next);
        self.reduce(Action::offer("Your changes to the text were discarded.", "Undo", Action::Undo));
    }

    /// Undo has come back to where a draft was discarded. That draft never takes the place of a newer one.
    pub(super) fn restore_discarded_draft(&mut self) {
        if self.draft.is_none() {
            self.draft = self.history.now.discarded.take();
        }
    }
}
