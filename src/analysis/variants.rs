//! How the variants of a comparison are told apart, and what keeps them from being ranked fairly.

use super::Scorecard;
use crate::catalog::{PolicySpec, Setting};
use crate::record::list;
use crate::scenario::{Action, Scenario};
use std::collections::BTreeMap;

/// A longer value, such as a formula or a whole configuration, is left out of a name.
const LONGEST_VALUE: usize = 24;

/// The letter of the variant in this place, from 0.
pub fn letter(place: usize) -> char {
    char::from(b'A' + place as u8)
}

/// Makes the variants' names differ. A name that several share gains the options in which their policies differ and,
/// if that is not enough, its variant's letter.
pub fn distinct_names(variants: &[(String, &PolicySpec)]) -> Vec<String> {
    let with_options = |(name, policy): &(String, &PolicySpec)| {
        let namesakes = variants.iter().filter(|(other, _)| other == name);
        let namesakes: Vec<_> = namesakes.map(|(_, other)| options_of(other)).collect();
        let differing = options_of(policy)
            .into_iter()
            .filter(|(key, value)| namesakes.iter().any(|other| other.get(key) != Some(value)))
            .map(|(key, value)| {
                if value.len() > LONGEST_VALUE {
                    key
                } else {
                    format!("{key}: {value}")
                }
            });
        [name.clone()].into_iter().chain(differing).collect::<Vec<_>>().join(", ")
    };
    let names: Vec<String> = variants.iter().map(with_options).collect();
    let with_letter = |(place, name): (usize, &String)| {
        let is_shared = names.iter().filter(|other| *other == name).count() > 1;
        if is_shared {
            format!("{name} ({})", letter(place))
        } else {
            name.clone()
        }
    };
    names.iter().enumerate().map(with_letter).collect()
}

/// The options that a policy sets, as text by their dotted keys.
fn options_of(policy: &PolicySpec) -> BTreeMap<String, String> {
    let mut options = BTreeMap::new();
    let mut unread: Vec<(String, &Setting)> = policy.options.iter().map(|(key, value)| (key.clone(), value)).collect();
    while let Some((key, value)) = unread.pop() {
        match value {
            Setting::Map(inner) => unread.extend(inner.iter().map(|(name, value)| (format!("{key}.{name}"), value))),
            value => _ = options.insert(key, value.as_document()),
        }
    }
    options
}

/// Says so in a sentence, if variants differ in policy and a `policy` step replaces that of any.
pub fn overridden(variants: &[(&Scenario, &PolicySpec)]) -> Option<String> {
    let (_, first) = variants.first()?;
    if variants.iter().all(|(_, policy)| policy == first) {
        return None;
    }
    let mut letters_by_step: BTreeMap<usize, Vec<char>> = BTreeMap::new();
    for (place, (scenario, _)) in variants.iter().enumerate() {
        if let Some(step) = scenario
            .steps
            .iter()
            .position(|step| matches!(step.action, Action::Policy(_)))
        {
            letters_by_step.entry(step).or_default().push(letter(place));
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

/// Sentences that say why the means of these variants are not ranked, with a seed for each that cannot always finish.
/// There are none if every run finished.
pub fn why_unranked<'a>(cards: impl IntoIterator<Item = &'a Scorecard>) -> Vec<String> {
    let mut letters_by_halt: BTreeMap<_, Vec<char>> = BTreeMap::new();
    for (place, card) in cards.into_iter().enumerate() {
        if let Some((seed, halt)) = &card.first_unfinished {
            letters_by_halt
                .entry((seed, halt.step, &halt.reason))
                .or_default()
                .push(letter(place));
        }
    }
    if letters_by_halt.is_empty() {
        return Vec::new();
    }
    let examples = letters_by_halt.into_iter().map(|((seed, step, reason), letters)| {
        let verb = if letters.len() == 1 { "ends" } else { "end" };
        format!("With seed {seed}, {} {verb} at step {step}: {reason}.", list(letters))
    });
    let lead = "The means leave out the runs that cannot finish, so they are not ranked.";
    [lead.to_owned()].into_iter().chain(examples).collect()
}
