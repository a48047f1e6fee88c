//! Which pods a pass evicts.

use super::*;
use crate::support::{holds, refusal};
use placeground::api::report;
use placeground::format::File;
use placeground::{import, scenario};

const EVICT: &str = "annotations: {descheduler.alpha.kubernetes.io/evict: s3cret}";
const STAY: &str = "annotations: {descheduler.alpha.kubernetes.io/prefer-no-eviction: \"\"}";
const SCRATCH: &str = "volumes: [{name: tmp, emptyDir: {}}]";
const CLAIM: &str = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
const STORAGE: &str = "- submit: {kubernetes: '[{kind: StorageClass, metadata: {name: shared}, provisioner: efs.csi.aws.com}, \
    {kind: PersistentVolumeClaim, metadata: {name: data}, \
    spec: {storageClassName: shared, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}]'}\n";
const LEVEL: &str = "thresholds: {cpu: 20}, targetThresholds: {cpu: 30}";

#[test]
fn what_the_evictor_protects_in_a_run_and_in_its_link() {
    let of_class = |class: &str| {
        format!(
            "podProtections: {{extraEnabled: [PodsWithPVC], config: {{PodsWithPVC: {{protectedStorageClasses: [{{name: {class}}}]}}}}}}"
        )
    };
    let cases = [
        ("an ordinary pod goes", "", "", "", true),
        ("an emptyDir protects", "", SCRATCH, "", false),
        ("even with nothing after it", "", "volumes: [{name: tmp, emptyDir: null}]", "", false),
        ("so does a hostPath", "", "volumes: [{name: logs, hostPath: {path: /s3cret}}]", "", false),
        ("a ConfigMap does not", "", "volumes: [{name: conf, configMap: {name: s3cret}}]", "", true),
        ("the older flag lifts that", "", SCRATCH, "evictLocalStoragePods: true", true),
        ("the annotation lifts any protection", EVICT, SCRATCH, "minReplicas: 9", true),
        ("but not nodeFit", EVICT, "nodeSelector: {zone: a}", "nodeFit: true", false),
        ("nodeFit has its own nodeSelector", "", "", "nodeFit: true, nodeSelector: zone=a", false),
        ("a wish to stay is only a wish", STAY, "", "", true),
        ("unless the policy obeys it", STAY, "", "noEvictionPolicy: Mandatory", false),
        ("a claim does not protect", "", CLAIM, "", true),
        ("unless it is asked to", "", CLAIM, "ignorePvcPods: true", false),
        ("a claim of a protected class", "", CLAIM, &of_class("shared"), false),
        ("a claim of another class", "", CLAIM, &of_class("local"), true),
        ("no budget covers it", "", "", "podProtections: {extraEnabled: [PodsWithoutPDB]}", false),
        ("it is too young", "", "", "minPodAge: 5m", false),
        ("it is old enough", "", "", "minPodAge: 10s", true),
        ("its priority is at the threshold", "", "priority: 7", "priorityThreshold: {value: 7}", false),
        (
            "evicting critical pods cancels the threshold",
            "",
            "priority: 7",
            "priorityThreshold: {value: 7}, evictSystemCriticalPods: true",
            true,
        ),
        ("its namespace lacks a label", "", "", "namespaceLabelSelector: {matchLabels: {team: x}}", false),
    ];
    for (rule, metadata, spec, evictor, goes) in cases {
        let steps =
            [STORAGE, &crowded("web", 1, metadata, spec), &pass("PodLifeTime", "states: [Running]", evictor)].concat();
        assert_eq!(evicted(&steps).len(), usize::from(goes), "{rule}");

        let shared = scenario::redact(&scenario::parse(&format!("{TWO_NODES}{steps}")).unwrap()).unwrap();
        assert!(!scenario::print(&shared).contains("s3cret"), "{rule}");
        assert_eq!(report::run(&shared, false).unwrap().steps[2].stops.len(), usize::from(goes), "{rule}");
    }
}

#[test]
fn an_import_keeps_what_protects_a_pod() {
    let node = |name: &str| {
        let status = "{allocatable: {cpu: 4, memory: 8Gi, pods: 110}, conditions: [{type: Ready, status: 'True'}]}";
        format!("apiVersion: v1\nkind: Node\nmetadata: {{name: {name}, resourceVersion: '1'}}\nstatus: {status}\n---\n")
    };
    let pod = |owner: &str, metadata: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nstatus: {{phase: Running}}\n\
             metadata: {{name: {owner}-x, ownerReferences: [{{kind: ReplicaSet, name: {owner}, controller: true}}], {metadata}}}\n\
             spec: {{nodeName: a, containers: [{{name: app}}], {SCRATCH}}}\n---\n"
        )
    };
    let text = [node("a"), node("b"), pod("kept", ""), pod("marked", EVICT)].concat();
    let mut scenario = import::import(&[File { name: "cluster.yaml".into(), text }])
        .unwrap()
        .scenario;
    let steps = format!("steps:\n- wait: 1m\n{}", pass("PodLifeTime", "maxPodLifeTimeSeconds: 30", ""));
    scenario.steps = scenario::parse(&steps).unwrap().steps;

    let run = report::run(&scenario, false).unwrap();
    assert_eq!(run.steps[1].stops.iter().map(|stop| &stop.job).collect::<Vec<_>>(), ["marked"]);
    assert!(run.warnings.concat().contains("count as new when the scenario begins"));
}

#[test]
fn pods_age_on_the_simulated_clock_and_the_oldest_goes_first() {
    let pods = [&crowded("old", 1, "", ""), "- wait: 1h\n", &crowded("young", 1, "", "")].concat();
    let older_than = |seconds: u32| {
        evicted(&(pods.clone() + &pass("PodLifeTime", &format!("maxPodLifeTimeSeconds: {seconds}"), "")))
    };
    assert_eq!(older_than(9), ["old", "young"]);
    assert_eq!(older_than(10), ["old"]);
    assert_eq!(older_than(7200), [""; 0]);
}

#[test]
fn a_pod_that_wishes_to_stay_goes_after_its_equals() {
    let pods = crowded("shy", 1, STAY, "") + &crowded("web", 2, "", "");
    assert_eq!(evicted(&(pods + &pass("LowNodeUtilization", LEVEL, ""))), ["web"]);
}

#[test]
fn one_toleration_is_too_few_for_two_taints_even_if_it_covers_both() {
    let with_taints = |taints: &str| {
        let pods = crowded("web", 3, "", "tolerations: [{operator: Exists}]");
        evicted(&format!(
            "{pods}- taint: {{nodes: [b], add: [{taints}]}}\n{}",
            pass("LowNodeUtilization", LEVEL, "")
        ))
    };
    assert_eq!(with_taints("'x:NoSchedule'"), ["web"]);
    assert_eq!(with_taints("'x:NoSchedule', 'y:NoSchedule'"), [""; 0]);
}

#[test]
fn a_daemon_pod_fits_no_other_node() {
    let agent = submit("kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: {containers: [{name: a}]}}}");
    let with = |evictor: &str| evicted(&(agent.clone() + &pass("PodLifeTime", "states: [Running]", evictor))).len();
    assert_eq!(with("evictDaemonSetPods: true"), 2);
    assert_eq!(with("evictDaemonSetPods: true, nodeFit: true"), 0);
}

#[test]
fn a_dead_node_is_not_seen() {
    let steps = crowded("web", 4, "", "") + "- fail: [b]\n" + &pass("PodLifeTime", "states: [Running]", "");
    assert_eq!(evicted(&steps), [""; 0]);
}

#[test]
fn duplicates_spread_only_over_the_nodes_that_they_accept() {
    let with_spec = |spec: &str| evicted(&(crowded("web", 4, "", spec) + &pass("RemoveDuplicates", "", ""))).len();
    assert_eq!(with_spec(""), 2);
    assert_eq!(with_spec("nodeSelector: {zone: a}"), 0);
}

#[test]
fn an_operators_pods_are_duplicates_of_each_other() {
    let pod = |name: &str| {
        let owner = "ownerReferences: [{kind: Cluster, name: db, controller: true}]";
        submit(&format!("kind: Pod, metadata: {{name: {name}, {owner}}}, spec: {{containers: [{{name: db}}]}}"))
            + "  pin: [a]\n"
    };
    assert_eq!(evicted(&[pod("db-1"), pod("db-2"), pass("RemoveDuplicates", "", "")].concat()), ["db-2"]);
}

#[test]
fn a_spread_gives_up_pods_with_no_node_rules_before_those_of_high_priority() {
    let spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}]";
    let choosy = format!("priority: 9, nodeSelector: {{kubernetes.io/os: linux}}, {spread}");
    let pods = crowded("choosy", 1, "", &choosy) + &crowded("high", 1, "", "priority: 5") + &crowded("low", 1, "", "");
    let step = pass("RemovePodsViolatingTopologySpreadConstraint", "constraints: [ScheduleAnyway]", "");
    assert_eq!(evicted(&(pods + &step)), ["high"]);
}

#[test]
fn a_threshold_needs_its_priority_class() {
    let steps = pass("RemoveDuplicates", "", "priorityThreshold: {name: gold}");
    assert!(refusal(&format!("{TWO_NODES}{steps}")).contains("the PriorityClass gold, which has not been submitted"));
}

#[test]
fn plain_jobs_count_as_deployments_under_any_policy() {
    for policy in ["kubernetes", "{preset: nomad, algorithm: spread}", "balanced"] {
        let text = format!(
            "policy: {policy}\nnodes: [{{name: a, cpu: 4000, memory: 8 GiB}}]\nsteps:\n- submit: {{job: web, count: 4}}\n\
             - submit: {{job: agent, type: system}}\n- add: [{{name: b, cpu: 4000, memory: 8 GiB}}]\n{}\
             - expect: {{job: web, running: 4, max_per_node: 2}}",
            pass("RemoveDuplicates", "", "")
        );
        assert!(holds(&text, 1), "{policy}");
    }
}

#[test]
fn the_rules_of_a_plain_job_are_checked_too() {
    let required = "nodeAffinityType: [requiredDuringSchedulingIgnoredDuringExecution]";
    let swap = "- relabel: {nodes: [a], labels: {zone: c}}\n- relabel: {nodes: [b], labels: {zone: a}}\n";
    let steps = format!(
        "- submit: {{job: web, require: {{zone: a}}}}\n{swap}{}",
        pass("RemovePodsViolatingNodeAffinity", required, "")
    );
    assert_eq!(evicted(&steps), ["web"]);

    let merge = "- submit: {job: web, count: 2, limit: {zone: 1}}\n- relabel: {nodes: [b], labels: {zone: a}}\n";
    assert_eq!(evicted(&(merge.to_owned() + &pass("RemovePodsViolatingInterPodAntiAffinity", "", ""))), ["web"]);
}
