//! Reads the mappings of a policy key by key.
//!
//! Whatever is read is also kept, and the redacted policy is written from that. So a key that nothing asks for can
//! never reach a share link.

use crate::problem::{Key, Place, Problem};
use crate::sorting::Sort;
use crate::systems::kubernetes::manifest::pod_schema::{Operator, Selector};
use crate::systems::kubernetes::manifest::read_selector;
use crate::systems::kubernetes::model::Requirements;
use crate::yaml::{Tree, Value};
use granit_parser::ScalarStyle;
use serde_json::{Map, Value as Json};

/// What stands in a redacted policy for an address, a query or the name of a secret.
const REDACTED: &str = "redacted";

/// A mapping that is being read. A key whose value is null counts as left out.
pub struct Fields<'a> {
    entries: &'a [(Tree, Tree)],
    place: Place,
    path: Vec<Key>,
    /// The descheduler refuses an unknown key in a plugin's `args`, and ignores one anywhere else.
    is_strict: bool,
    known: Vec<&'a str>,
    kept: Map<String, Json>,
    warnings: Vec<Problem>,
}

impl<'a> Fields<'a> {
    /// Starts to read the mapping that is at `path` in its document.
    pub fn new(tree: &'a Tree, path: Vec<Key>) -> Result<Self, Problem> {
        match &tree.value {
            Value::Map(entries) => Ok(Self { entries, ..Self::empty(tree.place, path) }),
            _ => Err(Problem {
                path,
                ..Problem::new("expected a mapping, as in `key: value`").at(tree.place)
            }),
        }
    }

    fn empty(place: Place, path: Vec<Key>) -> Self {
        Self {
            entries: &[],
            place,
            path,
            is_strict: false,
            known: Vec::new(),
            kept: Map::new(),
            warnings: Vec::new(),
        }
    }

    /// Ends the reading. Returns all that was read, and the warnings.
    pub fn finish(mut self) -> Result<(Map<String, Json>, Vec<Problem>), Problem> {
        for name in self.keys() {
            if self.known.contains(&name) {
                continue;
            }
            let unknown = Problem::unknown("key", name, self.known.iter().copied()).message;
            if self.is_strict {
                return Err(self.problem(name, unknown));
            }
            self.warn(name, format!("the descheduler ignores the {unknown}"));
            // One is enough to show that something is amiss, and each costs a search of the mapping.
            break;
        }
        Ok((self.kept, self.warnings))
    }

    fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.entries.iter().filter_map(|(key, _)| key.text())
    }

    /// Unlike the keys of a scenario, the descheduler's must have the right letter case.
    fn entry(&self, name: &str) -> Option<&'a (Tree, Tree)> {
        self.entries.iter().find(|(key, _)| key.text() == Some(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.entry(name).is_some_and(|(_, value)| !value.is_null())
    }

    /// Returns a key's value without keeping it.
    pub fn peek(&mut self, name: &'a str) -> Option<&'a Tree> {
        self.known.push(name);
        self.entry(name).map(|(_, value)| value).filter(|value| !value.is_null())
    }

    /// Accepts keys that have no bearing on what is evicted.
    pub fn ignore(&mut self, names: &[&'a str]) {
        self.known.extend(names);
    }

    /// Returns a problem that points at a key or, if that is missing, at the mapping.
    pub fn problem(&self, name: &str, message: impl Into<String>) -> Problem {
        let place = self.entry(name).map_or(self.place, |(key, _)| key.place);
        Problem { path: self.path_to(name), ..Problem::new(message).at(place) }
    }

    pub fn refuse<T>(&self, name: &str, message: impl Into<String>) -> Result<T, Problem> {
        Err(self.problem(name, message))
    }

    pub fn warn(&mut self, name: &str, message: impl Into<String>) {
        self.warnings.push(self.problem(name, message));
    }

    fn path_to(&self, name: &str) -> Vec<Key> {
        [&self.path[..], &[name.into()]].concat()
    }

    fn keep(&mut self, name: &str, value: impl Into<Json>) {
        self.kept.insert(name.into(), value.into());
    }

    pub fn optional_flag(&mut self, name: &'a str) -> Result<Option<bool>, Problem> {
        let Some(value) = self.peek(name) else { return Ok(None) };
        let flag: bool = value.read().map_err(|problem| self.problem(name, problem.message))?;
        self.check_unquoted(name, value, &flag.to_string())?;
        self.keep(name, flag);
        Ok(Some(flag))
    }

    pub fn flag(&mut self, name: &'a str) -> Result<bool, Problem> {
        Ok(self.optional_flag(name)?.unwrap_or(false))
    }

    pub fn number(&mut self, name: &'a str) -> Result<Option<f64>, Problem> {
        let Some(value) = self.peek(name) else { return Ok(None) };
        let number: f64 = value.read().map_err(|problem| self.problem(name, problem.message))?;
        self.check_unquoted(name, value, &number.to_string())?;
        let whole = number as i64;
        self.keep(
            name,
            if whole as f64 == number {
                Json::from(whole)
            } else {
                Json::from(number)
            },
        );
        Ok(Some(number))
    }

    pub fn integer(&mut self, name: &'a str) -> Result<Option<i64>, Problem> {
        match self.number(name)? {
            Some(number) if number.fract() != 0.0 => self.refuse(name, format!("`{name}` is a whole number")),
            number => Ok(number.map(|number| number as i64)),
        }
    }

    pub fn count(&mut self, name: &'a str) -> Result<Option<u64>, Problem> {
        match self.integer(name)? {
            Some(..0) => self.refuse(name, format!("`{name}` cannot be below 0")),
            number => Ok(number.map(i64::unsigned_abs)),
        }
    }

    fn check_unquoted(&self, name: &str, value: &Tree, spelling: &str) -> Result<(), Problem> {
        match &value.value {
            Value::Scalar(text, style) if **text == *spelling && !matches!(style, ScalarStyle::Plain { .. }) => {
                self.refuse(name, format!("the descheduler refuses text for `{name}`; write {text} without quotes"))
            }
            _ => Ok(()),
        }
    }

    /// Reads a text. One that is left out is empty.
    pub fn text(&mut self, name: &'a str) -> Result<&'a str, Problem> {
        let Some(value) = self.peek(name) else { return Ok("") };
        let Some(text) = value.text() else {
            return self.refuse(name, format!("`{name}` is a single value"));
        };
        self.keep(name, text);
        Ok(text)
    }

    /// Returns whether a text that may be private is given, and keeps only that fact.
    pub fn has_private_text(&mut self, name: &'a str) -> Result<bool, Problem> {
        let is_given = !self.text(name)?.is_empty();
        if is_given {
            self.keep(name, REDACTED);
        }
        Ok(is_given)
    }

    /// Reads a text that is empty or one of `allowed`.
    pub fn choice(&mut self, name: &'a str, allowed: &[&str]) -> Result<&'a str, Problem> {
        let text = self.text(name)?;
        if text.is_empty() || allowed.contains(&text) {
            return Ok(text);
        }
        self.refuse(name, Problem::unknown(name, text, allowed.iter().copied()).message)
    }

    fn items(&mut self, name: &'a str) -> Result<Option<&'a [Tree]>, Problem> {
        match self.peek(name).map(|value| &value.value) {
            None => Ok(None),
            Some(Value::List(items)) => Ok(Some(items)),
            Some(_) => self.refuse(name, format!("`{name}` is a list; put a `-` before each item")),
        }
    }

    /// Reads a list of single values.
    pub fn texts(&mut self, name: &'a str) -> Result<Vec<String>, Problem> {
        let Some(items) = self.items(name)? else { return Ok(Vec::new()) };
        let mut texts = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let text = item
                .text()
                .ok_or_else(|| self.item_problem(name, index, "expected a single value"))?;
            texts.push(text.to_owned());
        }
        self.keep(name, texts.clone());
        Ok(texts)
    }

    /// Reads a list whose items must be among `allowed`. `what` names one of them in an error.
    pub fn choices(&mut self, name: &'a str, what: &str, allowed: &[&str]) -> Result<Vec<String>, Problem> {
        let texts = self.texts(name)?;
        match texts.iter().position(|text| !allowed.contains(&text.as_str())) {
            Some(index) => {
                let unknown = Problem::unknown(what, &texts[index], allowed.iter().copied());
                Err(self.item_problem(name, index, unknown.message))
            }
            None => Ok(texts),
        }
    }

    /// Returns a problem that points at an item of a list.
    pub fn item_problem(&self, name: &str, index: usize, message: impl Into<String>) -> Problem {
        let mut problem = self.problem(name, message);
        problem.path.push(index.into());
        if let Some((_, list)) = self.entry(name) {
            problem.place = Some(list.locate(&[index.into()]));
        }
        problem
    }

    /// Reads a label selector. One that is left out is empty, and so selects everything.
    pub fn selector(&mut self, name: &'a str) -> Result<Requirements, Problem> {
        let Some(value) = self.peek(name) else { return Ok(Requirements::default()) };
        let selector: Selector = value.read().map_err(|problem| {
            let path = [self.path_to(name), problem.path].concat();
            Problem { path, ..problem }
        })?;
        let mut operators = selector.match_expressions.iter().map(|expression| expression.operator);
        if operators.any(|operator| matches!(operator, Some(Operator::Gt | Operator::Lt))) {
            return self.refuse(name, "a label selector cannot use Gt or Lt");
        }
        self.keep(name, serde_json::to_value(&selector).unwrap_or_default());
        read_selector(&selector).map_err(|fault| self.problem(name, fault.message))
    }

    /// Reads a mapping from names of the user's choice to numbers. The result is in order of name.
    pub fn numbers(&mut self, name: &'a str, most_keys: usize) -> Result<Vec<(String, f64)>, Problem> {
        let mut fields = self.enter(name)?;
        if fields.entries.len() > most_keys {
            return self.refuse(name, format!("`{name}` is past the limit of {most_keys} keys"));
        }
        let mut keys: Vec<&str> = fields.keys().collect();
        keys.stable_sort();
        let mut numbers = Vec::new();
        for key in keys {
            numbers.extend(fields.number(key)?.map(|number| (key.to_owned(), number)));
        }
        self.leave(name, fields)?;
        Ok(numbers)
    }

    /// Starts on the mapping under a key, which is empty if the key is left out. Give it back to [`Self::leave`].
    pub fn enter(&mut self, name: &'a str) -> Result<Self, Problem> {
        let fields = match self.peek(name) {
            Some(value) => Self::new(value, self.path_to(name))?,
            None => Self::empty(self.place, self.path_to(name)),
        };
        Ok(Self { is_strict: self.is_strict || name == "args", ..fields })
    }

    pub fn leave(&mut self, name: &str, inner: Self) -> Result<(), Problem> {
        let (kept, warnings) = inner.finish()?;
        self.warnings.extend(warnings);
        if self.has(name) {
            self.keep(name, kept);
        }
        Ok(())
    }

    /// Calls `read` with each mapping of a list.
    pub fn each(
        &mut self,
        name: &'a str,
        read: &mut dyn FnMut(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let Some(items) = self.items(name)? else { return Ok(()) };
        let mut all_kept = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let mut path = self.path_to(name);
            path.push(index.into());
            let mut fields = Self { is_strict: self.is_strict, ..Self::new(item, path)? };
            read(&mut fields)?;
            let (kept, warnings) = fields.finish()?;
            all_kept.push(Json::Object(kept));
            self.warnings.extend(warnings);
        }
        self.keep(name, all_kept);
        Ok(())
    }

    /// Has the redacted policy hold what another mapping has read under this key.
    pub fn adopt(&mut self, name: &str, other: Fields) -> Result<(), Problem> {
        let (mut kept, _) = other.finish()?;
        self.keep(name, kept.remove(name));
        Ok(())
    }
}
