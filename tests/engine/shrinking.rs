//! Shrinking a scenario that fails to the smallest one that fails for the same reason.

use crate::analysis::BLUE_GREEN;
use crate::support::*;
use crate::verdicts::{SOME_CANNOT_FINISH, TWO_RACKS, sweep, unfinished_seed};
use placeground::run;
use placeground::scenario::{self, Action, Scenario};

/// Shrinks a scenario that fails at its last step, and returns the text of the smallest one.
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
    assert!(rejected.iter().any(|rejection| rejection.filter == "resources"), "{small}");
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
    assert_eq!(hog.job.as_deref(), Some("hog"));
    assert_eq!(hog.running.as_ref().map(Vec::len), Some(1));
}

#[test]
fn a_large_failing_scenario_shrinks_to_a_small_one() {
    let others: String = (1..=10)
        .map(|n| format!("- submit: {{job: other{n}, count: {n}, cpu: 200, memory: 256, require: {{tier: back}}}}\n"))
        .collect();
    let nodes = [
        "[{name: back, count: 26, cpu: 4000, memory: 4096, labels: {tier: back}}, {name: node, count: 4, cpu: 6600, memory: 8000, labels: {tier: front}}]",
        "[{name: node, count: 31, cpu: 6600, memory: 8000, labels: {tier: back}}]",
    ];
    for (nodes, count, rule) in [(nodes[0], 3, ", require: {tier: front}"), (nodes[1], 29, "")] {
        let text = format!(
            "policy: {{preset: nomad, algorithm: spread}}\nnodes: {nodes}\nsteps:
- submit: {{job: web, count: {count}, cpu: 100, memory: 1460{rule}}}
{others}- deploy: {{job: web, canary: {count}}}\n- promote: web\n- expect: {{job: web, max_per_node: 1}}\n- stop: web"
        );
        let shrunk = run::shrink(&parse(&text), 13).unwrap().unwrap();
        let small = scenario::print(&shrunk.scenario);
        let nodes = shrunk.scenario.nodes.iter().flat_map(|node| node.names());
        let submits = shrunk
            .scenario
            .steps
            .iter()
            .filter(|step| matches!(step.action, Action::Submit(_)));
        assert!(shrunk.smallest, "{small}");
        assert!(nodes.count() <= 4, "{small}");
        assert_eq!(submits.count(), 1, "{small}");
        assert!(!holds(&text, shrunk.failing_seed));
        assert!(!holds(&small, shrunk.scenario.seed));
        assert!((0..60).any(|seed| holds(&small, seed)), "it must still be a matter of luck:\n{small}");
    }
    assert_eq!(run::shrink(&parse(&BLUE_GREEN.replace("max_per_node: 1", "max_per_node: 3")), 3), Ok(None));
}
