//! Reads typed values from a [`Tree`], as a serde deserializer.
//!
//! It forgives what is harmless, such as the letter case of a key. An error has its place, and for an unknown key it
//! suggests the nearest known one.

use super::{Tree, Value};
use crate::problem::Problem;
use granit_parser::ScalarStyle;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use std::fmt::Display;

/// The most characters of a wrong value that an error quotes.
const QUOTED_CHARS: usize = 60;
/// Numbers are read as `f64`, which holds every whole number up to this one exactly.
const MAX_EXACT_NUMBER: u64 = (1 << 53) - 1;

impl de::Error for Problem {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("key", field, expected.iter().copied())
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("value", variant, expected.iter().copied())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("`{field}` is missing"))
    }
}

impl Tree {
    /// Reads the tree as a value of type `T`.
    pub fn read<'de, T: de::Deserialize<'de>>(&self) -> Result<T, Problem> {
        T::deserialize(self).map_err(|problem| problem.at(self.place))
    }

    fn unexpected(&self, expected: &str) -> Problem {
        let found = match &self.value {
            _ if self.is_null() => "nothing".into(),
            Value::Scalar(text, _) => format!("`{}`", text.chars().take(QUOTED_CHARS).collect::<String>()),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a mapping".into(),
        };
        Problem::new(format!("expected {expected}, found {found}")).at(self.place)
    }

    fn number(&self) -> Option<f64> {
        let number: f64 = self.text()?.trim().replace('_', "").parse().ok()?;
        number.is_finite().then_some(number)
    }

    fn whole_number(&self, most: u64) -> Result<u64, Problem> {
        match self.number().filter(|number| number.fract() == 0.0 && *number >= 0.0) {
            Some(number) if number <= most as f64 => Ok(number as u64),
            Some(_) => Err(Problem::new(format!("this number is past the limit of {most}"))),
            None => Err(self.unexpected("a whole number, 0 or more")),
        }
    }
}

impl<'de> Deserializer<'de> for &Tree {
    type Error = Problem;

    /// A scalar is a number only if it would print as it was typed, so `1.10` and `010` stay text.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match &self.value {
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
            Value::Scalar(..) if self.is_null() => {
                let expected: &dyn de::Expected = &visitor;
                Err(self.unexpected(&expected.to_string()))
            }
            Value::Scalar(text, ScalarStyle::Plain { .. }) => match (&**text, self.number()) {
                ("true" | "True" | "TRUE", _) => visitor.visit_bool(true),
                ("false" | "False" | "FALSE", _) => visitor.visit_bool(false),
                (_, Some(number)) if number.to_string() == **text => visitor.visit_f64(number),
                _ => visitor.visit_str(text),
            },
            Value::Scalar(text, _) => visitor.visit_str(text),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let flag = self.text().and_then(parse_flag);
        visitor.visit_bool(flag.ok_or_else(|| self.unexpected("true or false"))?)
    }

    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_u64(self.whole_number(u16::MAX.into())?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_u64(self.whole_number(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_u64(self.whole_number(MAX_EXACT_NUMBER)?)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_i32(self.number().ok_or_else(|| self.unexpected("a number"))? as i32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_f64(self.number().ok_or_else(|| self.unexpected("a number"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_str(self.text().ok_or_else(|| self.unexpected("text"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    /// A single value is read as a list of one, and a null as an empty list.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let items = match &self.value {
            Value::List(items) => &items[..],
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        };
        visitor.visit_seq(Items(items.iter().enumerate()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let entries = match &self.value {
            Value::Map(entries) => &entries[..],
            _ if self.is_null() => &[],
            _ if fields.is_empty() => return Err(self.unexpected("a mapping, as in `key: value`")),
            _ => return Err(self.unexpected(&format!("a mapping with keys such as `{}`", fields[0]))),
        };
        let mut pairs = Pairs { rest: entries, current: None, fields };
        let result = visitor.visit_map(&mut pairs);
        // An error that has no place yet is about the key being read or, after the last key, about the whole mapping.
        let place = pairs.current.map_or(self.place, |(key, _)| key.place);
        result.map_err(|problem| problem.at(place))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let text = self
            .text()
            .ok_or_else(|| self.unexpected(&format!("one of {}", variants.join(", "))))?;
        visitor.visit_enum(known_spelling(text, variants).into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 f32 char bytes byte_buf unit unit_struct newtype_struct tuple_struct identifier
    }
}

/// Reads the usual spellings of yes and no, in any letter case.
pub fn parse_flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Returns the known name that differs from `text` only in letter case, or else `text` itself.
fn known_spelling<'a>(text: &'a str, known: &[&'a str]) -> &'a str {
    known.iter().find(|name| name.eq_ignore_ascii_case(text)).unwrap_or(&text)
}

/// The items of a list that have not been read yet.
struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Tree>>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Problem;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Problem> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(item)
            .map(Some)
            .map_err(|problem| problem.at(item.place).within(index))
    }
}

/// The keys and values of a mapping that is being read.
struct Pairs<'a> {
    rest: &'a [(Tree, Tree)],
    current: Option<&'a (Tree, Tree)>,
    /// The keys that the type knows. It is empty for a map, which takes any key.
    fields: &'static [&'static str],
}

impl<'de> de::MapAccess<'de> for Pairs<'_> {
    type Error = Problem;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Problem> {
        self.current = self.rest.split_off_first();
        let Some((key, value)) = self.current else { return Ok(None) };
        // YAML reads `{cpu:500}` as the key `cpu:500` with no value.
        if let Some(text) = key.plain_text()
            && text.contains(':')
            && value.is_null()
        {
            return Err(Problem::new(format!("unknown key `{text}`; put a space after the colon")));
        }
        let name = known_spelling(key.text().unwrap_or(""), self.fields).to_owned();
        seed.deserialize(name.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Problem> {
        let (key, value) = self.current.ok_or_else(|| Problem::new("a value without a key"))?;
        // A value that was left out has no useful place of its own.
        let place = if value.is_null() { key.place } else { value.place };
        seed.deserialize(value)
            .map_err(|problem| problem.at(place).within(key.text().unwrap_or("")))
    }
}
