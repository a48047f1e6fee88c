//! The scheduler's settings, as a policy.

use super::gaps::Gaps;
use super::nodes::Found;
use super::records::{Records, text};
use crate::catalog::{PolicySpec, Setting};
use crate::model::satisfies;
use std::collections::BTreeMap;

/// Each kind of job, its name in the settings, and whether it preempts by default.
const PREEMPTION: [(&str, &str, bool); 4] = [
    ("service", "Service", false),
    ("batch", "Batch", false),
    ("system", "System", true),
    ("sysbatch", "SysBatch", false),
];

pub fn policy(records: &Records, nodes: &Found, gaps: &mut Gaps) -> PolicySpec {
    let mut policy = PolicySpec::preset("nomad");
    policy.set("algorithm", Some(Setting::Text(algorithm(records, nodes, gaps).into())));
    match &records.scheduler {
        None => gaps.say(
            "The scheduler's settings are unknown (/v1/operator/scheduler/configuration): Nomad's defaults apply.",
        ),
        Some(settings) => {
            for (kind, name, default) in PREEMPTION {
                let set = settings["PreemptionConfig"][format!("{name}SchedulerEnabled")].as_bool();
                policy.set(&format!("preemption.{kind}"), set.filter(|on| *on != default).map(Setting::Flag));
            }
        }
    }
    if let Some(release) = older_release(nodes) {
        gaps.say(format!(
            "The servers' release is unknown. It is taken to be {release}, that of the newest node."
        ));
        policy.set("release", Some(Setting::Text(release.into())));
    }
    policy
}

/// A pool may have an algorithm of its own, and a policy has one: that of most nodes.
fn algorithm(records: &Records, nodes: &Found, gaps: &mut Gaps) -> &'static str {
    let of_pool = |pool: &str| {
        let own = records.pools.get(pool).map(|pool| &pool["SchedulerConfiguration"]);
        let mut set = own
            .into_iter()
            .chain(&records.scheduler)
            .map(|settings| text(&settings["SchedulerAlgorithm"]));
        if set.find(|name| !name.is_empty()) == Some("spread") {
            "spread"
        } else {
            "binpack"
        }
    };
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    nodes
        .by_name
        .values()
        .for_each(|node| *votes.entry(of_pool(node.pool())).or_default() += 1);
    let chosen = votes
        .into_iter()
        .max_by_key(|(_, nodes)| *nodes)
        .map_or("binpack", |(name, _)| name);
    for pool in nodes
        .by_name
        .values()
        .map(|node| node.pool())
        .filter(|pool| of_pool(pool) != chosen)
    {
        gaps.about(pool, "One algorithm serves the whole scenario, though these pools use the other: {}.");
    }
    chosen
}

/// The newest node's release, if it is one that scores differently from today's.
fn older_release<'a>(nodes: &Found<'a>) -> Option<&'a str> {
    let releases = nodes.by_name.values().filter_map(|it| {
        it.get("Attributes")["nomad.version"]
            .as_str()
            .or(it.get("Version").as_str())
    });
    let known = releases.filter(|release| satisfies(release, ">= 0.9", true));
    let newest = known.reduce(|newest, it| if satisfies(it, &format!("> {newest}"), true) { it } else { newest });
    newest.filter(|release| satisfies(release, "< 1.10.2", true))
}
