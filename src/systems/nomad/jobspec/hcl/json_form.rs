//! Converts HCL's own JSON form into ordinary HCL, so that one evaluator reads both.
//!
//! Everything stays on the line where it was in the JSON, so that messages give the user's line numbers.

use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::json::Json;
use crate::systems::nomad::jobspec::schema::{BlockSchema, JOB};
use serde_json::Value as JsonValue;
use serde_json::value::RawValue;
use std::ops::Range;

/// In this form, a comment is a member with this key.
const COMMENT_KEY: &str = "//";

/// Returns the same jobspec as ordinary HCL.
pub fn from_json_form(json: &Json) -> Fallible<String> {
    let mut writer = Writer { json, text: String::new(), line: 1 };
    for (kind, raw) in json.members(json.root, "job")? {
        match kind.as_str() {
            COMMENT_KEY => {}
            "job" => writer.write_labelled_blocks(&kind, Some(&JOB), raw)?,
            "variable" => writer.write_labelled_blocks(&quoted(&kind), None, raw)?,
            _ => writer.write_blocks(&quoted(&kind), None, raw)?,
        }
    }
    Ok(writer.text)
}

struct Writer<'a, 'b> {
    json: &'b Json<'a>,
    text: String,
    /// The line that `text` has reached.
    line: usize,
}

impl<'a> Writer<'a, '_> {
    /// Writes text on the line where `raw` starts in the JSON.
    fn write_at(&mut self, raw: &RawValue, text: &str) {
        let line = self.json.line(raw).max(self.line);
        self.text += &"\n".repeat(line - self.line);
        self.text += text;
        self.line = line;
    }

    fn members(&self, raw: &'a RawValue, header: &str) -> Fallible<Vec<(String, &'a RawValue)>> {
        let mut members = self.json.members(raw, header)?;
        members.retain(|(key, _)| key != COMMENT_KEY);
        Ok(members)
    }

    /// Writes the blocks of an object that maps labels to bodies, or of a list of such objects.
    fn write_labelled_blocks(&mut self, header: &str, schema: Option<&BlockSchema>, raw: &'a RawValue) -> Fallible<()> {
        for item in Json::items(raw) {
            for (label, body) in self.members(item, header)? {
                self.write_blocks(&format!("{header} {}", quoted(&label)), schema, body)?;
            }
        }
        Ok(())
    }

    /// Writes a block for one body, or for each body in a list. Only the schema tells an inner block from a map.
    fn write_blocks(&mut self, header: &str, schema: Option<&BlockSchema>, raw: &'a RawValue) -> Fallible<()> {
        for body in Json::items(raw) {
            let members = self.members(body, header)?;
            self.write_at(body, &format!("{header} {{"));
            for (key, value) in members {
                match schema.and_then(|schema| schema.block(&key)) {
                    Some(inner) if inner.label_key.is_some() => self.write_labelled_blocks(&key, Some(inner), value)?,
                    Some(inner) => self.write_blocks(&key, Some(inner), value)?,
                    None => self.write_at(value, &attribute(header, &key, &Json::value(value))),
                }
            }
            self.text += "}";
        }
        Ok(())
    }
}

/// Returns `key = value,` for a key of the block with this header.
fn attribute(header: &str, key: &str, value: &JsonValue) -> String {
    let is_type_of_variable = key == "type" && header.starts_with("\"variable\"");
    match value {
        // A type is an expression, though JSON has it in quotes.
        JsonValue::String(type_expression) if is_type_of_variable => {
            format!("type = {},", type_expression.replace('\n', " "))
        }
        _ => format!("{} = {},", quoted(key), expression(value)),
    }
}

fn quoted(text: &str) -> String {
    JsonValue::from(text).to_string()
}

/// Returns the value as an expression of HCL, on one line.
fn expression(value: &JsonValue) -> String {
    match value {
        JsonValue::Array(items) => {
            let items: Vec<String> = items.iter().map(expression).collect();
            format!("[{}]", items.join(","))
        }
        JsonValue::Object(map) => {
            let members: Vec<String> = map
                .iter()
                .map(|(key, value)| format!("{} = {}", quoted(key), expression(value)))
                .collect();
            format!("{{{}}}", members.join(","))
        }
        JsonValue::String(text) => template(text),
        _ => value.to_string(),
    }
}

/// Quotes a JSON string, which is a template. In ordinary HCL, the code inside `${…}` and `%{…}` is not escaped.
fn template(mut text: &str) -> String {
    let mut inner = String::new();
    while let Some(code) = find_code(text) {
        inner += &escaped(&text[..code.start]);
        inner += &text[code.clone()].replace('\n', " ");
        text = &text[code.end..];
    }
    inner += &escaped(text);
    format!("\"{inner}\"")
}

/// Escapes a text as [`quoted`] does, but puts no quotes around it.
fn escaped(text: &str) -> String {
    let quoted = quoted(text);
    quoted[1..quoted.len() - 1].into()
}

/// Returns where the first `${…}` or `%{…}` is.
fn find_code(text: &str) -> Option<Range<usize>> {
    let (opening_brace, _) = text
        .match_indices('{')
        .find(|(offset, _)| ends_with_single_sign(&text[..*offset]))?;
    let mut depth = 0;
    for (offset, character) in text[opening_brace..].char_indices() {
        match character {
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(opening_brace - 1..opening_brace + offset + 1);
        }
    }
    None
}

/// Returns whether the text ends with one `$` or `%`. A doubled sign, as in `$${`, is plain text.
fn ends_with_single_sign(text: &str) -> bool {
    ['$', '%']
        .into_iter()
        .any(|sign| text.strip_suffix(sign).is_some_and(|before| !before.ends_with(sign)))
}
