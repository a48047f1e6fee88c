//! Errors and warnings, each with its place in the scenario.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Something wrong with a scenario, or worth a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub message: String,
    /// The way from the top of the document to the value at fault. Empty if it is the whole.
    pub path: Vec<Key>,
    /// Where that value stands in the text, once a text is known.
    pub place: Option<Place>,
    /// Whether it comes of how this run went, so that another seed or policy may not meet it.
    pub depends_on_run: bool,
}

/// One turn on the way to a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Key {
    Name(String),
    /// An item of a list, from 0.
    Item(usize),
    /// A line of a text held in the document, such as a jobspec, from 1.
    Line(usize),
}

/// A position in a text. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            path: Vec::new(),
            place: None,
            depends_on_run: false,
        }
    }

    /// A step that is well written, but cannot be taken because of where earlier work landed or failed to. Over many
    /// seeds that is an outcome, where any other problem is bad input.
    pub fn of_this_run(message: impl Into<String>) -> Self {
        Self { depends_on_run: true, ..Self::new(message) }
    }

    /// Says that the value at fault lies inside `key`. Callers add keys from the inside out.
    #[must_use]
    pub fn within(mut self, key: impl Into<Key>) -> Self {
        self.path.insert(0, key.into());
        self
    }

    /// Gives the problem a place, unless it has a closer one.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    /// Says which of many seeds met the problem.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { message: format!("{} (with seed {seed})", self.message), ..self }
    }

    /// The step at fault, from 0.
    pub fn step(&self) -> Option<usize> {
        match self.path.as_slice() {
            [Key::Name(name), Key::Item(step), ..] if name == "steps" => Some(*step),
            _ => None,
        }
    }

    /// The scorer at fault.
    pub fn scorer(&self) -> Option<&str> {
        self.path.windows(2).find_map(|keys| match keys {
            [Key::Name(family), Key::Name(name)] if family == "scorers" => Some(name.as_str()),
            _ => None,
        })
    }

    /// A name that is not among the `known` ones, with the nearest of them or, if few, all.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 24;
        let name: String = name.chars().take(crate::limits::NAME_BYTES).collect();
        let typed = name.to_lowercase();
        let known: Vec<&str> = known.into_iter().collect();
        let nearest = known
            .iter()
            .map(|each| (strsim::osa_distance(&typed, &each.to_lowercase()), each))
            .min();
        let hint = match nearest {
            Some((distance, near)) if distance <= (name.len() / 3).max(1) => format!("; did you mean `{near}`?"),
            Some(_) if known.len() <= LISTED => format!("; expected one of: {}", known.join(", ")),
            _ => String::new(),
        };
        Self::new(format!("unknown {what} `{name}`{hint}"))
    }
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
        let mut places: Vec<String> = self
            .place
            .iter()
            .map(|place| format!("line {}, column {}", place.line, place.column))
            .collect();
        places.extend(self.step().map(|step| format!("step {}", step + 1)));
        if let [Key::Name(name), Key::Item(entry), ..] = self.path.as_slice()
            && name == "start"
        {
            places.push(format!("entry {} of `start`", entry + 1));
        }
        if let Some(Key::Line(line)) = self.path.last() {
            places.push(format!("line {line} of its text"));
        }
        match places.is_empty() {
            true => f.write_str(&self.message),
            false => write!(f, "{}: {}", places.join(", "), self.message),
        }
    }
}

impl std::error::Error for Problem {}
