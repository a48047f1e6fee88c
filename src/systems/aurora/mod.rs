//! Apache Aurora. Mesos offers it each node's free resources, and it takes the first offer that fits.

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
    views: registration::VIEWS,
    vocabulary: Some(Vocabulary::new("task", "millicores")),
    ..System::EMPTY
};
