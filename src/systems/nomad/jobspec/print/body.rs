//! Writes the syntax of HCL: keys, blocks and quoted text. It knows nothing about jobs.

use crate::limits;
use crate::model::Millis;
use std::fmt::Display;

/// The units of a duration, from the longest, each with its milliseconds. Nomad has none longer than the hour.
const DURATION_UNITS: [(&str, u64); 3] = [("h", 3_600_000), ("m", 60_000), ("s", 1000)];

/// The lines inside one block. A key is written only if its value is not the default.
#[derive(Default)]
pub struct Body {
    lines: Vec<String>,
}

impl Body {
    /// Adds a line as it is.
    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Adds a key whose value needs no quotes.
    pub fn key<T: Display + PartialEq>(&mut self, key: &str, value: T, default: T) {
        if value != default {
            self.line(format!("{key} = {value}"));
        }
    }

    pub fn text(&mut self, key: &str, value: &str, default: &str) {
        self.key(key, quoted(value), quoted(default));
    }

    pub fn texts(&mut self, key: &str, values: &[String], defaults: &[String]) {
        self.key(key, list(values), list(defaults));
    }

    pub fn duration(&mut self, key: &str, value: Millis, default: Millis) {
        self.text(key, &duration_text(value), &duration_text(default));
    }

    /// Adds a block that has no label, unless it would be empty.
    pub fn block(&mut self, kind: &str, fill: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        fill(&mut inner);
        if !inner.is_empty() {
            self.nest(kind, inner);
        }
    }

    /// Adds a block that has a label, even if it is empty.
    pub fn labelled_block(&mut self, kind: &str, label: &str, fill: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        fill(&mut inner);
        self.nest(&format!("{kind} {}", escaped(label)), inner);
    }

    fn nest(&mut self, header: &str, inner: Self) {
        match inner.lines.as_slice() {
            [] => self.line(format!("{header} {{}}")),
            // HCL allows a block on one line only if it holds a single key, and no block.
            [only] if !only.ends_with('}') => self.line(format!("{header} {{ {only} }}")),
            lines => {
                self.line(format!("{header} {{"));
                for line in lines {
                    self.line(format!("  {line}"));
                }
                self.line("}");
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn into_text(self) -> String {
        self.lines.join("\n") + "\n"
    }
}

/// Writes a duration in the longest unit that divides it.
fn duration_text(Millis(millis): Millis) -> String {
    let dividing_unit = DURATION_UNITS.into_iter().find(|(_, length)| millis % length == 0);
    let (unit, length) = dividing_unit.unwrap_or(("ms", 1));
    format!("{}{unit}", millis / length)
}

fn list(texts: &[String]) -> String {
    let items: Vec<String> = texts.iter().map(|text| quoted(text)).collect();
    format!("[{}]", items.join(", "))
}

fn quoted(text: &str) -> String {
    if is_node_reference(text) {
        format!("\"{text}\"")
    } else {
        escaped(text)
    }
}

/// Returns whether the text is one plain reference such as `${meta.rack}`. The reader leaves such a text as it is.
fn is_node_reference(text: &str) -> bool {
    let inner = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let Some((root, path)) = inner.and_then(|inner| inner.split_once('.')) else {
        return false;
    };
    matches!(root, "node" | "attr" | "meta" | "device")
        && path.split('.').all(is_identifier)
        && path.len() < limits::NAME_BYTES
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || character == '_' || character == '-')
}

/// Quotes a text so that nothing in it is read as an interpolation or a directive.
fn escaped(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace("${", "\\u0024{").replace("%{", "\\u0025{")
}
