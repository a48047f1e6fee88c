//! Nomad's presets, in the order of the menu. Each one is a YAML file in this folder.

use crate::policy::{Origin, Preset};

pub(super) const PRESETS: &[Preset] = &[
    Preset {
        name: "nomad",
        title: "Nomad",
        help: "Nomad 1.11.3: scores a few shuffled nodes, and takes the best mean.",
        origin: Origin::Real,
        yaml: include_str!("nomad.yaml"),
    },
    Preset {
        name: "nomad-version-aware",
        title: "Nomad, version-aware",
        help: "Like Nomad, but anti-affinity counts only the version being placed. No release of Nomad does this.",
        origin: Origin::Proposed,
        yaml: include_str!("nomad-version-aware.yaml"),
    },
];
