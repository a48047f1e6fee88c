//! OpenShift v2's broker, before and after the fixes of 2015. A job is one app, and an allocation is one gear.

mod options;
mod presets;
mod registration;
mod scheduler;

use crate::policy::{System, Vocabulary};

pub const SYSTEM: System = System {
    name: "OpenShift",
    presets: presets::PRESETS,
    options: options::ALL,
    filters: registration::FILTERS,
    preferences: registration::PREFERENCES,
    scorers: registration::SCORERS,
    controllers: registration::CONTROLLERS,
    views: registration::VIEWS,
    vocabulary: Some(Vocabulary::new("gear", "millicores")),
    ..System::EMPTY
};
