//! The checked values of a policy's options, and the view of them that a plugin's constructor gets.

use super::TypedOption;
use crate::format::Setting;
use std::{cell::RefCell, collections::BTreeMap};

/// A kind of plugin of which a policy can have many. Each plugin has its own key, such as `filters.ports`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Filters,
    Preferences,
    Scorers,
}

impl Family {
    pub(crate) const ALL: [Self; 3] = [Self::Filters, Self::Preferences, Self::Scorers];

    /// Returns the key under which a policy lists the plugins of this family.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Filters => "filters",
            Self::Preferences => "preferences",
            Self::Scorers => "scorers",
        }
    }

    /// Returns the dotted key of one plugin.
    pub(crate) fn key_of(self, plugin: &str) -> String {
        format!("{}.{plugin}", self.key())
    }

    /// Splits a plugin's dotted key into its family and its name. Returns `None` for any other key.
    pub(crate) fn split_key(key: &str) -> Option<(Self, &str)> {
        let (prefix, name) = key.split_once('.')?;
        let family = Self::ALL.into_iter().find(|family| family.key() == prefix)?;
        Some((family, name))
    }
}

/// A scorer that the user wrote as a formula.
#[derive(Clone)]
pub struct FormulaSetting {
    pub text: String,
    /// A weight of 0 switches the formula off.
    pub weight: f64,
}

/// The values that a preset or a user has set. The catalog checks each value before it stores it here.
#[derive(Clone, Default)]
pub struct Settings {
    /// Options, plugins' switches and scorers' weights, by dotted key in lower case.
    pub(crate) values: BTreeMap<String, Setting>,
    /// The user's own scorers, by name.
    pub(crate) formulas: BTreeMap<String, FormulaSetting>,
}

impl Settings {
    /// Returns the option's value, or its default if it is not set.
    pub fn get<O: TypedOption>(&self, option: &O) -> O::Value {
        option.value(self.values.get(option.about().key))
    }

    /// Returns whether the key has a value here.
    pub(crate) fn is_set(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    /// Returns the name that an option such as `search` is set to, or `None` if it is left at its default.
    pub fn chosen(&self, option: &super::About) -> Option<&str> {
        match self.values.get(option.key)? {
            Setting::Text(name) => Some(name),
            _ => None,
        }
    }

    /// Returns a plugin's weight. It is 0 for a plugin that is off, and 1 for a filter or preference that is on.
    pub(crate) fn weight(&self, family: Family, plugin: &str) -> f64 {
        match self.values.get(&family.key_of(plugin).to_lowercase()) {
            Some(Setting::Flag(true)) => 1.0,
            Some(Setting::Number(weight)) => *weight,
            _ => 0.0,
        }
    }

    /// Returns the name, in lower case, and the weight of each scorer and formula that is on.
    pub fn scorers_in_use(&self) -> Vec<(&str, f64)> {
        let mut scorers = Vec::new();
        for key in self.values.keys() {
            if let Some((Family::Scorers, name)) = Family::split_key(key) {
                scorers.push((name, self.weight(Family::Scorers, name)));
            }
        }
        for (name, formula) in &self.formulas {
            scorers.push((name.as_str(), formula.weight));
        }
        scorers.retain(|(_, weight)| *weight != 0.0);
        scorers
    }
}

/// The options as one plugin's constructor sees them.
///
/// It records which options the constructor asks for. From that record, the page shows a field for each option in
/// use, and the catalog warns about an option that is set but that nothing reads. So a constructor should ask for
/// all of its options every time, whatever their values are.
pub struct Options<'a> {
    settings: &'a Settings,
    keys_read: RefCell<Vec<&'static str>>,
}

impl<'a> Options<'a> {
    pub(crate) fn new(settings: &'a Settings) -> Self {
        Self { settings, keys_read: RefCell::default() }
    }

    /// Returns the option's value, or its default, and records that this plugin reads the option.
    pub fn get<O: TypedOption>(&self, option: &O) -> O::Value {
        let key = option.about().key;
        let mut keys_read = self.keys_read.borrow_mut();
        if !keys_read.contains(&key) {
            keys_read.push(key);
        }
        self.settings.get(option)
    }

    /// Returns all the settings, and records nothing. This is for a plugin that only reports on how others are set.
    pub fn unrecorded(&self) -> &'a Settings {
        self.settings
    }

    /// Returns the keys of the options that the constructor asked for.
    pub(crate) fn into_keys_read(self) -> Vec<&'static str> {
        self.keys_read.into_inner()
    }
}
