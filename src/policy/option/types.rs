//! The types of option that a system can declare. Each one gives a plugin a value of its own Rust type.

use super::{About, ImpliedSettings, OptionKind, PolicyOption, TypedOption};
use crate::format::Setting;
use crate::problem::Problem;

/// An option that is true or false.
pub struct FlagOption {
    pub about: About,
    pub default: bool,
}

impl PolicyOption for FlagOption {
    fn about(&self) -> &About {
        &self.about
    }

    fn kind(&self) -> OptionKind {
        OptionKind::Flag
    }

    fn default_setting(&self) -> Option<Setting> {
        Some(Setting::Flag(self.default))
    }
}

impl TypedOption for FlagOption {
    type Value = bool;

    fn value(&self, checked: Option<&Setting>) -> bool {
        match checked {
            Some(Setting::Flag(flag)) => *flag,
            _ => self.default,
        }
    }
}

/// Each name that a user can write, with the value that a plugin gets for it.
type Choices<T> = &'static [(&'static str, T)];

fn names_of<T>(choices: Choices<T>) -> Vec<String> {
    choices.iter().map(|(name, _)| name.to_string()).collect()
}

fn value_of<T: Copy>(choices: Choices<T>, checked: &Setting) -> Option<T> {
    let Setting::Text(chosen) = checked else { return None };
    let (_, value) = choices.iter().find(|(name, _)| name == chosen)?;
    Some(*value)
}

/// An option that is one of a few names.
pub struct ChoiceOption<T: 'static> {
    pub about: About,
    /// The first choice is the default.
    pub choices: Choices<T>,
}

impl<T: PartialEq> ChoiceOption<T> {
    /// Returns what a user would write to choose the value.
    pub fn setting_for(&self, value: T) -> Option<Setting> {
        let (name, _) = self.choices.iter().find(|(_, choice)| *choice == value)?;
        Some(Setting::Text(name.to_string()))
    }
}

impl<T> PolicyOption for ChoiceOption<T> {
    fn about(&self) -> &About {
        &self.about
    }

    fn kind(&self) -> OptionKind {
        OptionKind::Choice(names_of(self.choices))
    }

    fn default_setting(&self) -> Option<Setting> {
        let (name, _) = self.choices.first()?;
        Some(Setting::Text(name.to_string()))
    }
}

impl<T: Copy> TypedOption for ChoiceOption<T> {
    type Value = T;

    fn value(&self, checked: Option<&Setting>) -> T {
        let (_, default) = self.choices[0];
        checked
            .and_then(|checked| value_of(self.choices, checked))
            .unwrap_or(default)
    }
}

/// An option that is a list of names, in an order that the user chooses.
pub struct OrderOption<T: 'static> {
    pub about: About,
    /// The default is a list of the first choice alone.
    pub choices: Choices<T>,
}

impl<T> PolicyOption for OrderOption<T> {
    fn about(&self) -> &About {
        &self.about
    }

    fn kind(&self) -> OptionKind {
        OptionKind::Order(names_of(self.choices))
    }

    fn default_setting(&self) -> Option<Setting> {
        let (name, _) = self.choices.first()?;
        Some(Setting::List(vec![Setting::Text(name.to_string())]))
    }
}

impl<T: Copy> TypedOption for OrderOption<T> {
    type Value = Vec<T>;

    fn value(&self, checked: Option<&Setting>) -> Vec<T> {
        let (_, default) = self.choices[0];
        match checked {
            Some(Setting::List(items)) => items.iter().filter_map(|item| value_of(self.choices, item)).collect(),
            _ => vec![default],
        }
    }
}

/// An option that is a number. Its value is a `u32` or an `f64`, or an `Option` of one if it has no default.
pub struct NumberOption<T> {
    pub about: About,
    pub least: f64,
    pub most: f64,
    pub default: T,
}

/// A type that a [`NumberOption`] can have.
pub trait NumberValue: Copy {
    /// Whether the user must give a whole number.
    const IS_WHOLE: bool;

    fn from_number(number: f64) -> Self;

    fn to_number(self) -> Option<f64>;
}

impl NumberValue for f64 {
    const IS_WHOLE: bool = false;

    fn from_number(number: f64) -> Self {
        number
    }

    fn to_number(self) -> Option<f64> {
        Some(self)
    }
}

impl NumberValue for u32 {
    const IS_WHOLE: bool = true;

    fn from_number(number: f64) -> Self {
        number as u32
    }

    fn to_number(self) -> Option<f64> {
        Some(self.into())
    }
}

impl<T: NumberValue> NumberValue for Option<T> {
    const IS_WHOLE: bool = T::IS_WHOLE;

    fn from_number(number: f64) -> Self {
        Some(T::from_number(number))
    }

    fn to_number(self) -> Option<f64> {
        self.and_then(T::to_number)
    }
}

impl<T: NumberValue> PolicyOption for NumberOption<T> {
    fn about(&self) -> &About {
        &self.about
    }

    fn kind(&self) -> OptionKind {
        OptionKind::Number { least: self.least, most: self.most, whole: T::IS_WHOLE }
    }

    fn default_setting(&self) -> Option<Setting> {
        self.default.to_number().map(Setting::Number)
    }
}

impl<T: NumberValue> TypedOption for NumberOption<T> {
    type Value = T;

    fn value(&self, checked: Option<&Setting>) -> T {
        match checked {
            Some(Setting::Number(number)) => T::from_number(*number),
            _ => self.default,
        }
    }
}

/// An option that is short text with a syntax of its own, such as a version.
pub struct TextOption<T> {
    pub about: About,
    pub default: &'static str,
    pub parse: fn(&str) -> Result<T, Problem>,
}

impl<T> PolicyOption for TextOption<T> {
    fn about(&self) -> &About {
        &self.about
    }

    fn kind(&self) -> OptionKind {
        OptionKind::Text
    }

    fn default_setting(&self) -> Option<Setting> {
        Some(Setting::Text(self.default.into()))
    }

    fn check(&self, written: &Setting) -> Result<Setting, Problem> {
        let checked = self.kind().check(written)?;
        (self.parse)(&checked.to_text())?;
        Ok(checked)
    }
}

impl<T> TypedOption for TextOption<T> {
    type Value = T;

    fn value(&self, checked: Option<&Setting>) -> T {
        let text = checked.map_or_else(|| self.default.into(), Setting::to_text);
        (self.parse)(&text).expect("the text was parsed when it was set, and a test parses every default")
    }
}

/// An option that is a whole configuration file of a real scheduler. The file can set other options too.
pub struct DocumentOption<T> {
    pub about: About,
    pub parse: fn(&str) -> Result<T, Problem>,
    /// Returns the other options that the file sets.
    pub implies: fn(T) -> ImpliedSettings,
}

impl<T> PolicyOption for DocumentOption<T> {
    fn about(&self) -> &About {
        &self.about
    }

    fn kind(&self) -> OptionKind {
        OptionKind::Document
    }

    fn default_setting(&self) -> Option<Setting> {
        None
    }

    fn implied_settings(&self, document: &str) -> Option<Result<ImpliedSettings, Problem>> {
        Some((self.parse)(document).map(self.implies))
    }
}

impl<T> TypedOption for DocumentOption<T> {
    type Value = Option<T>;

    /// A file with an error counts as no file. Such a policy never runs, but the page still describes it, so that
    /// the user can correct the file.
    fn value(&self, checked: Option<&Setting>) -> Option<T> {
        (self.parse)(&checked?.as_document()).ok()
    }
}
