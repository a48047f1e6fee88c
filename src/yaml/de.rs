//! Reads typed values from a [`Tree`], as a serde deserializer.
//!
//! It forgives what is harmless, such as the letter case of a key. An error has its place, and for an unknown key it
//! suggests the nearest known one.

use super::read_error::ReadError;
use super::{Tree, Value};
use crate::problem::Problem;
use granit_parser::ScalarStyle;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

/// The most characters of a wrong value that an error quotes.
const QUOTED_CHARS: usize = 60;
/// Numbers are read as `f64`, which holds every whole number up to this one exactly.
const MAX_EXACT_NUMBER: u64 = (1 << 53) - 1;

impl Tree {
    /// Reads the tree as a value of type `T`.
    pub fn read<'de, T: de::Deserialize<'de>>(&self) -> Result<T, Problem> {
        T::deserialize(self).map_err(|error| error.at(self.place).into_problem())
    }

    fn unexpected(&self, expected: &str) -> ReadError {
        let found = match &self.value {
            _ if self.is_null() => "nothing".into(),
            Value::Scalar(text, _) => format!("`{}`", text.chars().take(QUOTED_CHARS).collect::<String>()),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a mapping".into(),
        };
        ReadError::new(format!("expected {expected}, found {found}")).at(self.place)
    }

    /// A single value is read as a list of one, and a null as an empty list.
    #[inline(never)]
    fn as_items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    #[inline(never)]
    fn one_of<'a>(&'a self, variants: &'static [&'static str]) -> Result<&'a str, ReadError> {
        let text = self
            .text()
            .ok_or_else(|| self.unexpected(&format!("one of {}", variants.join(", "))))?;
        Ok(known_spelling(text, variants))
    }

    fn number(&self) -> Option<f64> {
        let number: f64 = self.text()?.trim().replace('_', "").parse().ok()?;
        number.is_finite().then_some(number)
    }

    fn whole_number(&self, most: u64) -> Result<u64, ReadError> {
        match self.number().filter(|number| number.fract() == 0.0 && *number >= 0.0) {
            Some(number) if number <= most as f64 => Ok(number as u64),
            Some(_) => Err(ReadError::new(format!("this number is past the limit of {most}"))),
            None => Err(self.unexpected("a whole number, 0 or more")),
        }
    }
}

impl<'de> Deserializer<'de> for &Tree {
    type Error = ReadError;

    /// A scalar is a number only if it would print as it was typed, so `1.10` and `010` stay text.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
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

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let flag = self.text().and_then(parse_flag);
        visitor.visit_bool(flag.ok_or_else(|| self.unexpected("true or false"))?)
    }

    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_u64(self.whole_number(u16::MAX.into())?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_u64(self.whole_number(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_u64(self.whole_number(MAX_EXACT_NUMBER)?)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_i32(self.number().ok_or_else(|| self.unexpected("a number"))? as i32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_f64(self.number().ok_or_else(|| self.unexpected("a number"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_str(self.text().ok_or_else(|| self.unexpected("text"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_seq(Items(self.as_items().iter().enumerate()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let mut pairs = Pairs::of(self, fields)?;
        visitor.visit_map(&mut pairs).map_err(|error| pairs.locate(error, self))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_enum(self.one_of(variants)?.into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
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
    type Error = ReadError;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, ReadError> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        seed.deserialize(item)
            .map(Some)
            .map_err(|error| error.at(item.place).within_item(index))
    }
}

/// The keys and values of a mapping that is being read.
struct Pairs<'a> {
    rest: &'a [(Tree, Tree)],
    current: Option<&'a (Tree, Tree)>,
    /// The keys that the type knows. It is empty for a map, which takes any key.
    fields: &'static [&'static str],
}

// Serde compiles its side of the reading once for every struct. What can be shared stays out of line here, which keeps
// the wasm small.
impl<'a> Pairs<'a> {
    #[inline(never)]
    fn of(tree: &'a Tree, fields: &'static [&'static str]) -> Result<Self, ReadError> {
        let rest = match &tree.value {
            Value::Map(entries) => &entries[..],
            _ if tree.is_null() => &[],
            _ if fields.is_empty() => return Err(tree.unexpected("a mapping, as in `key: value`")),
            _ => return Err(tree.unexpected(&format!("a mapping with keys such as `{}`", fields[0]))),
        };
        Ok(Self { rest, current: None, fields })
    }

    /// Moves to the next key, and returns it as the type spells it.
    #[inline(never)]
    fn advance(&mut self) -> Result<Option<&'a str>, ReadError> {
        self.current = self.rest.split_off_first();
        let Some((key, value)) = self.current else { return Ok(None) };
        // YAML reads `{cpu:500}` as the key `cpu:500` with no value.
        if let Some(text) = key.plain_text()
            && text.contains(':')
            && value.is_null()
        {
            return Err(ReadError::new(format!("unknown key `{text}`; put a space after the colon")));
        }
        Ok(Some(known_spelling(key.text().unwrap_or(""), self.fields)))
    }

    /// An error that has no place yet is about the key being read or, after the last key, about the whole mapping.
    #[inline(never)]
    fn locate(&self, error: ReadError, mapping: &Tree) -> ReadError {
        error.at(self.current.map_or(mapping.place, |(key, _)| key.place))
    }
}

/// Gives an error in a key's value its place and its path.
#[inline(never)]
fn locate_in_value(error: ReadError, key: &Tree, value: &Tree) -> ReadError {
    // A value that was left out has no useful place of its own.
    let place = if value.is_null() { key.place } else { value.place };
    error.at(place).within_key(key.text().unwrap_or(""))
}

impl<'de> de::MapAccess<'de> for Pairs<'_> {
    type Error = ReadError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, ReadError> {
        let Some(name) = self.advance()? else { return Ok(None) };
        seed.deserialize(name.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, ReadError> {
        let (key, value) = self.current.expect("serde reads a key before its value");
        seed.deserialize(value).map_err(|error| locate_in_value(error, key, value))
    }
}
