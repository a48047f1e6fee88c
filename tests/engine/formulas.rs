//! Scorers that users write as formulas.

use crate::compose::{under, warnings};
use crate::support::*;

/// Returns a scenario in which this formula is the only scorer that counts.
fn formula(text: &str) -> String {
    under(&format!(
        "{{preset: nomad, search: all, combine: sum, scorers: {{binpack: 0, job-anti-affinity: off, f: '{text}'}}}}"
    ))
}

#[test]
fn formulas_follow_the_usual_precedence() {
    let cases = [
        ("1 + 2 * 3 - 4 / 2", 5.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("2 ^ -1", 0.5),
        ("10 - 3 - 2", 5.0),
        ("(count > 1) + (count <= 1) * 10", 1.0),
        ("if(same_version, 1 / same_version, 7)", 7.0),
        ("min(abs(-3), sqrt(16)) + max(ln(1), .5)", 3.5),
        ("CPU_ask / 100 + has(\"rack\", \"a\") + same_version_in(\"rack\")", 7.0),
    ];
    for (text, value) in cases {
        assert_eq!(explain(&formula(text), "1.1").candidates[0].total, value, "{text}");
    }
}

#[test]
fn a_formula_shows_its_numbers() {
    let why = explain(&formula("cpu_free / cpu - same_version_in(\"rack\")"), "1.2");
    assert_eq!(why.columns[0].name, "f");
    assert_has(&why.candidates[0].scores[0].as_ref().unwrap().working, "= 4000 / 4000 - 1 = 0.000");
}

#[test]
fn mistakes_in_a_formula_are_reported_with_their_position() {
    assert_has(
        &refusal(&formula("1 + same_versoin")),
        "character 5: unknown fact `same_versoin`; did you mean `same_version`?",
    );
    assert_has(&refusal(&formula("(1 + count")), "expected `)`, but the formula ends");
    assert_has(&refusal(&formula("min(count)")), "expected `,`");
    assert_has(&refusal(&formula(&"(".repeat(100))), "nested past the limit");
    assert_has(&refusal(&formula(&"count + ".repeat(100))), "limited to 500 characters");
}

#[test]
fn division_by_zero_is_reported() {
    assert_has(&refusal(&formula("min(1, count / same_version)")), "`f` gives no number on small");
    assert_has(&refusal(&formula("count / same_version")), "2 / 0, which has division by zero");
}

#[test]
fn division_by_zero_is_reported_in_a_tie_breaker_too() {
    let policy = "{preset: balanced, scorers: {a: allocations, b: 1 / same_version}}";
    assert_has(&refusal(&under(policy)), "the scorer `b` gives no number");
}

#[test]
fn a_label_that_no_node_ever_has_is_pointed_out() {
    assert_has(&warnings(&formula("-same_version_in(\"rak\")")), "unknown label `rak`; did you mean `rack`?");
    assert_has(&warnings(&formula("has(\"dsk\", \"ssd\")")), "did you mean `disk`?");
    assert_eq!(warnings(&formula("same_version_in(\"host\") + has(\"disk\", \"hdd\")")), "");
    let later = formula("has(\"gpu\", \"yes\")") + "\n  - relabel: {nodes: [small], labels: {gpu: yes}}";
    assert_eq!(warnings(&later), "");
}

#[test]
fn a_preset_that_takes_the_lowest_score_says_so_of_a_formula() {
    let under_first_fit = |more: &str| warnings(&under(&format!("{{preset: first-fit, search: sorted, {more}}}")));
    assert_has(&under_first_fit("scorers: {mine: cpu_free}"), "favours the node where its formula is smallest");
    assert_eq!(under_first_fit("scorers: {mine: cpu_free}, best: lowest"), "");
    assert_eq!(under_first_fit("scorers: {mine: {formula: cpu_free, weight: -1}}"), "");
}
