//! The one form that HCL and JSON are both read into: blocks with checked names and values.

use super::schema::{Kind, Shape};
use super::value::{Map, Value};
use super::{Fallible, problem, said_at};
use crate::limits;
use crate::model::Millis;
use crate::problem::Problem;
use std::collections::BTreeMap;

/// The key under which an unchecked block keeps what [`Block::doubt`] does.
pub const DOUBT: &str = "for each";

#[derive(Clone, Debug)]
pub struct Block {
    pub shape: &'static Shape,
    pub label: String,
    pub line: usize,
    pub entries: BTreeMap<&'static str, Entry>,
    pub blocks: Vec<Block>,
    /// An unknown value that decides whether there is such a block, or how many.
    pub doubt: Option<Value>,
}

/// A key's value. A block that does not bear on placement is a value too: a list of its bodies.
#[derive(Clone, Debug)]
pub struct Entry {
    pub value: Value,
    pub line: usize,
}

impl Block {
    pub fn new(shape: &'static Shape, label: String, line: usize) -> Self {
        Self {
            shape,
            label,
            line,
            entries: BTreeMap::new(),
            blocks: Vec::new(),
            doubt: None,
        }
    }

    /// Gives a key its value, or adds blocks that are written as values.
    pub fn set(&mut self, key: &str, value: Value, line: usize) -> Fallible<()> {
        let Some(key) = self.shape.names().find(|name| *name == key) else {
            let unknown = Problem::unknown(&format!("{} key", self.shape.kind), key, self.shape.names());
            return Err(said_at(line, unknown));
        };
        if value == Value::Null {
            return Ok(());
        }
        if let Some(shape) = self.shape.block(key) {
            return self.push_value(shape, None, &value, line);
        }
        let value = match self.shape.key(key) {
            Some(kind) if !matches!(kind, Kind::Texts) && self.entries.contains_key(key) => {
                return Err(problem(line, format!("`{key}` is given twice")));
            }
            Some(kind) if value.is_known() => {
                convert(&value, kind).map_err(|why| problem(line, format!("`{key}` {why}")))?
            }
            _ => value,
        };
        let entry = self.entries.entry(key).or_insert(Entry { value: Value::Null, line });
        append(&mut entry.value, value);
        Ok(())
    }

    pub fn push(&mut self, block: Self) -> Fallible<()> {
        let kind = block.shape.kind;
        if !block.shape.repeats && self.one(kind).is_some() {
            return Err(problem(block.line, format!("a {} has one `{kind}` block at most", self.shape.kind)));
        }
        if self.blocks.len() >= limits::JOBSPEC_ENTRIES {
            let most = limits::JOBSPEC_ENTRIES;
            return Err(problem(block.line, format!("this is past the limit of {most} blocks in one block")));
        }
        self.blocks.push(block);
        Ok(())
    }

    /// Adds blocks written as `resources = {…}`, `constraint = [{…}]` or `port = {http = {…}}`.
    fn push_value(&mut self, shape: &'static Shape, label: Option<&str>, value: &Value, line: usize) -> Fallible<()> {
        let mut block = Self::new(shape, label.unwrap_or_default().into(), line);
        match value {
            Value::List(items) => return items.iter().try_for_each(|item| self.push_value(shape, label, item, line)),
            Value::Map(map) if shape.label.is_some() && label.is_none() => {
                return map
                    .iter()
                    .try_for_each(|(label, body)| self.push_value(shape, Some(label), body, line));
            }
            Value::Map(map) => map
                .iter()
                .try_for_each(|(key, value)| block.set(key, value.clone(), line))?,
            Value::Unknown(_) => {
                block.doubt = Some(value.clone());
                block.entries.extend(
                    shape
                        .keys
                        .first()
                        .map(|(key, _)| (*key, Entry { value: value.clone(), line })),
                );
            }
            _ => return Err(problem(line, format!("`{0}` is a block; write `{0} {{ … }}`", shape.kind))),
        }
        self.push(block)
    }

    pub fn all<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Self> {
        self.blocks.iter().filter(move |block| block.shape.kind == kind)
    }

    pub fn one(&self, kind: &str) -> Option<&Self> {
        self.blocks.iter().find(|block| block.shape.kind == kind)
    }

    /// A network's ports, of both spellings.
    pub fn ports(&self) -> impl Iterator<Item = &Self> {
        self.all("reserved_ports").chain(self.all("port"))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    /// Whether the key is there with more than a blank value.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !value.is_blank())
    }

    /// The key's line, or else the block's.
    pub fn line_of(&self, key: &str) -> usize {
        self.entries.get(key).map_or(self.line, |entry| entry.line)
    }

    /// Text that is known and not empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        match self.get(key)? {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// The schema's bounds make sure that it fits.
    pub fn whole<T: TryFrom<i64>>(&self, key: &str) -> Option<T> {
        self.get(key)?.whole().ok()?.try_into().ok()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.flag().ok()
    }

    pub fn duration(&self, key: &str) -> Option<Millis> {
        self.whole(key).map(Millis)
    }

    /// The bodies of the unchecked blocks of that kind.
    pub fn bodies(&self, kind: &str) -> impl Iterator<Item = &Map> {
        self.get(kind).into_iter().flat_map(Value::bodies)
    }
}

/// Puts `value` in `slot`, after whatever is there.
pub fn append(slot: &mut Value, value: Value) {
    let listed = |value| match value {
        Value::List(items) => items,
        other => vec![other],
    };
    *slot = match std::mem::replace(slot, Value::Null) {
        Value::Null => value,
        earlier => {
            let mut items = listed(earlier);
            items.extend(listed(value));
            Value::List(items)
        }
    };
}

/// A key of an unchecked block, by its name in HCL or in the API.
pub fn field<'a>(body: &'a Map, name: &str) -> Option<&'a Value> {
    let squashed = name.replace('_', "");
    let found = body
        .iter()
        .find(|(key, _)| *key == name || key.eq_ignore_ascii_case(&squashed));
    found.map(|(_, value)| value).filter(|value| !value.is_blank())
}

pub fn text_field(body: &Map, name: &str) -> Option<String> {
    field(body, name)?.text().ok()
}

pub fn convert(value: &Value, kind: Kind) -> Result<Value, String> {
    Ok(match kind {
        Kind::Text => Value::Text(value.text()?),
        Kind::Texts => Value::List(
            value
                .items()?
                .iter()
                .map(|item| item.text().map(Value::Text))
                .collect::<Result<_, _>>()?,
        ),
        Kind::Flag => Value::Flag(value.flag()?),
        Kind::Whole(least, most) => match value.whole()? {
            whole if whole < least => return Err(format!("must be at least {least}")),
            whole if whole > most => return Err(format!("is past the limit of {most}")),
            whole => Value::Number(whole as f64),
        },
        Kind::Duration => Value::Number(duration(value)?.0 as f64),
    })
}

/// Text such as `1m30s`, or a number of nanoseconds.
fn duration(value: &Value) -> Result<Millis, String> {
    let millis = match value {
        Value::Number(nanos) if *nanos >= 0.0 => Some(Millis((nanos / 1e6) as u64)),
        Value::Text(text) if text == "0" => Some(Millis(0)),
        Value::Text(text) => text.parse().ok(),
        _ => None,
    };
    millis
        .filter(|millis| *millis <= Millis::seconds(limits::SECONDS))
        .ok_or_else(|| "needs a duration with its unit, such as \"30s\" or \"1h30m\", of 100 years at most".into())
}
