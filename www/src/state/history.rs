//! The document, with the way back and forward through its edits.

use super::Draft;
use placeground::scenario::Scenario;
use std::rc::Rc;

const DEPTH: usize = 200;

#[derive(Clone, Default)]
pub struct Snapshot {
    pub doc: Rc<Scenario>,
    /// The document as YAML, with the user's comments. After an edit on the board it lags until it is printed.
    pub text: Rc<str>,
    pub text_lags: bool,
    /// A draft that was discarded here, for Undo to bring back.
    pub discarded: Option<Draft>,
}

#[derive(Clone, Default)]
pub struct History {
    pub now: Snapshot,
    past: Vec<Snapshot>,
    future: Vec<Snapshot>,
    /// The latest entry came from typing, and more typing joins it.
    typing: bool,
    /// The latest entry came from a drag that is still under way.
    sliding: bool,
}

impl History {
    pub fn starting_at(now: Snapshot) -> Self {
        Self { now, ..Self::default() }
    }

    pub fn record(&mut self, next: Snapshot) {
        self.past.push(std::mem::replace(&mut self.now, next));
        self.past.drain(..self.past.len().saturating_sub(DEPTH));
        self.future.clear();
        (self.typing, self.sliding) = (false, false);
    }

    /// Takes text from the editor. A spell of typing is one entry.
    pub fn record_typing(&mut self, next: Snapshot) {
        if self.typing {
            self.now = next;
        } else {
            self.record(next);
            self.typing = true;
        }
    }

    pub fn is_sliding(&self) -> bool {
        self.sliding
    }

    /// Says that the latest entry came from a drag. If that was already `under_way`, it joins the entry before.
    pub fn slid(&mut self, under_way: bool) {
        self.past.truncate(self.past.len() - usize::from(under_way));
        self.sliding = true;
    }

    /// Ends a drag. One that came back to where it began leaves no entry.
    pub fn release(&mut self) {
        if std::mem::take(&mut self.sliding) {
            self.past.pop_if(|past| past.doc == self.now.doc);
        }
    }

    pub fn undo(&mut self) -> bool {
        (self.typing, self.sliding) = (false, false);
        self.past
            .pop()
            .map(|past| self.future.push(std::mem::replace(&mut self.now, past)))
            .is_some()
    }

    pub fn redo(&mut self) -> bool {
        self.future
            .pop()
            .map(|future| self.past.push(std::mem::replace(&mut self.now, future)))
            .is_some()
    }

    /// The earlier states that are worth comparing with, by name.
    pub fn earlier(&self) -> impl Iterator<Item = (&'static str, &Rc<Scenario>)> {
        let first = if self.past.len() < DEPTH {
            "As it was opened"
        } else {
            "As far back as Undo goes"
        };
        let oldest = self.past.first().filter(|_| self.past.len() > 1);
        let states = [("Before the last edit", self.past.last()), (first, oldest)];
        states.into_iter().filter_map(|(name, state)| Some((name, &state?.doc)))
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
