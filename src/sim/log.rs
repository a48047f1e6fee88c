//! Collects a run's events. A mute log costs nothing, and the run is the same either way.

use crate::domain::Millis;
use crate::place::Precedent;
use crate::problem::Problem;
use crate::record::{Effect, Event, EventKind};

#[derive(Debug, Default)]
pub struct Log {
    pub events: Vec<Event>,
    pub warnings: Vec<Problem>,
    /// By the number of the search, in order. A kept log gathers them, and a run with a mute one follows them.
    pub precedents: Vec<(u64, Precedent)>,
    kept: bool,
    /// How many events and effects it has been given.
    pub(super) entries: usize,
    /// Effects that wait for the next event.
    loose: Vec<Effect>,
    pub(super) step: u32,
    pub(super) time: Millis,
}

impl Log {
    pub fn kept() -> Self {
        Self { kept: true, ..Self::default() }
    }

    /// Keeps warnings and nothing else.
    pub fn mute() -> Self {
        Self::default()
    }

    pub(super) fn is_kept(&self) -> bool {
        self.kept
    }

    pub(super) fn precedent(&self, search: u64) -> Option<&Precedent> {
        let at = self.precedents.binary_search_by_key(&search, |(number, _)| *number).ok()?;
        Some(&self.precedents[at].1)
    }

    pub(super) fn effect(&mut self, effect: impl FnOnce() -> Effect) {
        if self.kept {
            self.entries += 1;
            self.loose.push(effect());
        }
    }

    /// Logs an event, with the effects since the last one.
    pub(super) fn event(&mut self, kind: impl FnOnce() -> EventKind) {
        if self.kept {
            self.entries += 1;
            self.events.push(Event {
                step: self.step,
                time: self.time,
                kind: kind(),
                effects: self.loose.split_off(0),
            });
        }
    }

    pub(super) fn action(&mut self, text: impl FnOnce() -> String) {
        self.event(|| EventKind::Action(text()));
    }

    pub(super) fn note(&mut self, text: impl FnOnce() -> String) {
        self.event(|| EventKind::Note(text()));
    }

    /// Gives effects that merit no event of their own to the last one.
    pub(super) fn settle(&mut self) {
        if let Some(last) = self.events.last_mut() {
            last.effects.append(&mut self.loose);
        }
    }

    pub(super) fn warn(&mut self, warning: Problem) {
        self.warnings.push(warning.within(self.step as usize).within("steps"));
    }
}
