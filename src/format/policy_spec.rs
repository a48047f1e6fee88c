//! A policy as a scenario writes it: the name of a preset, and the options that the user changes.
//!
//! Nothing here is checked. The catalog checks a [`PolicySpec`] when it builds a policy from it. The catalog also
//! implements `Default` and `Deserialize` for it, because both need the name of the default preset.

use super::Setting;
use serde::{Serialize, Serializer, ser::SerializeMap};
use std::collections::BTreeMap;

/// A preset and its options. A file has either `policy: NAME` or `policy: {preset: NAME, option: value}`.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicySpec {
    /// The name of the preset, which stands for one real or textbook scheduler.
    pub preset: String,
    /// The options that differ from the preset's, as the file nests and spells them.
    pub options: BTreeMap<String, Setting>,
}

impl PolicySpec {
    /// Returns a preset with no option changed.
    pub fn preset(name: &str) -> Self {
        Self { preset: name.into(), options: BTreeMap::new() }
    }

    /// Reads the mapping form. Returns `None` if the mapping does not name a preset.
    pub(crate) fn from_mapping(mut options: BTreeMap<String, Setting>) -> Option<Self> {
        match remove_any_case(&mut options, "preset")? {
            Setting::Text(preset) => Some(Self { preset, options }),
            _ => None,
        }
    }

    /// Returns an option by its dotted key. The file may nest the key, and may write it in any case.
    pub fn get(&self, key: &str) -> Option<&Setting> {
        get_nested(&self.options, key)
    }

    /// Sets an option by its dotted key. `None` returns the option to its default.
    pub fn set(&mut self, key: &str, value: Option<Setting>) {
        set_nested(&mut self.options, key, value);
    }
}

fn get_any_case<'a>(map: &'a BTreeMap<String, Setting>, name: &str) -> Option<&'a Setting> {
    let name = name.to_lowercase();
    let (_, value) = map.iter().find(|(written, _)| written.to_lowercase() == name)?;
    Some(value)
}

/// Removes every spelling of the name, and returns the value of the last one.
fn remove_any_case(map: &mut BTreeMap<String, Setting>, name: &str) -> Option<Setting> {
    let name = name.to_lowercase();
    let (_, value) = map.extract_if(.., |written, _| written.to_lowercase() == name).last()?;
    Some(value)
}

fn get_nested<'a>(map: &'a BTreeMap<String, Setting>, key: &str) -> Option<&'a Setting> {
    if let Some(value) = get_any_case(map, key) {
        return Some(value);
    }
    let (outer_key, inner_key) = key.split_once('.')?;
    match get_any_case(map, outer_key)? {
        Setting::Map(inner) => get_nested(inner, inner_key),
        _ => None,
    }
}

/// Stores the value in nested form, and leaves no empty mapping behind.
fn set_nested(map: &mut BTreeMap<String, Setting>, key: &str, value: Option<Setting>) {
    remove_any_case(map, key);
    let Some((outer_key, inner_key)) = key.split_once('.') else {
        if let Some(value) = value {
            map.insert(key.into(), value);
        }
        return;
    };
    let mut inner = match remove_any_case(map, outer_key) {
        Some(Setting::Map(inner)) => inner,
        _ => BTreeMap::new(),
    };
    set_nested(&mut inner, inner_key, value);
    if !inner.is_empty() {
        map.insert(outer_key.into(), Setting::Map(inner));
    }
}

impl Serialize for PolicySpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.options.is_empty() {
            return serializer.serialize_str(&self.preset);
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("preset", &self.preset)?;
        for (key, value) in &self.options {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}
