//! Prints an edited scenario over its earlier text, so that comments and spelling survive the edit.

use super::{Scenario, parse, print, text::entries};
use crate::yaml::{self, Tree, Value};
use granit_parser::{Event, Parser};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// What has not changed is copied. What has is written afresh, under the comments that it had.
/// No comment is lost: where the layout cannot be kept, they are gathered at the top.
pub fn reprint(scenario: &Scenario, previous: &str) -> String {
    let previous = previous.trim_start_matches('\u{feff}');
    let old = Old { lines: previous.lines().collect(), comments: comments(previous) };
    let spliced = Tree::parse(previous).ok().zip(parse(previous).ok());
    match spliced.and_then(|(tree, before)| old.splice(&tree, &before, scenario)) {
        Some(text) if parse(&text).as_ref() == Ok(scenario) => text,
        _ => old.comments_of(0..old.lines.len(), 0) + &print(scenario),
    }
}

/// Each comment, by its line from 0.
fn comments(text: &str) -> BTreeMap<usize, String> {
    let comment = |(event, span): (Event, granit_parser::Span)| match event {
        Event::Comment { value, .. } => Some((span.start.line() - 1, format!("#{value}"))),
        _ => None,
    };
    Parser::new_from_str(text).map_while(Result::ok).filter_map(comment).collect()
}

struct Old<'a> {
    lines: Vec<&'a str>,
    comments: BTreeMap<usize, String>,
}

type Lines = std::ops::Range<usize>;

impl Old<'_> {
    fn copy(&self, lines: Lines) -> String {
        self.lines.get(lines).unwrap_or_default().iter().map(|line| format!("{line}\n")).collect()
    }

    fn comments_of(&self, lines: Lines, indent: usize) -> String {
        let comments = self.comments.range(lines.start..lines.end.max(lines.start));
        comments.map(|(_, comment)| format!("{:indent$}{comment}\n", "")).collect()
    }

    fn splice(&self, tree: &Tree, before: &Scenario, after: &Scenario) -> Option<String> {
        let Value::Map(written) = &tree.value else { return None };
        let (before, mut after) = (entries(before), entries(after));
        let (mut text, mut done) = (String::new(), 0);
        for (key, value) in written.iter() {
            let name = key.text()?.to_lowercase();
            let first = key.place.line as usize - 1;
            let end = if value.is_null() { first + 1 } else { value.last_line as usize };
            if key.place.column != 1 || first < done {
                return None;
            }
            // Keys that are new go where they usually stand.
            while let Some(new) = after.keys().next().filter(|new| tree.entry(new).is_none()).cloned() {
                let value = after.shift_remove(&new)?;
                text += &if before.get(&new) == Some(&value) { String::new() } else { yaml::entry(&new, &value, 0) };
            }
            text += &self.copy(done..first);
            text += &match (before.get(&name), after.shift_remove(&name), &value.value) {
                (old, new, _) if old == new.as_ref() => self.copy(first..end),
                (Some(Json::Array(old)), Some(Json::Array(new)), Value::List(items))
                    if !new.is_empty() && self.dash(items.first()).is_some() =>
                {
                    self.copy(first..first + 1) + &self.splice_list(first + 1, items, old, &new, name != "steps")?
                }
                (_, new, _) => {
                    self.comments_of(first..end, 0) + &new.map_or(String::new(), |it| yaml::entry(&name, &it, 0))
                }
            };
            done = end;
        }
        let new = after.iter().filter(|(key, value)| before.get(*key) != Some(value));
        text.extend(new.map(|(key, value)| yaml::entry(key, value, 0)));
        Some(text + &self.copy(done..self.lines.len()))
    }

    /// How far the dash before an item of a block list is indented.
    fn dash(&self, item: Option<&Tree>) -> Option<usize> {
        let line = self.lines.get(item?.place.line as usize - 1)?;
        line.trim_start().starts_with('-').then(|| line.len() - line.trim_start().len())
    }

    fn splice_list(&self, mut start: usize, items: &[Tree], old: &[Json], new: &[Json], flat: bool) -> Option<String> {
        let indent = self.dash(items.first())?;
        // An item's lines begin with the comments above it.
        let spans =
            items.iter().map(|item| std::mem::replace(&mut start, item.last_line as usize)..item.last_line as usize);
        let mut spans: Vec<Option<Lines>> = spans.map(Some).collect();
        let mut by_content: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        old.iter().enumerate().rev().for_each(|(at, value)| by_content.entry(value.to_string()).or_default().push(at));
        let mut claim = |value: &Json| {
            let at = by_content.get_mut(&value.to_string())?.pop()?;
            Some((at, spans.get_mut(at)?.take()?))
        };
        let kept: Vec<Option<(usize, Lines)>> = new.iter().map(&mut claim).collect();

        // The comments of an item that changed or went pass to whatever now stands in its place.
        let (mut text, mut next) = (String::new(), 0);
        for (value, kept) in new.iter().zip(kept) {
            let until = kept.as_ref().map_or(next + 1, |(at, _)| *at).min(spans.len());
            for orphan in spans.iter_mut().take(until).skip(next).filter_map(Option::take) {
                text += &self.comments_of(orphan, indent);
            }
            text +=
                &kept.as_ref().map_or_else(|| yaml::item(value, indent, flat), |(_, lines)| self.copy(lines.clone()));
            next = kept.map_or(until, |(at, _)| at + 1);
        }
        text.extend(spans.into_iter().flatten().map(|orphan| self.comments_of(orphan, indent)));
        Some(text)
    }
}
