//! Runs that cannot finish, shrunk cases and the variants of a comparison: what is said of them must be true.

use crate::command_line::{BLUE_GREEN, json_of, placeground};
use crate::support::*;
use placeground::analysis;
use placeground::record::NodeReport;
use placeground::run::{self, Grouping, Odds, Scorecard};
use placeground::scenario::{self, Scenario};
use serde_json::Value;

/// With about 40 seeds in 100 the canary finds no room, so `promote` is refused.
const SOME_CANNOT_FINISH: &str = "policy: nomad
nodes: [{name: node, count: 4, cpu: 4000, memory: 4096}]
steps:
  - submit: {job: db, copies: 4, count: 1, memory: 1500}
  - submit: {job: web, count: 1, memory: 2800}
  - deploy: {job: web, canary: 1}
  - promote: web
  - expect: {job: web, running: 1}
";

const TWO_RACKS: &str = "nodes:
  - {name: a, count: 2, cpu: 4000, memory: 8000, labels: {rack: a}}
  - {name: b, count: 2, cpu: 4000, memory: 8000, labels: {rack: b}}
";

fn sweep(text: &str, seeds: std::ops::Range<u64>) -> Odds {
    run::sweep(&script(&parse(text)), seeds, &Grouping::default()).unwrap()
}

fn unfinished_seed(text: &str) -> u64 {
    sweep(text, 1..100).unfinished_runs()[0].seed
}

#[test]
fn a_seed_that_cannot_finish_is_an_outcome_with_a_share_and_a_seed() {
    let odds = sweep(SOME_CANNOT_FINISH, 1..201);
    let finishes = |seed| placeground::api::report::summary(&Scenario { seed, ..parse(SOME_CANNOT_FINISH) }).is_ok();
    let failing: Vec<u64> = (1..201).filter(|seed| !finishes(*seed)).collect();
    let [unfinished] = &odds.unfinished_runs()[..] else { panic!("{odds:?}") };
    assert_eq!((unfinished.halt.step, unfinished.runs, unfinished.seed), (4, failing.len() as u64, failing[0]));
    assert_eq!(odds.outcomes.iter().filter_map(|it| it.runs).sum::<u64>(), 200);

    let expectation = &odds.expectations[0];
    assert_eq!((expectation.held, expectation.broken, expectation.unreached), (false, 0, unfinished.runs));
    assert_eq!((expectation.chance, expectation.seed), ((200 - failing.len()) as f64 / 200.0, Some(failing[0])));
    assert_has(&expectation.text, "the run ends at step 4: cannot promote web");
}

#[test]
fn exact_odds_count_the_paths_that_cannot_finish() {
    let text =
        format!("{TWO_RACKS}steps: [submit: {{job: web}}, crash: {{job: web, node: a1}}, expect: {{running: 1}}]");
    let mut odds = run::exact(&script(&parse(&text)), &Grouping::default()).unwrap();
    odds.take_seeds(&sweep(&text, 1..100));
    let (outcome, _) = odds.unfinished().next().unwrap();
    assert_eq!((outcome.chance, outcome.seed), (0.75, Some(unfinished_seed(&text))));
    assert_eq!((odds.expectations[0].chance, odds.held()), (0.25, false));
}

#[test]
fn parts_with_unfinished_runs_merge_in_any_order() {
    let text = format!("{SOME_CANNOT_FINISH}  - expect: {{job: db, max_per_node: 1}}\n");
    let script = script(&parse(&text));
    let (mut odds, mut card) = (Odds::default(), Scorecard::default());
    for seed in (1..60).rev() {
        odds.merge(sweep(&text, seed..seed + 1));
        card.merge(&run::score(&script, [seed], None).unwrap());
    }
    assert_eq!(odds, sweep(&text, 1..60));
    assert_eq!(card, run::score(&script, 1..60, None).unwrap());
    assert_eq!(card.unfinished, odds.expectations[0].unreached);
    assert!(card.held + card.unfinished <= card.runs && !Scorecard::are_comparable([&card]));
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
        let (status, out, err) =
            placeground(&[words, &["-", "--seed", &seed, "--runs", "40"]].concat(), SOME_CANNOT_FINISH);
        assert_eq!(status, 0, "{err}");
        out
    };
    let sweep: Value = serde_json::from_str(&output(&["sweep", "--format", "json"])).unwrap();
    let outcomes = sweep["outcomes"].as_array().unwrap();
    assert!(
        outcomes
            .iter()
            .all(|it| it["layout"].is_array() && it["runs"].is_u64() && it["seed"].is_u64())
    );
    assert_eq!(outcomes.iter().filter(|it| it["unfinished"]["step"] == 4).count(), 1);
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
    for (format, said) in [
        ("text", "skipped standard input: it has no expectation"),
        ("json", r#""result":"skipped""#),
        ("junit", "<skipped message="),
        ("markdown", "| skipped: it has no expectation |"),
    ] {
        let (status, out, _) = beside_another(format);
        assert_eq!(status, 0);
        assert_has(&out, said);
    }
}

fn shrunk(scenario: &Scenario) -> String {
    let shrunk = run::shrink(scenario, scenario.steps.len() - 1).unwrap().unwrap();
    assert!(shrunk.smallest);
    scenario::print(&shrunk.scenario)
}

#[test]
fn a_shrunk_case_keeps_the_rule_and_the_step_that_cause_it() {
    let text = format!(
        "{TWO_RACKS}steps:
- submit: {{job: noise, count: 3}}
- submit: {{job: web, count: 4, priority: 60, limit: {{host: 1}}}}
- wait: 1m
- fail: {{rack: a}}
- expect: {{job: web, running: 4}}"
    );
    let core = format!(
        "{TWO_RACKS}steps:
- submit: {{job: web, count: 4, limit: {{host: 1}}}}
- fail: {{rack: a}}
- expect: {{job: web, running: 4}}"
    );
    assert_eq!(parse(&shrunk(&parse(&text))), parse(&core.replace(", labels: {rack: b}", "")));
}

#[test]
fn work_that_waits_for_room_still_does_in_the_shrunk_case() {
    let text = format!(
        "{TWO_RACKS}steps: [submit: {{job: web, count: 9, memory: 5000, require: {{rack: a}}}}, expect: {{pending: 0}}]"
    );
    let small = shrunk(&parse(&text));
    let end = run(&small);
    let rejected = end.steps[0].placements.last().unwrap().rejected.as_ref().unwrap();
    assert!(rejected.iter().any(|it| it.filter == "resources"), "{small}");
    assert_eq!((running(&end.steps[0], "web"), pending(&end.steps[0])), (1, 1), "{small}");
}

#[test]
fn a_run_that_cannot_finish_shrinks_to_one_that_ends_at_the_same_step() {
    let scenario = Scenario { seed: unfinished_seed(SOME_CANNOT_FINISH), ..parse(SOME_CANNOT_FINISH) };
    let small = shrunk(&scenario);
    assert_has(&refusal(&small), "cannot promote web: every canary must be placed");
    assert!(sweep(&small, 1..200).finished().count() > 0, "it must still be a matter of luck:\n{small}");
}

#[test]
fn shrinking_cuts_the_starting_state_and_keeps_the_job_that_is_in_the_way() {
    let text = format!(
        "{TWO_RACKS}start:
- {{job: noise, count: 2, running: [{{node: a1}}, {{node: b2}}]}}
- {{job: hog, count: 4, memory: 5000, running: [{{node: a1}}, {{node: a2}}, {{node: b1}}, {{node: b2}}]}}
steps: [submit: {{job: web, memory: 5000}}, expect: {{job: web, running: 1}}]"
    );
    let small = parse(&shrunk(&parse(&text)));
    assert_eq!(small.nodes.iter().flat_map(|spec| spec.names()).count(), 1);
    let [hog] = &small.start[..] else { panic!("{small:?}") };
    assert_eq!((hog.job.as_deref(), hog.running.as_ref().map(Vec::len)), (Some("hog"), Some(1)));
}

#[test]
fn no_two_variants_share_a_name() {
    let many = "policy: {preset: nomad, algorithm: spread, search: all, pick: random, combine: sum}";
    let text = format!("{many}\n{TWO_RACKS}steps: [submit: {{job: web}}]");
    let words = ["compare", "-", "--set", "algorithm=binpack", "--runs", "2", "--format", "json"];
    let names = |comparison: Value| [0, 1].map(|place| comparison["variants"][place]["name"].clone());
    assert_eq!(
        names(serde_json::from_str(&placeground(&words, &text).1).unwrap()),
        ["nomad (changed), algorithm: spread", "nomad (changed), algorithm: binpack"]
    );
    let twice = json_of(&["compare", BLUE_GREEN, "--policy", "balanced,balanced", "--runs", "2"]);
    assert_eq!(names(twice), ["balanced (A)", "balanced (B)"]);
}

#[test]
fn a_comparison_says_that_a_step_replaces_its_policies() {
    let text = format!("{TWO_RACKS}steps: [policy: balanced, submit: {{job: web}}]");
    let (_, _, err) = placeground(&["compare", "-", "--policy", "nomad,first-fit", "--runs", "2"], &text);
    assert_has(&err, "A `policy` step replaces the policy of A and B at step 1");
    let scenario = parse(&text);
    assert_eq!(analysis::overridden(&[(&scenario, &scenario.policy); 2]), None);
}

#[test]
fn offers_are_said_to_be_tried_in_order_only_where_the_first_wins() {
    let in_order = |options: &str| {
        let text = format!("policy: {{preset: aurora, {options}}}\n{TWO_RACKS}steps: [submit: {{job: web}}]");
        matches!(timeline(&text).nodes[0].heard, Some(NodeReport::Offer { tried_in_order: true, .. }))
    };
    assert!(in_order("offer_order: [CPU, RANDOM]"));
    for options in ["scorers: {load: 1}", "scorers: {own: count}", "best: highest", "search: first-fit"] {
        assert!(!in_order(options), "{options}");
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
