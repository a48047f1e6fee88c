//! Writes YAML as a person would: short things on one line, long texts as blocks.

use super::parse_flag;
use serde_json::Value;

const WIDTH: usize = 110;

/// `key: value`, indented, with a line break at its end.
pub fn entry(key: &str, value: &Value, indent: usize) -> String {
    let head = format!("{:indent$}{}:", "", scalar(key, true));
    let one_line = flow(value, false).filter(|flow| head.len() + flow.len() < WIDTH);
    match (value, one_line) {
        (Value::Array(items), _) if indent == 0 && !items.is_empty() => items_under(head, items, indent),
        (_, Some(flow)) => format!("{head} {flow}\n"),
        (Value::Object(map), None) => map.iter().fold(head + "\n", |text, (k, v)| text + &entry(k, v, indent + 2)),
        (Value::Array(items), None) if items.iter().any(Value::is_object) => items_under(head, items, indent),
        (Value::String(text), None) if is_block(text) => {
            let line =
                |line: &str| format!("{:width$}{line}\n", "", width = if line.is_empty() { 0 } else { indent + 2 });
            let chomp = if text.ends_with('\n') { "" } else { "-" };
            format!("{head} |{chomp}\n{}", text.lines().map(line).collect::<String>())
        }
        (_, None) => format!("{head} {}\n", flow(value, false).unwrap_or_else(|| json(value))),
    }
}

/// `- value`, indented. A mapping that holds only scalars and small things stays on one line if it is `flat`.
pub fn item(value: &Value, indent: usize, flat: bool) -> String {
    match (value, flow(value, false).filter(|flow| flat && indent + flow.len() < WIDTH)) {
        (Value::Object(map), None) if !map.is_empty() => {
            let text: String = map.iter().map(|(key, value)| entry(key, value, indent + 2)).collect();
            format!("{:indent$}- {}", "", &text[indent + 2..])
        }
        (_, one_line) => format!("{:indent$}- {}\n", "", one_line.unwrap_or_else(|| json(value))),
    }
}

fn items_under(head: String, items: &[Value], indent: usize) -> String {
    let flat = head != "steps:";
    items
        .iter()
        .fold(head + "\n", |text, value| text + &item(value, indent + 2, flat))
}

/// The value on one line, unless it holds a text that is better as a block.
fn flow(value: &Value, nested: bool) -> Option<String> {
    Some(match value {
        Value::String(text) if is_block(text) => return None,
        Value::String(text) => scalar(text, nested),
        Value::Array(items) => {
            format!(
                "[{}]",
                items
                    .iter()
                    .map(|it| flow(it, true))
                    .collect::<Option<Vec<_>>>()?
                    .join(", ")
            )
        }
        Value::Object(map) => {
            let entries = map
                .iter()
                .map(|(key, value)| Some(format!("{}: {}", scalar(key, true), flow(value, true)?)));
            format!("{{{}}}", entries.collect::<Option<Vec<_>>>()?.join(", "))
        }
        other => other.to_string(),
    })
}

/// Whether the text has several lines and reads back unchanged from a literal block.
fn is_block(text: &str) -> bool {
    text.trim_end().contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.strip_suffix('\n').unwrap_or(text).ends_with(char::is_whitespace)
        && !text.contains(|c| needs_escape(c) && c != '\n' && c != '\t')
}

fn needs_escape(c: char) -> bool {
    // Marks of direction would reorder what a terminal or an editor shows.
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Bare where no YAML reader would take it for anything but that text, and quoted otherwise.
fn scalar(text: &str, nested: bool) -> String {
    let tame = |c: char| c.is_alphanumeric() || " _-./()'?!;=+*%".contains(c) || !nested && c == ',';
    let duration = text.starts_with(|c: char| c.is_ascii_digit())
        && text.ends_with(['s', 'm', 'h', 'd'])
        && !text.starts_with("0x");
    let bare = (text.starts_with(char::is_alphabetic) || duration)
        && text.chars().all(tame)
        && !text.ends_with(' ')
        && !(nested && text.contains('?'))
        && parse_flag(text).is_none()
        && !text.eq_ignore_ascii_case("null");
    if bare { text.into() } else { json(&text.into()) }
}

fn json(value: &Value) -> String {
    escape(&value.to_string(), needs_escape)
}

/// Writes the chosen characters of JSON text as `\uXXXX`.
pub fn escape(json: &str, chosen: impl Fn(char) -> bool) -> String {
    json.chars()
        .map(|it| {
            if chosen(it) {
                format!("\\u{:04x}", u32::from(it))
            } else {
                it.into()
            }
        })
        .collect()
}
