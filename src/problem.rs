//! Errors and warnings about a scenario, each with its place.
//!
//! Code that finds a fault makes a [`Problem`], and each caller on the way out adds the key that it was reading. The
//! resulting path is turned into a line and a column later, when the text is at hand.

use serde::{Deserialize, Serialize};
use std::fmt;

/// An error about an unknown name lists the known names only if there are at most this many.
const MAX_LISTED_NAMES: usize = 24;

/// Something that is wrong with a scenario, or that is worth a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// What is wrong, in words for the author of the scenario.
    pub message: String,
    /// The keys from the top of the document to the value at fault. It is empty if the whole document is at fault.
    pub path: Vec<Key>,
    /// Where that value is in the text, once the text is known.
    pub place: Option<Place>,
    /// Whether the problem depends on how this run went, so that another seed or policy may not have it.
    pub depends_on_run: bool,
    /// How much attention it deserves, if it is a warning.
    pub level: Level,
}

/// How much attention a warning deserves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It only says what was done, and the answer stands.
    Quiet,
    /// Something is ignored or assumed, and may bear on the answer.
    Usual,
    /// Work is missing from the answer.
    Loud,
}

/// One step of the path to a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Key {
    /// A key of a mapping.
    Name(String),
    /// An item of a list, from 0.
    Item(usize),
    /// A line of a text that the document holds, such as a job's source, from 1.
    Line(usize),
}

/// A position in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The line, from 1.
    pub line: u32,
    /// The character in that line, from 1.
    pub column: u32,
}

impl Problem {
    /// Returns a problem that has no path and no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            path: Vec::new(),
            place: None,
            depends_on_run: false,
            level: Level::Usual,
        }
    }

    /// Returns a warning that only says what was done.
    pub fn quiet(message: impl Into<String>) -> Self {
        Self { level: Level::Quiet, ..Self::new(message) }
    }

    /// Returns a warning that work is missing from the answer.
    pub fn loud(message: impl Into<String>) -> Self {
        Self { level: Level::Loud, ..Self::new(message) }
    }

    /// Returns the problem of a step that is well written, but cannot be taken because of where earlier work was or was
    /// not placed. Over many seeds this counts as one possible outcome. Any other problem counts as bad input.
    pub fn of_this_run(message: impl Into<String>) -> Self {
        Self { depends_on_run: true, ..Self::new(message) }
    }

    /// Says that the value at fault lies inside `key`. Callers add keys from the inside out.
    #[must_use]
    pub fn within(mut self, key: impl Into<Key>) -> Self {
        self.path.insert(0, key.into());
        self
    }

    /// Gives the problem a place, unless it already has a more exact one.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    /// Says which of many seeds had the problem.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { message: format!("{} (with seed {seed})", self.message), ..self }
    }

    /// Returns the index of the step at fault, from 0.
    pub fn step(&self) -> Option<usize> {
        self.item_of("steps")
    }

    /// Returns the name of the scorer at fault.
    pub fn scorer(&self) -> Option<&str> {
        self.path.windows(2).find_map(|keys| match keys {
            [Key::Name(section), Key::Name(name)] if section == "scorers" => Some(name.as_str()),
            _ => None,
        })
    }

    /// Returns the problem that `name` is not among the `known` names. It suggests the nearest one, or lists them all
    /// if they are few.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let name: String = name.chars().take(crate::limits::NAME_BYTES).collect();
        let known: Vec<&str> = known.into_iter().collect();
        let hint = if let Some(near) = likely_meant(&name, &known) {
            format!("; did you mean `{near}`?")
        } else if (1..=MAX_LISTED_NAMES).contains(&known.len()) {
            format!("; expected one of: {}", known.join(", "))
        } else {
            String::new()
        };
        Self::new(format!("unknown {what} `{name}`{hint}"))
    }

    /// Returns the index of the item at fault, if the path leads into this list at the top of the document.
    fn item_of(&self, list: &str) -> Option<usize> {
        match self.path.as_slice() {
            [Key::Name(name), Key::Item(index), ..] if name == list => Some(*index),
            _ => None,
        }
    }
}

/// Returns the known name that is nearest to `name`, if no more than a third of the letters differ.
fn likely_meant<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = name.to_lowercase();
    let (distance, nearest) = known
        .iter()
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), *candidate))
        .min()?;
    let allowed_distance = (name.len() / 3).max(1);
    (distance <= allowed_distance).then_some(nearest)
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<usize> for Key {
    fn from(item: usize) -> Self {
        Self::Item(item)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut places = Vec::new();
        if let Some(place) = self.place {
            places.push(format!("line {}, column {}", place.line, place.column));
        }
        if let Some(step) = self.step() {
            places.push(format!("step {}", step + 1));
        }
        if let Some(index) = self.item_of("start") {
            places.push(format!("entry {} of `start`", index + 1));
        }
        if let Some(Key::Line(line)) = self.path.last() {
            places.push(format!("line {line} of its text"));
        }
        if !places.is_empty() {
            write!(f, "{}: ", places.join(", "))?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}
