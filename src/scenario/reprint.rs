//! Prints an edited scenario over its earlier text, so that comments and spelling survive the edit.

use super::{Scenario, parse, print, text::entries};
use crate::yaml::{self, Tree, Value};
use granit_parser::{Event, Parser};
use serde_json::{Map, Value as Json};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// How many items ahead a changed one looks for the item that it was.
const REACH: usize = 32;

/// What has not changed is copied. What has is written afresh, with the comments that it had.
/// No comment is lost: where the layout cannot be kept, they are gathered at the top.
pub fn reprint(scenario: &Scenario, previous: &str) -> String {
    let previous = previous
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let mut old = Old::new(&previous);
    if let Some((tree, before)) = Tree::parse(&previous).ok().zip(parse(&previous).ok()) {
        let (before, after) = (entries(&before), entries(scenario));
        for care in [Care::Fine, Care::Unaliased, Care::Coarse] {
            old.care = care;
            if let Some(text) = old
                .document(&tree, &before, &after)
                .filter(|it| parse(it).as_ref() == Ok(scenario))
            {
                return text;
            }
        }
    }
    old.comments_of(0..usize::MAX, 0) + &print(scenario)
}

/// How much of the old text an attempt keeps. The first whose text reads back as the scenario is taken.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    Fine,
    /// Aliases are written out, since the edit has changed, moved or removed an anchor.
    Unaliased,
    /// And a mapping that changed is written afresh as a whole.
    Coarse,
}

/// Lines count from 0.
struct Old<'a> {
    lines: Vec<&'a str>,
    comments: BTreeMap<usize, String>,
    aliases: BTreeSet<usize>,
    care: Care,
}

type Lines = std::ops::Range<usize>;

/// An item of a block list: the comments above it, its own lines, and the comments that are indented under it.
#[derive(Clone)]
struct Item<'a> {
    tree: &'a Tree,
    was: &'a Json,
    above: Lines,
    own: Lines,
    below: Lines,
}

impl<'a> Old<'a> {
    fn new(text: &'a str) -> Self {
        let (mut comments, mut aliases) = (BTreeMap::new(), BTreeSet::new());
        let options = granit_parser::options! { strict_indentation: false };
        for (event, span) in Parser::new_from_str_with_options(text, options).map_while(Result::ok) {
            match event {
                Event::Comment { value, .. } => drop(comments.insert(span.start.line() - 1, format!("#{value}"))),
                Event::Alias { .. } => drop(aliases.insert(span.start.line() - 1)),
                _ => {}
            }
        }
        Self { lines: text.lines().collect(), comments, aliases, care: Care::Fine }
    }

    fn line(&self, line: usize) -> &str {
        self.lines.get(line).copied().unwrap_or_default()
    }

    fn copy(&self, lines: Lines) -> String {
        self.lines
            .get(lines)
            .unwrap_or_default()
            .iter()
            .map(|line| format!("{line}\n"))
            .collect()
    }

    fn may_copy(&self, lines: &Lines) -> bool {
        self.care == Care::Fine
            || self
                .aliases
                .range(lines.start..)
                .next()
                .is_none_or(|&line| line >= lines.end)
    }

    fn comments_of(&self, lines: Lines, indent: usize) -> String {
        let comments = self.comments.range(lines.start..lines.end.max(lines.start));
        comments.map(|(_, comment)| format!("{:indent$}{comment}\n", "")).collect()
    }

    /// New text in place of some lines. A comment on their first line stays there, and the others go above.
    fn replace(&self, lines: Lines, indent: usize, fresh: &str) -> String {
        match self.comments.get(&lines.start).zip(fresh.split_once('\n')) {
            Some((comment, (first, rest))) => {
                format!("{}{first}  {comment}\n{rest}", self.comments_of(lines.start + 1..lines.end, indent))
            }
            None => self.comments_of(lines, indent) + fresh,
        }
    }

    fn document(&self, tree: &Tree, before: &Map<String, Json>, after: &Map<String, Json>) -> Option<String> {
        let first = self.block_key(tree)?.place.line as usize - 1;
        let (text, end) = self.mapping(tree, first, before, after)?;
        Some(self.copy(0..first) + &text + &self.copy(end..self.lines.len()))
    }

    /// The first key of a mapping that is not written in braces.
    fn block_key<'t>(&self, tree: &'t Tree) -> Option<&'t Tree> {
        let Value::Map(written) = &tree.value else { return None };
        let opener = self
            .line(tree.place.line as usize - 1)
            .chars()
            .nth(tree.place.column as usize - 1);
        written.first().map(|entry| &entry.0).filter(|_| opener != Some('{'))
    }

    /// The text of a block mapping from line `done` on, and the line that it had ended before.
    fn mapping(
        &self,
        tree: &Tree,
        mut done: usize,
        before: &Map<String, Json>,
        after: &Map<String, Json>,
    ) -> Option<(String, usize)> {
        let (Value::Map(written), indent) = (&tree.value, self.block_key(tree)?.place.column as usize - 1) else {
            return None;
        };
        let (mut text, mut left) = (String::new(), after.iter().collect::<VecDeque<_>>());
        let added = |(key, value): (&String, &Json)| match before.get(key) == Some(value) {
            true => String::new(),
            false => yaml::entry(key, value, indent),
        };
        let spelled = |key: &Tree| key.text().unwrap_or_default().to_owned();
        let known = |name: &String| before.contains_key(name) || after.contains_key(name);
        let name = |key: &Tree| {
            Some(spelled(key))
                .filter(known)
                .unwrap_or_else(|| spelled(key).to_lowercase())
        };
        let names: BTreeSet<String> = written.iter().map(|entry| name(&entry.0)).collect();
        for (key, value) in written.iter() {
            let (name, first) = (name(key), key.place.line as usize - 1);
            let own = first..if value.is_null() { first + 1 } else { value.last_line as usize };
            if first < done || !self.may_copy(&(done..first)) {
                return None;
            }
            // Keys that are new go where they usually stand.
            while left.front().is_some_and(|(new, _)| !names.contains(*new)) {
                text += &added(left.pop_front()?);
            }
            left.pop_front_if(|(new, _)| **new == name);
            text += &self.copy(done..first);
            done = own.end;
            text += &match (before.get(&name), after.get(&name)) {
                (old, new) if old == new && self.may_copy(&own) => self.copy(own),
                (old, Some(new)) => {
                    let within = old.and_then(|old| self.within(value, first + 1, old, new, name != "steps"));
                    let fresh = || self.replace(own, indent, &yaml::entry(&name, new, indent));
                    within.map_or_else(fresh, |(text, end)| {
                        done = end;
                        self.copy(first..first + 1) + &text
                    })
                }
                (_, None) => self.comments_of(own, indent),
            };
        }
        text.extend(left.into_iter().filter(|(new, _)| !names.contains(*new)).map(added));
        Some((text, done))
    }

    /// Carries the edit into a block that begins on line `start`.
    fn within(&self, tree: &Tree, start: usize, old: &Json, new: &Json, flat: bool) -> Option<(String, usize)> {
        match (&tree.value, old, new) {
            (Value::List(items), Json::Array(old), Json::Array(new)) if !new.is_empty() && items.len() == old.len() => {
                self.list(items, start, old, new, flat)
            }
            (_, Json::Object(old), Json::Object(new)) if !new.is_empty() && self.care != Care::Coarse => {
                self.mapping(tree, start, old, new)
            }
            _ => None,
        }
    }

    fn indent(&self, line: usize) -> usize {
        self.line(line).len() - self.line(line).trim_start().len()
    }

    fn list(&self, trees: &[Tree], mut done: usize, old: &[Json], new: &[Json], flat: bool) -> Option<(String, usize)> {
        let mut items = Vec::new();
        for (tree, was) in trees.iter().zip(old) {
            let dash = (done..tree.place.line as usize).find(|&line| self.line(line).trim_start().starts_with('-'))?;
            let end = tree.last_line as usize;
            let is_under = |line: &usize| self.comments.contains_key(line) && self.indent(*line) > self.indent(dash);
            let below = end..end + (end..self.lines.len()).take_while(is_under).count();
            let above = std::mem::replace(&mut done, below.end)..dash;
            items.push(Item { tree, was, above, own: dash..end, below });
        }
        let indent = self.indent(items.first()?.own.start);
        let origins = origins(old, new);
        let kept: BTreeSet<usize> = origins.iter().flatten().copied().collect();
        // The comments of an item that went stay where it stood, set apart from what follows.
        let gone = |from: usize| -> String {
            let gone = (from..items.len()).take_while(|at| !kept.contains(at)).map(|at| &items[at]);
            let comments: String = gone
                .map(|it| self.comments_of(it.above.start..it.below.end, indent))
                .collect();
            if comments.is_empty() { comments } else { comments + "\n" }
        };
        let mut text = gone(0);
        for (value, origin) in new.iter().zip(origins) {
            text += &match origin {
                Some(at) => self.item(&items[at], value, indent, flat) + &gone(at + 1),
                None => yaml::item(value, indent, flat),
            };
        }
        Some((text, done))
    }

    fn item(&self, item: &Item, value: &Json, indent: usize, flat: bool) -> String {
        let Item { tree, was, above, own, below } = item.clone();
        if was == value && self.may_copy(&own) {
            return self.copy(above.start..below.end);
        }
        let (text, end) = match self.within(tree, own.start, was, value, true) {
            Some((text, end)) => (with_dash(&text, indent), end),
            None => (self.replace(own, indent, &yaml::item(value, indent, flat)), below.start),
        };
        self.copy(above) + &text + &self.copy(end..below.end)
    }
}

/// Puts an item's dash on its first line, which need not be the line that had it.
fn with_dash(text: &str, indent: usize) -> String {
    let (dash, blank, mut first) = (format!("{:indent$}-", ""), format!("{:indent$} ", ""), true);
    let line = |line: &str| match line.strip_prefix(&dash).or_else(|| line.strip_prefix(&blank)) {
        Some(rest) if line.starts_with(&dash) || !rest.trim().is_empty() && !rest.trim_start().starts_with('#') => {
            format!("{}{rest}\n", if std::mem::take(&mut first) { &dash } else { &blank })
        }
        _ => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

/// For each new item, the old one that it was: the same item or, failing that, one that stood about there.
fn origins(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    // The common start and end come first, so that of two like items the right one keeps its comments.
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let mut free: BTreeSet<usize> = (start..old.len() - end).collect();
    let mut by_content: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    free.iter()
        .rev()
        .for_each(|&at| by_content.entry(old[at].to_string()).or_default().push(at));
    let claim = |value: &Json| by_content.get_mut(&value.to_string())?.pop().filter(|at| free.remove(at));
    let mut middle: Vec<Option<usize>> = new[start..new.len() - end].iter().map(claim).collect();

    let kind = |value: &Json| value.as_object().and_then(|map| map.keys().next().cloned());
    let mut next = start;
    for (origin, value) in middle.iter_mut().zip(&new[start..]) {
        if origin.is_none() {
            let near = (next..next + REACH).take_while(|at| free.contains(at));
            *origin = near
                .into_iter()
                .find(|&at| kind(&old[at]) == kind(value))
                .filter(|at| free.remove(at));
        }
        next = origin.map_or(next, |at| at + 1);
    }
    (0..start)
        .map(Some)
        .chain(middle)
        .chain((old.len() - end..old.len()).map(Some))
        .collect()
}
