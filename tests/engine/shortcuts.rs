//! Remembered answers and sorted nodes give what a plain scan of every node gives.

use crate::generate;
use crate::support::parse;
use placeground::analysis::Replay;
use placeground::engine::pipeline::Detail;
use placeground::record::{Decision, Moment};
use placeground::scenario::{self, Scenario};
use placeground::sim::{Log, Progress, RecordedSearches, Script, Sim};

/// Each placement, with the nodes that it examined, and the work that the run took. One that is explained scans.
fn decisions(scenario: &Scenario, explain: Option<Detail>) -> (Vec<Decision>, Result<String, String>, u64) {
    let (mut sim, mut made) = (Sim::new(Script::compile(scenario).unwrap().into(), scenario.seed), Vec::new());
    loop {
        match sim.tick(&mut Log::mute(), explain) {
            Ok(Progress::Decided(decision, _)) => made.push(decision),
            Ok(Progress::StepDone(_)) => {}
            Ok(Progress::Finished) => return (made, Ok(format!("{:?}", sim.cluster())), sim.work()),
            Err(problem) => return (made, Err(problem.to_string()), sim.work()),
        }
    }
}

/// Returns the work with short cuts and without.
fn assert_same(scenario: &Scenario) -> (u64, u64) {
    let (quick, plain) = (decisions(scenario, None), decisions(scenario, Some(Detail::Reasons)));
    let parting = quick.0.iter().zip(&plain.0).find(|(quick, plain)| quick != plain);
    assert!(parting.is_none(), "{parting:#?}\n{}", scenario::print(scenario));
    assert!((&quick.0, &quick.1) == (&plain.0, &plain.1), "{}", scenario::print(scenario));
    (quick.2, plain.2)
}

pub const COMPOSED: &[&str] = &[
    "{preset: nomad, algorithm: spread}",
    "{preset: nomad, release: '1.1.0'}",
    "{preset: nomad, search: all}",
    "{preset: nomad, search: all, combine: in-order}",
    "{preset: nomad, search: sorted, combine: sum, best: lowest}",
    "{preset: nomad, search: all, pick: random}",
    "{preset: nomad, search: best-of-k, sample: 3}",
    "{preset: nomad, search_limit: 500, scorers: {binpack: -2, mine: '-(same_version + 1) / count'}}",
    "{preset: nomad, search_limit: 500, preferences: {even-nodes: true}}",
    "{preset: balanced, combine: mean, scorers: {mine: 'same_job * position - index'}}",
    "{preset: balanced, search: first-fit, feed: offers}",
    "{preset: aurora, offer_order: [CPU, RANDOM]}",
    "{preset: bin-packed, scorers: {job-anti-affinity: 1, free-memory: -1}}",
    "{preset: kubernetes, search: all, pick: first, scorers: {PodTopologySpread: 0}}",
    "{preset: kubernetes, strategy: MostAllocated, percentage_of_nodes_to_score: 50}",
];

#[test]
fn generated_runs_are_the_same_with_and_without_short_cuts() {
    let presets = placeground::catalog::presets().unwrap();
    let policies: Vec<&str> = presets
        .iter()
        .map(|it| it.name.as_str())
        .chain(COMPOSED.iter().copied())
        .collect();
    for (seed, policy) in (0..).zip(policies.iter().cycle().take(policies.len() * 5)) {
        assert_same(&generate::large(seed, policy));
    }
}

#[test]
fn a_scorer_that_gives_no_number_fails_alike_with_and_without_short_cuts() {
    let policy = parse("policy: {preset: balanced, scorers: {mine: '1 / (3 - allocations)'}}").policy;
    let mut failures = 0;
    for seed in 0..5 {
        let scenario = Scenario { policy: policy.clone(), ..generate::large(seed, "balanced") };
        assert_same(&scenario);
        let (_, end, _) = decisions(&scenario, None);
        failures += u32::from(end.is_err_and(|message| message.contains("division by zero")));
    }
    assert!(failures > 0);
}

#[test]
fn a_replay_that_reuses_recorded_searches_explains_as_the_run_itself_would() {
    let presets = placeground::catalog::presets().unwrap();
    let policies = presets.iter().map(|it| it.name.as_str()).chain(COMPOSED.iter().copied());
    let mut recorded = 0;
    for (seed, policy) in (1000..).zip(policies) {
        let scenario = generate::large(seed, policy);
        let (mut replay, _) = Replay::record(&scenario).unwrap();
        let (mut sim, mut log) =
            (Sim::new(Script::compile(&scenario).unwrap().into(), scenario.seed), Log::gathering());
        for turn in 0.. {
            let ((step, placement), detail) = (sim.position(), (turn % 17 == 16).then_some(Detail::Full(None)));
            match sim.tick(&mut log, detail) {
                Ok(Progress::Decided(_, Some(own))) => {
                    let again = replay.explain(Moment { step, placement }, Detail::Full(None));
                    assert!(again.unwrap() == *own, "{step}, {placement}\n{}", scenario::print(&scenario));
                }
                Ok(Progress::Finished) | Err(_) => break,
                Ok(_) => {}
            }
        }
        let RecordedSearches::Gathered(gathered) = log.recorded_searches else {
            panic!("the log stopped gathering")
        };
        recorded += gathered.len();
    }
    assert!(recorded > 1000, "{recorded}");
}

#[test]
fn the_short_cuts_are_taken() {
    for (policy, job) in [
        ("nomad", "count: 300, spread: rack"),
        ("balanced", "count: 300, spread: rack"),
        ("balanced", "count: 1, copies: 300"),
        ("bin-packed", "count: 300, limit: {rack: 100}"),
        ("aurora", "count: 300"),
    ] {
        let racks = ["a", "b", "c", "d"];
        let racks =
            racks.map(|it| format!("{{name: {it}, count: 50, cpu: 4000, memory: 4096, labels: {{rack: {it}}}}}"));
        let text = format!("policy: {policy}\nnodes: [{}]\nsteps: [submit: {{job: web, {job}}}]", racks.join(", "));
        let (quick, plain) = assert_same(&parse(&text));
        assert!(quick * 5 < plain, "{policy}, {job}: {quick} against {plain}");
    }
}
