//! Edits to the policy. The file holds only what differs from the preset.

use crate::forms::policy::text;
use placeground::catalog::{PartInfo, PolicySpec, PresetInfo, Setting};
use placeground::yaml::parse_flag;
use std::ops::RangeInclusive;

pub const WEIGHTS: RangeInclusive<f64> = -1000.0..=1000.0;

pub fn weights_allowed() -> String {
    format!("A weight is a number from {} to {}.", WEIGHTS.start(), WEIGHTS.end())
}

/// The preset, with those of the policy's options that it has too.
pub fn switched(policy: &PolicySpec, preset: &PresetInfo) -> PolicySpec {
    let mut next = PolicySpec::preset(&preset.name);
    for option in &preset.options {
        next.set(&option.key, policy.get(&option.key).cloned());
    }
    next
}

/// Gives the policy a KubeSchedulerConfiguration, and with it Kubernetes' preset, or takes it away.
pub fn configure(policy: &mut PolicySpec, text: Option<&str>) {
    let preset = crate::forms::source::Language::Kubernetes.preset();
    if text.is_some() && policy.preset != preset {
        *policy = PolicySpec::preset(preset);
    }
    policy.set("configuration", text.map(|text| Setting::Text(text.into())));
}

/// The presets whose names extend this one's, or that it extends: `nomad` and `nomad-version-aware`.
pub fn variants<'a>(policy: &'a PolicySpec, presets: &'a [PresetInfo]) -> impl Iterator<Item = &'a PresetInfo> {
    let extends = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'));
    presets
        .iter()
        .filter(move |each| extends(&each.name, &policy.preset) || extends(&policy.preset, &each.name))
}

pub fn set(policy: &mut PolicySpec, key: &str, value: Option<Setting>, preset: Option<&Setting>) {
    policy.set(key, value.filter(|value| Some(value) != preset));
}

/// A part's weight as the policy has it now, which may be newer than what is known of the part. 0 is off.
pub fn weight(policy: &PolicySpec, part: &PartInfo) -> f64 {
    policy
        .get(&part.key)
        .map_or(part.preset_weight, |setting| written_weight(setting).unwrap_or(1.0))
}

fn written_weight(setting: &Setting) -> Option<f64> {
    let written = match setting {
        Setting::Map(keys) => text(keys.get("weight")?),
        other => text(other),
    };
    written.parse().ok().or_else(|| parse_flag(&written).map(f64::from))
}

pub fn scorer_key(name: &str) -> String {
    format!("scorers.{name}")
}

/// A scorer of the user's own, as the policy has it.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnScorer {
    pub key: String,
    pub formula: String,
    pub weight: f64,
}

impl OwnScorer {
    pub fn write(&self, policy: &mut PolicySpec) {
        policy.set(&self.key, Some(weighed_formula(&self.formula, self.weight)));
    }
}

/// The scorers that have a formula, whether the file nests them under `scorers` or gives them dotted keys.
pub fn own_scorers(policy: &PolicySpec) -> Vec<OwnScorer> {
    let nested = match policy.get("scorers") {
        Some(Setting::Map(scorers)) => scorers.keys().map(|name| scorer_key(name)).collect(),
        _ => Vec::new(),
    };
    let own = |key: String| {
        let setting = policy.get(&key)?;
        let formula = match setting {
            Setting::Map(keys) => text(keys.get("formula")?),
            Setting::Text(formula) if written_weight(setting).is_none() => formula.clone(),
            _ => return None,
        };
        Some(OwnScorer { key, formula, weight: written_weight(setting).unwrap_or(1.0) })
    };
    let keys = policy.options.keys().cloned().chain(nested).map(|key| key.to_lowercase());
    keys.filter(|key| key.starts_with("scorers.")).filter_map(own).collect()
}

/// The policy without those of the user's own scorers that are switched off, which have no bearing on a run.
pub fn without_idle_scorers(policy: &PolicySpec) -> PolicySpec {
    let mut rest = policy.clone();
    for idle in own_scorers(policy).iter().filter(|scorer| scorer.weight == 0.0) {
        rest.set(&idle.key, None);
    }
    rest
}

pub fn weigh(policy: &mut PolicySpec, scorer: &PartInfo, weight: f64) {
    match &scorer.formula {
        Some(formula) => policy.set(&scorer.key, Some(weighed_formula(formula, weight))),
        None => set(policy, &scorer.key, Some(Setting::Number(weight)), Some(&Setting::Number(scorer.preset_weight))),
    }
}

fn weighed_formula(formula: &str, weight: f64) -> Setting {
    let weight = (weight != 1.0).then(|| ("weight".into(), Setting::Number(weight)));
    Setting::Map(
        [("formula".into(), Setting::Text(formula.into()))]
            .into_iter()
            .chain(weight)
            .collect(),
    )
}

/// The weight that makes a high score count in a node's favour: 1, or -1 where the lowest total wins.
pub fn favouring_weight(policy: &PolicySpec, presets: &[PresetInfo]) -> f64 {
    let lowest_wins = match policy.get("best") {
        Some(best) => text(best).eq_ignore_ascii_case("lowest"),
        None => presets
            .iter()
            .any(|preset| preset.lowest_wins && preset.name.eq_ignore_ascii_case(&policy.preset)),
    };
    if lowest_wins { -1.0 } else { 1.0 }
}

/// A scorer of the user's own, as it leaves the editor.
#[derive(Clone)]
pub struct Scorer {
    /// The name that it had, which is empty if it is new.
    pub was: String,
    pub name: String,
    pub formula: String,
    pub weight: f64,
    /// A scorer that is switched off in its favour.
    pub replaces: Option<PartInfo>,
}

impl Scorer {
    pub fn save(&self, policy: &mut PolicySpec) {
        self.replaces.iter().for_each(|other| weigh(policy, other, 0.0));
        policy.set(&scorer_key(&self.was), None);
        policy.set(&scorer_key(&self.name), Some(weighed_formula(&self.formula, self.weight)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;
    use placeground::catalog::describe;

    #[test]
    fn a_weight_is_read_as_the_engine_reads_it_and_leaves_the_file_at_the_presets() {
        let scorers = "{binpack: 2.5, devices: off, load: true, a: count, b: {formula: '2', weight: -3}}";
        let mut policy = parse(&format!("policy: {{preset: nomad, scorers: {scorers}}}")).policy;
        let scorers = describe(&policy).unwrap().scorers;
        assert!(scorers.iter().all(|part| weight(&policy, part) == part.weight));
        scorers
            .iter()
            .for_each(|part| weigh(&mut policy, part, if part.formula.is_some() { 1.0 } else { part.preset_weight }));
        assert_eq!(
            policy,
            parse("policy: {preset: nomad, scorers: {a: {formula: count}, b: {formula: '2'}}}").policy
        );
    }
}
