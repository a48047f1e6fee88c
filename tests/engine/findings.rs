//! Texts that once broke a fuzz target, and the project's own files, put through those targets.

#[path = "../fuzz/targets.rs"]
mod targets;

const FINDINGS: &[(&str, &str)] = &[
    ("jobspec", "job \"a\" { group \"a\" { count = 1 % 0 } }"),
    ("scenario", include_str!("../frozen/v1/every-step.yaml")),
    ("link", include_str!("../frozen/v1/every-step.link")),
    ("manifest", include_str!("kubernetes/chart.yaml")),
];

#[test]
fn what_the_fuzz_targets_assert_holds_for_their_findings() {
    for (name, text) in FINDINGS {
        targets::ALL.iter().find(|(known, _)| known == name).unwrap().1(text);
    }
}
