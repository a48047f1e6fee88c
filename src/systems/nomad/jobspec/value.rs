//! The values of a jobspec.
//!
//! Some values cannot be known here, such as a variable that has none, or the contents of a file. Such a value is
//! carried through every expression as [`Value::Unknown`], and is an error only if it affects placement.

use crate::format::Setting;
use crate::sorting::{CollectSorted, Sort};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fmt, rc::Rc, slice};

/// An estimate of the bytes that a value or a map's key takes, not counting its text.
pub const VALUE_BYTES: usize = 32;
/// An estimate of the bytes that one [`Cause`] takes.
const CAUSE_BYTES: usize = 64;
/// A number this near a whole one counts as whole. That allows for the rounding in a product such as `1.1 * 100`.
const ROUNDING_ERROR: f64 = 1e-9;

pub type Map = BTreeMap<String, Value>;

/// A value of HCL or JSON.
///
/// The errors of its methods are phrases such as "needs a number, not text". They give the type of the value and
/// never the value itself, which may be a secret.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    /// The items are sorted, and no two are equal.
    Set(Vec<Value>),
    Map(Map),
    Unknown(Rc<Unknown>),
}

/// What is known about an unknown value.
#[derive(Debug, PartialEq)]
pub struct Unknown {
    causes: BTreeSet<Cause>,
    /// A hash of how the value was calculated. It shows whether the value has changed between two versions of a job.
    derivation: u64,
}

/// Why a value is unknown. Each cause has the name of a variable or of a function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The variable has no value.
    Variable(String),
    /// The function would read the disk.
    Disk(&'static str),
    /// The function has a new result each time.
    Random(&'static str),
    /// The function is not implemented here.
    NotImplemented(&'static str),
}

impl Value {
    /// Returns the unknown result of an operation. Its causes are those of the inputs, and `cause`.
    pub fn unknown<'a>(operation: &str, inputs: impl IntoIterator<Item = &'a Self>, cause: Option<Cause>) -> Self {
        let mut causes: BTreeSet<Cause> = cause.into_iter().collect_sorted();
        let mut hasher = DefaultHasher::new();
        operation.hash(&mut hasher);
        for input in inputs {
            input.to_string().hash(&mut hasher);
            input.add_causes_to(&mut causes);
        }
        Self::Unknown(Rc::new(Unknown { causes, derivation: hasher.finish() }))
    }

    /// Makes a set. If any item is unknown, so is the set, because that item may equal another.
    pub fn set(mut items: Vec<Self>) -> Self {
        items.stable_sort_by(Self::order_in_set);
        items.dedup();
        if items.iter().all(Self::is_known) {
            Self::Set(items)
        } else {
            Self::unknown("set", &items, None)
        }
    }

    fn order_in_set(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.total_cmp(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            _ => self
                .type_name()
                .cmp(other.type_name())
                .then_with(|| self.to_string().cmp(&other.to_string())),
        }
    }

    /// Returns the items of a list or set, or the values of a map.
    fn children(&self) -> impl Iterator<Item = &Self> {
        let items = self.items().unwrap_or_default();
        items.iter().chain(self.map().into_iter().flat_map(Map::values))
    }

    /// Collects the causes of all that is unknown in this value.
    pub fn add_causes_to(&self, causes: &mut BTreeSet<Cause>) {
        if let Self::Unknown(unknown) = self {
            causes.extend(unknown.causes.iter().cloned());
        }
        for child in self.children() {
            child.add_causes_to(causes);
        }
    }

    /// Returns whether nothing is known about the value. A list with an unknown item is neither known nor unknown.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }

    /// Returns whether the value and everything inside it is known.
    pub fn is_known(&self) -> bool {
        !self.is_unknown() && self.children().all(Self::is_known)
    }

    /// Returns whether the value means the same as leaving its key out.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Null | Self::Flag(false) => true,
            Self::Number(number) => *number == 0.0,
            Self::Text(text) => text.is_empty(),
            Self::List(items) | Self::Set(items) => items.is_empty(),
            _ => false,
        }
    }

    /// Returns an estimate of the bytes that the value takes. It is the same on every platform.
    pub fn size(&self) -> usize {
        let own_bytes = match self {
            Self::Text(text) => text.len(),
            Self::Map(map) => map.keys().map(|key| key.len() + VALUE_BYTES).sum(),
            Self::Unknown(unknown) => unknown.causes.len() * CAUSE_BYTES,
            _ => 0,
        };
        VALUE_BYTES + own_bytes + self.children().map(Self::size).sum::<usize>()
    }

    /// Returns how deeply the value is nested. A number has a depth of 1.
    pub fn depth(&self) -> usize {
        1 + self.children().map(Self::depth).max().unwrap_or(0)
    }

    fn type_name(&self) -> &'static str {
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

    /// Returns the error for a value that is not of the wanted type.
    pub fn mismatch(&self, wanted: &str) -> String {
        format!("needs {wanted}, not {}", self.type_name())
    }

    /// Returns the value as text. As in HCL, numbers and flags are converted.
    pub fn text(&self) -> Result<String, String> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(_) | Self::Flag(_) => Ok(self.to_string()),
            _ => Err(self.mismatch("text")),
        }
    }

    /// Returns the value as a number. As in HCL, text that spells a number is converted.
    pub fn number(&self) -> Result<f64, String> {
        let number = match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        };
        number.ok_or_else(|| self.mismatch("a number"))
    }

    /// Returns the value as a whole number. One that does not fit becomes the nearest `i64`.
    pub fn whole(&self) -> Result<i64, String> {
        match nearly_whole(self.number()?) {
            Some(whole) => Ok(whole as i64),
            None => Err("needs a whole number, not a fraction".into()),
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

    /// Returns the items of a list or a set.
    pub fn items(&self) -> Result<&[Self], Mismatch<'_>> {
        match self {
            Self::List(items) | Self::Set(items) => Ok(items),
            _ => Err(Mismatch { found: self, wanted: "a list" }),
        }
    }

    /// Returns the items of a list or a set. Any other value counts as a list of one.
    pub fn items_or_self(&self) -> &[Self] {
        self.items().unwrap_or(slice::from_ref(self))
    }

    pub fn map(&self) -> Result<&Map, Mismatch<'_>> {
        match self {
            Self::Map(map) => Ok(map),
            _ => Err(Mismatch { found: self, wanted: "a map" }),
        }
    }

    /// Returns the bodies of the blocks that the value stands for. A map is one body, and a list has one in each map.
    pub fn bodies(&self) -> impl Iterator<Item = &Map> {
        self.items_or_self().iter().filter_map(|item| item.map().ok())
    }
}

/// Returns the whole number that differs from this one by no more than a rounding error, if there is one.
pub fn nearly_whole(number: f64) -> Option<f64> {
    let whole = number.round();
    ((number - whole).abs() < ROUNDING_ERROR).then_some(whole)
}

/// The error of a value that has the wrong type. Many callers ignore it, so its message is made only when needed.
pub struct Mismatch<'a> {
    found: &'a Value,
    wanted: &'static str,
}

impl From<Mismatch<'_>> for String {
    fn from(mismatch: Mismatch<'_>) -> Self {
        mismatch.found.mismatch(mismatch.wanted)
    }
}

/// Writes the value as JSON. Equal values have equal texts, so a text can stand for its value in a comparison.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| serde_json::Value::from(text);
        let separator = |index: usize| if index == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Flag(flag) => write!(f, "{flag}"),
            // Adding zero turns -0 into 0.
            Self::Number(number) => write!(f, "{}", number + 0.0),
            Self::Text(text) => write!(f, "{}", quoted(text)),
            Self::List(items) | Self::Set(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", separator(index))?;
                }
                f.write_str("]")
            }
            Self::Map(map) => {
                f.write_str("{")?;
                for (index, (key, value)) in map.iter().enumerate() {
                    write!(f, "{}{}:{value}", separator(index), quoted(key))?;
                }
                f.write_str("}")
            }
            Self::Unknown(unknown) => write!(f, "?{:x}", unknown.derivation),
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
            Setting::Map(map) => Self::Map(map.iter().map(|(key, value)| (key.clone(), value.into())).collect_sorted()),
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
            Json::Object(map) => Self::Map(map.into_iter().map(|(key, value)| (key, value.into())).collect_sorted()),
        }
    }
}
