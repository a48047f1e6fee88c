//! Changing from one preset to another.

use placeground::catalog::{PolicySpec, PresetInfo};

/// The preset, with those of the policy's options that it has too.
pub fn switched(policy: &PolicySpec, preset: &PresetInfo) -> PolicySpec {
    let mut next = PolicySpec::preset(&preset.name);
    for option in &preset.options {
        next.set(&option.key, policy.get(&option.key).cloned());
    }
    next
}

/// The presets whose names extend this one's, or that it extends: `nomad` and `nomad-version-aware`.
pub fn variants<'a>(policy: &'a PolicySpec, presets: &'a [PresetInfo]) -> impl Iterator<Item = &'a PresetInfo> {
    let extends = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'));
    presets.iter().filter(move |each| extends(&each.name, &policy.preset) || extends(&policy.preset, &each.name))
}
