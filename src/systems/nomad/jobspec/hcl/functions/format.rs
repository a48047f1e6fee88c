//! `format()` and `formatlist()`. Their patterns follow Go's `Printf`: `%[flags][width][.precision][[n]]verb`.

use super::CallResult;
use crate::systems::nomad::jobspec::value::Value;

/// The largest width, and the largest precision, that a verb may have.
pub const MAX_WIDTH: usize = 256;
const DEFAULT_PRECISION: usize = 6;
/// The verbs to which the flag `+` adds a sign.
const SIGNED_VERBS: &str = "dfegEG";

pub fn format(pattern: &str, arguments: &[Value]) -> Result<String, String> {
    let mut out = String::new();
    let mut rest = pattern;
    let mut next_argument = 0;
    while let Some((literal, after_percent)) = rest.split_once('%') {
        out += literal;
        let is_verb = |character: char| character.is_ascii_alphabetic() || character == '%';
        let verb_offset = after_percent.find(is_verb).ok_or("has a `%` with no verb")?;
        let mut options = &after_percent[..verb_offset];
        let verb = char::from(after_percent.as_bytes()[verb_offset]);
        rest = &after_percent[verb_offset + 1..];
        if verb == '%' {
            out.push('%');
            continue;
        }
        // `[n]` chooses an argument by its number, counted from 1. Later verbs go on from there.
        if let Some((before, number)) = options.strip_suffix(']').and_then(|options| options.split_once('[')) {
            let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            next_argument = index.ok_or("has a bad `[n]`")?;
            options = before;
        }
        let value = arguments.get(next_argument).ok_or("has more verbs than values")?;
        out += &Directive::parse(verb, options)?.apply(value)?;
        next_argument += 1;
    }
    Ok(out + rest)
}

/// Formats the pattern once for each item of the lists among the arguments. Any other argument is used every time.
pub fn format_list(pattern: &str, arguments: &[Value]) -> CallResult {
    let mut lengths = arguments
        .iter()
        .filter_map(|argument| argument.items().ok())
        .map(<[Value]>::len);
    let length = lengths.next().unwrap_or(1);
    if lengths.any(|other| other != length) {
        return Err("needs lists of one length".into());
    }
    let mut texts = Vec::new();
    for index in 0..length {
        let value_at_index = |argument: &Value| argument.items().map_or(argument, |items| &items[index]).clone();
        let values: Vec<Value> = arguments.iter().map(value_at_index).collect();
        texts.push(Value::Text(format(pattern, &values)?));
    }
    Ok(Value::List(texts))
}

/// One `%…` of a pattern.
struct Directive<'a> {
    verb: char,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
}

impl<'a> Directive<'a> {
    /// `options` is the text between the `%` and the verb.
    fn parse(verb: char, options: &'a str) -> Result<Self, String> {
        let sizes = options.trim_start_matches(['+', '-', '#', ' ', '0']);
        let flags = &options[..options.len() - sizes.len()];
        match sizes.split_once('.') {
            Some((width, precision)) => Ok(Self {
                verb,
                flags,
                width: parse_size(width)?,
                precision: Some(parse_size(precision)?),
            }),
            None => Ok(Self { verb, flags, width: parse_size(sizes)?, precision: None }),
        }
    }

    fn apply(&self, value: &Value) -> Result<String, String> {
        Ok(self.pad(&self.render(value)?))
    }

    fn render(&self, value: &Value) -> Result<String, String> {
        let decimals = self.precision.unwrap_or(DEFAULT_PRECISION);
        Ok(match self.verb {
            'v' if self.flags.contains('#') => value.to_string(),
            'v' => value.text().unwrap_or_else(|_| value.to_string()),
            's' => value.text()?.chars().take(self.precision.unwrap_or(usize::MAX)).collect(),
            'q' => Value::Text(value.text()?).to_string(),
            't' => value.flag()?.to_string(),
            'd' => value.whole()?.to_string(),
            'b' => format!("{:b}", value.whole()?),
            'o' => format!("{:o}", value.whole()?),
            'x' => format!("{:x}", value.whole()?),
            'X' => format!("{:X}", value.whole()?),
            'f' => format!("{:.decimals$}", value.number()?),
            'g' | 'G' => value.number()?.to_string(),
            'e' | 'E' => {
                // Rust writes `1.5e3`, and Go writes `1.5e+03`.
                let text = format!("{:.decimals$e}", value.number()?);
                let (digits, exponent) = text.split_once('e').unwrap_or_default();
                format!("{digits}{}{:+03}", self.verb, exponent.parse().unwrap_or(0))
            }
            _ => return Err("has a verb that it does not know".into()),
        })
    }

    /// Adds the sign and the padding that the flags and the width ask for.
    fn pad(&self, text: &str) -> String {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let sign = if text.starts_with('-') {
            "-"
        } else if self.flags.contains('+') && SIGNED_VERBS.contains(self.verb) {
            "+"
        } else {
            ""
        };
        let padding = self.width.saturating_sub(sign.len() + unsigned.chars().count());
        if self.flags.contains('-') {
            format!("{sign}{unsigned}{}", " ".repeat(padding))
        } else if self.flags.contains('0') {
            format!("{sign}{}{unsigned}", "0".repeat(padding))
        } else {
            format!("{}{sign}{unsigned}", " ".repeat(padding))
        }
    }
}

/// Parses a width or a precision. No digits mean 0.
fn parse_size(digits: &str) -> Result<usize, String> {
    if digits.is_empty() {
        return Ok(0);
    }
    let size = digits.parse().ok().filter(|size| *size <= MAX_WIDTH);
    size.ok_or_else(|| format!("needs a width that is a number, up to the limit of {MAX_WIDTH}"))
}
