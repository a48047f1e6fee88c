//! Checks the options that a user or a preset wrote, and stores them as [`Settings`].

use super::registry::Registry;
use crate::format::Setting;
use crate::plugins::formula::Formula;
use crate::policy::{Family, FormulaSetting, OptionKind, Settings, check_number};
use crate::problem::Problem;
use crate::yaml::parse_flag;
use std::collections::BTreeMap;

const MAX_FORMULAS: usize = 16;
const MAX_FORMULA_NAME_BYTES: usize = 40;
const MAX_WEIGHT: f64 = 1000.0;
/// Explanations give a node's total under this name, so no formula may have it.
const NAME_OF_TOTAL: &str = "final";

impl Registry {
    /// Checks the written options, and returns `base` with them set over it.
    pub(super) fn apply(&self, mut base: Settings, written: &BTreeMap<String, Setting>) -> Result<Settings, Problem> {
        for (key, value) in written {
            self.set(&mut base, &key.to_lowercase(), value)
                .map_err(|problem| problem.within(key.as_str()))?;
        }
        Ok(base)
    }

    /// Checks and stores one value. The key is dotted and in lower case.
    fn set(&self, settings: &mut Settings, key: &str, value: &Setting) -> Result<(), Problem> {
        if let Some(option) = self.options().find(|option| option.about().key == key) {
            settings.values.insert(key.into(), option.check(value)?);
            return Ok(());
        }
        match Family::split_key(key) {
            Some((Family::Scorers, name)) => self.set_scorer(settings, name, value),
            Some((family, name)) => self.set_switch(settings, family, name, value),
            None if self.groups().contains(&key) => self.set_group(settings, key, value),
            None => {
                let keys = self.options().map(|option| option.about().key);
                Err(Problem::unknown("option", key, keys.chain(self.groups())))
            }
        }
    }

    /// Returns the keys that hold a mapping: the families of plugins, and the prefixes of dotted options.
    fn groups(&self) -> Vec<&'static str> {
        let mut groups = Family::ALL.map(Family::key).to_vec();
        for option in self.options() {
            if let Some((prefix, _)) = option.about().key.split_once('.')
                && !groups.contains(&prefix)
            {
                groups.push(prefix);
            }
        }
        groups
    }

    /// Reads `group: {name: value}` as `group.name: value`.
    fn set_group(&self, settings: &mut Settings, group: &str, value: &Setting) -> Result<(), Problem> {
        let Setting::Map(members) = value else {
            return Err(Problem::new(format!("`{group}` is a mapping of names, each with its setting")));
        };
        for (name, value) in members {
            let key = format!("{group}.{}", name.to_lowercase());
            self.set(settings, &key, value)
                .map_err(|problem| problem.within(name.as_str()))?;
        }
        Ok(())
    }

    /// Switches a filter or a preference on or off.
    fn set_switch(&self, settings: &mut Settings, family: Family, name: &str, value: &Setting) -> Result<(), Problem> {
        self.require_plugin(family, name)?;
        settings.values.insert(family.key_of(name), OptionKind::Flag.check(value)?);
        Ok(())
    }

    /// Sets the weight of a registered scorer, or defines a formula under a new name.
    fn set_scorer(&self, settings: &mut Settings, name: &str, value: &Setting) -> Result<(), Problem> {
        let WrittenScorer { formula, weight } = WrittenScorer::read(value, self.has_plugin(Family::Scorers, name))?;
        let Some(text) = formula else {
            self.require_plugin(Family::Scorers, name)?;
            settings
                .values
                .insert(Family::Scorers.key_of(name), Setting::Number(weight));
            return Ok(());
        };
        self.check_formula_name(name)?;
        Formula::parse(&text).map_err(|error| Problem::from(error).within("formula"))?;
        settings.formulas.insert(name.into(), FormulaSetting { text, weight });
        if settings.formulas.len() > MAX_FORMULAS {
            return Err(Problem::new(format!("a policy is limited to {MAX_FORMULAS} formulas")));
        }
        Ok(())
    }

    fn check_formula_name(&self, name: &str) -> Result<(), Problem> {
        // Scorers and preferences are columns of one table in an explanation, so their names must differ.
        let is_taken = self.has_plugin(Family::Scorers, name) || self.has_plugin(Family::Preferences, name);
        if is_taken || name == NAME_OF_TOTAL {
            return Err(Problem::new(format!("the name `{name}` is taken; give the formula one of its own")));
        }
        let is_allowed = |character: char| character.is_alphanumeric() || "-_ ".contains(character);
        if name.is_empty() || name.len() > MAX_FORMULA_NAME_BYTES || !name.chars().all(is_allowed) {
            return Err(Problem::new(format!(
                "a scorer's name is up to {MAX_FORMULA_NAME_BYTES} letters, digits, spaces, `-` and `_`"
            )));
        }
        Ok(())
    }

    fn has_plugin(&self, family: Family, name: &str) -> bool {
        self.plugin_names(family)
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    }

    fn require_plugin(&self, family: Family, name: &str) -> Result<(), Problem> {
        if self.has_plugin(family, name) {
            return Ok(());
        }
        let noun = match family {
            Family::Filters => "filter",
            Family::Preferences => "preference",
            Family::Scorers => "scorer",
        };
        Err(Problem::unknown(noun, name, self.plugin_names(family)))
    }
}

/// What a user wrote for one scorer: a weight, a formula, or a mapping with either or both.
struct WrittenScorer {
    formula: Option<String>,
    weight: f64,
}

impl WrittenScorer {
    fn read(value: &Setting, is_registered: bool) -> Result<Self, Problem> {
        match value {
            Setting::Map(mapping) => Self::read_mapping(mapping),
            // Text can be a weight too, because `--set` gives every value as text.
            Setting::Text(text) if !is_registered && check_weight(value).is_err() => {
                Ok(Self { formula: Some(text.trim().into()), weight: 1.0 })
            }
            _ => Ok(Self { formula: None, weight: check_weight(value)? }),
        }
    }

    fn read_mapping(mapping: &BTreeMap<String, Setting>) -> Result<Self, Problem> {
        const KEYS: [&str; 2] = ["formula", "weight"];
        if let Some(key) = mapping.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(Problem::unknown("key", key, KEYS).within(key.as_str()));
        }
        let weight = match mapping.get("weight") {
            Some(weight) => check_weight(weight).map_err(|problem| problem.within("weight"))?,
            None => 1.0,
        };
        Ok(Self { formula: mapping.get("formula").map(Setting::to_text), weight })
    }
}

/// Reads a scorer's weight. `true` means 1, and `false` means 0, which is off.
fn check_weight(value: &Setting) -> Result<f64, Problem> {
    let text = value.to_text();
    match parse_flag(&text) {
        Some(true) => Ok(1.0),
        Some(false) => Ok(0.0),
        None => check_number(&text, -MAX_WEIGHT, MAX_WEIGHT, false),
    }
}
