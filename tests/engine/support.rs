//! Helpers that run a scenario from its text and read the result. Each panics, with the cause, if the run fails.

use placeground::analysis::Replay;
use placeground::api::report::{self, Run, Step};
use placeground::engine::pipeline::Detail;
use placeground::record::{Explanation, Picture, Timeline};
use placeground::run::{self, Grouping, Odds};
use placeground::scenario::{self, Scenario};
use placeground::sim::{Log, Progress, Script, Sim};
use std::collections::BTreeMap;

pub fn parse(text: &str) -> Scenario {
    scenario::parse(text).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

pub fn run(text: &str) -> Run {
    report::run(&parse(text), true).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

/// Returns the error message, with its line and column, for a scenario that cannot be read or run.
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

/// Returns the sentence for each event of the run, one to a line.
pub fn narration(text: &str) -> String {
    let timeline = timeline(text);
    let mut picture = Picture::at_start(&timeline);
    picture.seek(&timeline, usize::MAX);
    timeline.events.iter().map(|event| picture.narrate(event) + "\n").collect()
}

/// Explains one placement. `at` is its step and its number in that step, such as `2.1`.
pub fn explain(text: &str, at: &str) -> Explanation {
    let (mut replay, _) = Replay::record(&parse(text)).unwrap();
    replay.explain(at.parse().unwrap(), Detail::Full(None)).unwrap()
}

pub fn script(scenario: &Scenario) -> std::rc::Rc<Script> {
    Script::compile(scenario).unwrap().into()
}

/// Returns a simulation that is about to take the scenario's first step.
pub fn start(scenario: &Scenario) -> Sim {
    Sim::new(script(scenario), scenario.seed)
}

/// Plays the rest of a simulation, and keeps no log.
pub fn play_to_end(sim: &mut Sim) {
    while !matches!(sim.tick(&mut Log::mute(), None).unwrap(), Progress::Finished) {}
}

/// Returns the chance of each layout. A layout is the number of allocations on each node, largest first.
pub fn by_layout(odds: Odds) -> BTreeMap<Vec<u32>, f64> {
    odds.outcomes
        .into_iter()
        .map(|outcome| (outcome.layout, outcome.chance))
        .collect()
}

/// Runs the scenario with `runs` seeds, and returns the share of them that end in each layout.
pub fn shares(text: &str, runs: u64) -> BTreeMap<Vec<u32>, f64> {
    by_layout(run::sweep(&script(&parse(text)), 1..=runs, &Grouping::default()).unwrap())
}

/// Runs the scenario with `runs` seeds, and returns the different layouts that they end in.
pub fn layouts(text: &str, runs: u64) -> Vec<Vec<u32>> {
    shares(text, runs).into_keys().collect()
}

/// Returns the node of each placement of the step that found one.
pub fn landed(step: &Step) -> Vec<&str> {
    step.placements
        .iter()
        .filter_map(|placement| placement.node.as_deref())
        .collect()
}

pub fn running(step: &Step, job: &str) -> u32 {
    step.running.iter().filter(|row| row.job == job).map(|row| row.count).sum()
}

/// Returns how many allocations of each version run after the step.
pub fn versions(step: &Step) -> BTreeMap<u32, u32> {
    let mut versions = BTreeMap::new();
    for row in &step.running {
        *versions.entry(row.version).or_default() += row.count;
    }
    versions
}

pub fn pending(step: &Step) -> u32 {
    step.pending.iter().map(|row| row.count).sum()
}

/// Returns whether every `expect` of the scenario holds, with that seed.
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
pub fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "no `{expected}` in:\n{text}");
}
