//! Keeps a stranger's text from steering the terminal.

use crate::api::{is_invisible, visible};
use std::io::{self, Write};

/// Writes one line for people.
pub fn line(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "{}", visible(text.trim_end()))
}

/// Compact JSON that also escapes the control characters which JSON allows raw.
pub struct TameJson;

impl serde_json::ser::Formatter for TameJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if !fragment.contains(is_invisible) {
            return out.write_all(fragment.as_bytes());
        }
        fragment
            .chars()
            .try_for_each(|c| if is_invisible(c) { write!(out, "\\u{:04x}", c as u32) } else { write!(out, "{c}") })
    }
}
