//! Placeground's own preset. It is the YAML file in this folder.

use crate::policy::{Origin, Preset};

pub(super) const PRESETS: &[Preset] = &[Preset {
    name: "balanced",
    title: "Balanced",
    help: "Placeground's own: even over labels, then nodes, then by load. It packs less tightly.",
    origin: Origin::Invented,
    yaml: include_str!("balanced.yaml"),
}];
