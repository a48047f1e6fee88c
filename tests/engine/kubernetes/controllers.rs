//! The workload controllers: rollouts, scaling, drains, disruption budgets and Jobs.

use super::{deployment, pods_on, scenario, spread_over, submit, workload};
use crate::support::{assert_has, holds, landed, layouts, narration, pending, run, running, timeline, versions};
use placeground::record::Picture;

const RESTART: &str = include_str!("../../../examples/scenarios/ask-restart-skew.yaml");
const HANG: &str = include_str!("../../../examples/scenarios/ask-update-hangs.yaml");

/// Returns the fewest and the most pods that run at any moment of the last step.
fn extremes(text: &str) -> (usize, usize) {
    let timeline = timeline(text);
    let mut picture = Picture::at_start(&timeline);
    let mut fewest = usize::MAX;
    let mut most = 0;
    for event in timeline.steps.last().unwrap().events.clone() {
        picture.seek(&timeline, event + 1);
        let count = picture.running().count();
        fewest = fewest.min(count);
        most = most.max(count);
    }
    (fewest, most)
}

#[test]
fn a_rollout_keeps_within_its_surge_and_its_unavailable() {
    let with = |strategy: &str| {
        let web = workload("Deployment", "web", &format!("replicas: 10, strategy: {strategy},"), "");
        let text = scenario(4, &[&submit(&web), "deploy: {job: web}"]);
        assert_eq!(versions(&run(&text).steps[1]), [(2, 10)].into());
        extremes(&text)
    };
    assert_eq!(with("{}").1, 13);
    assert_eq!(with("{rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"), (10, 11));
    assert_eq!(with("{rollingUpdate: {maxSurge: 0, maxUnavailable: 30%}}"), (7, 10));
    assert_eq!(with("{type: Recreate}"), (0, 10));
}

#[test]
fn a_restart_can_empty_a_node_unless_the_constraint_tells_versions_apart() {
    let steps = run(RESTART).steps;
    assert!(["node1", "node2", "node3"].iter().any(|node| pods_on(&steps[2], node) == 0));
    assert!((1..40).all(|seed| holds(RESTART, seed)));
    assert_eq!(layouts(RESTART, 200), [[2, 2, 1]]);
}

#[test]
fn a_stuck_rollout_names_the_pod_in_its_way_and_the_rounding() {
    let narrated = narration(HANG);
    assert_has(&narrated, "InterPodAffinity rejects 3 nodes, such as node1: it has web[");
    assert_has(&narrated, "maxUnavailable is 25% of 3, which rounds down to 0");
    assert!(holds(HANG, 1));
}

#[test]
fn a_rollout_that_never_turns_ready_is_scaled_in_proportion_and_rolls_back() {
    let web = workload(
        "Deployment",
        "web",
        "replicas: 10, strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 2}},",
        "",
    );
    let steps = [&submit(&web), "deploy: {job: web, healthy: false}", "scale: {job: web, count: 15}", "wait: 1h"];
    let steps = run(&scenario(4, &steps)).steps;
    assert_eq!(versions(&steps[1]), [(1, 8), (2, 5)].into());
    assert_eq!(versions(&steps[3]), [(1, 11), (2, 7)].into());
    let back = run(&scenario(4, &[&submit(&web), "deploy: {job: web, healthy: false}", "rollback: web"])).steps;
    assert_eq!(versions(&back[2]), [(1, 10)].into());
}

#[test]
fn an_earlier_template_has_its_number_again() {
    let [first, second] = ["", "hostname: b,"].map(|more| submit(&deployment("web", 2, more)));
    let steps = run(&scenario(2, &[&first, &second, &first, "deploy: {job: web}"])).steps;
    let seen_versions: Vec<_> = steps.iter().map(|step| step.running[0].version).collect();
    assert_eq!(seen_versions, [1, 2, 1, 3]);
}

#[test]
fn a_scale_down_says_why_each_pod_went() {
    let first = format!("{}\n    pin: [node1, node1, node1, node2, node3]", submit(&deployment("web", 5, "")));
    let steps = run(&scenario(3, &[&first, "scale: {job: web, count: 2}", "scale: {job: web, count: 1}"])).steps;
    for stop in &steps[1].stops {
        assert_eq!(stop.node, "node1");
        assert_has(&stop.reason, "more crowded, with 3");
    }
    assert_has(&steps[2].stops[0].reason, "by chance");
    let aged =
        [&submit(&deployment("web", 1, "")), "wait: 1h", "scale: {job: web, count: 2}", "scale: {job: web, count: 1}"];
    let steps = run(&scenario(2, &aged)).steps;
    assert_eq!(steps[3].stops[0].node, landed(&steps[2])[0]);
    assert_has(&steps[3].stops[0].reason, "younger");
}

#[test]
fn a_failed_node_holds_the_spread_down_unless_taints_are_honoured() {
    let after = |more| {
        scenario(
            3,
            &[&submit(&deployment("web", 6, &spread_over("kubernetes.io/hostname", more))), "fail: [node3]"],
        )
    };
    let step = run(&after("")).steps.remove(1);
    assert_eq!((running(&step, "web"), pending(&step)), (4, 2));
    assert_has(
        &step.placements[0].rejected.as_ref().unwrap()[0].reason,
        "node3, which is down but still counts, has 0",
    );
    assert_eq!(pending(&run(&after("nodeTaintsPolicy: Honor,")).steps[1]), 0);
}

#[test]
fn a_drain_goes_as_fast_as_the_budget_allows_and_is_never_forced() {
    let with = |bound: &str| {
        let budget = format!(
            "{{kind: PodDisruptionBudget, metadata: {{name: keep}}, spec: {{{bound}, selector: {{matchLabels: {{app: web}}}}}}}}"
        );
        scenario(2, &[&submit(&format!("{}\n---\n{budget}", deployment("web", 6, ""))), "drain: [node1]"])
    };
    assert_eq!(extremes(&with("maxUnavailable: 1")), (5, 6));
    assert_eq!(pods_on(&run(&with("minAvailable: 60%")).steps[1], "node2"), 6);
    let stuck = with("minAvailable: 6") + "  - wait: 3h";
    assert_eq!(pods_on(&run(&stuck).steps[2], "node1"), 3);
    assert_has(&narration(&stuck), "the PodDisruptionBudget keep needs 6 healthy pods, and has 6");
}

#[test]
fn a_stateful_set_goes_in_order_and_stops_at_the_first_that_waits() {
    let db = |more: &str| submit(&workload("StatefulSet", "db", &format!("replicas: 10, {more}"), ""));
    assert_eq!(pending(&run(&scenario(1, &[&db("")])).steps[0]), 1);
    assert_eq!(pending(&run(&scenario(1, &[&db("podManagementPolicy: Parallel,")])).steps[0]), 2);
    let steps =
        [&db("updateStrategy: {rollingUpdate: {partition: 7}},"), "deploy: {job: db}", "scale: {job: db, count: 8}"];
    let steps = run(&scenario(2, &steps)).steps;
    let indexes: Vec<_> = steps[1].placements.iter().map(|placement| placement.index).collect();
    assert_eq!(indexes, [9, 8, 7]);
    assert_eq!(versions(&steps[2]), [(1, 7), (2, 1)].into());
}

#[test]
fn a_daemon_set_ignores_cordons_and_drains_and_updates_node_by_node() {
    let agent = submit(&workload("DaemonSet", "agent", "", ""));
    let tainted =
        "add: [{name: gpu, cpu: 4000, memory: 8192, taints: ['gpu:NoSchedule']}, {name: new, cpu: 4000, memory: 8192}]";
    let text = scenario(3, &["cordon: [node1]", &agent, "drain: [node2]", tainted, "deploy: {job: agent}"]);
    let steps = run(&text).steps;
    let running_counts: Vec<_> = steps.iter().map(|step| running(step, "agent")).collect();
    assert_eq!(running_counts, [0, 3, 3, 4, 4]);
    assert_eq!(versions(&steps[4]), [(2, 4)].into());
    assert_eq!(extremes(&text), (3, 4));
}

#[test]
fn a_job_runs_its_completions_a_few_at_a_time() {
    let job =
        submit(&workload("Job", "work", "parallelism: 2, completions: 5,", "")).replacen('{', "{duration: 1m, ", 1);
    let steps = run(&scenario(2, &[&job, "wait: 90s", "wait: 10m"])).steps;
    let placed_and_running: Vec<_> = steps
        .iter()
        .map(|step| (landed(step).len(), running(step, "work")))
        .collect();
    assert_eq!(placed_and_running, [(2, 2), (2, 2), (1, 0)]);
}

#[test]
fn nothing_replaces_a_bare_pod() {
    let pod = submit("{kind: Pod, metadata: {name: lone}, spec: {containers: [{name: main}]}}");
    let steps = run(&scenario(2, &[&format!("{pod}\n    pin: [node1]"), "remove: [node1]", &pod])).steps;
    let running_and_pending: Vec<_> = steps.iter().map(|step| (running(step, "lone"), pending(step))).collect();
    assert_eq!(running_and_pending, [(1, 0), (0, 0), (1, 0)]);
}

#[test]
fn canaries_are_extra_pods_until_they_are_promoted() {
    let jobs = [
        "submit: {job: web, count: 3}".to_owned(),
        submit(&deployment("web", 3, "")),
        submit(&workload("StatefulSet", "web", "replicas: 3,", "")),
    ];
    for job in &jobs {
        for (end, version) in [("promote: web", 2), ("rollback: web", 1)] {
            let steps = run(&scenario(4, &[job, "deploy: {job: web, canary: 2}", end])).steps;
            assert_eq!(versions(&steps[1]), [(1, 3), (2, 2)].into(), "{job}");
            assert_eq!(versions(&steps[2]), [(version, 3)].into(), "{job}");
        }
    }
}

fn budget(bound: &str) -> String {
    let selector = "selector: {matchExpressions: [{key: app, operator: Exists}]}";
    submit(&format!(
        "{{kind: PodDisruptionBudget, metadata: {{name: keep}}, spec: {{{bound} {selector}}}}}"
    ))
}

/// A pod whose owner is an operator's custom resource.
const OPERATED: &str = "{kind: Pod, spec: {containers: [{name: main}]}, metadata: {name: broker, labels: {app: broker}, \
                        ownerReferences: [{kind: StrimziPodSet, name: brokers, controller: true}]}}";

#[test]
fn an_operator_replaces_its_pod() {
    let pod = format!("{}\n    pin: [node1]", submit(OPERATED));
    let steps =
        run(&scenario(3, &[&pod, "drain: [node1]\n    pin: [node2]", "fail: [node2]", "remove: [node2]"])).steps;
    assert_eq!(landed(&steps[1]), vec!["node2"]);
    assert!(landed(&steps[2]).is_empty(), "the Terminating pod still has the name");
    assert_eq!(landed(&steps[3]), vec!["node3"]);
}

#[test]
fn a_budget_that_cannot_count_says_why_the_drain_waits() {
    let narrated =
        |pods: &str, bound: &str| narration(&scenario(1, &[&submit(pods), &budget(bound), "drain: [node1]"]));
    assert_has(&narrated(OPERATED, "maxUnavailable: 1,"), "keep covers broker, whose owner has no `replicas`");
    assert_has(&narrated(&deployment("web", 1, ""), ""), "keep has neither `minAvailable` nor `maxUnavailable`");
    let bare = "{kind: Pod, metadata: {name: lone, labels: {app: lone}}, spec: {containers: [{name: main}]}}";
    assert_has(&narrated(bare, "minAvailable: 0%,"), "keep covers only pods that have no owner");
}

#[test]
fn a_blocked_drain_names_the_nodes_that_it_has_not_reached() {
    let text = scenario(2, &[&submit(&deployment("web", 2, "")), &budget("minAvailable: 2,"), "drain: [node1, node2]"]);
    assert_has(&narration(&text), "cannot leave node1");
    assert_has(&narration(&text), "It has not begun on node2.");
}

#[test]
fn a_job_backs_off_and_stays_failed_under_a_new_policy() {
    let job = submit(&workload("Job", "work", "backoffLimit: 2,", ""));
    let crash = "crash: {job: work, node: node1}";
    let text = scenario(1, &[&job, crash, crash, crash, "policy: kubernetes", &job]);
    let running_counts: Vec<_> = run(&text).steps.iter().map(|step| running(step, "work")).collect();
    assert_eq!(running_counts, [1, 1, 1, 0, 0, 0]);
    assert_has(&narration(&text), "The Job work fails, and makes no more pods");
    assert_has(&narration(&(text + "  - wait: 1s")), "The clock stands at 31s");
}

#[test]
fn a_jobs_deadline_passes_only_in_a_wait() {
    let job = submit(&workload("Job", "work", "activeDeadlineSeconds: 15,", ""));
    let web = submit(&deployment("web", 1, ""));
    let steps = run(&scenario(1, &[&job, "wait: 10s", &web, &job, "wait: 1s"])).steps;
    let running_counts: Vec<_> = steps.iter().map(|step| running(step, "work")).collect();
    assert_eq!(running_counts, [1, 1, 1, 1, 0]);
    assert_has(&steps[4].stops[0].reason, "activeDeadlineSeconds");
}

#[test]
fn a_stateful_set_says_that_it_waits_for_an_outdated_pod() {
    let db = |pod: &str| submit(&workload("StatefulSet", "db", "replicas: 2,", pod));
    let text = scenario(2, &[&db(""), &db("nodeSelector: {disk: none},"), "rollback: db"]);
    assert_eq!(pending(&run(&text).steps[2]), 1);
    assert_has(&narration(&text), "db[1] was made from version 2, and found no node");
}

#[test]
fn a_workload_that_was_found_running_keeps_its_count_when_a_manifest_has_none() {
    let found = submit(&deployment("web", 2, "")).replacen('{', "{running: [{node: node1}, {node: node1}], ", 1);
    let steps = run(&scenario(1, &[&found, &submit(&workload("Deployment", "web", "", ""))])).steps;
    assert_eq!(running(&steps[1], "web"), 2);
}

#[test]
fn a_rollback_leaves_the_count_alone() {
    let steps =
        [&submit(&deployment("web", 2, "")), "deploy: {job: web}", "scale: {job: web, count: 4}", "rollback: web"];
    assert_eq!(versions(&run(&scenario(2, &steps)).steps[3]), [(1, 4)].into());
}
