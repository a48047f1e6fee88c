//! Apache Aurora: first fit over Mesos offers.

mod options;
mod presets;
mod registration;
mod scheduler;

use crate::policy::{System, Vocabulary};

pub const SYSTEM: System = System {
    name: "Aurora",
    presets: presets::PRESETS,
    options: options::ALL,
    filters: registration::FILTERS,
    preferences: registration::PREFERENCES,
    scorers: registration::SCORERS,
    preemptions: registration::PREEMPTIONS,
    controllers: registration::CONTROLLERS,
    feeds: registration::FEEDS,
    vocabulary: Some(Vocabulary { unit_of_work: "task", cpu_unit: "millicores" }),
    ..System::EMPTY
};
