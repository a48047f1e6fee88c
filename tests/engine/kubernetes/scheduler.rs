//! kube-scheduler: scores, sampling, configuration and preemption.

use super::{deployment, pods_on, scenario, submit};
use crate::support::{assert_has, explain, landed, pending, refusal, run};
use placeground::record::Stages;
use serde_json::Value;
use std::collections::BTreeSet;

const PREFERRED: &str = include_str!("../../../examples/scenarios/ask-preferred-node.yaml");

#[test]
fn a_score_is_shown_raw_normalised_and_weighted_and_its_weight_can_be_changed() {
    let why = explain(PREFERRED, "1.2");
    let column = why.columns.iter().position(|column| column.name == "NodeAffinity").unwrap();
    let score = why.candidates[1].scores[column].as_ref().unwrap();
    assert_eq!(score.stages, Some(Stages { raw: 100.0, normalised: 100.0, weight: 2.0 }));
    assert_eq!(score.value, 200.0);
    assert_has(&score.working, "⌊100 × 100 / 100⌋ = 100\n100 × the weight 2 = 200");
    let steps = run(PREFERRED).steps;
    assert_eq!(landed(&steps[0]), vec!["fast", "slow"]);
    assert_eq!(landed(&steps[4]), vec!["fast", "fast"]);
}

/// Places three pods, and returns the nodes that the search sampled for each.
fn sampled(policy: &str, nodes: &str) -> Vec<BTreeSet<String>> {
    let text = format!("policy: {policy}\nnodes: {nodes}\nsteps: [submit: {{job: web, count: 3}}]");
    let mut samples = Vec::new();
    for placement in run(&text).steps.remove(0).placements {
        let candidates = placement.candidates.unwrap().into_iter();
        samples.push(
            candidates
                .filter(|candidate| candidate.sampled)
                .map(|candidate| candidate.node)
                .collect(),
        );
    }
    samples
}

#[test]
fn a_large_cluster_is_sampled_from_where_the_last_search_stopped() {
    let nodes = "[{name: n, count: 1000, cpu: 4000, memory: 8192}]";
    let names = |range: std::ops::RangeInclusive<u32>| range.map(|number| format!("n{number}"));
    let expected: [BTreeSet<String>; 3] =
        [names(1..=420).collect(), names(421..=840).collect(), names(841..=1000).chain(names(1..=260)).collect()];
    assert_eq!(sampled("kubernetes", nodes), expected);
    assert_eq!(sampled("{preset: kubernetes, percentage_of_nodes_to_score: 15}", nodes)[0].len(), 150);
}

#[test]
fn the_sample_takes_from_each_zone_in_turn() {
    let zone = |name| {
        format!(
            "{{name: {name}, count: 100, cpu: 4000, memory: 8192, labels: {{topology.kubernetes.io/zone: {name}}}}}"
        )
    };
    let first = sampled("kubernetes", &format!("[{}, {}]", zone("a"), zone("b"))).remove(0);
    assert_eq!(first.len(), 100);
    assert_eq!(first.iter().filter(|node| node.starts_with('a')).count(), 50);
}

fn configured(configuration: &str, more: &str) -> String {
    let text = Value::from(format!("kind: KubeSchedulerConfiguration\n{configuration}"));
    let policy = format!("policy: {{preset: kubernetes, {more} configuration: {text}}}");
    scenario(2, &["submit: {job: a, cpu: 1000, memory: 2048, copies: 3}"]).replace("policy: kubernetes", &policy)
}

#[test]
fn options_override_a_configuration_and_what_it_cannot_do_is_said() {
    let packing =
        "profiles:\n- pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]";
    let nodes_used = |text: &str| landed(&run(text).steps[0]).into_iter().collect::<BTreeSet<_>>().len();
    assert_eq!(nodes_used(&configured(packing, "")), 1);
    assert_eq!(nodes_used(&configured(packing, "strategy: LeastAllocated,")), 2);
    assert_has(
        &run(&configured("profiles: [{plugins: {score: {enabled: [{name: Trimaran}]}}}]", "")).warnings[0],
        "Trimaran",
    );
    let wrong = refusal(&configured(&packing.replace("Most", "Mots"), ""));
    assert_has(&wrong, "line 3 of its text: unknown value `MotsAllocated`; did you mean `MostAllocated`?");
}

#[test]
fn preemption_is_explained_by_its_victims() {
    let job =
        |name, priority, node| format!("submit: {{job: {name}, cpu: 3000, priority: {priority}}}\n    pin: [{node}]");
    let text = scenario(
        2,
        &[&job("mid", 40, "node1"), &job("low", 39, "node2"), "submit: {job: top, cpu: 3000, priority: 41}"],
    );
    let why = explain(&text, "3.1");
    assert_has(
        &why.headline,
        "victims on node2 matter less than those on node1: the most important of them has a lower priority",
    );
    assert!(!why.candidates[1].better && !why.candidates[1].tied);
    assert_eq!(run(&text).steps[2].pending[0].job, "low");
}

#[test]
fn a_pod_that_waits_for_another_follows_it() {
    let near = "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
                [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}},";
    let steps = run(&scenario(3, &[&submit(&deployment("web", 2, near)), &submit(&deployment("db", 1, ""))])).steps;
    assert_eq!(pending(&steps[0]), 2);
    assert_eq!(pods_on(&steps[1], landed(&steps[1])[0]), 3);
}

#[test]
fn a_pod_that_names_its_node_passes_taints_and_cordons_by() {
    let steps = run(&scenario(2, &["cordon: [node2]", &submit(&deployment("web", 2, "nodeName: node2,"))])).steps;
    assert_eq!(landed(&steps[1]), ["node2", "node2"]);
}

#[test]
fn a_plain_jobs_rules_are_honoured_or_warned_of() {
    let nodes = "[{name: a, count: 3, cpu: 4000, memory: 8192, labels: {rack: a, disk: ssd}}, {name: b, cpu: 4000, memory: 8192, labels: {rack: b}}]";
    let with = |rule: &str| {
        let count = if rule == "type: system" { 1 } else { 6 };
        run(&format!(
            "policy: kubernetes\nnodes: {nodes}\nsteps: [submit: {{job: web, count: {count}, {rule}}}]"
        ))
    };
    let outcomes = ["require: {disk: ssd}", "limit: {rack: 2}", "limit: {host: 1}", "spread: rack", "type: system"]
        .map(|rule| {
            let run = with(rule);
            assert_eq!(run.warnings, [""; 0]);
            (pods_on(&run.steps[0], "b"), pending(&run.steps[0]))
        });
    assert_eq!(outcomes, [(0, 0), (2, 2), (1, 2), (3, 0), (1, 0)]);
    assert_has(&with("production: true").warnings[0], "ignores the `production` flag");
}
