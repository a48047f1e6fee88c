//! The examples that answer people's questions show what their notes say.

use crate::support::*;

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{}/examples/scenarios/ask-{name}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// An expectation that breaks is the asker's own, and shows the surprise.
#[test]
fn only_the_askers_expectations_break() {
    let cases: [(&str, &[&str]); 9] = [
        ("datacenters", &["it is 4"]),
        ("new-node", &["it is 3"]),
        ("relabel", &[]),
        ("spread", &["node3 has 6"]),
        ("canary", &[]),
        ("mean", &[]),
        ("why-not", &[]),
        ("memory", &[]),
        ("affinity", &["n27 has 3"]),
    ];
    for (name, surprises) in cases {
        let verdicts = timeline(&example(name)).steps.into_iter().filter_map(|step| step.verdict);
        let broken: Vec<_> = verdicts.filter(|verdict| !verdict.held).collect();
        assert_eq!(broken.len(), surprises.len(), "{name}: {broken:?}");
        for (verdict, surprise) in broken.iter().zip(surprises) {
            assert_has(&verdict.text, surprise);
        }
    }
}

#[test]
fn the_divisor_differs_between_releases() {
    let sums = |at| {
        explain(&example("mean"), at)
            .candidates
            .into_iter()
            .map(|candidate| candidate.working)
            .collect::<Vec<_>>()
    };
    assert_eq!(sums("1.1"), ["0.951 / 1 = 0.951", "(0.606 + 1.000) / 2 = 0.803"]);
    assert_eq!(sums("3.1"), ["(0.606 + 1.000) / 2 = 0.803", "(0.951 + 0.000) / 2 = 0.476"]);
}

#[test]
fn an_affinity_widens_the_search_and_the_limit_narrows_it() {
    assert_eq!(["1.1", "3.1", "7.1"].map(|at| explain(&example("affinity"), at).funnel.searched), [7, 100, 7]);
}

#[test]
fn a_spread_with_nothing_to_count_says_so() {
    let says = |at| {
        explain(&example("spread"), at)
            .remarks
            .iter()
            .any(|remark| remark.contains("counts only this group"))
    };
    assert_eq!(["1.6", "4.2"].map(says), [true, false]);
}

#[test]
fn an_example_still_runs_after_a_reroll() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenarios")).unwrap() {
        let path = file.unwrap().path();
        if !path.ends_with("large.yaml") {
            assert!(!crate::support::layouts(&std::fs::read_to_string(&path).unwrap(), 30).is_empty(), "{path:?}");
        }
    }
}
