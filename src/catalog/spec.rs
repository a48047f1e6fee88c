//! A policy as a scenario writes it.

use serde::de::{self, MapAccess, SeqAccess, Visitor, value};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeMap};
use std::{collections::BTreeMap, fmt};

/// `nomad`, or `{preset: nomad, algorithm: spread}`.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicySpec {
    pub preset: String,
    pub options: BTreeMap<String, Setting>,
}

/// The value of an option. The catalog knows which kind each must be.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Setting>),
    Map(BTreeMap<String, Setting>),
}

impl Setting {
    /// A file's text, whether it was given as text or written out as a mapping.
    pub fn as_document(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            other => serde_json::to_string(other).unwrap_or_default(),
        }
    }
}

impl Default for PolicySpec {
    fn default() -> Self {
        Self::preset("nomad")
    }
}

impl PolicySpec {
    pub fn preset(name: &str) -> Self {
        Self { preset: name.into(), options: BTreeMap::new() }
    }

    /// An option by its dotted key, however the file spells and nests it.
    pub fn get(&self, key: &str) -> Option<&Setting> {
        get_in(&self.options, key)
    }

    /// Sets an option by its dotted key or, with `None`, returns it to its default.
    pub fn set(&mut self, key: &str, value: Option<Setting>) {
        set_in(&mut self.options, key, value);
    }
}

fn get_in<'a>(map: &'a BTreeMap<String, Setting>, key: &str) -> Option<&'a Setting> {
    let entry = |name: &str| {
        map.iter()
            .find(|entry| entry.0.to_lowercase() == name.to_lowercase())
            .map(|it| it.1)
    };
    entry(key).or_else(|| match key.split_once('.').and_then(|(name, rest)| Some((entry(name)?, rest)))? {
        (Setting::Map(inner), rest) => get_in(inner, rest),
        _ => None,
    })
}

/// Removes an entry, in whatever case it is written.
fn take(map: &mut BTreeMap<String, Setting>, name: &str) -> Option<Setting> {
    map.extract_if(.., |written, _| written.to_lowercase() == name.to_lowercase())
        .last()
        .map(|entry| entry.1)
}

fn set_in(map: &mut BTreeMap<String, Setting>, key: &str, value: Option<Setting>) {
    take(map, key);
    let (name, value) = match key.split_once('.') {
        None => (key, value),
        Some((name, rest)) => {
            let mut inner = match take(map, name) {
                Some(Setting::Map(inner)) => inner,
                _ => BTreeMap::new(),
            };
            set_in(&mut inner, rest, value);
            (name, (!inner.is_empty()).then_some(Setting::Map(inner)))
        }
    };
    map.extend(value.map(|value| (name.into(), value)));
}

impl Serialize for PolicySpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.options.is_empty() {
            return serializer.serialize_str(&self.preset);
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("preset", &self.preset)?;
        self.options
            .iter()
            .try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

impl<'de> Deserialize<'de> for PolicySpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Setting::deserialize(deserializer)? {
            Setting::Text(preset) => Ok(Self::preset(&preset)),
            Setting::Map(mut options) => match take(&mut options, "preset") {
                Some(Setting::Text(preset)) => Ok(Self { preset, options }),
                _ => Err(de::Error::custom("a policy needs a `preset`, such as `preset: nomad`")),
            },
            _ => Err(de::Error::custom("a policy is a preset's name, or a mapping with `preset` and its options")),
        }
    }
}

impl Serialize for Setting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Number(number) if f64::from(*number as i32) == *number => (*number as i32).serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(list) => list.serialize(serializer),
            Self::Map(map) => map.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SettingVisitor)
    }
}

struct SettingVisitor;

impl<'de> Visitor<'de> for SettingVisitor {
    type Value = Setting;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Setting, E> {
        Ok(Setting::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Setting, E> {
        Ok(Setting::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Setting, E> {
        Ok(Setting::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Setting, E> {
        Ok(Setting::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Setting, E> {
        Ok(Setting::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Setting, A::Error> {
        Deserialize::deserialize(value::SeqAccessDeserializer::new(items)).map(Setting::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Setting, A::Error> {
        Deserialize::deserialize(value::MapAccessDeserializer::new(entries)).map(Setting::Map)
    }
}
