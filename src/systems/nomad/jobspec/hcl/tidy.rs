//! Rewrites the looser syntax of HCL1, and of Nomad's own HCL2, as strict HCL. Bounds nesting on the way.

use super::glance::{first_line, first_word, is_foreign, starts_key};
use crate::limits;
use crate::systems::nomad::jobspec::{Fallible, problem};

/// Stands for a quoted key, with its number after it.
const QUOTED_KEY: &str = "quoted-key--";

/// Strict HCL, and the way back to the text that it came from.
#[derive(Default)]
pub struct Tidied {
    pub text: String,
    /// The first spelling that only HCL1 allows, and its line.
    pub older: Option<(&'static str, usize)>,
    /// Where in `text` each later line of the original begins.
    line_starts: Vec<usize>,
    quoted_keys: Vec<String>,
}

impl Tidied {
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset) + 1
    }

    /// A key as it was written.
    pub fn key<'a>(&'a self, name: &'a str) -> &'a str {
        let number = name
            .strip_prefix(QUOTED_KEY)
            .and_then(|number| number.parse::<usize>().ok());
        number
            .and_then(|number| self.quoted_keys.get(number))
            .map_or(name, String::as_str)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Inside<'a> {
    Body(Statement),
    /// Part of an expression, up to this closing bracket.
    Brackets(char),
    Quotes,
    Heredoc(&'a str),
}

/// How far a body's current statement has come.
#[derive(Clone, Copy, PartialEq)]
enum Statement {
    Awaited,
    Header,
    Value,
}

struct Level<'a> {
    inside: Inside<'a>,
    line: usize,
    entries: usize,
}

struct Scanner<'a> {
    rest: &'a str,
    current: Level<'a>,
    outer: Vec<Level<'a>>,
    out: Tidied,
}

pub fn tidy(text: &str) -> Fallible<Tidied> {
    let current = Level { inside: Inside::Body(Statement::Awaited), line: 0, entries: 0 };
    let mut scanner = Scanner { rest: text, current, outer: Vec::new(), out: Tidied::default() };
    while let Some(next) = scanner.rest.chars().next() {
        match scanner.current.inside {
            Inside::Quotes | Inside::Heredoc(_) => scanner.text(next)?,
            Inside::Body(_) | Inside::Brackets(_) => scanner.code(next)?,
        }
    }
    match scanner.outer.is_empty() {
        true => Ok(scanner.out),
        false => Err(scanner.unclosed()),
    }
}

impl<'a> Scanner<'a> {
    fn line(&self) -> usize {
        self.out.line_starts.len() + 1
    }

    /// Writes `text` in place of the next `bytes`.
    fn replace(&mut self, bytes: usize, text: &str) {
        let (taken, rest) = self.rest.split_at(bytes);
        self.out.text += text;
        self.out
            .line_starts
            .extend(taken.matches('\n').map(|_| self.out.text.len()));
        self.rest = rest;
    }

    fn copy(&mut self, bytes: usize) {
        self.replace(bytes, &self.rest[..bytes]);
    }

    fn older(&mut self, spelling: &'static str) {
        let line = self.line();
        self.out.older.get_or_insert((spelling, line));
    }

    fn open(&mut self, inside: Inside<'a>) -> Fallible<()> {
        let line = self.line();
        if self.outer.len() >= limits::JOBSPEC_DEPTH {
            return Err(problem(line, format!("this is nested past the limit of {} levels", limits::JOBSPEC_DEPTH)));
        }
        self.outer
            .push(std::mem::replace(&mut self.current, Level { inside, line, entries: 0 }));
        Ok(())
    }

    fn close(&mut self) -> Fallible<()> {
        self.current = self
            .outer
            .pop()
            .ok_or_else(|| problem(self.line(), "this bracket closes nothing"))?;
        Ok(())
    }

    fn unclosed(&self) -> crate::problem::Problem {
        let what = match self.current.inside {
            Inside::Body(_) => "block",
            Inside::Brackets(_) => "bracket",
            Inside::Quotes => "quoted text",
            Inside::Heredoc(_) => "heredoc",
        };
        problem(self.current.line, format!("the {what} that opens here is not closed"))
    }

    fn reach(&mut self, statement: Statement) {
        if let Inside::Body(current) = &mut self.current.inside {
            *current = statement;
        }
    }

    fn code(&mut self, next: char) -> Fallible<()> {
        use Statement::{Awaited, Header, Value};
        match (next, self.current.inside) {
            _ if next == '#' || self.rest.starts_with("//") => self.replace(first_line(self.rest).len(), ""),
            _ if self.rest.starts_with("/*") => {
                let end = self.rest[2..].find("*/");
                self.replace(end.ok_or_else(|| problem(self.line(), "this comment is not closed"))? + 4, " ");
            }
            ('\n', Inside::Body(Header)) if self.rest.trim_start().starts_with('{') => {
                self.older("a `{` on the line after its block's name");
                self.replace(self.rest.len() - self.rest.trim_start().len(), " ");
            }
            ('\n' | ',', Inside::Body(statement)) => {
                if next == ',' {
                    self.older("a comma between a block's keys");
                } else if statement == Value && self.current.line == self.line() {
                    self.older("a key on the first line of a longer block");
                }
                self.reach(Awaited);
                self.replace(1, "\n");
            }
            (' ' | '\t', Inside::Body(Value)) if starts_key(&self.rest[1..]) && self.ends_value() => {
                self.older("a second key on one line");
                self.reach(Awaited);
                self.replace(1, "\n");
            }
            _ if next.is_whitespace() => self.replace(next.len_utf8(), if next == '\n' { "\n" } else { " " }),
            ('{', Inside::Body(Awaited | Header)) => {
                self.reach(Awaited);
                self.open(Inside::Body(Awaited))?;
                self.replace(1, "{\n");
            }
            ('}', Inside::Body(_)) => {
                self.close()?;
                self.replace(1, "\n}\n");
            }
            ('"', Inside::Body(Awaited)) => {
                let mut reader = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
                let key = reader.next().and_then(Result::ok);
                self.older("a key in quotes");
                self.odd_key(reader.byte_offset(), key.ok_or_else(|| problem(self.line(), "this key is not closed"))?);
            }
            (_, Inside::Body(Awaited)) if starts_key(self.rest) && first_word(self.rest).contains('.') => {
                self.older("a key with a dot in it");
                self.odd_key(first_word(self.rest).len(), first_word(self.rest).into());
            }
            ('{', Inside::Brackets('}')) if self.ends_value() && !self.ends_keyword() => {
                self.older("a block inside a map");
                self.out.text += "= ";
            }
            ('"' | '{' | '[' | '(', _) => {
                let closer = [('{', '}'), ('[', ']'), ('(', ')')].into_iter().find(|pair| pair.0 == next);
                self.open(closer.map_or(Inside::Quotes, |pair| Inside::Brackets(pair.1)))?;
                self.copy(1);
            }
            ('}' | ']' | ')', Inside::Brackets(closer)) => {
                if next != closer {
                    return Err(self.unclosed());
                }
                self.close()?;
                self.copy(1);
            }
            ('<', _) if self.rest.starts_with("<<") => self.heredoc()?,
            ('=' | ':', Inside::Body(Header) | Inside::Brackets('}')) => {
                self.current.entries += 1;
                if self.current.entries > limits::JOBSPEC_ENTRIES {
                    let message = format!("this is past the limit of {} keys in one place", limits::JOBSPEC_ENTRIES);
                    return Err(problem(self.line(), message));
                }
                self.reach(Value);
                self.copy(1);
            }
            (_, inside) => {
                if inside == Inside::Body(Awaited) {
                    self.reach(Header);
                }
                self.copy(next.len_utf8());
            }
        }
        Ok(())
    }

    /// Writes a stand-in for a key that is not an identifier.
    fn odd_key(&mut self, bytes: usize, key: String) {
        self.reach(Statement::Header);
        self.replace(bytes, &format!("{QUOTED_KEY}{} ", self.out.quoted_keys.len()));
        self.out.quoted_keys.push(key);
    }

    fn ends_value(&self) -> bool {
        self.out
            .text
            .trim_end_matches(' ')
            .ends_with(|c: char| c.is_alphanumeric() || "_\"])}".contains(c))
    }

    fn ends_keyword(&self) -> bool {
        [" in", " if"]
            .iter()
            .any(|keyword| self.out.text.trim_end_matches(' ').ends_with(keyword))
    }

    /// The parser ends a heredoc at any line that merely starts with its marker, so each gets a marker of ours.
    fn heredoc(&mut self) -> Fallible<()> {
        let opening = first_line(self.rest);
        let marker = opening[2..].trim_start_matches('-').trim_end();
        if marker.is_empty() || !marker.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
            return Err(problem(self.line(), "a heredoc opens with `<<MARKER` at the end of a line"));
        }
        let next_line = self.rest.get(opening.len() + 1..).map(first_line);
        if let Some(closing) = next_line.filter(|line| line.trim() == marker) {
            self.replace(opening.len() + 1 + closing.len(), "\"\"");
            return Ok(());
        }
        self.open(Inside::Heredoc(marker))?;
        let dash = if opening.starts_with("<<-") { "-" } else { "" };
        self.replace(opening.len(), &format!("<<{dash}{}", self.marker()));
        Ok(())
    }

    fn marker(&self) -> String {
        format!("END_OF_HEREDOC_AT_DEPTH_{}_", self.outer.len())
    }

    fn text(&mut self, next: char) -> Fallible<()> {
        match (next, self.current.inside) {
            ('\n', Inside::Heredoc(marker)) if first_line(&self.rest[1..]).trim() == marker => {
                self.copy(1);
                self.replace(first_line(self.rest).len(), &self.marker());
                self.close()?;
            }
            ('\n', Inside::Quotes) => return Err(self.unclosed()),
            ('"', Inside::Quotes) => {
                self.close()?;
                self.copy(1);
            }
            ('\\', Inside::Quotes) if self.rest[1..].starts_with(['"', '\\']) => self.copy(2),
            _ if self.rest.starts_with("$${") || self.rest.starts_with("%%{") => self.copy(3),
            ('$' | '%', _) if self.rest[1..].starts_with('{') && is_foreign(next, &self.rest[2..]) => {
                self.older("a `${` or `%{` that is meant for another program, with its first sign not doubled");
                self.replace(2, &format!("{next}{next}{{"));
            }
            ('$' | '%', _) if self.rest[1..].starts_with('{') => {
                self.open(Inside::Brackets('}'))?;
                self.copy(2);
            }
            _ => self.copy(next.len_utf8()),
        }
        Ok(())
    }
}
