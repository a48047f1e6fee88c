//! A table that can be exported as CSV, JSON or Markdown. `tables` makes these from results.

use super::{markdown_text, visible};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The names of the columns.
    pub head: Vec<String>,
    /// Each cell is a text, a number, a flag or null.
    pub rows: Vec<Vec<Value>>,
}

impl Table {
    pub fn new<T: Into<String>>(head: impl IntoIterator<Item = T>, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self {
            head: head.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    pub fn csv(&self) -> String {
        self.lines(",", csv_text).map(|line| line + "\r\n").collect()
    }

    /// Returns a list with an object for each row.
    pub fn json(&self) -> String {
        let to_object = |row: &Vec<Value>| Value::Object(self.head.iter().cloned().zip(row.iter().cloned()).collect());
        format!("{:#}\n", Value::Array(self.rows.iter().map(to_object).collect()))
    }

    pub fn markdown(&self) -> String {
        let mut lines: Vec<String> = self.lines(" | ", markdown_text).collect();
        lines.insert(1, vec!["---"; self.head.len()].join(" | "));
        lines.iter().map(|line| format!("| {line} |\n")).collect()
    }

    /// Returns the head and then each row as a line, with every text passed through `escape`.
    fn lines(&self, separator: &str, escape: fn(&str) -> String) -> impl Iterator<Item = String> {
        let head: Vec<String> = self.head.iter().map(|name| escape(name)).collect();
        let cell = move |value: &Value| match value {
            Value::String(text) => escape(text),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        let rows = self.rows.iter().map(move |row| row.iter().map(cell).collect());
        std::iter::once(head).chain(rows).map(move |cells| cells.join(separator))
    }
}

/// Quotes a text. One that a spreadsheet would take for a formula, a number or a date gets an apostrophe in front.
fn csv_text(text: &str) -> String {
    let would_be_converted = text
        .trim_start()
        .starts_with(|c: char| "=+-@".contains(c) || c.is_ascii_digit());
    let apostrophe = if would_be_converted { "'" } else { "" };
    format!("\"{apostrophe}{}\"", visible(text).replace('"', "\"\""))
}
