//! `format()` and `formatlist()`.

use super::Outcome;
use crate::systems::nomad::jobspec::value::Value;

/// The most that a verb may pad to, or have as its precision.
pub const WIDEST: usize = 256;

pub fn format(pattern: &str, arguments: &[Value]) -> Result<String, String> {
    let (mut out, mut rest, mut next) = (String::new(), pattern, 0);
    while let Some((before, after)) = rest.split_once('%') {
        out += before;
        let end = after
            .find(|c: char| c.is_ascii_alphabetic() || c == '%')
            .ok_or("has a `%` with no verb")?;
        let (mut options, verb) = (&after[..end], &after[end..=end]);
        rest = &after[end + 1..];
        if verb == "%" {
            out += "%";
            continue;
        }
        if let Some((plain, position)) = options.strip_suffix(']').and_then(|it| it.split_once('[')) {
            next = position
                .parse::<usize>()
                .ok()
                .and_then(|it| it.checked_sub(1))
                .ok_or("has a bad `[n]`")?;
            options = plain;
        }
        out += &one(verb, options, arguments.get(next).ok_or("has more verbs than values")?)?;
        next += 1;
    }
    Ok(out + rest)
}

fn one(verb: &str, options: &str, value: &Value) -> Result<String, String> {
    let sizes = options.trim_start_matches(['+', '-', '#', ' ', '0']);
    let flags = &options[..options.len() - sizes.len()];
    let size = |digits: &str| match digits.parse::<usize>() {
        Ok(size) if size <= WIDEST => Ok(size),
        Err(_) if digits.is_empty() => Ok(0),
        _ => Err(format!("needs a width that is a number, up to the limit of {WIDEST}")),
    };
    let (width, precision) = match sizes.split_once('.') {
        Some((width, precision)) => (size(width)?, Some(size(precision)?)),
        None => (size(sizes)?, None),
    };
    let text = match verb {
        "v" if flags.contains('#') => value.to_string(),
        "v" => value.text().unwrap_or_else(|_| value.to_string()),
        "s" => value.text()?.chars().take(precision.unwrap_or(usize::MAX)).collect(),
        "q" => Value::Text(value.text()?).to_string(),
        "t" => value.flag()?.to_string(),
        "d" => value.whole()?.to_string(),
        "b" => format!("{:b}", value.whole()?),
        "o" => format!("{:o}", value.whole()?),
        "x" => format!("{:x}", value.whole()?),
        "X" => format!("{:X}", value.whole()?),
        "f" => format!("{:.*}", precision.unwrap_or(6), value.number()?),
        "g" | "G" => value.number()?.to_string(),
        "e" | "E" => {
            let text = format!("{:.*e}", precision.unwrap_or(6), value.number()?);
            let (digits, power) = text.split_once('e').unwrap_or_default();
            format!("{digits}{verb}{:+03}", power.parse().unwrap_or(0))
        }
        _ => return Err("has a verb that it does not know".into()),
    };
    let (sign, text) = match text.strip_prefix('-') {
        Some(digits) => ("-", digits),
        None => (if flags.contains('+') && "dfegEG".contains(verb) { "+" } else { "" }, text.as_str()),
    };
    let gap = width.saturating_sub(sign.len() + text.chars().count());
    Ok(match flags {
        _ if flags.contains('-') => format!("{sign}{text}{}", " ".repeat(gap)),
        _ if flags.contains('0') => format!("{sign}{}{text}", "0".repeat(gap)),
        _ => format!("{}{sign}{text}", " ".repeat(gap)),
    })
}

/// Formats once for each item of the lists among the arguments.
pub fn each(pattern: &str, arguments: &[Value]) -> Outcome {
    let mut lengths = arguments.iter().filter_map(|value| value.items().ok()).map(<[_]>::len);
    let rounds = lengths.next().unwrap_or(1);
    if lengths.any(|length| length != rounds) {
        return Err("needs lists of one length".into());
    }
    let round = |at: usize| {
        let values: Vec<Value> = arguments
            .iter()
            .map(|it| it.items().map_or(it, |items| &items[at]).clone())
            .collect();
        format(pattern, &values).map(Value::Text)
    };
    (0..rounds).map(round).collect::<Result<_, _>>().map(Value::List)
}
