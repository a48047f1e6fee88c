//! Estimates what a function call will cost, before it is made.
//!
//! Most functions make a result no larger than their arguments, which are already paid for. A few can multiply the
//! size, and those must be refused before they fill the memory.

use super::format::MAX_WIDTH;
use crate::systems::nomad::jobspec::value::{VALUE_BYTES, Value};

/// In a regular expression's search, reading this many bytes of text costs as much as making one.
const SCANNED_BYTES_PER_BYTE: usize = 8;
/// What one byte of a regular expression costs at each position of the text.
const COST_PER_PATTERN_BYTE: usize = 64;

/// Returns an upper bound on the bytes that a call makes, or on its work, beyond reading its arguments.
pub fn cost(name: &str, arguments: &[Value]) -> usize {
    let text_at = |index: usize| match arguments.get(index) {
        Some(Value::Text(text)) => text.as_str(),
        _ => "",
    };
    match name {
        "replace" => replace_cost(text_at(0), text_at(1), text_at(2)),
        "regex_replace" => regex_replace_cost(text_at(0), text_at(1), text_at(2)),
        "join" => join_cost(text_at(0), arguments),
        "split" => split_cost(text_at(0), text_at(1)),
        "indent" => indent_cost(arguments.first(), text_at(1)),
        "format" => format_cost(text_at(0), arguments),
        "formatlist" => formatlist_cost(text_at(0), arguments),
        "setproduct" => setproduct_cost(arguments),
        _ => 0,
    }
}

/// A value that is not a list counts as one item.
fn item_count(value: &Value) -> usize {
    value.items_or_self().len()
}

fn total_size(arguments: &[Value]) -> usize {
    arguments.iter().map(Value::size).sum()
}

fn replace_cost(text: &str, old: &str, new: &str) -> usize {
    text.matches(old).count().saturating_mul(new.len())
}

/// At worst, the pattern matches at every position, and each search reads all of the text.
fn regex_replace_cost(text: &str, pattern: &str, replacement: &str) -> usize {
    let cost_per_match =
        text.len() / SCANNED_BYTES_PER_BYTE + COST_PER_PATTERN_BYTE * pattern.len() + replacement.len();
    (text.len() + 1).saturating_mul(cost_per_match)
}

fn join_cost(separator: &str, arguments: &[Value]) -> usize {
    let items: usize = arguments.iter().map(item_count).sum();
    items.saturating_mul(separator.len())
}

fn split_cost(separator: &str, text: &str) -> usize {
    text.matches(separator).count().saturating_mul(VALUE_BYTES)
}

fn indent_cost(spaces: Option<&Value>, text: &str) -> usize {
    let spaces = spaces.and_then(|spaces| spaces.number().ok()).unwrap_or(0.0);
    // The indent is made once even for a text of one line.
    let lines = text.matches('\n').count().max(1);
    lines.saturating_mul(spaces as usize)
}

/// At worst, every verb prints the largest argument, with the most padding.
fn format_cost(pattern: &str, arguments: &[Value]) -> usize {
    pattern
        .matches('%')
        .count()
        .saturating_mul(total_size(arguments) + MAX_WIDTH)
}

/// The arguments that are not lists are copied and printed again for each item of the lists.
fn formatlist_cost(pattern: &str, arguments: &[Value]) -> usize {
    let scalars = arguments.iter().filter(|argument| argument.items().is_err());
    let scalar_bytes: usize = scalars.map(Value::size).sum();
    let cost_per_item = pattern.matches('%').count().saturating_mul(scalar_bytes) + scalar_bytes;
    let items = arguments.iter().map(item_count).max().unwrap_or(0);
    format_cost(pattern, arguments).saturating_add(items.saturating_mul(cost_per_item))
}

fn setproduct_cost(arguments: &[Value]) -> usize {
    let lengths = arguments.iter().map(|argument| item_count(argument).max(1));
    lengths.fold(total_size(arguments), usize::saturating_mul)
}
