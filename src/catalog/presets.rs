//! The presets. Each is written as users write their own policies.

use super::{Origin, PolicySpec, PresetInfo, build, options::Options};
use crate::problem::Problem;
use crate::yaml::Tree;

struct Preset {
    name: &'static str,
    title: &'static str,
    help: &'static str,
    system: &'static str,
    origin: Origin,
    text: &'static str,
}

macro_rules! presets {
    ($($system:literal { $($origin:ident $name:literal, $title:literal, $help:literal;)* })*) => {
        &[$($(Preset {
            name: $name,
            title: $title,
            help: $help,
            system: $system,
            origin: Origin::$origin,
            text: include_str!(concat!("presets/", $name, ".yaml")),
        },)*)*]
    };
}

const PRESETS: &[Preset] = presets! {
    "Nomad" {
        Real "nomad", "Nomad", "Nomad 1.11.3: scores a few shuffled nodes, and takes the best mean.";
        Proposed "nomad-version-aware", "Nomad, version-aware",
            "Like Nomad, but anti-affinity counts only the version being placed. No release of Nomad does this.";
    }
    "Kubernetes" {
        Real "kubernetes", "Kubernetes",
            "kube-scheduler 1.34: weighs every node that fits or, past 100 nodes, a share of them.";
    }
    "Aurora" {
        Real "aurora", "Aurora",
            "What Apache Aurora really did: the first offer that fits, in an order that is in effect random.";
        Idealised "first-fit", "First fit",
            "The first node in the list that fits. It is AURORA-1384's wording; real offers had no fixed order.";
        Proposed "bin-packed", "Bin-packed", "The node with the least free CPU. Proposed for Aurora, and never built.";
        Proposed "even-distribution", "Even distribution",
            "The node with the lowest share of its CPU taken. Proposed for Aurora, and never built.";
    }
    "OpenShift" {
        Real "openshift-2015", "OpenShift 2015, with the bug",
            "Once an app is on every node, the last in the list gets all its gears.";
        Real "openshift-2015-partial-fix", "OpenShift 2015, first fix",
            "Once an app is on every node, a draw by stale load decides.";
        Real "openshift-2015-fixed", "OpenShift 2015, fixed",
            "The nodes with the fewest of the app's gears are preferred.";
    }
    "Ours" {
        Invented "balanced", "Balanced",
            "Placeground's own: even over labels, then nodes, then by load. It packs less tightly.";
    }
};

/// The preset that stands for "a good policy would have managed".
pub const REFERENCE: &str = "balanced";

fn find(name: &str) -> Result<&'static Preset, Problem> {
    let unknown = || Problem::unknown("preset", name, PRESETS.iter().map(|preset| preset.name));
    PRESETS
        .iter()
        .find(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
        .ok_or_else(unknown)
}

/// All that a preset sets, with what it takes from the preset that it builds on.
pub(super) fn settings(name: &str) -> Result<Options, Problem> {
    let mut own: std::collections::BTreeMap<String, super::Setting> = Tree::parse(find(name)?.text)?.read()?;
    let base = match own.remove("preset") {
        Some(super::Setting::Text(base)) => settings(&base)?,
        _ => Options::default(),
    };
    base.with(&own)
}

pub fn presets() -> Result<Vec<PresetInfo>, Problem> {
    let describe = |preset: &Preset| {
        let settings = settings(preset.name)?;
        Ok(PresetInfo {
            name: preset.name.into(),
            title: preset.title.into(),
            help: preset.help.into(),
            system: preset.system.into(),
            origin: preset.origin,
            lowest_wins: settings.text("best") == "lowest",
            options: settings.describe(&build::options_in_use(&settings)),
        })
    };
    PRESETS.iter().map(describe).collect()
}

/// Another preset in place of the policy's own, with those of its options that the new one has too.
pub fn switch_preset(policy: &PolicySpec, name: &str) -> Result<PolicySpec, Problem> {
    let mut switched = PolicySpec::preset(find(name)?.name);
    let own = Options::default().with(&policy.options)?;
    for key in build::options_in_use(&settings(name)?) {
        switched.set(key, own.get(key).cloned());
    }
    Ok(switched)
}
