//! Scans quoted text and heredocs.

use super::{Inside, Scanner, first_line};
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::notes::problem;

/// The words that may follow `%{`.
const DIRECTIVES: [&str; 5] = ["if", "else", "endif", "for", "endfor"];

impl Scanner<'_> {
    /// Scans one piece of text. `next` is the first character of the remaining input.
    pub(super) fn scan_text(&mut self, next: char) -> Fallible<()> {
        let after_next = &self.rest[next.len_utf8()..];
        match (next, self.current.inside) {
            ('\n', Inside::Heredoc { marker }) if first_line(after_next).trim() == marker => {
                self.copy(1);
                self.replace(first_line(self.rest).len(), &self.own_marker());
                self.close()?;
            }
            ('\n', Inside::Quotes) => return Err(self.unclosed()),
            ('"', Inside::Quotes) => {
                self.close()?;
                self.copy(1);
            }
            ('\\', Inside::Quotes) if after_next.starts_with(['"', '\\']) => self.copy(2),
            // A doubled sign is an escape, and opens no code.
            _ if self.rest.starts_with("$${") || self.rest.starts_with("%%{") => self.copy(3),
            ('$' | '%', _) if after_next.starts_with('{') => self.scan_code_opener(next)?,
            _ => self.copy(next.len_utf8()),
        }
        Ok(())
    }

    /// Scans a `${` or a `%{`.
    fn scan_code_opener(&mut self, sign: char) -> Fallible<()> {
        if is_for_another_program(sign, &self.rest[2..]) {
            self.note_hcl1("a `${` or `%{` that is meant for another program, with its first sign not doubled");
            self.replace(2, &format!("{sign}{sign}{{"));
        } else {
            self.open(Inside::Brackets { closer: '}' })?;
            self.copy(2);
        }
        Ok(())
    }

    /// Scans the `<<MARKER` or `<<-MARKER` that opens a heredoc.
    pub(super) fn open_heredoc(&mut self) -> Fallible<()> {
        let opening = first_line(self.rest);
        let marker = opening["<<".len()..].trim_start_matches('-').trim_end();
        let is_allowed = |character: char| character.is_alphanumeric() || character == '_' || character == '-';
        if marker.is_empty() || !marker.chars().all(is_allowed) {
            return Err(problem(self.line(), "a heredoc opens with `<<MARKER` at the end of a line"));
        }
        // An empty heredoc is written as an empty string.
        let next_line = self.rest.get(opening.len() + 1..).map(first_line);
        if let Some(closing) = next_line.filter(|line| line.trim() == marker) {
            self.replace(opening.len() + 1 + closing.len(), "\"\"");
            return Ok(());
        }
        self.open(Inside::Heredoc { marker })?;
        let dash = if opening.starts_with("<<-") { "-" } else { "" };
        self.replace(opening.len(), &format!("<<{dash}{}", self.own_marker()));
        Ok(())
    }

    /// Returns the marker that replaces the user's for the current heredoc.
    ///
    /// The parser ends a heredoc at any line that only starts with its marker. So the marker must be a text that no
    /// line starts with, and one heredoc inside another must have a different one.
    fn own_marker(&self) -> String {
        format!("END_OF_HEREDOC_AT_DEPTH_{}_", self.outer.len())
    }
}

/// Returns whether the text after `${` or `%{` is not HCL, such as a shell's `${PORT:-80}` or curl's `%{http_code}`.
fn is_for_another_program(sign: char, inner: &str) -> bool {
    let inner = inner.trim_start_matches(['~', ' ', '\t', '\n']);
    let after_word = inner.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '_');
    let word = &inner[..inner.len() - after_word.len()];
    if sign == '%' {
        return !DIRECTIVES.contains(&word);
    }
    let has_shell_operator = after_word.starts_with([':', '#', '@', '^', ',']) || after_word.starts_with("[@]");
    // `%` and `/` are operators of HCL too. They are taken as a shell's only after a name like a shell variable's.
    let starts_with_capital = word.starts_with(|first: char| first.is_ascii_uppercase());
    has_shell_operator || (starts_with_capital && after_word.starts_with(['%', '/']))
}
