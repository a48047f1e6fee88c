//! Keeps a stranger's text from steering the terminal.

use std::io::{self, Write};

fn is_wild(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The text on one line, with control characters written out.
pub fn tame(text: &str) -> String {
    let mut tamed = String::with_capacity(text.len());
    for c in text.chars() {
        if is_wild(c) { tamed.extend(c.escape_default()) } else { tamed.push(c) }
    }
    tamed
}

/// Writes one line for people.
pub fn line(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "{}", tame(text.trim_end()))
}

/// Compact JSON that also escapes the control characters which JSON allows raw.
pub struct TameJson;

impl serde_json::ser::Formatter for TameJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if !fragment.contains(is_wild) {
            return out.write_all(fragment.as_bytes());
        }
        fragment
            .chars()
            .try_for_each(|c| if is_wild(c) { write!(out, "\\u{:04x}", c as u32) } else { write!(out, "{c}") })
    }
}
