//! The functions that make or take text.

use super::{CallResult, format, non_negative, wrong_count};
use crate::sorting::CollectSorted;
use crate::systems::nomad::jobspec::value::Value;
use base64::{Engine, engine::general_purpose::STANDARD};
use regex_lite::RegexBuilder;
use std::collections::BTreeSet;

pub const NAMES: &str = "base64decode base64encode basename chomp dirname format formatlist indent join jsondecode \
                         jsonencode lower regex_replace replace split strlen strrev substr title trim trimprefix \
                         trimspace trimsuffix upper";

/// The largest that a compiled regular expression may be.
const MAX_REGEX_BYTES: usize = 1 << 15;

pub fn call(name: &str, arguments: &[Value]) -> CallResult {
    match (name, arguments) {
        ("format", [pattern, values @ ..]) => format::format(&pattern.text()?, values).map(Value::Text),
        ("formatlist", [pattern, values @ ..]) => format::format_list(&pattern.text()?, values),
        ("jsonencode", [value]) => Ok(Value::Text(value.to_string())),
        ("indent", [spaces, text]) => Ok(Value::Text(indent(&text.text()?, non_negative(spaces)?))),
        ("join", [separator, lists @ ..]) => join(separator, lists).map(Value::Text),
        ("substr", [text, offset, length]) => Ok(Value::Text(substr(&text.text()?, offset.whole()?, length.whole()?))),
        _ => {
            let texts: Vec<String> = arguments.iter().map(Value::text).collect::<Result<_, _>>()?;
            let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
            call_on_texts(name, &texts)
        }
    }
}

/// Calls a function whose arguments are all text.
fn call_on_texts(name: &str, texts: &[&str]) -> CallResult {
    Ok(match (name, texts) {
        ("lower", [text]) => Value::Text(text.to_lowercase()),
        ("upper", [text]) => Value::Text(text.to_uppercase()),
        ("title", [text]) => Value::Text(title(text)),
        ("chomp", [text]) => text.trim_end_matches(['\n', '\r']).into(),
        ("trimspace", [text]) => text.trim().into(),
        ("trim", [text, characters]) => {
            let characters: BTreeSet<char> = characters.chars().collect_sorted();
            text.trim_matches(|character| characters.contains(&character)).into()
        }
        ("trimprefix", [text, prefix]) => text.strip_prefix(prefix).unwrap_or(text).into(),
        ("trimsuffix", [text, suffix]) => text.strip_suffix(suffix).unwrap_or(text).into(),
        ("strlen", [text]) => text.chars().count().into(),
        ("strrev", [text]) => Value::Text(text.chars().rev().collect()),
        // With an empty separator, Rust's `split` would add an empty item at each end.
        ("split", ["", text]) => Value::List(text.chars().map(|character| Value::Text(character.into())).collect()),
        ("split", [separator, text]) => Value::List(text.split(separator).map(Value::from).collect()),
        ("replace", [text, old, new]) => Value::Text(text.replace(old, new)),
        ("regex_replace", [text, pattern, replacement]) => Value::Text(regex_replace(text, pattern, replacement)?),
        ("basename", [path]) => path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().into(),
        ("dirname", [path]) => dirname(path).into(),
        ("base64encode", [text]) => Value::Text(STANDARD.encode(text)),
        ("base64decode", [text]) => {
            let decoded = STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            Value::Text(decoded.ok_or("needs Base64 that stands for text")?)
        }
        ("jsondecode", [text]) => {
            let json: serde_json::Value = serde_json::from_str(text).map_err(|_| "needs valid JSON")?;
            json.into()
        }
        _ => return Err(wrong_count(texts.len())),
    })
}

/// Indents every line but the first.
fn indent(text: &str, spaces: usize) -> String {
    text.replace('\n', &format!("\n{}", " ".repeat(spaces)))
}

fn join(separator: &Value, lists: &[Value]) -> Result<String, String> {
    let mut items = Vec::new();
    for list in lists {
        items.extend(list.items()?);
    }
    let texts: Vec<String> = items.into_iter().map(Value::text).collect::<Result<_, _>>()?;
    Ok(texts.join(&separator.text()?))
}

/// A negative offset counts from the end, and a negative length takes all the rest.
fn substr(text: &str, offset: i64, length: i64) -> String {
    let start = if offset < 0 {
        offset.saturating_add(text.chars().count() as i64).max(0)
    } else {
        offset
    };
    let start = usize::try_from(start).unwrap_or(usize::MAX);
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    text.chars().skip(start).take(length).collect()
}

/// Puts the first letter of each word in upper case.
fn title(text: &str) -> String {
    let mut titled = String::new();
    let mut starts_word = true;
    for character in text.chars() {
        if starts_word {
            titled.extend(character.to_uppercase());
        } else {
            titled.push(character);
        }
        starts_word = !character.is_alphanumeric() && character != '_';
    }
    titled
}

fn regex_replace(text: &str, pattern: &str, replacement: &str) -> Result<String, String> {
    let compiled = RegexBuilder::new(pattern).size_limit(MAX_REGEX_BYTES).build();
    let regex = compiled.map_err(|error| format!("cannot use its pattern: {error}"))?;
    Ok(regex.replace_all(text, replacement).into())
}

fn dirname(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some(("", _)) => "/",
        Some((folder, _)) => folder,
        None => ".",
    }
}
