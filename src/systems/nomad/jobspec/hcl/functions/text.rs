//! Functions that make or take text.

use super::{Outcome, format, natural, wrong_count};
use crate::systems::nomad::jobspec::value::Value;
use base64::{Engine, engine::general_purpose::STANDARD};
use regex_lite::RegexBuilder;

pub const NAMES: &str = "base64decode base64encode basename chomp dirname format formatlist indent join jsondecode \
                         jsonencode lower regex_replace replace split strlen strrev substr title trim trimprefix \
                         trimspace trimsuffix upper";

pub fn call(name: &str, arguments: &[Value]) -> Outcome {
    Ok(Value::Text(match (name, arguments) {
        ("format", [pattern, rest @ ..]) => format::format(&pattern.text()?, rest)?,
        ("formatlist", [pattern, rest @ ..]) => return format::each(&pattern.text()?, rest),
        ("jsonencode", [value]) => value.to_string(),
        ("indent", [spaces, text]) => text.text()?.replace('\n', &format!("\n{}", " ".repeat(natural(spaces)?))),
        ("join", [separator, lists @ ..]) => {
            let mut texts = Vec::new();
            for list in lists {
                texts.extend(list.items()?.iter().map(Value::text));
            }
            texts.into_iter().collect::<Result<Vec<_>, _>>()?.join(&separator.text()?)
        }
        ("substr", [text, offset, length]) => {
            let (text, offset) = (text.text()?, offset.whole()?);
            let start = if offset < 0 {
                offset.saturating_add(text.chars().count() as i64).max(0)
            } else {
                offset
            };
            let bounded = |count: i64| usize::try_from(count).unwrap_or(usize::MAX);
            text.chars().skip(bounded(start)).take(bounded(length.whole()?)).collect()
        }
        _ => {
            let texts = arguments.iter().map(Value::text).collect::<Result<Vec<_>, _>>()?;
            let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
            return of_texts(name, &texts)?.map_or_else(|| wrong_count(arguments), Ok);
        }
    }))
}

fn of_texts(name: &str, texts: &[&str]) -> Result<Option<Value>, String> {
    let made = Value::Text;
    Ok(Some(match (name, texts) {
        ("lower", [text]) => made(text.to_lowercase()),
        ("upper", [text]) => made(text.to_uppercase()),
        ("title", [text]) => {
            let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
            made(
                words
                    .flat_map(|it| it.chars().take(1).flat_map(char::to_uppercase).chain(it.chars().skip(1)))
                    .collect(),
            )
        }
        ("chomp", [text]) => text.trim_end_matches(['\n', '\r']).into(),
        ("trimspace", [text]) => text.trim().into(),
        ("trim", [text, set]) => {
            let set: std::collections::BTreeSet<char> = set.chars().collect();
            text.trim_matches(|c| set.contains(&c)).into()
        }
        ("trimprefix", [text, prefix]) => text.strip_prefix(prefix).unwrap_or(text).into(),
        ("trimsuffix", [text, suffix]) => text.strip_suffix(suffix).unwrap_or(text).into(),
        ("strlen", [text]) => text.chars().count().into(),
        ("strrev", [text]) => made(text.chars().rev().collect()),
        ("split", ["", text]) => Value::List(text.chars().map(|c| made(c.into())).collect()),
        ("split", [separator, text]) => Value::List(text.split(separator).map(Value::from).collect()),
        ("replace", [text, old, new]) => made(text.replace(old, new)),
        ("regex_replace", [text, pattern, new]) => {
            let pattern = RegexBuilder::new(pattern).size_limit(1 << 15).build();
            made(
                pattern
                    .map_err(|error| format!("cannot use its pattern: {error}"))?
                    .replace_all(text, *new)
                    .into(),
            )
        }
        ("basename", [path]) => path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().into(),
        ("dirname", [path]) => match path.rsplit_once('/') {
            Some(("", _)) => "/".into(),
            Some((folder, _)) => folder.into(),
            None => ".".into(),
        },
        ("base64encode", [text]) => made(STANDARD.encode(text)),
        ("base64decode", [text]) => {
            let decoded = STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            made(decoded.ok_or("needs Base64 that stands for text")?)
        }
        ("jsondecode", [text]) => serde_json::from_str::<serde_json::Value>(text)
            .map_err(|_| "needs valid JSON")?
            .into(),
        _ => return Ok(None),
    }))
}
