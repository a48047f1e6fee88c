//! Argo's Rollout: canary steps, blue/green, references, and a Rollout or a DeploymentConfig in a live export.

use super::kinds::redacted_alike;
use super::{deployment, scenario, submit, workload};
use crate::support::{assert_has, landed, narration, pending, refusal, run, running, versions};
use placeground::api::report::Step;
use placeground::import::{File, import};
use serde_json::{Value, json};

const DEPLOY: &str = "deploy: {job: web}";
const PROMOTE: &str = "promote: web";
const ROLLBACK: &str = "rollback: web";

fn rollout(replicas: u32, strategy: &str) -> String {
    submit(&workload("Rollout", "web", &format!("replicas: {replicas}, strategy: {strategy},"), ""))
}

fn old_and_new(step: &Step) -> (u32, u32) {
    let versions = versions(step);
    let of = |version| versions.get(&version).copied().unwrap_or(0);
    (of(1), of(2))
}

/// Returns the pods of versions 1 and 2 after each of the steps, which follow the submission of ten replicas.
fn play(strategy: &str, steps: &[&str]) -> Vec<(u32, u32)> {
    let text = scenario(4, &[&[rollout(10, strategy).as_str()], steps].concat());
    redacted_alike(&text);
    run(&text).steps[1..].iter().map(old_and_new).collect()
}

const STEPS: &str = "steps: [{setWeight: 20}, {pause: {}}, {setWeight: 60}, {pause: {duration: 10m}}]";

#[test]
fn a_canary_stops_at_each_pause() {
    let canary = format!("{{canary: {{{STEPS}}}}}");
    assert_eq!(
        play(&canary, &[DEPLOY, "wait: 1h", PROMOTE, "wait: 9m", "wait: 1m"]),
        [(8, 2), (8, 2), (4, 6), (4, 6), (0, 10)]
    );
    assert_eq!(play(&canary, &[DEPLOY, PROMOTE, PROMOTE]), [(8, 2), (4, 6), (0, 10)]);
    assert_eq!(
        play(&canary, &[DEPLOY, "scale: {job: web, count: 5}", "fail: [node1]", PROMOTE]),
        [(8, 2), (4, 1), (4, 1), (2, 3)]
    );
    assert_has(
        &narration(&scenario(4, &[&rollout(10, &canary), DEPLOY, PROMOTE])),
        "web v2 pauses at step 4 of 4, with 6 pods beside 4 of v1. A `promote`, or a `wait` of 10m, lets it go on.",
    );
}

#[test]
fn each_promotion_ends_one_pause() {
    let canary = "{canary: {steps: [{pause: {}}, {pause: {}}, {setWeight: 100}, {setWeight: 50}, {pause: {}}]}}";
    assert_eq!(play(canary, &[DEPLOY, PROMOTE, PROMOTE, PROMOTE]), [(10, 0), (10, 0), (5, 5), (0, 10)]);
}

#[test]
fn a_rollback_skips_the_steps_only_to_the_stable_version_or_within_the_window() {
    let canary = format!("{{canary: {{{STEPS}}}}}");
    assert_eq!(play(&canary, &[DEPLOY, ROLLBACK]), [(8, 2), (10, 0)]);
    assert_eq!(play(&canary, &[DEPLOY, PROMOTE, PROMOTE, ROLLBACK])[3], (2, 8));
    let with_window = format!("{canary}, rollbackWindow: {{revisions: 1}}");
    assert_eq!(play(&with_window, &[DEPLOY, PROMOTE, PROMOTE, ROLLBACK])[3], (10, 0));
}

#[test]
fn a_canary_that_never_turns_ready_is_held_by_its_limits_and_may_be_aborted() {
    let steps = ["deploy: {job: web, healthy: false}", "wait: 11m"];
    let canary = "{canary: {maxSurge: 1, maxUnavailable: 2}}";
    assert_eq!(play(canary, &steps), [(8, 3), (8, 3)]);
    assert_eq!(play(&format!("{canary}, progressDeadlineAbort: true"), &steps), [(8, 3), (10, 0)]);
}

#[test]
fn a_routed_canary_comes_on_top_of_the_stable_version() {
    let routed = |more: &str| format!("{{canary: {{trafficRouting: {{nginx: {{stableIngress: web}}}}, {more}}}}}");
    let steps = [DEPLOY, PROMOTE, PROMOTE];
    assert_eq!(play(&routed(STEPS), &steps), [(10, 2), (10, 6), (0, 10)]);
    assert_eq!(play(&routed(&format!("dynamicStableScale: true, {STEPS}")), &steps), [(8, 2), (4, 6), (0, 10)]);
    let scaled = "steps: [{setCanaryScale: {replicas: 3}}, {setWeight: 90}, {analysis: {}}, {pause: {}}, \
                  {setCanaryScale: {matchTrafficWeight: true}}, {pause: {}}]";
    assert_eq!(play(&routed(scaled), &steps), [(10, 3), (10, 9), (0, 10)]);
}

#[test]
fn blue_green_runs_both_versions_until_the_switch() {
    let blue_green = |settings: &str| format!("{{blueGreen: {{activeService: web, {settings}}}}}");
    assert_eq!(play(&blue_green(""), &[DEPLOY]), [(0, 10)]);
    assert_eq!(play(&blue_green("autoPromotionSeconds: 60"), &[DEPLOY, "wait: 1m"]), [(10, 10), (0, 10)]);
    let by_hand = blue_green("autoPromotionEnabled: false, previewReplicaCount: 1");
    assert_eq!(play(&by_hand, &[DEPLOY, "wait: 1h", PROMOTE]), [(10, 1), (10, 1), (0, 10)]);
    assert_eq!(play(&by_hand, &[DEPLOY, ROLLBACK]), [(10, 1), (10, 0)]);

    let cramped = scenario(2, &[&rollout(10, &blue_green("")), DEPLOY]);
    assert_eq!(pending(&run(&cramped).steps[1]), 4);
    assert_has(&narration(&cramped), "needs room for both versions at once");
}

#[test]
fn anti_affinity_keeps_the_versions_on_different_nodes() {
    let strategy = "{blueGreen: {antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}}";
    let text = scenario(3, &[&rollout(2, strategy), DEPLOY]);
    let run = run(&text);
    assert!(
        landed(&run.steps[1])
            .iter()
            .all(|node| !landed(&run.steps[0]).contains(node))
    );
    assert_eq!(old_and_new(&run.steps[1]), (0, 2));
    redacted_alike(&text);
}

#[test]
fn a_rollout_follows_the_template_that_it_refers_to() {
    let reference = |more: &str| {
        submit(&format!(
            "{{kind: Rollout, metadata: {{name: web}}, spec: {{replicas: 10, strategy: {{canary: {{{STEPS}}}}}, \
             workloadRef: {{kind: Deployment, name: base, {more}}}}}}}"
        ))
    };
    let base = |replicas, pod: &str| submit(&deployment("base", replicas, pod));
    let text = scenario(4, &[&reference(""), &base(0, ""), &base(0, ""), &base(0, "hostname: other,")]);
    let followed: Vec<_> = run(&text).steps.iter().map(old_and_new).collect();
    assert_eq!(followed, [(0, 0), (10, 0), (10, 0), (8, 2)]);
    redacted_alike(&text);

    let migration = run(&scenario(4, &[&base(3, ""), &reference("scaleDown: onsuccess")]));
    assert_eq!(["base", "web"].map(|job| running(&migration.steps[1], job)), [0, 10]);
}

#[test]
fn mistakes_in_a_strategy_are_named() {
    let cases = [
        ("{}", "either `canary` or `blueGreen`"),
        ("{canary: {steps: [{setWeight: 101}]}}", "at most 100"),
        ("{canary: {steps: [{setWieght: 1}]}}", "did you mean `setWeight`"),
        ("{canary: {steps: [{pause: {duration: soon}}]}}", "not a duration"),
        ("{canary: {steps: [{setCanaryScale: {weight: 5}}]}}", "needs `trafficRouting`"),
        ("{blueGreen: {autoPromotionEnable: false}}", "did you mean `autoPromotionEnabled`"),
        ("{blueGreen: {previewReplicaCount: 4000000000}}", "past the limit"),
    ];
    for (strategy, message) in cases {
        assert_has(&refusal(&scenario(1, &[&rollout(1, strategy)])), message);
    }
}

fn live_pod(name: &str, owner: (&str, &str), labels: Value) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": name,
            "creationTimestamp": name,
            "labels": labels,
            "ownerReferences": [{"kind": owner.0, "name": owner.1, "controller": true}],
        },
        "spec": {"nodeName": "node", "containers": [{"name": "main"}]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
    })
}

/// Imports one node with these objects, takes more steps, and returns all the steps.
fn import_and_run(mut items: Vec<Value>, steps: &[&str]) -> Vec<Step> {
    let status = json!({"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "110"}});
    items.push(json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node"}, "status": status}));
    let text = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    let imported = import(&[File { name: "cluster".into(), text }]).unwrap();
    let steps: String = steps.iter().map(|step| format!("  - {step}\n")).collect();
    run(&(imported.text + &steps)).steps
}

#[test]
fn a_rollout_is_imported_at_its_pause() {
    let pod = |number: u32, hash: &str| {
        let labels = json!({"app": "web", "rollouts-pod-template-hash": hash});
        live_pod(&format!("web-{number}"), ("ReplicaSet", &format!("web-{hash}")), labels)
    };
    let steps = json!([{"setWeight": 25}, {"pause": {}}, {"setWeight": 75}, {"pause": {}}]);
    let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "main"}]}});
    let rollout = json!({
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Rollout",
        "metadata": {"name": "web"},
        "spec": {"replicas": 4, "template": template, "strategy": {"canary": {"steps": steps}}},
        "status": {"currentPodHash": "new", "stableRS": "old", "currentStepIndex": 1},
    });
    let steps =
        import_and_run(vec![rollout, pod(1, "old"), pod(2, "old"), pod(3, "old"), pod(4, "new")], &[PROMOTE; 2]);
    assert_eq!(steps.iter().map(old_and_new).collect::<Vec<_>>(), [(3, 1), (1, 3), (0, 4)]);
}

#[test]
fn pods_are_gathered_under_the_owners_that_the_export_lacks() {
    let pods = vec![
        live_pod("a", ("ReplicaSet", "shop-abc"), json!({"app": "shop", "rollouts-pod-template-hash": "abc"})),
        live_pod("b", ("ReplicationController", "db-3"), json!({"deployment": "db-3", "deploymentconfig": "db"})),
        live_pod("c", ("ReplicationController", "old"), json!({"app": "old"})),
    ];
    let steps = import_and_run(pods, &["deploy: {job: shop}", "deploy: {job: db}", "scale: {job: old, count: 2}"]);
    assert!(steps[0].placements.is_empty());
    let end: Vec<_> = steps[3]
        .running
        .iter()
        .map(|row| (row.job.as_str(), row.version, row.count))
        .collect();
    assert_eq!(end, [("db", 2, 1), ("old", 1, 2), ("shop", 2, 1)]);
}

#[test]
fn promoting_a_stuck_update_says_why_it_is_stuck() {
    let web = rollout(8, "{blueGreen: {autoPromotionEnabled: false}}");
    let error = refusal(&scenario(1, &[&web, DEPLOY, PROMOTE]));
    assert_has(&error, "cannot promote web: its deployment is stuck, and waits for no promotion");
}
