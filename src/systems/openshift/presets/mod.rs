//! OpenShift's presets, in the order of the menu. Each one is a YAML file in this folder.

use crate::policy::{Origin, Preset};

pub(super) const PRESETS: &[Preset] = &[
    Preset {
        name: "openshift-2015",
        title: "OpenShift 2015, with the bug",
        help: "Once an app is on every node, the last in the list gets all its gears.",
        origin: Origin::Real,
        yaml: include_str!("openshift-2015.yaml"),
    },
    Preset {
        name: "openshift-2015-partial-fix",
        title: "OpenShift 2015, first fix",
        help: "Once an app is on every node, a draw by stale load decides.",
        origin: Origin::Real,
        yaml: include_str!("openshift-2015-partial-fix.yaml"),
    },
    Preset {
        name: "openshift-2015-fixed",
        title: "OpenShift 2015, fixed",
        help: "The nodes with the fewest of the app's gears are preferred.",
        origin: Origin::Real,
        yaml: include_str!("openshift-2015-fixed.yaml"),
    },
];
