//! Writing to the terminal, which a stranger's text must not steer.

use crate::api::{is_invisible, visible};
use std::io::{self, Write};

/// Writes one line for people.
pub fn line(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "{}", visible(text.trim_end()))
}

/// Writes a warning or an error to standard error, if anyone is reading it.
pub fn tell(kind: &str, text: &str) {
    _ = writeln!(io::stderr(), "{kind}: {}", visible(text));
}

/// Output that goes on when its reader has left, so that a closed pipe cannot hide the exit status.
pub struct Unheeded<W>(pub W);

fn unless_left<T>(outcome: io::Result<T>, as_if_read: T) -> io::Result<T> {
    outcome.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(as_if_read)
        } else {
            Err(error)
        }
    })
}

impl<W: Write> Write for Unheeded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_left(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_left(self.0.flush(), ())
    }
}

/// Compact JSON that also escapes the control characters which JSON allows raw.
pub struct TameJson;

impl serde_json::ser::Formatter for TameJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if !fragment.contains(is_invisible) {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|c| {
            if is_invisible(c) {
                write!(out, "\\u{:04x}", c as u32)
            } else {
                write!(out, "{c}")
            }
        })
    }
}
