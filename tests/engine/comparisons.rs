//! Comparing one scenario under several policies.

use crate::analysis::RACKS;
use crate::command_line::{BLUE_GREEN, json_of, placeground};
use crate::support::*;
use crate::verdicts::TWO_RACKS;
use placeground::{analysis, run};
use serde_json::Value;

#[test]
fn a_comparison_finds_the_first_decision_that_differs() {
    let under = |policy| {
        parse(&format!(
            "policy: {policy}\n{RACKS}- submit: {{job: a}}\n- wait: 1m\n- submit: {{job: b, count: 2}}"
        ))
    };
    let comparison = run::compare(&[under("first-fit"), under("bin-packed"), under("even-distribution")]).unwrap();
    let difference = comparison.parting.unwrap();
    assert_eq!(difference.at.to_string(), "3.1");
    let sentences: Vec<&str> = difference
        .sides
        .iter()
        .flatten()
        .map(|side| side.sentence.as_str())
        .collect();
    assert_eq!(sentences, ["a1", "a1", "a2"].map(|node| format!("b[0] v1 lands on {node}.")));
    let first_side = difference.sides[0].as_ref().unwrap();
    assert_eq!(comparison.frames[difference.frame as usize][0], first_side.event + 1);

    let last_frame = comparison.frames.last().unwrap();
    let event_counts = comparison.timelines.iter().map(|timeline| timeline.events.len());
    assert!(last_frame.iter().map(|position| *position as usize).eq(event_counts));
    assert_eq!(run::compare(&[under("first-fit"), under("bin-packed")]).unwrap().parting, None);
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
fn compare_shows_where_variants_diverge_and_how_they_score() {
    let both = json_of(&["compare", BLUE_GREEN, "--policy", "nomad,balanced", "--runs", "50"]);
    assert_eq!(both["variants"][1]["held"], serde_json::json!(50));
    assert_eq!(both["variants"][1]["means"]["skew"], serde_json::json!(1.0));
    assert!(both["variants"][0]["held"].as_u64() < Some(40));
    assert!(both["parting"]["at"].is_string());
    let (_, out, _) = placeground(&["compare", BLUE_GREEN, "--set", "anti_affinity=same-version", "--runs", "20"], "");
    for expected in ["B  nomad (algorithm: spread, anti_affinity: same-version)", "they part at placement 2.", "100.0%"]
    {
        assert_has(&out, expected);
    }
    assert_eq!(placeground(&["compare", BLUE_GREEN], "").0, 2);
    assert_has(
        &placeground(&["run", BLUE_GREEN, "--set", "algoritm=spread"], "").2,
        "did you mean `algorithm`?",
    );
}

#[test]
fn a_comparison_over_a_misspelt_label_is_refused() {
    let (status, _, err) = placeground(&["compare", BLUE_GREEN, "--policy", "nomad,balanced", "--over", "rakc"], "");
    assert_eq!(status, 2);
    assert_has(&err, "no node has the label `rakc`");
}
