//! Failures that happen while canaries wait for promotion. The recordings cover what Nomad itself does.

use crate::support::*;

const POLICIES: [&str; 5] = ["balanced", "first-fit", "aurora", "openshift-2015", "kubernetes"];

/// Runs the steps and then a promotion. Returns each version with its count, before the promotion and after it.
fn before_and_after_promotion(policy: &str, steps: &str) -> Vec<Vec<(u32, u32)>> {
    let nodes = "nodes: [{name: n, count: 3, cpu: 4000, memory: 4000}]";
    let run = run(&format!("policy: {policy}\n{nodes}\nsteps:\n{steps}\n- promote: web"));
    run.steps[run.steps.len() - 2..]
        .iter()
        .map(|step| versions(step).into_iter().collect())
        .collect()
}

#[test]
fn the_loss_of_all_the_old_version_promotes_nothing() {
    let start = "- {submit: {job: web, count: 2}, pin: [n1, n1]}\n- {deploy: {job: web, canary: 1}, pin: [n1]}";
    for policy in POLICIES {
        for loss in ["fail: [n1]", "drain: [n1]"] {
            let found = before_and_after_promotion(policy, &format!("{start}\n- {loss}"));
            assert_eq!(found, [vec![(1, 2), (2, 1)], vec![(2, 2)]], "{policy}, {loss}");
        }
    }
}

#[test]
fn an_outage_promotes_nothing() {
    let steps = "- submit: {job: web, count: 2}\n- deploy: {job: web, canary: 1}\n- fail: [n1, n2, n3]\n- recover: [n1, n2, n3]";
    for policy in POLICIES {
        assert_eq!(before_and_after_promotion(policy, steps), [vec![(1, 2), (2, 1)], vec![(2, 2)]], "{policy}");
    }
    let nomad = narration(&format!("nodes: [{{name: n, count: 3, cpu: 4000, memory: 4000}}]\nsteps:\n{steps}"));
    assert_has(&nomad, "is stuck: a canary is missing");
}

#[test]
fn a_node_that_is_too_small_does_not_get_the_canary() {
    let steps = "- add: [{name: tiny, cpu: 9, memory: 9}]\n- submit: {job: web, type: system, max_parallel: 2}\n\
                 - deploy: {job: web, canary: 25}";
    for policy in ["first-fit", "aurora"] {
        assert_eq!(before_and_after_promotion(policy, steps), [vec![(1, 2), (2, 1)], vec![(2, 3)]], "{policy}");
    }
}

#[test]
fn a_canary_on_every_node_stays_on_its_share_of_them() {
    for policy in ["nomad", "balanced", "first-fit", "aurora"] {
        let found =
            before_and_after_promotion(policy, "- submit: {job: web, type: system}\n- deploy: {job: web, canary: 1}");
        assert_eq!(found, [vec![(1, 2), (2, 1)], vec![(2, 3)]], "{policy}");
    }
}

#[test]
fn a_canary_that_ran_from_the_start_waits_too() {
    let running = "[{node: n1, behind: 1}, {node: n2, behind: 1}, {node: n3, index: 0, canary: true}]";
    let steps =
        format!("- submit: {{job: web, count: 2, running: {running}}}\n- add: [{{name: m, cpu: 9, memory: 9}}]");
    for policy in ["nomad", "balanced"] {
        assert_eq!(before_and_after_promotion(policy, &steps), [vec![(1, 2), (2, 1)], vec![(2, 2)]], "{policy}");
    }
}

#[test]
fn a_change_while_every_node_is_down_promotes_nothing() {
    let outage = "- submit: {job: web, count: 2}\n- deploy: {job: web, canary: 1}\n- fail: [n1, n2, n3]";
    for policy in POLICIES {
        let scaled = format!("{outage}\n- scale: {{job: web, count: 3}}\n- recover: [n1, n2, n3]");
        assert_eq!(before_and_after_promotion(policy, &scaled), [vec![(1, 3), (2, 1)], vec![(2, 3)]], "{policy}");
        let taken_over = format!("{outage}\n- policy: bin-packed\n- recover: [n1, n2, n3]");
        assert_eq!(
            before_and_after_promotion(policy, &taken_over),
            [vec![(1, 2), (2, 1)], vec![(2, 2)]],
            "{policy}"
        );
    }
}

#[test]
fn a_job_for_every_node_comes_back_from_an_outage_unpromoted() {
    let steps = "- submit: {job: web, type: system}\n- deploy: {job: web, canary: 1}\n- fail: [n1, n2, n3]\n\
                 - recover: [n1, n2, n3]";
    for policy in ["balanced", "first-fit", "aurora", "openshift-2015"] {
        assert_eq!(before_and_after_promotion(policy, steps), [vec![(1, 2), (2, 1)], vec![(2, 3)]], "{policy}");
    }
}
