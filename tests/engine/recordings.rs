//! Replays what the real schedulers did, by the rules of `tests/recorder/check.py`.

use crate::support::{by_layout, script};
use placeground::api::report;
use placeground::run;
use placeground::scenario::{self, Scenario};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const SWEEP_RUNS: u64 = 10_000;

fn recordings(with_key: &str) -> Vec<(String, Scenario, Value)> {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings")).unwrap();
    let files = folders
        .map(|it| it.unwrap().path())
        .filter(|it| it.is_dir())
        .flat_map(|it| fs::read_dir(it).unwrap());
    let read = files.map(|file| file.unwrap().path()).map(|path| {
        let recording: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        (
            path.display().to_string(),
            scenario::parse(&recording["scenario"].to_string()).unwrap(),
            recording,
        )
    });
    read.filter(|(.., recording)| recording.get(with_key).is_some()).collect()
}

fn rows(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn identity(row: &Value) -> String {
    ["job", "group", "version", "node"]
        .map(|key| row[key].to_string())
        .join(" ")
}

fn tally(table: &Value) -> BTreeMap<String, u64> {
    let mut tally = BTreeMap::new();
    rows(table)
        .iter()
        .for_each(|row| *tally.entry(identity(row)).or_default() += row["count"].as_u64().unwrap());
    tally
}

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
            let (theirs, ours) = (scores[name].as_f64().unwrap_or(0.0), ours.as_f64().unwrap_or(0.0));
            assert!((theirs - ours).abs() <= 1e-6, "{place}: {name} on {node} was {theirs}, and we give {ours}");
        }
    }
}

#[test]
fn replays_match_step_by_step() {
    let recordings = recordings("observed");
    assert!(recordings.len() >= 130);
    for (name, scenario, recording) in recordings {
        let run = report::run(&scenario, true).unwrap_or_else(|problem| panic!("{name}: {problem}"));
        let run = serde_json::to_value(run).unwrap();
        assert_eq!(rows(&run["steps"]).len(), rows(&recording["observed"]).len(), "{name}");
        for (at, (theirs, ours)) in rows(&recording["observed"]).iter().zip(rows(&run["steps"])).enumerate() {
            let place = format!("{name}, step {}", at + 1);
            let [recorded, made] = [theirs, ours].map(|step| {
                rows(&step["placements"])
                    .iter()
                    .filter(|placement| !placement["node"].is_null())
                    .collect::<Vec<_>>()
            });
            let identities = |placements: &[&Value]| placements.iter().map(|it| identity(it)).collect::<Vec<_>>();
            assert_eq!(identities(&made), identities(&recorded), "{place}");
            recorded
                .iter()
                .zip(made)
                .for_each(|(recorded, made)| compare_scores(&place, recorded, made));
            for table in ["running", "pending"] {
                assert_eq!(tally(&ours[table]), tally(&theirs[table]), "{place}, {table}");
            }
        }
    }
}

#[test]
fn odds_match_within_sampling_error() {
    let recordings = recordings("outcomes");
    assert!(recordings.len() >= 12);
    for (name, scenario, recording) in recordings {
        let real: BTreeMap<Vec<u32>, f64> = rows(&recording["outcomes"])
            .iter()
            .map(|outcome| {
                (serde_json::from_value(outcome["layout"].clone()).unwrap(), outcome["runs"].as_f64().unwrap())
            })
            .collect();
        let ours = by_layout(run::sweep(&script(&scenario), 1..=SWEEP_RUNS, &run::Grouping::default()).unwrap());
        let (real_runs, our_runs) = (real.values().sum::<f64>(), SWEEP_RUNS as f64);
        for layout in real.keys().chain(ours.keys()).collect::<BTreeSet<_>>() {
            let (a, b) =
                (real.get(layout).copied().unwrap_or(0.0), ours.get(layout).map_or(0.0, |share| share * our_runs));
            let pooled = (a + b) / (real_runs + our_runs);
            let error = (pooled * (1.0 - pooled) * (1.0 / real_runs + 1.0 / our_runs)).sqrt();
            let allowed = 4.0 * error + 1.0 / real_runs;
            assert!(
                (a / real_runs - b / our_runs).abs() <= allowed,
                "{name}, {layout:?}: {a} of {real_runs}, and we give {b}"
            );
        }
    }
}
