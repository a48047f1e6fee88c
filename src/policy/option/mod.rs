//! Typed options. An option is declared once, as a constant, and a plugin's constructor reads it by that constant.
//!
//! ```
//! use placeground::policy::{About, FlagOption, Settings};
//!
//! const STRICT: FlagOption = FlagOption { about: About::new("strict", "Strict", "Allows no excess."), default: true };
//!
//! let is_strict: bool = Settings::default().get(&STRICT);
//! assert!(is_strict);
//! ```

mod info;
mod types;

pub(crate) use info::check_number;
pub use info::{OptionInfo, OptionKind};
pub use types::{ChoiceOption, DocumentOption, FlagOption, NumberOption, NumberValue, OrderOption, TextOption};

use crate::format::Setting;
use crate::problem::Problem;
use std::collections::BTreeMap;

/// What every option has, whatever its type.
#[derive(Clone, Copy)]
pub struct About {
    pub(crate) key: &'static str,
    label: &'static str,
    help: &'static str,
    pub(crate) position: u16,
}

impl About {
    /// Describes an option. `key` is in lower case, and a dot in it lets a file nest the option under a group.
    /// `label` and `help` are for the page's form.
    pub const fn new(key: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { key, label, help, position: u16::MAX }
    }

    /// Sets the option's place in forms and messages, across all systems. An option with no position comes last.
    pub const fn at(self, position: u16) -> Self {
        Self { position, ..self }
    }

    /// Returns the description that the page gets.
    pub(crate) fn info(&self, kind: OptionKind, default: Option<Setting>) -> OptionInfo {
        OptionInfo {
            key: self.key.into(),
            label: self.label.into(),
            help: self.help.into(),
            kind,
            default,
        }
    }
}

/// An option as the catalog sees it: something to list and to check.
pub trait PolicyOption {
    fn about(&self) -> &About;

    /// Returns the values that the option accepts.
    fn kind(&self) -> OptionKind;

    /// Returns the default as a file would write it, or `None` if no value means the same as leaving it out.
    fn default_setting(&self) -> Option<Setting>;

    /// Checks what the user wrote, and returns it in its one standard form.
    fn check(&self, written: &Setting) -> Result<Setting, Problem> {
        self.kind().check(written)
    }

    /// For a [`DocumentOption`], reads the document and returns the other options that it sets.
    fn implied_settings(&self, _document: &str) -> Option<Result<ImpliedSettings, Problem>> {
        None
    }
}

/// An option as a plugin sees it: something with a typed value.
pub trait TypedOption: PolicyOption {
    type Value;

    /// Converts a setting that has passed [`PolicyOption::check`]. `None` gives the default.
    fn value(&self, checked: Option<&Setting>) -> Self::Value;
}

/// What a pasted document means in terms of ordinary options.
pub struct ImpliedSettings {
    /// The options that the document sets, by dotted key. They override the preset, and the user's own override them.
    pub settings: BTreeMap<String, Setting>,
    /// What the document asks for that is not modelled.
    pub warnings: Vec<String>,
}
