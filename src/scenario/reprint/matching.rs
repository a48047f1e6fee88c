//! Works out which item of a list each item was before an edit, so that it can keep that item's comments.

use crate::sorting::CollectSorted;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

/// How many items ahead a changed item looks for the one that it was.
const LOOK_AHEAD: usize = 32;

/// Returns, for each new item, the index of the old item that it was. That is an equal item or, failing that, one of
/// the same kind that stood at about the same place.
pub(super) fn match_items(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    // The common start and end are matched first, so that of two equal items the right one keeps its comments.
    let prefix = count_equal(old.iter(), new.iter());
    let suffix = count_equal(old[prefix..].iter().rev(), new[prefix..].iter().rev());
    let old_suffix_start = old.len() - suffix;
    let new_middle = &new[prefix..new.len() - suffix];

    let mut unmatched: BTreeSet<usize> = (prefix..old_suffix_start).collect_sorted();
    let mut middle = match_equal_items(old, new_middle, &mut unmatched);
    let mut next_old = prefix;
    for (matched, value) in middle.iter_mut().zip(new_middle) {
        if matched.is_none() {
            let mut nearby = (next_old..next_old + LOOK_AHEAD).take_while(|index| unmatched.contains(index));
            *matched = nearby.find(|&index| first_key(&old[index]) == first_key(value));
        }
        if let Some(index) = *matched {
            unmatched.remove(&index);
            next_old = index + 1;
        }
    }

    let mut matches: Vec<Option<usize>> = (0..prefix).map(Some).collect();
    matches.extend(middle);
    matches.extend((old_suffix_start..old.len()).map(Some));
    matches
}

fn count_equal<'a>(old: impl Iterator<Item = &'a Json>, new: impl Iterator<Item = &'a Json>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}

/// Matches each new item to the first equal one among the `unmatched` old items, and removes that from the set.
fn match_equal_items(old: &[Json], new: &[Json], unmatched: &mut BTreeSet<usize>) -> Vec<Option<usize>> {
    // Each list is in reverse, so that `pop` gives its first index.
    let mut indexes_by_text: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for &index in unmatched.iter().rev() {
        indexes_by_text.entry(old[index].to_string()).or_default().push(index);
    }
    let mut matches = Vec::new();
    for value in new {
        let matched = indexes_by_text.get_mut(&value.to_string()).and_then(Vec::pop);
        if let Some(index) = matched {
            unmatched.remove(&index);
        }
        matches.push(matched);
    }
    matches
}

/// The first key of a step is its action, so it tells what kind of item this is.
fn first_key(value: &Json) -> Option<&String> {
    value.as_object()?.keys().next()
}
