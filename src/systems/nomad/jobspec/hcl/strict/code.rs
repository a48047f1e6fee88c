//! Scans blocks and expressions. Strict HCL has one key to a line, and only identifiers as a block's keys.

use super::Inside::{Body, Brackets, Quotes};
use super::Statement::{Header, NotStarted, Value};
use super::{Inside, PLACEHOLDER_PREFIX, Scanner, Statement, first_line};
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::limits::MAX_SIBLINGS;
use crate::systems::nomad::jobspec::notes::problem;

impl<'a> Scanner<'a> {
    /// Scans one piece of code. `next` is the first character of the remaining input.
    pub(super) fn scan_code(&mut self, next: char) -> Fallible<()> {
        if next == '#' || self.rest.starts_with("//") {
            self.replace(first_line(self.rest).len(), "");
        } else if self.rest.starts_with("/*") {
            self.skip_block_comment()?;
        } else if next.is_whitespace() {
            self.scan_white_space(next);
        } else {
            self.scan_token(next)?;
        }
        Ok(())
    }

    fn skip_block_comment(&mut self) -> Fallible<()> {
        let after_opening = &self.rest["/*".len()..];
        let length = after_opening
            .find("*/")
            .ok_or_else(|| problem(self.line(), "this comment is not closed"))?;
        self.replace("/*".len() + length + "*/".len(), " ");
        Ok(())
    }

    fn scan_white_space(&mut self, next: char) {
        match (next, self.current.inside) {
            ('\n', Body(Header)) if self.rest.trim_start().starts_with('{') => {
                self.note_hcl1("a `{` on the line after its block's name");
                self.replace(self.rest.len() - self.rest.trim_start().len(), " ");
            }
            ('\n', Body(statement)) => {
                if statement == Value && self.current.line == self.line() {
                    self.note_hcl1("a key on the first line of a longer block");
                }
                self.end_statement();
            }
            (' ' | '\t', Body(Value)) if starts_with_key(&self.rest[1..]) && self.output_ends_with_value() => {
                self.note_hcl1("a second key on one line");
                self.end_statement();
            }
            ('\n', _) => self.copy(1),
            _ => self.replace(next.len_utf8(), " "),
        }
    }

    /// The order of the arms matters: the cases for a body or a map come before those for any bracket.
    fn scan_token(&mut self, next: char) -> Fallible<()> {
        match (next, self.current.inside) {
            (',', Body(_)) => {
                self.note_hcl1("a comma between a block's keys");
                self.end_statement();
            }
            // A block gets lines of its own, because strict HCL allows only one key in a block on one line.
            ('{', Body(NotStarted | Header)) => {
                self.set_statement(NotStarted);
                self.open(Body(NotStarted))?;
                self.replace(1, "{\n");
            }
            ('}', Body(_)) => {
                self.close()?;
                self.replace(1, "\n}\n");
            }
            ('"', Body(NotStarted)) => self.scan_quoted_key()?,
            (_, Body(NotStarted)) if starts_with_key(self.rest) && first_word(self.rest).contains('.') => {
                self.note_hcl1("a key with a dot in it");
                let key = first_word(self.rest);
                self.replace_key(key.len(), key.into());
            }
            ('{', Brackets { closer: '}' }) if self.output_ends_with_value() && !self.output_ends_with_keyword() => {
                self.note_hcl1("a block inside a map");
                // The `{` is scanned again, now as the start of a value.
                self.out.text += "= ";
            }
            ('"', _) => self.copy_opener(Quotes)?,
            ('{', _) => self.copy_opener(Brackets { closer: '}' })?,
            ('[', _) => self.copy_opener(Brackets { closer: ']' })?,
            ('(', _) => self.copy_opener(Brackets { closer: ')' })?,
            ('}' | ']' | ')', Brackets { closer }) => {
                if next != closer {
                    return Err(self.unclosed());
                }
                self.close()?;
                self.copy(1);
            }
            ('<', _) if self.rest.starts_with("<<") => self.open_heredoc()?,
            ('=' | ':', Body(Header) | Brackets { closer: '}' }) => self.scan_assignment()?,
            (_, Body(NotStarted)) => {
                self.set_statement(Header);
                self.copy(next.len_utf8());
            }
            _ => self.copy(next.len_utf8()),
        }
        Ok(())
    }

    /// Records how far the current statement has come. Inside brackets there is none, and this does nothing.
    fn set_statement(&mut self, statement: Statement) {
        if let Body(current) = &mut self.current.inside {
            *current = statement;
        }
    }

    /// Writes a newline in place of the one character that ends a statement.
    fn end_statement(&mut self) {
        self.set_statement(NotStarted);
        self.replace(1, "\n");
    }

    fn copy_opener(&mut self, inside: Inside<'a>) -> Fallible<()> {
        self.open(inside)?;
        self.copy(1);
        Ok(())
    }

    /// Scans the `=` or `:` after a key, and counts the key.
    fn scan_assignment(&mut self) -> Fallible<()> {
        self.current.key_count += 1;
        if self.current.key_count > MAX_SIBLINGS {
            let message = format!("this is past the limit of {MAX_SIBLINGS} keys in one place");
            return Err(problem(self.line(), message));
        }
        self.set_statement(Value);
        self.copy(1);
        Ok(())
    }

    fn scan_quoted_key(&mut self) -> Fallible<()> {
        // A quoted key has the escapes of JSON, so JSON's parser finds its end.
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let Some(Ok(key)) = strings.next() else {
            return Err(problem(self.line(), "this key is not closed"));
        };
        self.note_hcl1("a key in quotes");
        self.replace_key(strings.byte_offset(), key);
        Ok(())
    }

    /// Writes a placeholder for a key that is not an identifier, and that takes the next `bytes` of the input.
    fn replace_key(&mut self, bytes: usize, key: String) {
        self.set_statement(Header);
        self.replace(bytes, &format!("{PLACEHOLDER_PREFIX}{} ", self.out.replaced_keys.len()));
        self.out.replaced_keys.push(key);
    }

    /// Returns whether the last thing written could be the end of a value, and is not an operator or a comma.
    fn output_ends_with_value(&self) -> bool {
        let written = self.out.text.trim_end_matches(' ');
        written.ends_with(|last: char| last.is_alphanumeric() || "_\"])}".contains(last))
    }

    /// In a `for` expression, a map can follow `in` or `if`.
    fn output_ends_with_keyword(&self) -> bool {
        let written = self.out.text.trim_end_matches(' ');
        written.ends_with(" in") || written.ends_with(" if")
    }
}

fn starts_with_key(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '"')
}

/// Returns the unquoted key at the start of the text, with any dots in it.
fn first_word(text: &str) -> &str {
    let ends_word = |character: char| !character.is_alphanumeric() && !"_-.".contains(character);
    text.split(ends_word).next().unwrap_or_default()
}
