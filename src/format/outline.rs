//! The outermost structure of a text, found without parsing it in full.
//!
//! Files are recognised by their outline alone, so that one with a mistake in it still reaches the reader that can
//! name the mistake.

use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The outline of a pasted or dropped text.
pub enum Outline<'a> {
    /// The text begins with `{` or `[`.
    Json(JsonOutline<'a>),
    /// Any other text, such as YAML or HCL.
    Lines(LineOutline<'a>),
}

impl<'a> Outline<'a> {
    /// Returns the outline, or `None` if the text has only blank lines, comments and separators.
    pub fn of(text: &'a str) -> Option<Self> {
        let content = Self::content(text)?;
        if content.starts_with(['{', '[']) {
            JsonOutline::of(content).map(Self::Json)
        } else {
            LineOutline::of(text).map(Self::Lines)
        }
    }

    /// Returns the text from its first word on, past any blank lines and a Markdown fence.
    pub fn content(text: &str) -> Option<&str> {
        let first_line = content_lines(text).next()?.trim_start();
        Some(&text[text.find(first_line)?..])
    }

    /// Returns the text that was outlined.
    pub fn text(&self) -> &'a str {
        match self {
            Self::Json(json) => json.text,
            Self::Lines(lines) => lines.text,
        }
    }
}

/// The outline of one or more JSON documents. They may be broken, or be YAML in braces.
pub struct JsonOutline<'a> {
    text: &'a str,
    /// The first document, if it is a valid object.
    first_object: Option<BTreeMap<String, &'a RawValue>>,
    is_single_object: bool,
}

impl<'a> JsonOutline<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let mut documents = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        let first = documents.next()?.ok();
        let first_object = first.and_then(|first| serde_json::from_str(first.get()).ok());
        let is_single_object = text.starts_with('{') && documents.next().is_none_or(|second| second.is_err());
        Some(Self { text, first_object, is_single_object })
    }

    /// Returns whether the first document has any of these keys at its top. In a list, or in JSON that is broken, a
    /// key counts wherever it stands.
    pub fn has_any_key(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| match &self.first_object {
            Some(object) => object.contains_key(*key),
            None => self.text.contains(&format!("\"{key}\":")) || self.text.contains(&format!("{key}: ")),
        })
    }

    /// Returns whether the text begins with an object, and no valid document follows it.
    pub fn is_single_object(&self) -> bool {
        self.is_single_object
    }
}

/// The outline of a text whose structure shows in its indentation.
pub struct LineOutline<'a> {
    text: &'a str,
    /// The smallest indentation of any line. A pasted text may be indented as a whole.
    margin: usize,
}

impl<'a> LineOutline<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let lines = uncommented_lines(text).filter(|line| !line.starts_with("---"));
        Some(Self { text, margin: lines.map(indentation).min()? })
    }

    /// Returns the lines that are not blank, comments or Markdown fences.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> {
        uncommented_lines(self.text)
    }

    /// Returns those of the lines that are indented the least.
    pub fn outermost_lines(&self) -> impl Iterator<Item = &'a str> {
        self.lines().filter(|line| indentation(line) == self.margin)
    }

    /// Returns whether any outermost line is one of these YAML keys, in any letter case.
    pub fn has_any_key(&self, keys: &[&str]) -> bool {
        self.outermost_lines()
            .filter_map(|line| line.trim().split_once(':'))
            .any(|(written, _)| keys.iter().any(|key| key.eq_ignore_ascii_case(written)))
    }
}

fn content_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("```"))
}

fn uncommented_lines(text: &str) -> impl Iterator<Item = &str> {
    content_lines(text).filter(|line| !line.trim_start().starts_with('#'))
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
