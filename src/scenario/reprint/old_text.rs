//! The text of a scenario before an edit, as lines that can be copied. Lines count from 0 here.

use granit_parser::{Event, Parser};
use std::collections::{BTreeMap, BTreeSet};

/// A range of lines.
pub(super) type Lines = std::ops::Range<usize>;

/// How much of the old text one attempt may copy.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reuse {
    Everything,
    /// Aliases are written out. That is needed if the edit has changed, moved or removed an anchor.
    ExceptAliases,
    /// In addition, a mapping that has changed is printed afresh as a whole.
    ExceptAliasesAndChangedMappings,
}

pub(super) struct OldText<'a> {
    lines: Vec<&'a str>,
    /// The comment on each line that has one, with its `#`.
    comments: BTreeMap<usize, String>,
    lines_with_aliases: BTreeSet<usize>,
    pub reuse: Reuse,
}

impl<'a> OldText<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut comments = BTreeMap::new();
        let mut lines_with_aliases = BTreeSet::new();
        let options = granit_parser::options! { strict_indentation: false };
        for (event, span) in Parser::new_from_str_with_options(text, options).map_while(Result::ok) {
            match event {
                Event::Comment { value, .. } => {
                    comments.insert(span.start.line() - 1, format!("#{value}"));
                }
                Event::Alias { .. } => {
                    lines_with_aliases.insert(span.start.line() - 1);
                }
                _ => {}
            }
        }
        Self {
            lines: text.lines().collect(),
            comments,
            lines_with_aliases,
            reuse: Reuse::Everything,
        }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, line: usize) -> &str {
        self.lines.get(line).copied().unwrap_or_default()
    }

    pub fn indent(&self, line: usize) -> usize {
        self.line(line).len() - self.line(line).trim_start().len()
    }

    pub fn has_comment(&self, line: usize) -> bool {
        self.comments.contains_key(&line)
    }

    pub fn may_copy(&self, lines: &Lines) -> bool {
        let next_alias = self.lines_with_aliases.range(lines.start..).next();
        self.reuse == Reuse::Everything || next_alias.is_none_or(|&line| line >= lines.end)
    }

    pub fn copy(&self, lines: Lines) -> String {
        let lines = self.lines.get(lines).unwrap_or_default();
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    /// Returns only the comments of some lines, each on a line of its own.
    pub fn comments_in(&self, lines: Lines, indent: usize) -> String {
        let comments = self.comments.range(lines.start..lines.end.max(lines.start));
        comments.map(|(_, comment)| format!("{:indent$}{comment}\n", "")).collect()
    }

    /// Returns `new_text` with the comments of the lines that it replaces. A comment on the first of those lines stays
    /// on the first line, and the others go above.
    pub fn replace(&self, lines: Lines, indent: usize, new_text: &str) -> String {
        if let Some(comment) = self.comments.get(&lines.start)
            && let Some((first_line, rest)) = new_text.split_once('\n')
        {
            let above = self.comments_in(lines.start + 1..lines.end, indent);
            format!("{above}{first_line}  {comment}\n{rest}")
        } else {
            self.comments_in(lines, indent) + new_text
        }
    }
}
