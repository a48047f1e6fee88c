//! Placeground's own policy, `balanced`. It models no real scheduler, and shows what a good one could do.

mod presets;
mod registration;

use crate::policy::System;

pub const SYSTEM: System = System {
    name: "Ours",
    presets: presets::PRESETS,
    preemptions: registration::PREEMPTIONS,
    controllers: registration::CONTROLLERS,
    ..System::EMPTY
};
