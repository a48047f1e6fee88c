//! A table to export: as CSV, JSON or Markdown.

use serde_json::{Map, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    pub head: Vec<String>,
    /// Cells are text, numbers, flags or null.
    pub rows: Vec<Vec<Value>>,
}

impl Sheet {
    pub fn new<T: Into<String>>(head: impl IntoIterator<Item = T>, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self {
            head: head.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    fn lines(&self) -> impl Iterator<Item = Vec<Value>> {
        [self.head.iter().map(|name| name.as_str().into()).collect()]
            .into_iter()
            .chain(self.rows.iter().cloned())
    }

    /// Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe in front.
    pub fn csv(&self) -> String {
        let cell = |value: &Value| match value {
            Value::String(text) => {
                let tempting = text
                    .trim_start()
                    .starts_with(|c: char| "=+-@".contains(c) || c.is_ascii_digit());
                format!("\"{}{}\"", if tempting { "'" } else { "" }, visible(text).replace('"', "\"\""))
            }
            Value::Null => String::new(),
            other => other.to_string(),
        };
        self.lines()
            .map(|row| row.iter().map(cell).collect::<Vec<_>>().join(",") + "\r\n")
            .collect()
    }

    /// A list with an object for each row.
    pub fn json(&self) -> String {
        let object =
            |row: &Vec<Value>| Value::Object(self.head.iter().cloned().zip(row.iter().cloned()).collect::<Map<_, _>>());
        format!("{:#}\n", Value::Array(self.rows.iter().map(object).collect()))
    }

    pub fn markdown(&self) -> String {
        let cell = |value: &Value| match value {
            Value::String(text) => markdown_text(text),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        let mut lines: Vec<String> = self
            .lines()
            .map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | "))
            .collect();
        lines.insert(1, vec!["---"; self.head.len()].join(" | "));
        lines.iter().map(|line| format!("| {line} |\n")).collect()
    }
}

/// The text on one line, with control characters written out, so that it can steer no terminal.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
    }
    shown
}

pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// Text that stays text in Markdown: no markup, HTML or link comes of it.
pub fn markdown_text(text: &str) -> String {
    let escaped = |c: char| "\\`*_[]<>|#&!~@$".contains(c).then_some('\\').into_iter().chain([c]);
    visible(text)
        .chars()
        .flat_map(escaped)
        .collect::<String>()
        .replace("://", "\\://")
        .replace("www.", "www\\.")
}
