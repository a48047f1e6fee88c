//! The options that the plugins of Kubernetes read. The largest is a whole KubeSchedulerConfiguration.

use super::manifest::{Configuration, Profile, Scoring};
use crate::format::Setting;
use crate::policy::shared::NO_PREEMPTION;
use crate::policy::structure::PREEMPT;
use crate::policy::{
    About, ChoiceOption, DocumentOption, Family, ImpliedSettings, NumberOption, Options, PolicyOption,
};
use std::collections::BTreeMap;

pub(super) const ALL: &[&dyn PolicyOption] = &[&STRATEGY, &PERCENTAGE_OF_NODES, &CONFIGURATION];

const STRATEGY: ChoiceOption<Scoring> = ChoiceOption {
    about: About::new(
        "strategy",
        "Strategy",
        "LeastAllocated prefers the emptiest node, MostAllocated the fullest. The third follows a configuration's shape.",
    )
    .at(120),
    choices: &[
        ("LeastAllocated", Scoring::LeastAllocated),
        ("MostAllocated", Scoring::MostAllocated),
        ("RequestedToCapacityRatio", Scoring::RequestedToCapacityRatio),
    ],
};

const PERCENTAGE_OF_NODES: NumberOption<u32> = NumberOption {
    about: About::new(
        "percentage_of_nodes_to_score",
        "Percentage of nodes to score",
        "The search stops once this share of the nodes fit, but not under 100 nodes. 0 goes by the cluster's size.",
    )
    .at(130),
    least: 0.0,
    most: 100.0,
    default: 0,
};

const CONFIGURATION: DocumentOption<Configuration> = DocumentOption {
    about: About::new(
        "configuration",
        "Scheduler configuration",
        "A KubeSchedulerConfiguration. Other options and weights that you set override it.",
    )
    .at(140),
    parse: Configuration::parse,
    implies: implied_settings,
};

/// Returns the plugins' arguments from the user's configuration, or kube-scheduler's defaults if there is none.
pub(super) fn profile(options: &Options) -> Profile {
    options.get(&CONFIGURATION).unwrap_or_default().profile
}

/// Returns the arguments with the `strategy` option applied, which overrides the configuration.
pub(super) fn profile_for_scoring(options: &Options) -> Profile {
    let mut profile = profile(options);
    profile.scoring = options.get(&STRATEGY);
    profile
}

/// Returns the arguments with the `percentage_of_nodes_to_score` option applied, which overrides the configuration.
pub(super) fn profile_for_search(options: &Options) -> Profile {
    let mut profile = profile(options);
    profile.percentage = options.get(&PERCENTAGE_OF_NODES);
    profile
}

/// Returns the parts of a configuration that ordinary options can also set.
fn implied_settings(configuration: Configuration) -> ImpliedSettings {
    let mut settings = BTreeMap::new();
    for (name, is_on) in configuration.filters {
        settings.insert(Family::Filters.key_of(name), Setting::Flag(is_on));
    }
    for (name, weight) in configuration.weights {
        settings.insert(Family::Scorers.key_of(name), Setting::Number(weight.into()));
    }
    let profile = configuration.profile;
    if let Some(strategy) = STRATEGY.setting_for(profile.scoring) {
        settings.insert(STRATEGY.about.key.into(), strategy);
    }
    settings.insert(PERCENTAGE_OF_NODES.about.key.into(), Setting::Number(profile.percentage.into()));
    if configuration.preempts == Some(false) {
        settings.insert(PREEMPT.key.into(), Setting::Text(NO_PREEMPTION.into()));
    }
    ImpliedSettings { settings, warnings: configuration.warnings }
}
