use placeground::analysis::Replay;
use placeground::api::report::{self, Run, Step};
use placeground::engine::pipeline::Detail;
use placeground::record::{Explanation, Picture, Timeline};
use placeground::run::{self, Grouping, Odds};
use placeground::scenario::{self, Scenario};
use placeground::sim::Script;
use std::collections::BTreeMap;

pub fn parse(text: &str) -> Scenario {
    scenario::parse(text).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

pub fn run(text: &str) -> Run {
    report::run(&parse(text), true).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

/// The message, with its place, of a scenario that cannot be read or run.
pub fn refusal(text: &str) -> String {
    let mut problem = scenario::parse(text)
        .and_then(|scenario| report::run(&scenario, false))
        .unwrap_err();
    scenario::locate(text, [&mut problem]);
    problem.to_string()
}

pub fn timeline(text: &str) -> Timeline {
    let (_, timeline) = Replay::record(&parse(text)).unwrap();
    assert_eq!(timeline.error, None);
    timeline
}

pub fn narration(text: &str) -> String {
    let timeline = timeline(text);
    let mut picture = Picture::at_start(&timeline);
    picture.seek(&timeline, usize::MAX);
    timeline.events.iter().map(|event| picture.narrate(event) + "\n").collect()
}

pub fn explain(text: &str, at: &str) -> Explanation {
    Replay::record(&parse(text))
        .unwrap()
        .0
        .explain(at.parse().unwrap(), Detail::Full(None))
        .unwrap()
}

pub fn script(scenario: &Scenario) -> std::rc::Rc<Script> {
    Script::compile(scenario).unwrap().into()
}

pub fn by_layout(odds: Odds) -> BTreeMap<Vec<u32>, f64> {
    odds.outcomes
        .into_iter()
        .map(|outcome| (outcome.layout, outcome.chance))
        .collect()
}

/// Each final layout's share of so many seeds.
pub fn shares(text: &str, runs: u64) -> BTreeMap<Vec<u32>, f64> {
    by_layout(run::sweep(&script(&parse(text)), 1..=runs, &Grouping::default()).unwrap())
}

pub fn layouts(text: &str, runs: u64) -> Vec<Vec<u32>> {
    shares(text, runs).into_keys().collect()
}

pub fn landed(step: &Step) -> Vec<&str> {
    step.placements
        .iter()
        .filter_map(|placement| placement.node.as_deref())
        .collect()
}

pub fn running(step: &Step, job: &str) -> u32 {
    step.running.iter().filter(|row| row.job == job).map(|row| row.count).sum()
}

pub fn versions(step: &Step) -> BTreeMap<u32, u32> {
    let mut versions = BTreeMap::new();
    step.running
        .iter()
        .for_each(|row| *versions.entry(row.version).or_default() += row.count);
    versions
}

pub fn pending(step: &Step) -> u32 {
    step.pending.iter().map(|row| row.count).sum()
}

/// Whether every `expect` of the scenario holds, with that seed.
pub fn holds(text: &str, seed: u64) -> bool {
    let run =
        report::run(&Scenario { seed, ..parse(text) }, false).unwrap_or_else(|problem| panic!("{problem}\n{text}"));
    let verdicts: Vec<bool> = run
        .steps
        .iter()
        .filter_map(|step| Some(step.expect.as_ref()?.held))
        .collect();
    assert!(!verdicts.is_empty());
    verdicts.iter().all(|held| *held)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
