//! Tests of what the real systems have registered. `toy_system` tests the catalog with a system of its own.

mod toy_system;

use super::policy::AddedPlugins;
use super::registry::{Registry, names};
use super::{DEFAULT_PRESET, Policy, PolicySpec, REFERENCE};
use crate::policy::{Definition, Family, Options, Settings};
use crate::systems;
use std::collections::BTreeSet;
use std::fmt::Debug;

#[track_caller]
fn assert_unique<T: Ord + Debug>(items: impl IntoIterator<Item = T>) {
    let mut seen = BTreeSet::new();
    for item in items {
        assert!(!seen.contains(&item), "{item:?} is there twice");
        seen.insert(item);
    }
}

/// Returns the keys of the options that these plugins read when every option has its default.
fn options_read_by<T>(definitions: &[&Definition<T>]) -> Vec<&'static str> {
    let settings = Settings::default();
    let options = Options::new(&settings);
    for definition in definitions {
        (definition.build)(&options);
        if let Some(preceded_by) = definition.preceded_by {
            preceded_by(&options);
        }
        for build_actor in definition.actors {
            build_actor(&options);
        }
    }
    options.into_keys_read()
}

/// Checks the names and the positions of one kind of plugin, and the names by which they refer to each other.
#[track_caller]
fn assert_consistent<T>(definitions: &[&Definition<T>]) {
    // Users may write a name in any case.
    assert_unique(definitions.iter().map(|definition| definition.name.to_lowercase()));
    let positions = definitions.iter().map(|definition| definition.position);
    assert_unique(positions.filter(|position| *position != u16::MAX));
    for (altered, _) in definitions.iter().filter_map(|definition| definition.alters) {
        assert!(names(definitions).contains(&altered), "no plugin is named {altered}");
    }
}

#[test]
fn plugins_of_one_kind_have_their_own_names_and_positions() {
    let registry = Registry::standard();
    assert_consistent(&registry.filters);
    assert_consistent(&registry.preferences);
    assert_consistent(&registry.scorers);
    assert_consistent(&registry.searches);
    assert_consistent(&registry.preemptions);
    assert_consistent(&registry.controllers);
    assert_consistent(&registry.views);
}

#[test]
fn systems_presets_and_words_have_their_own_names() {
    let registry = Registry::standard();
    assert_unique(registry.systems.iter().map(|system| system.name));
    assert_unique(registry.presets().map(|preset| preset.name.to_lowercase()));
    assert_unique(registry.vocabularies.iter().map(|vocabulary| vocabulary.unit_of_work));
}

#[test]
fn options_have_their_own_keys_in_lower_case() {
    let registry = Registry::standard();
    let keys: Vec<&str> = registry.options().map(|option| option.about().key).collect();
    let reserved = Family::ALL.map(Family::key).into_iter().chain(["preset"]);
    assert_unique(keys.iter().copied().chain(reserved));
    for key in keys {
        assert_eq!(key, key.to_lowercase());
    }
}

#[test]
fn every_default_passes_its_own_check() {
    for option in Registry::standard().options() {
        if let Some(default) = option.default_setting() {
            assert_eq!(option.check(&default), Ok(default), "{}", option.about().key);
        }
    }
}

#[test]
fn each_systems_plugins_read_exactly_the_options_that_it_registers() {
    for system in systems::ALL {
        let registry = Registry::new(&[system]);
        let read = [
            options_read_by(&registry.filters),
            options_read_by(&registry.preferences),
            options_read_by(&registry.scorers),
            options_read_by(&registry.searches),
            options_read_by(&registry.preemptions),
            options_read_by(&registry.controllers),
            options_read_by(&registry.views),
        ];
        let read: BTreeSet<&str> = read.into_iter().flatten().collect();
        let registered: BTreeSet<&str> = registry.plugin_options.iter().map(|option| option.about().key).collect();
        assert_eq!(read, registered, "{}", system.name);
    }
}

/// Returns what can be seen of a policy without running it.
fn outline(policy: &Policy) -> impl PartialEq + Debug {
    let plugins = policy.scheduler.pipeline.plugins();
    let mut names: Vec<_> = plugins.filters.iter().map(|filter| filter.name.clone()).collect();
    names.extend(plugins.preferences.iter().map(|preference| preference.name.clone()));
    names.extend(plugins.scorers.iter().map(|scorer| scorer.name.clone()));
    (names, policy.honours.clone(), policy.scheduler.words.clone())
}

#[test]
fn every_preset_builds_the_same_with_no_other_system_registered() {
    for system in systems::ALL {
        for preset in system.presets {
            let spec = PolicySpec::preset(preset.name);
            let with_all = Policy::build(&spec).expect(preset.name);
            let alone = Registry::new(&[system])
                .build(&spec, &AddedPlugins::default())
                .expect(preset.name);
            assert_eq!(outline(&alone), outline(&with_all), "{}", preset.name);
            assert_eq!(with_all.warnings, [], "{}", preset.name);
        }
    }
}

#[test]
fn the_default_and_the_reference_are_two_presets() {
    assert_ne!(DEFAULT_PRESET, REFERENCE);
    assert!(Policy::build(&PolicySpec::default()).is_ok());
    assert!(Policy::build(&PolicySpec::preset(REFERENCE)).is_ok());
}
