//! The description of an option that is sent to the page, and the check of a value against it.

use crate::format::Setting;
use crate::problem::Problem;
use crate::yaml::parse_flag;
use serde::{Deserialize, Serialize};

/// Everything that a form needs to show one option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OptionInfo {
    /// Nested keys are joined by dots, as in `preemption.service`.
    pub key: String,
    pub label: String,
    pub help: String,
    pub kind: OptionKind,
    /// It is `None` if no value means the same as leaving the option out.
    pub default: Option<Setting>,
}

/// The values that an option accepts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OptionKind {
    Flag,
    /// One of these names.
    Choice(Vec<String>),
    /// Some of these names, in an order that the user chooses.
    Order(Vec<String>),
    /// A number from `least` to `most`, both included.
    Number {
        least: f64,
        most: f64,
        whole: bool,
    },
    Text,
    /// A whole file that the user pastes.
    Document,
}

impl OptionKind {
    /// Checks what the user wrote, and returns it in its one standard form.
    ///
    /// Every kind is read from text, because `--set` on the command line gives all values as text.
    pub(crate) fn check(&self, written: &Setting) -> Result<Setting, Problem> {
        let text = written.to_text();
        match self {
            Self::Text => Ok(Setting::Text(text)),
            Self::Document => Ok(Setting::Text(written.as_document())),
            Self::Choice(choices) => check_choice(choices, &text),
            Self::Order(choices) => {
                let items: Result<_, _> = text.split(',').map(|item| check_choice(choices, item)).collect();
                items.map(Setting::List)
            }
            Self::Flag => match parse_flag(&text) {
                Some(flag) => Ok(Setting::Flag(flag)),
                None => Err(Problem::new(format!("expected true or false, found `{text}`"))),
            },
            Self::Number { least, most, whole } => check_number(&text, *least, *most, *whole).map(Setting::Number),
        }
    }
}

/// Returns the choice as the option spells it. The user may write it in any case.
fn check_choice(choices: &[String], text: &str) -> Result<Setting, Problem> {
    let text = text.trim();
    match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text)) {
        Some(choice) => Ok(Setting::Text(choice.clone())),
        None => Err(Problem::unknown("value", text, choices.iter().map(String::as_str))),
    }
}

/// Parses a number from `least` to `most`.
pub(crate) fn check_number(text: &str, least: f64, most: f64, whole: bool) -> Result<f64, Problem> {
    let is_allowed = |number: &f64| (least..=most).contains(number) && (!whole || number.fract() == 0.0);
    text.parse().ok().filter(is_allowed).ok_or_else(|| {
        let expected = if whole { "a whole number" } else { "a number" };
        Problem::new(format!("expected {expected} from {least} to {most}, found `{text}`"))
    })
}
