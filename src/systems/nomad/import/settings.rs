//! Turns the scheduler's configuration into a policy.

use super::json::text;
use super::nodes::{LiveNode, LiveNodes};
use super::records::Records;
use crate::format::{Gaps, PolicySpec, Setting};
use crate::model::satisfies;
use serde_json::Value;
use std::collections::BTreeMap;

/// Whether jobs of one type may preempt others.
struct PreemptionSetting {
    option: &'static str,
    /// The field of the API's `PreemptionConfig`.
    field: &'static str,
    default: bool,
}

const PREEMPTION_SETTINGS: [PreemptionSetting; 4] = [
    PreemptionSetting {
        option: "preemption.service",
        field: "ServiceSchedulerEnabled",
        default: false,
    },
    PreemptionSetting { option: "preemption.batch", field: "BatchSchedulerEnabled", default: false },
    PreemptionSetting { option: "preemption.system", field: "SystemSchedulerEnabled", default: true },
    PreemptionSetting {
        option: "preemption.sysbatch",
        field: "SysBatchSchedulerEnabled",
        default: false,
    },
];

/// The releases that the `release` option knows, and those of them that score differently from today's.
const KNOWN_RELEASES: &str = ">= 0.9";
const OLDER_RELEASES: &str = "< 1.10.2";

pub fn policy(records: &Records, nodes: &LiveNodes, gaps: &mut Gaps) -> PolicySpec {
    let mut policy = PolicySpec::preset("nomad");
    policy.set("algorithm", Some(Setting::Text(choose_algorithm(records, nodes, gaps).into())));
    match &records.scheduler {
        Some(configuration) => set_preemption(&mut policy, &configuration["PreemptionConfig"]),
        None => gaps.note(
            "The scheduler's settings are unknown (/v1/operator/scheduler/configuration): Nomad's defaults apply.",
        ),
    }
    if let Some(release) = newest_release(nodes).filter(|release| satisfies(release, OLDER_RELEASES, true)) {
        gaps.note(format!(
            "The servers' release is unknown. It is taken to be {release}, that of the newest node."
        ));
        policy.set("release", Some(Setting::Text(release.into())));
    }
    policy
}

fn set_preemption(policy: &mut PolicySpec, configuration: &Value) {
    for setting in PREEMPTION_SETTINGS {
        if let Some(enabled) = configuration[setting.field].as_bool()
            && enabled != setting.default
        {
            policy.set(setting.option, Some(Setting::Flag(enabled)));
        }
    }
}

/// Each pool may have an algorithm of its own, but a policy has only one. Returns the algorithm of most nodes.
fn choose_algorithm(records: &Records, nodes: &LiveNodes, gaps: &mut Gaps) -> &'static str {
    let pools = || nodes.by_name.values().map(LiveNode::pool);
    let mut node_counts: BTreeMap<&str, usize> = BTreeMap::new();
    for pool in pools() {
        *node_counts.entry(algorithm_of(pool, records)).or_default() += 1;
    }
    let most_common = node_counts.into_iter().max_by_key(|(_, count)| *count);
    let chosen = most_common.map_or("binpack", |(algorithm, _)| algorithm);
    for pool in pools().filter(|pool| algorithm_of(pool, records) != chosen) {
        gaps.note_about(pool, "One algorithm serves the whole scenario, though these pools use the other: {}.");
    }
    chosen
}

fn algorithm_of(pool: &str, records: &Records) -> &'static str {
    let of_pool = records.pools.get(pool).map(|pool| &pool["SchedulerConfiguration"]);
    let configurations = of_pool.into_iter().chain(&records.scheduler);
    let mut algorithms = configurations.map(|configuration| text(&configuration["SchedulerAlgorithm"]));
    match algorithms.find(|name| !name.is_empty()) {
        Some("spread") => "spread",
        _ => "binpack",
    }
}

/// Returns the newest release that any node runs. An export does not have that of the servers.
fn newest_release<'a>(nodes: &LiveNodes<'a>) -> Option<&'a str> {
    let release_of = |node: &LiveNode<'a>| {
        node.get("Attributes")["nomad.version"]
            .as_str()
            .or(node.get("Version").as_str())
    };
    let mut newest = None;
    for release in nodes.by_name.values().filter_map(release_of) {
        let is_newer = |newest: &str| satisfies(release, &format!("> {newest}"), true);
        if satisfies(release, KNOWN_RELEASES, true) && newest.is_none_or(is_newer) {
            newest = Some(release);
        }
    }
    newest
}
