//! Carries an edit into the block mappings and block lists of the old text.
//!
//! A function here returns `None` if the old layout is one that it cannot follow, such as a mapping in braces. Its
//! caller then prints that value afresh.

use super::matching::match_items;
use super::old_text::{Lines, OldText, Reuse};
use crate::sorting::CollectSorted;
use crate::yaml::{self, Tree, Value};
use serde_json::{Map, Value as Json};
use std::collections::{BTreeSet, VecDeque};

type Object = Map<String, Json>;

/// The new text of a block.
struct Reprinted {
    text: String,
    /// The first line of the old text after those that `text` replaces.
    end: usize,
}

/// A value before and after the edit.
#[derive(Clone, Copy)]
struct Edit<'a, T: ?Sized> {
    before: &'a T,
    after: &'a T,
}

/// An item of a block list in the old text.
struct OldItem<'a> {
    tree: &'a Tree,
    value: &'a Json,
    /// The comments and blank lines above it.
    above: Lines,
    own: Lines,
    /// The comments that are indented under it.
    below: Lines,
}

impl OldText<'_> {
    pub(super) fn reprint_document(&self, tree: &Tree, before: &Object, after: &Object) -> Option<String> {
        let start = line_of(self.first_block_key(tree)?);
        let Reprinted { text, end } = self.reprint_mapping(tree, start, Edit { before, after })?;
        Some(self.copy(0..start) + &text + &self.copy(end..self.line_count()))
    }

    /// Returns the first key of a mapping, unless the mapping is written in braces.
    fn first_block_key<'t>(&self, tree: &'t Tree) -> Option<&'t Tree> {
        let Value::Map(pairs) = &tree.value else { return None };
        let (first_key, _) = pairs.first()?;
        let first_character = self.line(line_of(tree)).chars().nth(column_of(tree));
        (first_character != Some('{')).then_some(first_key)
    }

    /// Reprints a block that begins on line `start`. `flat` says whether a new item of a list may go on one line.
    fn reprint_block(&self, tree: &Tree, start: usize, edit: Edit<Json>, flat: bool) -> Option<Reprinted> {
        let follows_mappings = self.reuse != Reuse::ExceptAliasesAndChangedMappings;
        match (&tree.value, edit.before, edit.after) {
            (Value::List(trees), Json::Array(before), Json::Array(after))
                if !after.is_empty() && trees.len() == before.len() =>
            {
                self.reprint_list(trees, start, Edit { before, after }, flat)
            }
            (_, Json::Object(before), Json::Object(after)) if !after.is_empty() && follows_mappings => {
                self.reprint_mapping(tree, start, Edit { before, after })
            }
            _ => None,
        }
    }

    fn reprint_mapping(&self, tree: &Tree, start: usize, edit: Edit<Object>) -> Option<Reprinted> {
        let Value::Map(pairs) = &tree.value else { return None };
        let indent = column_of(self.first_block_key(tree)?);
        let written_names: BTreeSet<String> = pairs.iter().map(|(key, _)| name_of(key, &edit)).collect_sorted();
        let is_unwritten = |(name, _): &(&String, &Json)| !written_names.contains(*name);
        // A key that the old text leaves to its default stays out, unless the edit has changed it.
        let print_if_changed = |(name, value): (&String, &Json)| {
            if edit.before.get(name) == Some(value) {
                String::new()
            } else {
                yaml::entry(name, value, indent)
            }
        };

        let mut text = String::new();
        let mut end = start;
        let mut still_to_print: VecDeque<(&String, &Json)> = edit.after.iter().collect();
        for (key, value) in pairs.iter() {
            let gap = end..line_of(key);
            if gap.end < gap.start || !self.may_copy(&gap) {
                return None;
            }
            // New keys go where they usually stand.
            while let Some(pair) = still_to_print.pop_front_if(|pair| is_unwritten(pair)) {
                text += &print_if_changed(pair);
            }
            let name = name_of(key, &edit);
            still_to_print.pop_front_if(|(next_name, _)| **next_name == name);
            let pair = self.reprint_pair(key, value, &edit, indent);
            text += &self.copy(gap);
            text += &pair.text;
            end = pair.end;
        }
        text.extend(still_to_print.into_iter().filter(is_unwritten).map(print_if_changed));
        Some(Reprinted { text, end })
    }

    /// Reprints one key of an edited mapping, with its value.
    fn reprint_pair(&self, key: &Tree, value: &Tree, mapping: &Edit<Object>, indent: usize) -> Reprinted {
        let name = name_of(key, mapping);
        let key_line = line_of(key);
        let end = if value.is_null() { key_line + 1 } else { value.last_line as usize };
        let own = key_line..end;
        let before = mapping.before.get(&name);
        let after = mapping.after.get(&name);
        if before == after && self.may_copy(&own) {
            return Reprinted { text: self.copy(own), end };
        }
        let Some(after) = after else {
            return Reprinted { text: self.comments_in(own, indent), end };
        };
        // A step is always a block, as `print` writes it.
        let flat = name != "steps";
        match before.and_then(|before| self.reprint_block(value, key_line + 1, Edit { before, after }, flat)) {
            Some(block) => Reprinted { text: self.copy(key_line..key_line + 1) + &block.text, end: block.end },
            None => Reprinted { text: self.replace(own, indent, &yaml::entry(&name, after, indent)), end },
        }
    }

    fn reprint_list(&self, trees: &[Tree], start: usize, edit: Edit<[Json]>, flat: bool) -> Option<Reprinted> {
        let old_items = self.find_items(trees, edit.before, start)?;
        let indent = self.indent(old_items.first()?.own.start);
        let matches = match_items(edit.before, edit.after);
        let kept: BTreeSet<usize> = matches.iter().flatten().copied().collect_sorted();
        // The comments of removed items stay where the items stood. A blank line sets them apart from what follows.
        let comments_of_removed = |from: usize| {
            let mut comments = String::new();
            for index in (from..old_items.len()).take_while(|index| !kept.contains(index)) {
                let item = &old_items[index];
                comments += &self.comments_in(item.above.start..item.below.end, indent);
            }
            if comments.is_empty() { comments } else { comments + "\n" }
        };

        let mut text = comments_of_removed(0);
        for (value, old_index) in edit.after.iter().zip(matches) {
            if let Some(index) = old_index {
                text += &self.reprint_item(&old_items[index], value, indent, flat);
                text += &comments_of_removed(index + 1);
            } else {
                text += &yaml::item(value, indent, flat);
            }
        }
        Some(Reprinted { text, end: old_items.last()?.below.end })
    }

    /// Finds the lines of each item of a block list that begins on line `start`.
    fn find_items<'a>(&self, trees: &'a [Tree], values: &'a [Json], start: usize) -> Option<Vec<OldItem<'a>>> {
        let mut items = Vec::new();
        let mut next_line = start;
        for (tree, value) in trees.iter().zip(values) {
            let dash = (next_line..=line_of(tree)).find(|&line| self.line(line).trim_start().starts_with('-'))?;
            let end = tree.last_line as usize;
            let is_comment_under = |line: &usize| self.has_comment(*line) && self.indent(*line) > self.indent(dash);
            let below_end = end + (end..self.line_count()).take_while(is_comment_under).count();
            items.push(OldItem { tree, value, above: next_line..dash, own: dash..end, below: end..below_end });
            next_line = below_end;
        }
        Some(items)
    }

    fn reprint_item(&self, item: &OldItem, value: &Json, indent: usize, flat: bool) -> String {
        if item.value == value && self.may_copy(&item.own) {
            return self.copy(item.above.start..item.below.end);
        }
        let edit = Edit { before: item.value, after: value };
        let body = match self.reprint_block(item.tree, item.own.start, edit, true) {
            Some(block) => Reprinted { text: move_dash_to_first_line(&block.text, indent), end: block.end },
            None => Reprinted {
                text: self.replace(item.own.clone(), indent, &yaml::item(value, indent, flat)),
                end: item.own.end,
            },
        };
        self.copy(item.above.clone()) + &body.text + &self.copy(body.end..item.below.end)
    }
}

fn line_of(tree: &Tree) -> usize {
    tree.place.line as usize - 1
}

fn column_of(tree: &Tree) -> usize {
    tree.place.column as usize - 1
}

/// Returns the name that a key has in the JSON. The format's own keys may be written in any case, but labels may not.
fn name_of(key: &Tree, mapping: &Edit<Object>) -> String {
    let written = key.text().unwrap_or_default();
    if mapping.before.contains_key(written) || mapping.after.contains_key(written) {
        written.to_owned()
    } else {
        written.to_lowercase()
    }
}

/// Puts an item's dash before its first key. The key that had the dash may have been removed, or be first no longer.
fn move_dash_to_first_line(text: &str, indent: usize) -> String {
    let with_dash = format!("{:indent$}-", "");
    let without_dash = format!("{:indent$} ", "");
    let has_content = |rest: &&str| !rest.trim().is_empty() && !rest.trim_start().starts_with('#');
    let mut result = String::new();
    let mut prefix = &with_dash;
    for line in text.lines() {
        let rest = line
            .strip_prefix(&with_dash)
            .or_else(|| line.strip_prefix(&without_dash).filter(has_content));
        if let Some(rest) = rest {
            result += prefix;
            result += rest;
            prefix = &without_dash;
        } else {
            result += line;
        }
        result.push('\n');
    }
    result
}
