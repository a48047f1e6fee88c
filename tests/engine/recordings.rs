//! Replays what the real schedulers did, by the rules of `tests/recorder/check.py`.

use crate::support::{by_layout, script};
use placeground::api::report;
use placeground::run;
use placeground::scenario::{self, Scenario};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const SWEEP_RUNS: u64 = 10_000;

struct Recording {
    path: String,
    scenario: Scenario,
    json: Value,
}

/// Returns the recordings that have this key: `observed` for one run, or `outcomes` for the odds of many.
fn recordings(with_key: &str) -> Vec<Recording> {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings")).unwrap();
    let folders = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut recordings = Vec::new();
    for file in folders.flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let path = file.unwrap().path();
        let json: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let scenario = scenario::parse(&json["scenario"].to_string()).unwrap();
        if json.get(with_key).is_some() {
            recordings.push(Recording { path: path.display().to_string(), scenario, json });
        }
    }
    recordings
}

fn rows(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn identity(row: &Value) -> String {
    ["job", "group", "version", "node"]
        .map(|key| row[key].to_string())
        .join(" ")
}

fn counts(table: &Value) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for row in rows(table) {
        *counts.entry(identity(row)).or_default() += row["count"].as_u64().unwrap();
    }
    counts
}

/// Returns the placements of a step that found a node.
fn successful_placements(step: &Value) -> Vec<&Value> {
    rows(&step["placements"])
        .iter()
        .filter(|placement| !placement["node"].is_null())
        .collect()
}

/// Asserts that each recorded score equals ours. A score that one side lacks counts as zero.
fn compare_scores(place: &str, recorded: &Value, made: &Value) {
    for (node, scores) in recorded["scores"].as_object().into_iter().flatten() {
        let candidate = rows(&made["candidates"])
            .iter()
            .find(|candidate| candidate["node"] == **node);
        let candidate = candidate.unwrap_or_else(|| panic!("{place}: {node} is not a candidate"));
        let names = [scores, &candidate["scores"]]
            .into_iter()
            .flat_map(|scores| scores.as_object().unwrap().keys());
        for name in names {
            let ours = if name == "final" {
                &candidate["final"]
            } else {
                &candidate["scores"][name]
            };
            let theirs = scores[name].as_f64().unwrap_or(0.0);
            let ours = ours.as_f64().unwrap_or(0.0);
            assert!((theirs - ours).abs() <= 1e-6, "{place}: {name} on {node} was {theirs}, and we give {ours}");
        }
    }
}

/// Asserts that the search found as many nodes as the real one did. A pin would hide a filter that passes too many.
fn compare_feasible(place: &str, recorded: &Value, made: &Value) {
    if let Some(theirs) = recorded["feasible"].as_u64() {
        let candidates = rows(&made["candidates"]).iter();
        let ours = candidates.filter(|candidate| candidate["sampled"] == true).count();
        assert_eq!(ours as u64, theirs, "{place}: feasible nodes");
    }
}

/// Asserts that each pending job has the message that was recorded for it, if one was.
fn compare_messages(place: &str, recorded: &Value, made: &Value) {
    for theirs in rows(&recorded["pending"]) {
        if let Some(message) = theirs.get("message") {
            let ours = rows(&made["pending"]).iter().find(|row| row["job"] == theirs["job"]);
            assert_eq!(ours.map(|row| &row["message"]), Some(message), "{place}: {}", theirs["job"]);
        }
    }
}

/// Asserts that the step's stops are the recorded evictions, if those were recorded.
fn compare_evictions(place: &str, recorded: &Value, made: &Value) {
    let Some(evicted) = recorded.get("evicted") else {
        return;
    };
    let by_job_and_node = |table: &Value| {
        let mut counts: BTreeMap<String, u64> = BTreeMap::new();
        for row in rows(table) {
            let key = format!("{} {}", row["job"], row["node"]);
            *counts.entry(key).or_default() += row["count"].as_u64().unwrap_or(1);
        }
        counts
    };
    assert_eq!(by_job_and_node(&made["stops"]), by_job_and_node(evicted), "{place}, evictions");
}

#[test]
fn replays_match_step_by_step() {
    let recordings = recordings("observed");
    assert!(recordings.len() >= 130);
    for Recording { path, scenario, json } in recordings {
        let run = report::run(&scenario, true).unwrap_or_else(|problem| panic!("{path}: {problem}"));
        let run = serde_json::to_value(run).unwrap();
        let recorded_steps = rows(&json["observed"]);
        let our_steps = rows(&run["steps"]);
        assert_eq!(our_steps.len(), recorded_steps.len(), "{path}");
        for (at, (theirs, ours)) in recorded_steps.iter().zip(our_steps).enumerate() {
            let place = format!("{path}, step {}", at + 1);
            let recorded = successful_placements(theirs);
            let made = successful_placements(ours);
            let identities =
                |placements: &[&Value]| placements.iter().map(|placement| identity(placement)).collect::<Vec<_>>();
            assert_eq!(identities(&made), identities(&recorded), "{place}");
            for (recorded, made) in recorded.iter().zip(made) {
                compare_scores(&place, recorded, made);
                compare_feasible(&place, recorded, made);
            }
            for table in ["running", "pending"] {
                assert_eq!(counts(&ours[table]), counts(&theirs[table]), "{place}, {table}");
            }
            compare_messages(&place, theirs, ours);
            compare_evictions(&place, theirs, ours);
        }
    }
}

#[test]
fn odds_match_within_sampling_error() {
    let recordings = recordings("outcomes");
    assert!(recordings.len() >= 12);
    for Recording { path, scenario, json } in recordings {
        let real: BTreeMap<Vec<u32>, f64> = rows(&json["outcomes"])
            .iter()
            .map(|outcome| {
                (serde_json::from_value(outcome["layout"].clone()).unwrap(), outcome["runs"].as_f64().unwrap())
            })
            .collect();
        let ours = by_layout(run::sweep(&script(&scenario), 1..=SWEEP_RUNS, &run::Grouping::default()).unwrap());
        let real_runs = real.values().sum::<f64>();
        let our_runs = SWEEP_RUNS as f64;
        for layout in real.keys().chain(ours.keys()).collect::<BTreeSet<_>>() {
            let real_count = real.get(layout).copied().unwrap_or(0.0);
            let our_count = ours.get(layout).map_or(0.0, |share| share * our_runs);
            // This is a two-proportion z-test. It allows four standard errors, and one recorded run more.
            let pooled = (real_count + our_count) / (real_runs + our_runs);
            let standard_error = (pooled * (1.0 - pooled) * (1.0 / real_runs + 1.0 / our_runs)).sqrt();
            let allowed = 4.0 * standard_error + 1.0 / real_runs;
            let difference = (real_count / real_runs - our_count / our_runs).abs();
            assert!(
                difference <= allowed,
                "{path}, {layout:?}: {real_count} of {real_runs}, and we give {our_count}"
            );
        }
    }
}
