//! Joining what was typed in the text with what was done on the board meanwhile.

use placeground::catalog::{PolicySpec, Setting};
use placeground::scenario::Scenario;
use std::collections::{BTreeMap, BTreeSet};

/// How many items ahead an item of a list is looked for, after others were put in front of it.
const REACH: usize = 64;

/// The two places where a scenario is edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Text,
    Board,
}

pub struct Merged {
    pub doc: Scenario,
    /// The parts that both sides changed in different ways, such as "the title".
    pub conflicts: Vec<&'static str>,
}

/// A three-way merge of two scenarios that both began as `base`. Where they conflict, `winner` has its way.
pub fn merge(base: &Scenario, text: &Scenario, board: &Scenario, winner: Side) -> Merged {
    let mut merge = Merge { winner, conflicts: Vec::new() };
    let all = [base, text, board];
    let doc = Scenario {
        version: text.version,
        title: merge.value("the title", all.map(|doc| &doc.title)),
        lesson: merge.value("the lesson", all.map(|doc| &doc.lesson)),
        // A seed that was typed matters more than one that was rolled.
        seed: if text.seed == base.seed { board.seed } else { text.seed },
        policy: merge.policy(all.map(|doc| &doc.policy)),
        nodes: merge.list("the nodes", all.map(|doc| &doc.nodes[..])),
        left_out: merge.value("what the import left out", all.map(|doc| &doc.left_out)),
        start: merge.list("the starting state", all.map(|doc| &doc.start[..])),
        steps: merge.list("the steps", all.map(|doc| &doc.steps[..])),
        cures: merge.list("the changes to try", all.map(|doc| &doc.cures[..])),
        board: merge.value("the drawing", all.map(|doc| &doc.board)),
    };
    merge.conflicts.dedup();
    Merged { doc, conflicts: merge.conflicts }
}

/// Each method takes a part as the base, the text and the board have it, in that order.
struct Merge {
    winner: Side,
    conflicts: Vec<&'static str>,
}

impl Merge {
    fn value<T: PartialEq + ToOwned + ?Sized>(&mut self, part: &'static str, [base, text, board]: [&T; 3]) -> T::Owned {
        if text == base {
            return board.to_owned();
        }
        if board == base || board == text {
            return text.to_owned();
        }
        self.conflicts.push(part);
        if self.winner == Side::Text { text } else { board }.to_owned()
    }

    /// Options belong to their preset, so they are merged one by one only while that stays the same.
    fn policy(&mut self, all: [&PolicySpec; 3]) -> PolicySpec {
        let preset = &all[0].preset;
        match all.iter().all(|policy| policy.preset == *preset) {
            true => PolicySpec {
                preset: preset.clone(),
                options: self.options(all.map(|policy| &policy.options)),
            },
            false => self.value("the policy", all),
        }
    }

    fn options(&mut self, all: [&BTreeMap<String, Setting>; 3]) -> BTreeMap<String, Setting> {
        let keys: BTreeSet<&String> = all.iter().flat_map(|options| options.keys()).collect();
        let (mut merged, empty) = (BTreeMap::new(), BTreeMap::new());
        for key in keys {
            let settings = all.map(|options| options.get(key));
            let maps = settings.map(|setting| match setting {
                Some(Setting::Map(inner)) => Some(inner),
                Some(_) => None,
                None => Some(&empty),
            });
            let setting = match maps {
                [Some(base), Some(text), Some(board)] if base != text && base != board => {
                    Some(Setting::Map(self.options([base, text, board])))
                }
                _ => self.value("the policy", settings.each_ref()).cloned(),
            };
            merged.extend(setting.map(|setting| (key.clone(), setting)));
        }
        merged
    }

    /// The items that both sides left alone divide a list into stretches, which are merged one by one.
    fn list<T: Clone + PartialEq>(&mut self, part: &'static str, all: [&[T]; 3]) -> Vec<T> {
        let [base, text, board] = all;
        if moves_what_is_gone(base, board, text) || moves_what_is_gone(base, text, board) {
            return self.value(part, all);
        }
        let places = places_in(text, base).into_iter().zip(places_in(board, base)).enumerate();
        let untouched = places.filter_map(|(in_base, (in_text, in_board))| Some([in_base, in_text?, in_board?]));
        let (mut merged, mut from) = (Vec::new(), [0; 3]);
        for until in untouched.chain([all.map(<[T]>::len)]) {
            merged.extend(self.stretch(part, [0, 1, 2].map(|side| &all[side][from[side]..until[side]])));
            merged.extend(base.get(until[0]).cloned());
            from = until.map(|place| place + 1);
        }
        merged
    }

    fn stretch<T: Clone + PartialEq>(&mut self, part: &'static str, all: [&[T]; 3]) -> Vec<T> {
        let [base, text, board] = all;
        if text != board {
            // One side may only have put items before or after those that the other changed.
            for (adding, other) in [(board, text), (text, board)] {
                if let Some(added) = adding.strip_prefix(base) {
                    return [other, added].concat();
                }
                if let Some(added) = adding.strip_suffix(base) {
                    return [added, other].concat();
                }
            }
        }
        if all.iter().all(|side| side.len() == base.len()) {
            return (0..base.len())
                .map(|at| self.value(part, all.map(|side| &side[at])))
                .collect();
        }
        self.value(part, all)
    }
}

/// Whether one side has moved an item that the other has changed or deleted. Merged stretch by stretch, the item would
/// come back at its new place.
fn moves_what_is_gone<T: PartialEq>(base: &[T], moving: &[T], other: &[T]) -> bool {
    let mut items = places_in(moving, base).into_iter().zip(base);
    items.any(|(place, item)| place.is_none() && moving.contains(item) && !other.contains(item))
}

/// Where each item of `base` stands in `edited`, if it is still there and in order.
fn places_in<T: PartialEq>(edited: &[T], base: &[T]) -> Vec<Option<usize>> {
    let common_end = base
        .iter()
        .rev()
        .zip(edited.iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (end, mut next) = (edited.len() - common_end, 0);
    let find = |item: &T| {
        let place = (next..end).take(REACH).find(|&place| edited[place] == *item)?;
        next = place + 1;
        Some(place)
    };
    base[..base.len() - common_end]
        .iter()
        .map(find)
        .chain((end..edited.len()).map(Some))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;

    /// Merges lists of one letter an item.
    fn letters(all: [&str; 3]) -> (String, bool) {
        let mut merge = Merge { winner: Side::Text, conflicts: Vec::new() };
        let merged = merge.list("letters", all.map(str::as_bytes));
        (String::from_utf8(merged).unwrap(), !merge.conflicts.is_empty())
    }

    #[test]
    fn changes_to_different_items_of_a_list_are_all_kept() {
        for (all, merged) in [
            (["abc", "aXc", "YbcZ"], "YXcZ"),
            (["abcd", "aXcd", "abYd"], "aXYd"),
            (["abc", "abX", "abcZ"], "abXZ"),
            (["abc", "abcX", "abcY"], "abcXY"),
            (["abc", "bc", "ab"], "b"),
            (["abc", "aXc", "aXc"], "aXc"),
            (["abc", "abc", "cab"], "cab"),
            (["aaa", "aaaa", "aaa"], "aaaa"),
            (["", "ab", ""], "ab"),
        ] {
            assert_eq!(letters(all), (merged.into(), false), "{all:?}");
        }
    }

    #[test]
    fn two_changes_to_one_item_conflict_and_spare_the_rest() {
        assert_eq!(letters(["abc", "aXc", "aYcZ"]), ("aXcZ".into(), true));
        assert_eq!(letters(["abc", "aXc", "ac"]), ("aXc".into(), true));
    }

    #[test]
    fn an_item_that_one_side_moved_and_the_other_changed_is_a_conflict() {
        assert_eq!(letters(["abc", "aXc", "bac"]), ("aXc".into(), true));
        assert_eq!(letters(["abc", "ac", "bac"]), ("ac".into(), true));
    }

    #[test]
    fn a_formula_from_each_side_is_kept() {
        let policy = |scorers: &str| parse(&format!("policy: {{preset: nomad, scorers: {{{scorers}}}}}"));
        let merged = merge(&parse("policy: nomad"), &policy("a: count"), &policy("b: index"), Side::Text);
        assert_eq!((merged.doc, merged.conflicts), (policy("a: count, b: index"), vec![]));
    }
}
