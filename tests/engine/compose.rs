//! Policies that users compose from plugins and options, and the warnings about those that cannot work.

use crate::support::*;
use placeground::catalog::{PolicySpec, Setting, describe};

/// Returns a scenario that places two allocations on a small node and a large one, under that policy.
pub fn under(policy: &str) -> String {
    format!(
        "policy: {policy}
nodes:
  - {{name: small, cpu: 1000, memory: 1024, labels: {{rack: a}}}}
  - {{name: large, cpu: 4000, memory: 4096, labels: {{rack: a, disk: ssd}}}}
steps:
  - submit: {{job: web, count: 2, cpu: 600, memory: 256}}"
    )
}

#[test]
fn weights_filters_and_searches_change_the_choice() {
    let first = |policy: &str| landed(&run(&under(policy)).steps[0]).join(" ");
    assert_eq!(first("nomad"), "small large");
    assert_eq!(first("{preset: nomad, scorers: {binpack: -1, job-anti-affinity: false}}"), "large large");
    assert_eq!(first("{preset: first-fit, filters: {resources: off}}"), "small small");
    assert_eq!(first("{preset: first-fit, search: all, best: highest}"), "large large");
    assert_eq!(layouts(&under("{preset: bin-packed, search: best-of-k, sample: 1}"), 40), [[1, 1], [2, 0]]);
    let random_pick = under("{preset: first-fit, search: all, pick: random, scorers: {list-position: 0}}");
    assert_eq!(layouts(&random_pick, 40).len(), 2);
}

#[test]
fn a_weighted_mean_shows_its_divisor() {
    let text = under("{preset: nomad, scorers: {binpack: 3}, filters: {resources: off}}");
    let why = explain(&text, "1.2");
    let shows_divisor = |sum: &str| sum.starts_with("(3 × 0.") && sum.contains(") / 4 =");
    assert!(why.candidates.iter().any(|candidate| shows_divisor(&candidate.working)), "{why:?}");
}

#[test]
fn a_policy_that_cannot_work_is_refused_or_warned_of() {
    assert_has(&refusal(&under("{preset: nomad, scorers: {binpak: 2}}")), "did you mean `binpack`?");
    assert_has(&refusal(&under("{preset: nomad, scorers: {weight: 1}}")), "scores them one by one");
    assert_has(&refusal(&under("{preset: aurora, production_cap: 75}")), "from 0 to 1");
    assert_has(
        &run(&under("{preset: aurora, algorithm: spread}")).warnings[0],
        "no part of this policy reads `algorithm`",
    );
    let text = under("openshift-2015").replace("count: 2", "count: 2, spread: rack, require: {disk: ssd}");
    assert_eq!(run(&text).warnings.len(), 2);
}

#[test]
fn an_option_is_found_and_replaced_however_it_is_spelled() {
    for written in ["scorers: {binpack: 2}", "Scorers: {BinPack: 2}", "scorers.binpack: 2"] {
        let mut policy = parse(&under(&format!("{{preset: nomad, {written}}}"))).policy;
        assert_eq!(policy.get("scorers.binpack"), Some(&Setting::Number(2.0)), "{written}");
        policy.set("scorers.binpack", None);
        assert_eq!(policy, PolicySpec::preset("nomad"), "{written}");
    }
}

#[test]
fn an_option_belongs_to_the_one_plugin_that_reads_it() {
    let readers = describe(&PolicySpec::preset("nomad")).unwrap().readers;
    let reader = |option: &str| readers.get(option).map(String::as_str);
    assert_eq!(
        ["algorithm", "search_limit", "release"].map(reader),
        [Some("scorers.binpack"), Some("search"), None]
    );
}

#[test]
fn a_setting_that_can_have_no_effect_is_warned_of() {
    for (policy, message) in [
        ("{preset: even-distribution, pick: random}", "nothing to pick among"),
        ("{preset: first-fit, scorers: {b: allocations}}", "whatever it scores"),
        ("{preset: balanced, pick: weighted}", "favours the highest totals"),
        ("{preset: nomad, filters: {status: off}}", "always on"),
    ] {
        assert_has(&run(&under(policy)).warnings[0].to_string(), message);
    }
}

#[test]
fn a_jobspecs_rules_for_its_lifetime_are_warned_of_when_ignored() {
    let jobspec = r#"job "web" {
      update { auto_revert = true }
      group "web" {
        ephemeral_disk { sticky = true }
        reschedule { delay = "9s" }
        task "main" { driver = "docker" }
      }
    }"#;
    let nodes = "nodes: [{name: n, cpu: 900, memory: 900, attributes: {driver.java: ''}}]";
    let ignored = |policy: &str| {
        let text = format!("policy: {policy}\n{nodes}\nsteps: [submit: {{nomad: {}}}]", serde_json::json!(jobspec));
        let message = format!("{:?}", run(&text).warnings);
        ["drivers", "sticky", "reschedule", "auto_revert"].map(|rule| message.contains(rule))
    };
    assert_eq!(ignored("nomad"), [false; 4]);
    assert_eq!(ignored("first-fit"), [false, false, true, true]);
    assert_eq!(ignored("aurora"), [false, true, true, true]);
    assert_eq!(ignored("kubernetes"), [true; 4]);
}

/// Returns the warnings of a run, one to a line.
pub fn warnings(text: &str) -> String {
    timeline(text)
        .warnings
        .iter()
        .map(|warning| format!("{warning}\n"))
        .collect()
}

#[test]
fn an_old_release_says_what_it_does_not_change_once_that_matters() {
    let deployed =
        |release: &str| under(&format!("{{preset: nomad, release: {release}}}")) + "\n  - deploy: {job: web}";
    assert_has(
        &warnings(&deployed("1.0.2")),
        "step 2: `release: 1.0.2` changes only how nodes are searched and scored",
    );
    assert_eq!(warnings(&deployed("1.11.3")), "");
    assert_eq!(warnings(&under("{preset: nomad, release: 1.0.2}")), "");
}

#[test]
fn a_second_search_for_victims_examines_no_node_twice() {
    let text = "policy: kubernetes
nodes: [{name: n, count: 3, cpu: 1000, memory: 1024}]
steps: [{submit: {job: low, count: 3, cpu: 800}}, {submit: {job: high, cpu: 800, priority: 90}}]";
    let preempting = &run(text).steps[1];
    assert_eq!(preempting.stops.len(), 1);
    assert_eq!(preempting.placements[0].examined, 3);
}
