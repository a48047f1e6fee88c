//! Rewrites a jobspec as the strict HCL that the parser accepts.
//!
//! Many jobspecs have spellings that only HCL1 or Nomad's own parser allows, such as quoted keys or several keys on
//! one line. A scanner goes through the text once and replaces them. It also limits how deeply the text nests, because
//! the parser is recursive and has no limit of its own.
//!
//! This file has the scanner's state. `code` scans blocks and expressions, and `text` scans quotes and heredocs.

mod code;
mod text;

use crate::problem::Problem;
use crate::systems::nomad::jobspec::Fallible;
use crate::systems::nomad::jobspec::limits::MAX_DEPTH;
use crate::systems::nomad::jobspec::notes::problem;

/// A key that is not an identifier is replaced by this prefix and a number.
const PLACEHOLDER_PREFIX: &str = "quoted-key--";

/// Strict HCL, with the way back to the lines and keys of the text that it came from.
#[derive(Default)]
pub struct StrictHcl {
    pub text: String,
    /// The first spelling that only HCL1 allows, in words, and its line.
    pub first_hcl1_spelling: Option<(&'static str, usize)>,
    /// The offset in `text` of each line of the original, from the second line on.
    line_starts: Vec<usize>,
    /// The keys that placeholders stand for, by their numbers.
    replaced_keys: Vec<String>,
}

impl StrictHcl {
    /// Returns the original's line for an offset in `text`.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset) + 1
    }

    /// Returns a key as the user wrote it. The identifier is one that the parser found, and may be a placeholder.
    pub fn key<'a>(&'a self, identifier: &'a str) -> &'a str {
        let number = identifier
            .strip_prefix(PLACEHOLDER_PREFIX)
            .and_then(|number| number.parse::<usize>().ok());
        number
            .and_then(|number| self.replaced_keys.get(number))
            .map_or(identifier, String::as_str)
    }
}

pub fn rewrite(text: &str) -> Fallible<StrictHcl> {
    let file = Level { inside: Inside::Body(Statement::NotStarted), line: 0, key_count: 0 };
    let mut scanner = Scanner { rest: text, current: file, outer: Vec::new(), out: StrictHcl::default() };
    while let Some(next) = scanner.rest.chars().next() {
        match scanner.current.inside {
            Inside::Quotes | Inside::Heredoc { .. } => scanner.scan_text(next)?,
            Inside::Body(_) | Inside::Brackets { .. } => scanner.scan_code(next)?,
        }
    }
    if !scanner.outer.is_empty() {
        return Err(scanner.unclosed());
    }
    Ok(scanner.out)
}

/// What the scanner is inside.
#[derive(Clone, Copy, PartialEq)]
enum Inside<'a> {
    /// The file itself, or the body of a block.
    Body(Statement),
    /// Brackets of any kind in an expression, or a `${…}` in a text.
    Brackets {
        closer: char,
    },
    Quotes,
    Heredoc {
        marker: &'a str,
    },
}

/// How far the scanner has come in a body's current key or block.
#[derive(Clone, Copy, PartialEq)]
enum Statement {
    NotStarted,
    /// It is in a key, or in a block's kind and labels.
    Header,
    /// It is past a key's `=`.
    Value,
}

/// One level of nesting.
struct Level<'a> {
    inside: Inside<'a>,
    /// The line on which the level opens.
    line: usize,
    key_count: usize,
}

struct Scanner<'a> {
    /// The input that has not been scanned yet.
    rest: &'a str,
    current: Level<'a>,
    /// The levels around the current one. The innermost is last.
    outer: Vec<Level<'a>>,
    out: StrictHcl,
}

impl<'a> Scanner<'a> {
    /// Returns the current line of the input.
    fn line(&self) -> usize {
        self.out.line_starts.len() + 1
    }

    /// Takes the next `bytes` of the input, and writes `text` in their place.
    fn replace(&mut self, bytes: usize, text: &str) {
        let (taken, rest) = self.rest.split_at(bytes);
        self.out.text += text;
        for _ in taken.matches('\n') {
            self.out.line_starts.push(self.out.text.len());
        }
        self.rest = rest;
    }

    /// Writes the next `bytes` of the input as they are.
    fn copy(&mut self, bytes: usize) {
        self.replace(bytes, &self.rest[..bytes]);
    }

    fn note_hcl1(&mut self, spelling: &'static str) {
        let line = self.line();
        self.out.first_hcl1_spelling.get_or_insert((spelling, line));
    }

    fn open(&mut self, inside: Inside<'a>) -> Fallible<()> {
        let line = self.line();
        if self.outer.len() >= MAX_DEPTH {
            return Err(problem(line, format!("this is nested past the limit of {MAX_DEPTH} levels")));
        }
        let enclosing = std::mem::replace(&mut self.current, Level { inside, line, key_count: 0 });
        self.outer.push(enclosing);
        Ok(())
    }

    fn close(&mut self) -> Fallible<()> {
        self.current = self
            .outer
            .pop()
            .ok_or_else(|| problem(self.line(), "this bracket closes nothing"))?;
        Ok(())
    }

    /// Returns the error for a current level that does not end as it should.
    fn unclosed(&self) -> Problem {
        let what = match self.current.inside {
            Inside::Body(_) => "block",
            Inside::Brackets { .. } => "bracket",
            Inside::Quotes => "quoted text",
            Inside::Heredoc { .. } => "heredoc",
        };
        problem(self.current.line, format!("the {what} that opens here is not closed"))
    }
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}
