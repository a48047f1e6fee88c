//! The values of a jobspec, some of which cannot be known here.

use crate::catalog::Setting;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fmt, rc::Rc};

pub type Map = BTreeMap<String, Value>;

/// Errors say what kind of value was met and never the value, which may be a secret.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    /// Sorted, with no value twice.
    Set(Vec<Value>),
    Map(Map),
    Unknown(Rc<Unknown>),
}

#[derive(Debug, PartialEq)]
pub struct Unknown {
    causes: BTreeSet<Cause>,
    /// Equal for two values that were worked out in the same way.
    trace: u64,
}

/// Why a value is unknown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Variable(String),
    /// A function that would look at the disk.
    Disk(&'static str),
    /// A function with a new result each time.
    Chance(&'static str),
    /// A function that is not worked out here.
    Skipped(&'static str),
}

impl Value {
    /// The result of `operation` on `inputs`, unknown for their causes and for `cause`.
    pub fn unknown<'a>(operation: &str, inputs: impl IntoIterator<Item = &'a Self>, cause: Option<Cause>) -> Self {
        let mut causes: BTreeSet<Cause> = cause.into_iter().collect();
        let mut hasher = DefaultHasher::new();
        operation.hash(&mut hasher);
        for input in inputs {
            input.to_string().hash(&mut hasher);
            input.add_causes(&mut causes);
        }
        Self::Unknown(Rc::new(Unknown { causes, trace: hasher.finish() }))
    }

    pub fn set(mut items: Vec<Self>) -> Self {
        items.sort_by(|a, b| match (a, b) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => a.kind().cmp(b.kind()).then_with(|| a.to_string().cmp(&b.to_string())),
        });
        items.dedup();
        match items.iter().all(Self::is_known) {
            true => Self::Set(items),
            false => Self::unknown("set", &items, None),
        }
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        self.items()
            .unwrap_or_default()
            .iter()
            .chain(self.map().into_iter().flat_map(Map::values))
    }

    pub fn add_causes(&self, causes: &mut BTreeSet<Cause>) {
        match self {
            Self::Unknown(unknown) => causes.extend(unknown.causes.iter().cloned()),
            _ => self.parts().for_each(|part| part.add_causes(causes)),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }

    /// Whether every part of it is known.
    pub fn is_known(&self) -> bool {
        !self.is_unknown() && self.parts().all(Self::is_known)
    }

    /// Roughly the bytes that it takes.
    pub fn size(&self) -> usize {
        let own = match self {
            Self::Text(text) => text.len(),
            Self::Map(map) => map.keys().map(|key| key.len() + 32).sum(),
            Self::Unknown(unknown) => unknown.causes.len() * 64,
            _ => 0,
        };
        32 + own + self.parts().map(Self::size).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.parts().map(Self::depth).max().unwrap_or(0)
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Flag(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Unknown(_) => "an unknown value",
        }
    }

    pub fn mismatch(&self, wanted: &str) -> String {
        format!("needs {wanted}, not {}", self.kind())
    }

    /// As text, which numbers and flags turn into.
    pub fn text(&self) -> Result<String, String> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(_) | Self::Flag(_) => Ok(self.to_string()),
            _ => Err(self.mismatch("text")),
        }
    }

    pub fn number(&self) -> Result<f64, String> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
        .ok_or_else(|| self.mismatch("a number"))
    }

    /// Allows for the rounding in a product such as `1.1 * 100`. Saturates.
    pub fn whole(&self) -> Result<i64, String> {
        let number = self.number()?;
        match (number - number.round()).abs() < 1e-9 {
            true => Ok(number.round() as i64),
            false => Err("needs a whole number, not a fraction".into()),
        }
    }

    pub fn flag(&self) -> Result<bool, String> {
        match self {
            Self::Flag(flag) => Ok(*flag),
            Self::Text(text) if text == "true" || text == "1" => Ok(true),
            Self::Text(text) if text == "false" || text == "0" => Ok(false),
            _ => Err(self.mismatch("true or false")),
        }
    }

    pub fn items(&self) -> Result<&[Self], Mismatch<'_>> {
        match self {
            Self::List(items) | Self::Set(items) => Ok(items),
            _ => Err(Mismatch(self, "a list")),
        }
    }

    pub fn map(&self) -> Result<&Map, Mismatch<'_>> {
        match self {
            Self::Map(map) => Ok(map),
            _ => Err(Mismatch(self, "a map")),
        }
    }

    /// The bodies of the blocks that this stands for: itself if a map, or the maps in it if a list.
    pub fn bodies(&self) -> impl Iterator<Item = &Map> {
        self.items()
            .unwrap_or(std::slice::from_ref(self))
            .iter()
            .filter_map(|item| item.map().ok())
    }

    /// Whether it is what a key has when it is left out.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Null | Self::Flag(false) => true,
            Self::Number(number) => *number == 0.0,
            Self::Text(text) => text.is_empty(),
            Self::List(items) | Self::Set(items) => items.is_empty(),
            _ => false,
        }
    }
}

/// A value, and the kind that it should have been. It costs nothing until it is put into words.
pub struct Mismatch<'a>(&'a Value, &'static str);

impl From<Mismatch<'_>> for String {
    fn from(Mismatch(value, wanted): Mismatch<'_>) -> Self {
        value.mismatch(wanted)
    }
}

/// One text for each value, in the shape of JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| serde_json::Value::from(text);
        let comma = |at: usize| if at == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{}", number + 0.0),
            Self::Text(text) => write!(f, "{}", quoted(text)),
            Self::List(items) | Self::Set(items) => {
                f.write_str("[")?;
                items
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, item)| write!(f, "{}{item}", comma(at)))?;
                f.write_str("]")
            }
            Self::Map(map) => {
                f.write_str("{")?;
                for (at, (key, value)) in map.iter().enumerate() {
                    write!(f, "{}{}:{value}", comma(at), quoted(key))?;
                }
                f.write_str("}")
            }
            Self::Unknown(unknown) => write!(f, "?{:x}", unknown.trace),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<&Setting> for Value {
    fn from(setting: &Setting) -> Self {
        match setting {
            Setting::Flag(flag) => Self::Flag(*flag),
            Setting::Number(number) => Self::Number(*number),
            Setting::Text(text) => Self::Text(text.clone()),
            Setting::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Setting::Map(map) => Self::Map(map.iter().map(|(key, value)| (key.clone(), value.into())).collect()),
        }
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Flag(flag),
            Json::Number(number) => number.as_f64().map_or(Self::Null, Self::Number),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Json::Object(map) => Self::Map(map.into_iter().map(|(key, value)| (key, value.into())).collect()),
        }
    }
}
