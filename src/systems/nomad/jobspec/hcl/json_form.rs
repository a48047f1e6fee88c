//! Turns HCL's JSON form into its usual form, with everything on the line where it was.

use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::json::Json;
use crate::systems::nomad::jobspec::schema::{JOB, Shape};
use serde_json::value::RawValue;

struct Writer<'a, 'b> {
    json: &'b Json<'a>,
    text: String,
    line: usize,
}

pub fn to_hcl(json: &Json) -> Fallible<String> {
    let mut writer = Writer { json, text: String::new(), line: 1 };
    for (kind, part) in json.entries(json.root, "job")? {
        match kind.as_str() {
            "//" => {}
            "job" => writer.blocks(&kind, Some(&JOB), true, part)?,
            _ => writer.blocks(&quoted(&kind), None, kind == "variable", part)?,
        }
    }
    Ok(writer.text)
}

impl<'a> Writer<'a, '_> {
    fn write(&mut self, part: &RawValue, text: &str) {
        let line = self.json.line(part).max(self.line);
        self.text += &"\n".repeat(line - self.line);
        self.text += text;
        self.line = line;
    }

    fn blocks(&mut self, header: &str, shape: Option<&Shape>, labelled: bool, part: &'a RawValue) -> Fallible<()> {
        for item in Json::items(part) {
            let entries = self.json.entries(item, header)?.into_iter().filter(|(key, _)| key != "//");
            if labelled {
                for (label, body) in entries {
                    self.blocks(&format!("{header} {}", quoted(&label)), shape, false, body)?;
                }
                continue;
            }
            self.write(item, &format!("{header} {{"));
            for (key, value) in entries {
                let in_variable = header.starts_with("\"variable\"");
                match (shape.and_then(|shape| shape.block(&key)), Json::value(value)) {
                    (Some(inner), _) => self.blocks(&key, Some(inner), inner.label.is_some(), value)?,
                    (None, serde_json::Value::String(kind)) if in_variable && key == "type" => {
                        self.write(value, &format!("type = {},", kind.replace('\n', " ")));
                    }
                    (None, json) => self.write(value, &format!("{} = {},", quoted(&key), expression(&json))),
                }
            }
            self.text += "}";
        }
        Ok(())
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn expression(json: &serde_json::Value) -> String {
    use serde_json::Value::{Array, Object, String};
    match json {
        Array(items) => format!("[{}]", items.iter().map(expression).collect::<Vec<_>>().join(",")),
        Object(map) => {
            let entries = map
                .iter()
                .map(|(key, value)| format!("{} = {}", quoted(key), expression(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        String(text) => template(text),
        _ => json.to_string(),
    }
}

/// In the usual form, only what is outside `${…}` and `%{…}` is escaped.
fn template(mut text: &str) -> String {
    let escaped = |literal: &str| {
        quoted(literal)
            .strip_prefix('"')
            .and_then(|it| it.strip_suffix('"'))
            .map(String::from)
    };
    let mut written = String::from('"');
    while let Some(code) = first_code(text) {
        written.extend(escaped(&text[..code.start]));
        written += &text[code.clone()].replace('\n', " ");
        text = &text[code.end..];
    }
    written.extend(escaped(text));
    written + "\""
}

/// The first `${…}` or `%{…}` that is not written doubled, as `$${…}`.
fn first_code(text: &str) -> Option<std::ops::Range<usize>> {
    let opens = |before: &str| {
        ["$", "%"]
            .iter()
            .any(|it| before.strip_suffix(it).is_some_and(|rest| !rest.ends_with(it)))
    };
    let brace = text.match_indices('{').map(|(at, _)| at).find(|at| opens(&text[..*at]))?;
    let mut depth = 0;
    let length = text[brace..].find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })?;
    Some(brace - 1..brace + length + 1)
}
