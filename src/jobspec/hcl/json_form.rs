//! Turns HCL's JSON form into its usual form, with everything on the line where it was.

use crate::jobspec::Fallible;
use crate::jobspec::json::Json;
use crate::jobspec::schema::{JOB, Shape};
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
            let entries = map.iter().map(|(key, value)| format!("{} = {}", quoted(key), expression(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        // Quotes inside an interpolation are not escaped in the usual form.
        String(text) if text.starts_with("${") && text.ends_with('}') && !text.contains('\n') => format!("\"{text}\""),
        _ => json.to_string(),
    }
}
