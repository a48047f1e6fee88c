//! Collects a run's events. A mute log costs nothing, and the run is the same either way.

use crate::engine::pipeline::RecordedSearch;
use crate::model::Millis;
use crate::problem::Problem;
use crate::record::{Effect, Event, EventKind};

#[derive(Debug, Default)]
pub struct Log {
    pub events: Vec<Event>,
    pub warnings: Vec<Problem>,
    pub recorded_searches: RecordedSearches,
    kept: bool,
    /// How many events and effects it has been given.
    pub(super) entries: usize,
    /// Effects that wait for the next event.
    loose: Vec<Effect>,
    /// The step under way or, while the starting state is loaded, the entry of `start`.
    pub(super) step: u32,
    pub(super) starting: bool,
    pub(super) time: Millis,
}

/// What a run does about recorded searches. Each has the number of its search, and they are in that order.
#[derive(Debug, Default)]
pub enum RecordedSearches {
    #[default]
    Unwanted,
    Gathered(Vec<(u64, RecordedSearch)>),
    Followed(Vec<(u64, RecordedSearch)>),
}

impl RecordedSearches {
    pub(super) fn to_follow(&self, search: u64) -> Option<&RecordedSearch> {
        let Self::Followed(all) = self else { return None };
        Some(&all[all.binary_search_by_key(&search, |(number, _)| *number).ok()?].1)
    }
}

impl Log {
    pub fn kept() -> Self {
        Self { kept: true, ..Self::default() }
    }

    /// Keeps warnings and nothing else.
    pub fn mute() -> Self {
        Self::default()
    }

    /// A kept log from which a replay can be made.
    pub fn gathering() -> Self {
        Self { recorded_searches: RecordedSearches::Gathered(Vec::new()), ..Self::kept() }
    }

    /// The mute log for that replay.
    pub fn into_replay(self) -> Self {
        let RecordedSearches::Gathered(all) = self.recorded_searches else {
            return Self::mute();
        };
        Self { recorded_searches: RecordedSearches::Followed(all), ..Self::mute() }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.kept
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
        let list = if self.starting { "start" } else { "steps" };
        self.warnings.push(warning.within(self.step as usize).within(list));
    }

    /// Takes out all effects so far, and drops their events.
    pub(super) fn take_effects(&mut self) -> Vec<Effect> {
        self.events
            .drain(..)
            .flat_map(|event| event.effects)
            .chain(self.loose.drain(..))
            .collect()
    }
}
