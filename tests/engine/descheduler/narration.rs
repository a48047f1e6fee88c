//! What a pass says about its evictions, about the pods that it leaves, and about the replacements.

use super::*;
use crate::support::{assert_has, holds, narration, timeline};
use placeground::record::EventKind;

fn story(steps: &[&str]) -> String {
    narration(&format!("{TWO_NODES}{}", steps.concat()))
}

#[test]
fn an_eviction_names_its_plugin_and_gives_the_numbers() {
    let run = run(&[TWO_NODES, &crowded("web", 4, "", ""), &pass("RemoveDuplicates", "", "")].concat());
    let stop = &run.steps[1].stops[0];
    assert_eq!(stop.plugin.as_deref(), Some("RemoveDuplicates"));
    assert_has(&stop.reason, "its node has 4 of web's 4 pods, and each of 2 nodes may keep 2");
}

#[test]
fn a_pass_that_evicts_nothing_says_why() {
    let budget = submit("kind: PodDisruptionBudget, metadata: {name: all}, spec: {minAvailable: 4, selector: {}}");
    let cases = [
        (
            "",
            pass("LowNodeUtilization", "thresholds: {cpu: 20}, targetThresholds: {cpu: 70}", ""),
            "the nearest, a, has 50% cpu",
        ),
        ("", pass("HighNodeUtilization", "thresholds: {cpu: 60}", ""), "Every node is underutilized"),
        (
            "",
            pass("RemoveDuplicates", "excludeOwnerKinds: [ReplicaSet]", ""),
            "(`excludeOwnerKinds` lists ReplicaSet)",
        ),
        (
            "",
            pass("RemoveDuplicates", "", "minReplicas: 5"),
            "(the owner has 4 pods, and `minReplicas` is 5)",
        ),
        ("", pass("PodLifeTime", "maxPodLifeTimeSeconds: 60", ""), "The oldest pod is 10s old"),
        ("", pass("PodLifeTime", "states: [Pending]", ""), "always Running"),
        (
            "",
            pass("RemovePodsHavingTooManyRestarts", "podRestartThreshold: 3", ""),
            "Restarts are not modelled",
        ),
        (
            &budget,
            pass("RemoveDuplicates", "", ""),
            "(the PodDisruptionBudget all needs 4 healthy pods, and has 4)",
        ),
        (
            "- cordon: [b]\n",
            pass("RemoveDuplicates", "", "nodeFit: true"),
            "(`nodeFit` finds no other node that fits)",
        ),
        (
            "- remove: [b]\n",
            pass("RemoveDuplicates", "", ""),
            "needs 2 ready nodes, and the cluster has 1",
        ),
    ];
    for (before, step, expected) in cases {
        let story = story(&[&crowded("web", 4, "", ""), before, &step]);
        assert_has(&story, expected);
        assert!(!story.contains("evicted by"), "{story}");
    }
}

#[test]
fn a_pod_that_comes_back_is_pointed_out_with_the_schedulers_reason() {
    let text = include_str!("../../../examples/scenarios/ask-descheduler.yaml");
    let story = narration(text);
    assert_has(&story, "web is back on busy: busy has the best score");
    assert_has(&story, "mostly for NodeAffinity");
    assert_eq!(story.matches("this repeats on every pass").count(), 2);
    assert_has(&story, "The evicted pod moved to another node.");

    let timeline = timeline(text);
    let returns = timeline
        .events
        .iter()
        .filter(|event| matches!(&event.kind, EventKind::Returned { allocs, .. } if allocs.len() == 1));
    assert_eq!(returns.count(), 2);
    let verdicts = timeline.steps.iter().filter_map(|step| step.verdict.as_ref());
    assert_eq!(verdicts.map(|verdict| verdict.held).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_return_is_called_a_loop_only_if_the_next_pass_would_repeat_it() {
    let pod = crowded("web", 1, "", "nodeSelector: {zone: a}");
    let story = story(&[&pod, "- wait: 1h\n", &pass("PodLifeTime", "maxPodLifeTimeSeconds: 600", "")]);
    assert_has(&story, "a is the only node that fits. b is out: the nodeSelector needs zone=a");
    assert_has(&story, "Another pass now would leave what came back alone.");
}

#[test]
fn a_pod_that_is_left_pending_is_pointed_out() {
    let story =
        story(&[&crowded("web", 1, "", ""), "- cordon: [a, b]\n", &pass("RemovePodsViolatingNodeTaints", "", "")]);
    assert_has(&story, "The evicted pod found no node. web is left with work pending: No node can take it");
}

#[test]
fn the_notes_of_a_large_cluster_stay_short() {
    let text = format!(
        "policy: kubernetes\nnodes: [{{name: old, count: 40, cpu: 4000, memory: 8 GiB}}]\nsteps:\n\
         - submit: {{job: web, copies: 10, count: 80, memory: 100}}\n- add: [{{name: new, count: 40, cpu: 10, memory: 8 GiB}}]\n{}\
         - expect: {{running: 800}}",
        pass("RemoveDuplicates", "", "")
    );
    assert!(holds(&text, 1));
    let story = narration(&text);
    let (_, of_pass) = story.split_once("Run the descheduler").unwrap();
    let notes: Vec<&str> = of_pass
        .lines()
        .filter(|line| !line.contains(" stops on ") && !line.contains(" lands on "))
        .collect();
    assert!(notes.concat().len() < 1500, "{notes:#?}");
    assert_has(of_pass, "came back to the same node");
}

#[test]
fn a_policy_among_manifests_points_to_the_step() {
    let manifests = "apiVersion: descheduler/v1alpha2, kind: DeschedulerPolicy";
    assert_has(&run(&(TWO_NODES.to_owned() + &submit(manifests))).warnings.concat(), "`deschedule` step");
}
