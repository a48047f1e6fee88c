//! The preset of Kubernetes. It is the YAML file in this folder.

use crate::policy::{Origin, Preset};

pub(super) const PRESETS: &[Preset] = &[Preset {
    name: "kubernetes",
    title: "Kubernetes",
    help: "kube-scheduler 1.34: weighs every node that fits or, past 100 nodes, a share of them.",
    origin: Origin::Real,
    yaml: include_str!("kubernetes.yaml"),
}];
