//! Runs that cannot finish: how odds, goals and the commands report them.

use crate::command_line::{BLUE_GREEN, placeground};
use crate::support::*;
use placeground::analysis;
use placeground::run::{self, Grouping, Odds, Scorecard};
use placeground::scenario::Scenario;
use serde_json::Value;

/// With about 40 seeds in 100 the canary finds no room, so `promote` is refused.
pub const SOME_CANNOT_FINISH: &str = "policy: nomad
nodes: [{name: node, count: 4, cpu: 4000, memory: 4096}]
steps:
  - submit: {job: db, copies: 4, count: 1, memory: 1500}
  - submit: {job: web, count: 1, memory: 2800}
  - deploy: {job: web, canary: 1}
  - promote: web
  - expect: {job: web, running: 1}
";

pub const TWO_RACKS: &str = "nodes:
  - {name: a, count: 2, cpu: 4000, memory: 8000, labels: {rack: a}}
  - {name: b, count: 2, cpu: 4000, memory: 8000, labels: {rack: b}}
";

pub fn sweep(text: &str, seeds: std::ops::Range<u64>) -> Odds {
    run::sweep(&script(&parse(text)), seeds, &Grouping::default()).unwrap()
}

/// Returns the first seed with which the scenario cannot finish.
pub fn unfinished_seed(text: &str) -> u64 {
    sweep(text, 1..100).unfinished_runs()[0].seed
}

#[test]
fn a_seed_that_cannot_finish_is_an_outcome_with_a_share_and_a_seed() {
    let odds = sweep(SOME_CANNOT_FINISH, 1..201);
    let finishes = |seed| placeground::api::report::summary(&Scenario { seed, ..parse(SOME_CANNOT_FINISH) }).is_ok();
    let failing: Vec<u64> = (1..201).filter(|seed| !finishes(*seed)).collect();
    let [unfinished] = &odds.unfinished_runs()[..] else { panic!("{odds:?}") };
    assert_eq!(unfinished.halt.step, 4);
    assert_eq!(unfinished.runs, failing.len() as u64);
    assert_eq!(unfinished.seed, failing[0]);
    assert_eq!(odds.outcomes.iter().filter_map(|outcome| outcome.runs).sum::<u64>(), 200);

    let expectation = &odds.expectations[0];
    assert!(!expectation.held);
    assert_eq!(expectation.broken, 0);
    assert_eq!(expectation.unreached, unfinished.runs);
    assert_eq!(expectation.chance, (200 - failing.len()) as f64 / 200.0);
    assert_eq!(expectation.seed, Some(failing[0]));
    assert_has(&expectation.text, "the run ends at step 4: cannot promote web");
}

#[test]
fn exact_odds_count_the_paths_that_cannot_finish() {
    let text =
        format!("{TWO_RACKS}steps: [submit: {{job: web}}, crash: {{job: web, node: a1}}, expect: {{running: 1}}]");
    let mut odds = run::exact(&script(&parse(&text)), &Grouping::default()).unwrap();
    odds.take_seeds(&sweep(&text, 1..100));
    let (outcome, _) = odds.unfinished().next().unwrap();
    assert_eq!(outcome.chance, 0.75);
    assert_eq!(outcome.seed, Some(unfinished_seed(&text)));
    assert_eq!((odds.expectations[0].chance, odds.held()), (0.25, false));
}

#[test]
fn parts_with_unfinished_runs_merge_in_any_order() {
    let text = format!("{SOME_CANNOT_FINISH}  - expect: {{job: db, max_per_node: 1}}\n");
    let script = script(&parse(&text));
    let mut odds = Odds::default();
    let mut scorecard = Scorecard::default();
    for seed in (1..60).rev() {
        odds.merge(sweep(&text, seed..seed + 1));
        scorecard.merge(&run::score(&script, [seed], None).unwrap());
    }
    assert_eq!(odds, sweep(&text, 1..60));
    assert_eq!(scorecard, run::score(&script, 1..60, None).unwrap());
    assert_eq!(scorecard.unfinished, odds.expectations[0].unreached);
    assert!(scorecard.held + scorecard.unfinished <= scorecard.runs);
    assert!(!Scorecard::are_comparable([&scorecard]));
}

#[test]
fn a_pin_is_bad_input_only_where_no_seed_could_meet_it() {
    let pinned = |rule: &str| {
        let steps = format!("submit: {{job: db, memory: 5000}}, {{submit: {{job: web, {rule}}}, pin: [a1]}}");
        run::sweep(&script(&parse(&format!("{TWO_RACKS}steps: [{steps}]"))), 1..50, &Grouping::default())
    };
    let odds = pinned("memory: 5000").unwrap();
    assert_eq!((odds.finished().count(), odds.unfinished().count()), (1, 1));
    assert_has(&pinned("require: {rack: b}").unwrap_err().message, "cannot pin web to a1");
}

#[test]
fn a_goal_is_not_met_by_the_seeds_that_finish() {
    let goal = "- promote: web\n    goal: {task: Promote it., runs: 50, expect: [{job: web, running: 1}]}";
    let judgement = analysis::check_goal(&parse(&SOME_CANNOT_FINISH.replace("- promote: web", goal)), 3).unwrap();
    assert!(!judgement.met && judgement.findings[0].unreached > 0);
}

#[test]
fn check_fails_with_status_1_for_a_seed_that_cannot_finish_and_2_for_bad_input() {
    let check = |text: &str, options: &[&str]| placeground(&[&["check", "-"], options].concat(), text);
    let seed = unfinished_seed(SOME_CANNOT_FINISH).to_string();
    let (status, out, _) = check(SOME_CANNOT_FINISH, &["--seed", &seed]);
    assert_eq!(status, 1);
    assert_has(&out, "step 4 could not be taken in 1 of 1 run");
    assert_has(&out, "step 5 was not reached in 1 of 1 run");

    let lenient = SOME_CANNOT_FINISH.replace("running: 1", "running: 1, in_runs: 10%");
    let (status, out, _) = check(&lenient, &["--runs", "100", "--format", "junit"]);
    assert_eq!(status, 1);
    assert_has(&out, "tests=\"2\" failures=\"1\" errors=\"0\"");

    for (right, wrong) in [("promote: web", "promote: wbe"), ("deploy: {job: web, canary: 1}", "wait: 1s")] {
        assert_eq!(check(&SOME_CANNOT_FINISH.replace(right, wrong), &["--runs", "100"]).0, 2, "{wrong}");
    }
}

#[test]
fn sweep_and_compare_go_on_past_a_seed_that_cannot_finish() {
    let seed = unfinished_seed(SOME_CANNOT_FINISH).to_string();
    let output = |words: &[&str]| {
        let arguments = [words, &["-", "--seed", &seed, "--runs", "40"]].concat();
        let (status, out, err) = placeground(&arguments, SOME_CANNOT_FINISH);
        assert_eq!(status, 0, "{err}");
        out
    };
    let sweep: Value = serde_json::from_str(&output(&["sweep", "--format", "json"])).unwrap();
    let outcomes = sweep["outcomes"].as_array().unwrap();
    for outcome in outcomes {
        assert!(outcome["layout"].is_array(), "{outcome}");
        assert!(outcome["runs"].is_u64(), "{outcome}");
        assert!(outcome["seed"].is_u64(), "{outcome}");
    }
    assert_eq!(outcomes.iter().filter(|outcome| outcome["unfinished"]["step"] == 4).count(), 1);
    assert_has(&output(&["sweep"]), "cannot finish (step 4)");

    let comparison = output(&["compare", "--policy", "nomad,first-fit"]);
    assert_has(&comparison, &format!("With seed {seed}, A ends at step 4"));
    assert!(!comparison.contains('*'), "{comparison}");
}

#[test]
fn a_file_with_no_expectation_is_never_ok() {
    let text = format!("{TWO_RACKS}steps: [submit: {{job: web}}]");
    let (status, _, err) = placeground(&["check", "-"], &text);
    assert_eq!(status, 2);
    assert_has(&err, "there is no expectation to check");

    let beside_another =
        |format| placeground(&["check", "-", BLUE_GREEN, "--policy", "balanced", "--format", format], &text);
    for (format, expected) in [
        ("text", "skipped standard input: it has no expectation"),
        ("json", r#""result":"skipped""#),
        ("junit", "<skipped message="),
        ("markdown", "| skipped: it has no expectation |"),
    ] {
        let (status, out, _) = beside_another(format);
        assert_eq!(status, 0);
        assert_has(&out, expected);
    }
}

#[test]
fn a_promotion_that_only_some_seeds_have_canaries_for_is_an_outcome() {
    let text = "nodes: [{name: node, count: 4, cpu: 4000, memory: 4096}]
steps:
  - submit: {job: db, copies: 4, count: 1, memory: 1500}
  - submit: {job: big, count: 1, memory: 2800}
  - submit: {job: web, count: 1, memory: 2800}
  - deploy: {job: web, canary: 1}
  - add: [{name: x, cpu: 4000, memory: 4096}]
  - promote: web";
    let outcomes = layouts(text, 50);
    assert!(outcomes.len() > 1 && outcomes.contains(&Vec::new()), "{outcomes:?}");
}
