//! A policy laid out part by part, for a form that changes it.

use super::build::{options_in_use, weight};
use super::options::{Options, STRUCTURE};
use super::plugins::{FEEDS, FILTERS, PREEMPTS, PREFERENCES, Part, ROLLOUTS, SCORERS, SEARCHES};
use super::{PartInfo, PolicyInfo, PolicySpec, Term, configuration, presets};
use crate::plugins::formula::{FACTS, FUNCTIONS};
use crate::problem::Problem;
use std::collections::BTreeMap;

/// The values of `structure` that name no part.
const PLAIN_CHOICES: &[(&str, &str)] = &[
    ("combine.sum", "Each score times its weight, added up."),
    ("combine.mean", "The weighted mean of the scores that count for the node."),
    (
        "combine.in-order",
        "The first scorer decides, and each later one only breaks ties. Your own come first.",
    ),
    ("pick.first", "Of the best, the one that the search reached first."),
    ("pick.random", "Of the best, any one, by chance."),
    (
        "pick.weighted",
        "A draw among all that were scored, with chances in proportion to their totals.",
    ),
];

fn term(name: &str, help: &str) -> Term {
    Term { name: name.into(), help: help.into() }
}

fn family<T>(family: &str, parts: &[Part<T>], preset: &Options, own: &Options) -> Vec<PartInfo> {
    let describe = |part: &Part<T>| PartInfo {
        key: format!("{family}.{}", part.name),
        term: term(part.name, part.help),
        weight: weight(own, family, part.name),
        preset_weight: weight(preset, family, part.name),
        formula: None,
    };
    parts.iter().filter(|part| part.name != "status").map(describe).collect()
}

fn choices<T>(key: &str, parts: &[Part<T>]) -> Vec<Term> {
    parts
        .iter()
        .map(|part| term(&format!("{key}.{}", part.name), part.help))
        .collect()
}

/// The options that the parts in use read, each with its reader's key.
/// `key` is a family, or an option that names a part.
fn reads<T>(key: &str, parts: &[Part<T>], own: &Options) -> Vec<(&'static str, String)> {
    let reader = |part: &Part<T>| match STRUCTURE.contains(&key) {
        true => (own.text(key) == part.name).then(|| key.to_owned()),
        false => (weight(own, key, part.name) != 0.0).then(|| format!("{key}.{}", part.name)),
    };
    parts
        .iter()
        .flat_map(|part| part.options.iter().filter_map(|option| Some((*option, reader(part)?))))
        .collect()
}

fn sole_readers(own: &Options) -> BTreeMap<String, String> {
    let all = [
        reads("filters", FILTERS, own),
        reads("preferences", PREFERENCES, own),
        reads("scorers", SCORERS, own),
        reads("search", SEARCHES, own),
        reads("preempt", PREEMPTS, own),
    ]
    .concat();
    let sole = all
        .iter()
        .filter(|(option, _)| all.iter().filter(|other| other.0 == *option).count() == 1);
    sole.map(|(option, reader)| (option.to_string(), reader.clone())).collect()
}

pub fn describe(spec: &PolicySpec) -> Result<PolicyInfo, Problem> {
    let preset = presets::settings(&spec.preset)?;
    // A configuration that cannot be read must not hide the form in which it is put right.
    let written = Options::default().with(&spec.options)?;
    let configured = configuration::lay_over(preset.clone(), &written);
    let preset = configured.map_or(preset, |(configured, _)| configured);
    let own = preset.clone().with(&spec.options)?;
    // An option that is set keeps its field when its part is switched off, so that it can be seen and taken out.
    let mut shown: Vec<&str> = options_in_use(&own);
    shown.extend(written.iter().map(|(key, _)| key).filter(|key| !STRUCTURE.contains(key)));
    let mut scorers = family("scorers", SCORERS, &preset, &own);
    scorers.extend(own.formulas().map(|(name, formula, weight)| PartInfo {
        key: format!("scorers.{name}"),
        term: term(name, formula),
        weight,
        preset_weight: 0.0,
        formula: Some(formula.into()),
    }));
    let choices = [
        choices("search", SEARCHES),
        choices("preempt", PREEMPTS),
        choices("rollout", ROLLOUTS),
        choices("feed", FEEDS),
        PLAIN_CHOICES.iter().map(|(name, help)| term(name, help)).collect(),
    ];
    Ok(PolicyInfo {
        filters: family("filters", FILTERS, &preset, &own),
        preferences: family("preferences", PREFERENCES, &preset, &own),
        scorers,
        structure: preset.describe(&STRUCTURE),
        options: preset.describe(&shown),
        readers: sole_readers(&own),
        choices: choices.concat(),
        facts: FACTS.iter().map(|fact| term(fact.name, fact.help)).collect(),
        functions: FUNCTIONS.iter().map(|(usage, help)| term(usage, help)).collect(),
    })
}
