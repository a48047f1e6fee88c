//! The two presets that other code refers to by role, and the parts of [`PolicySpec`] that need one of them.
//!
//! Both names are constants that the compiler works out. The page's own wasm uses them, and a search at run time
//! would link every plugin of every system into it.

use crate::format::{PolicySpec, Setting};
use crate::policy::{Origin, System};
use crate::systems;
use serde::{Deserialize, Deserializer, de::Error};

/// The preset of a scenario that names none. It is the first preset of the first system.
pub const DEFAULT_PRESET: &str = systems::ALL[0].presets[0].name;

/// The preset that stands for "a good policy would have managed". It is the first that is Placeground's own design.
pub const REFERENCE: &str = first_invented_preset(systems::ALL);

/// Falls back to the default preset. A `const fn` cannot use iterators, so this walks the slices by hand.
const fn first_invented_preset(mut systems: &[&System]) -> &'static str {
    while let [system, later_systems @ ..] = systems {
        let mut presets = system.presets;
        while let [preset, later_presets @ ..] = presets {
            if matches!(preset.origin, Origin::Invented) {
                return preset.name;
            }
            presets = later_presets;
        }
        systems = later_systems;
    }
    DEFAULT_PRESET
}

impl Default for PolicySpec {
    fn default() -> Self {
        Self::preset(DEFAULT_PRESET)
    }
}

impl<'de> Deserialize<'de> for PolicySpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Setting::deserialize(deserializer)? {
            Setting::Text(preset) => Ok(Self::preset(&preset)),
            Setting::Map(mapping) => Self::from_mapping(mapping)
                .ok_or_else(|| Error::custom(format!("a policy needs a `preset`, such as `preset: {DEFAULT_PRESET}`"))),
            _ => Err(Error::custom("a policy is a preset's name, or a mapping with `preset` and its options")),
        }
    }
}
