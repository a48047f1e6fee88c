//! Names the variants of a comparison, and words the warnings about what keeps them from being ranked fairly.

use super::Scorecard;
use crate::catalog::{PolicySpec, Setting};
use crate::record::list;
use crate::scenario::{Action, Scenario};
use std::collections::BTreeMap;

/// A longer value, such as a formula or a whole configuration, is left out of a name.
const MAX_VALUE_LENGTH: usize = 24;

/// Returns the letter of the variant with this index: `A` for the first.
pub fn letter(index: usize) -> char {
    char::from(b'A' + index as u8)
}

/// Makes the variants' names differ. A name that several share gains the options in which their policies differ and,
/// if that is not enough, its variant's letter.
pub fn distinct_names(variants: &[(String, &PolicySpec)]) -> Vec<String> {
    let names: Vec<String> = variants
        .iter()
        .map(|(name, policy)| name_with_options(name, policy, variants))
        .collect();
    let mut distinct = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        distinct.push(if is_shared {
            format!("{name} ({})", letter(index))
        } else {
            name.clone()
        });
    }
    distinct
}

/// Appends to a name the options in which its policy differs from another variant of that name.
fn name_with_options(name: &str, policy: &PolicySpec, variants: &[(String, &PolicySpec)]) -> String {
    let options_of_same_name: Vec<_> = variants
        .iter()
        .filter(|(other_name, _)| other_name == name)
        .map(|(_, other_policy)| options_of(other_policy))
        .collect();
    let mut pieces = vec![name.to_owned()];
    for (key, value) in options_of(policy) {
        if options_of_same_name.iter().all(|options| options.get(&key) == Some(&value)) {
            continue;
        }
        pieces.push(if value.len() > MAX_VALUE_LENGTH {
            key
        } else {
            format!("{key}: {value}")
        });
    }
    pieces.join(", ")
}

/// Returns the options that a policy sets, as text by their dotted keys.
fn options_of(policy: &PolicySpec) -> BTreeMap<String, String> {
    let mut options = BTreeMap::new();
    let mut unread: Vec<(String, &Setting)> = policy.options.iter().map(|(key, value)| (key.clone(), value)).collect();
    while let Some((key, value)) = unread.pop() {
        if let Setting::Map(inner) = value {
            unread.extend(inner.iter().map(|(name, value)| (format!("{key}.{name}"), value)));
        } else {
            options.insert(key, value.as_document());
        }
    }
    options
}

/// Returns a warning if the variants differ in policy, and a `policy` step replaces the policy of any of them.
pub fn overridden(variants: &[(&Scenario, &PolicySpec)]) -> Option<String> {
    let (_, first_policy) = variants.first()?;
    if variants.iter().all(|(_, policy)| policy == first_policy) {
        return None;
    }
    let mut letters_by_step: BTreeMap<usize, Vec<char>> = BTreeMap::new();
    for (index, (scenario, _)) in variants.iter().enumerate() {
        let policy_step = scenario
            .steps
            .iter()
            .position(|step| matches!(step.action, Action::Policy(_)));
        if let Some(step) = policy_step {
            letters_by_step.entry(step).or_default().push(letter(index));
        }
    }
    if letters_by_step.is_empty() {
        return None;
    }
    let places = letters_by_step
        .iter()
        .map(|(step, letters)| format!("of {} at step {}", list(letters), step + 1));
    Some(format!(
        "A `policy` step replaces the policy {}. What is placed from there on says nothing of the policies compared.",
        list(places)
    ))
}

/// Returns sentences that say why the means of these variants are not ranked. They give a seed for each variant that
/// cannot always finish. There are none if every run finished.
pub fn why_unranked<'a>(cards: impl IntoIterator<Item = &'a Scorecard>) -> Vec<String> {
    let mut letters_by_halt: BTreeMap<HaltedRun, Vec<char>> = BTreeMap::new();
    for (index, card) in cards.into_iter().enumerate() {
        if let Some((seed, halt)) = &card.first_unfinished {
            let run = HaltedRun { seed: *seed, step: halt.step, reason: &halt.reason };
            letters_by_halt.entry(run).or_default().push(letter(index));
        }
    }
    if letters_by_halt.is_empty() {
        return Vec::new();
    }
    let mut sentences = vec!["The means leave out the runs that cannot finish, so they are not ranked.".to_owned()];
    for (HaltedRun { seed, step, reason }, letters) in letters_by_halt {
        let verb = if letters.len() == 1 { "ends" } else { "end" };
        sentences.push(format!("With seed {seed}, {} {verb} at step {step}: {reason}.", list(letters)));
    }
    sentences
}

/// A run that could not finish. Variants that halt in the same way share one sentence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HaltedRun<'a> {
    seed: u64,
    step: u32,
    reason: &'a str,
}
