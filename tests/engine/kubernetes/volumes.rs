//! Volumes: binding, provisioning, the four filters, the assumed class, imports and links.

use super::{deployment, submit, workload};
use crate::support::{assert_has, landed, narration, parse, pending, refusal, run, running};
use placeground::api::report::{self, Step};
use placeground::scenario;

const ZONE: &str = "topology.kubernetes.io/zone";
const MOUNT: &str = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],";
const EBS: &str = "provisioner: ebs.csi.aws.com, volumeBindingMode: WaitForFirstConsumer";

/// Returns a scenario with the nodes a1, b1 and b2, in the zones a and b. The first is the largest, and so preferred.
fn scenario(steps: &[&str]) -> String {
    let node = |name: &str, cpu: u32| {
        format!("{{name: {name}, cpu: {cpu}, memory: {}, labels: {{{ZONE}: {}}}}}", 2 * cpu, &name[..1])
    };
    let nodes = [node("a1", 16000), node("b1", 4000), node("b2", 2000)].join(", ");
    format!("policy: kubernetes\nnodes: [{nodes}]\nsteps: [{}]\n", steps.join(", "))
}

fn apply(manifests: &[&str]) -> String {
    submit(&manifests.join("\n---\n"))
}

fn class(name: &str, fields: &str) -> String {
    format!("{{kind: StorageClass, metadata: {{name: {name}}}, {fields}}}")
}

/// `more` has further keys of the spec, each with its comma.
fn claim_spec(more: &str) -> String {
    let modes = if more.contains("accessModes") {
        ""
    } else {
        "accessModes: [ReadWriteOnce],"
    };
    format!("{{{more} {modes} resources: {{requests: {{storage: 10Gi}}}}}}")
}

fn claim(more: &str) -> String {
    format!("{{kind: PersistentVolumeClaim, metadata: {{name: data}}, spec: {}}}", claim_spec(more))
}

fn volume(name: &str, size: &str, more: &str) -> String {
    format!(
        "{{kind: PersistentVolume, metadata: {{name: {name}, labels: {{disk: {name}}}}}, \
         spec: {{{more} capacity: {{storage: {size}}}, accessModes: [ReadWriteOnce]}}}}"
    )
}

fn only_where(key: &str, value: &str) -> String {
    let expression = format!("{{key: {key}, operator: In, values: [{value}]}}");
    format!("nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: [{expression}]}}]}}}},")
}

fn stateful_set(replicas: u32, claim: &str, more: &str) -> String {
    let templates = format!("volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {}}}],", claim_spec(claim));
    workload("StatefulSet", "db", &format!("replicas: {replicas}, {more} {templates}"), "")
}

fn places(step: &Step) -> Vec<String> {
    step.volumes
        .iter()
        .map(|volume| format!("{} {}", volume.name, volume.place))
        .collect()
}

fn message(step: &Step) -> &str {
    step.pending[0].message.as_deref().unwrap()
}

#[test]
fn with_no_storage_at_all_a_zonal_class_is_assumed_once() {
    let text = scenario(&[&submit(&stateful_set(2, "storageClassName: gp3,", "")), "drain: [a1]"]);
    let run = run(&text);
    assert_eq!(places(&run.steps[0]), ["data-db-0 in zone a", "data-db-1 in zone b"]);
    assert_has(&run.steps[1].pending[0].reason, "its disk data-db-0 is in zone a, and this node is in b");
    assert_eq!(run.warnings.len(), 1);
    assert_has(&run.warnings[0], "a zonal class that waits for its consumer is assumed");
    assert_has(&narration(&text), "A disk is made for the claim data-db-0, in zone a.");
}

#[test]
fn the_assumed_class_goes_by_the_claim_and_by_the_labels_that_nodes_have() {
    let cases = [
        ("", ZONE, "data in zone a"),
        ("", "zone", "data in zone a"),
        ("", "rack", "data within reach of every node"),
        ("volumeName: elsewhere,", ZONE, "data in zone a"),
        ("accessModes: [ReadWriteMany],", ZONE, "data within reach of every node"),
        ("storageClassName: '',", ZONE, "data not bound yet"),
    ];
    for (more, label, place) in cases {
        let text = scenario(&[&apply(&[&claim(more), &deployment("web", 1, MOUNT)])]).replace(ZONE, label);
        assert_eq!(places(&run(&text).steps[0]), [place], "{more} with the label {label}");
    }
}

#[test]
fn a_missing_claim_is_assumed_only_where_the_scenario_has_no_claims() {
    for (replicas, place) in [(1, "data in zone a"), (2, "data within reach of every node")] {
        let run = run(&scenario(&[&submit(&deployment("web", replicas, MOUNT))]));
        assert_eq!(places(&run.steps[0]), [place]);
        assert_has(&run.warnings.concat(), "no manifest has the claim data");
    }
    let elsewhere = claim("").replace("name: data", "name: data, namespace: shop");
    let run = run(&scenario(&[&apply(&[&elsewhere, &deployment("web", 1, MOUNT)])]));
    assert_eq!(message(&run.steps[0]), "0/3 nodes are available: persistentvolumeclaim \"data\" not found.");
}

#[test]
fn each_provisioner_makes_its_own_kind_of_disk() {
    let cases = [
        ("kubernetes.io/aws-ebs", "in zone a", None),
        ("pd.csi.storage.gke.io, parameters: {replication-type: regional-pd}", "in zone a or b", None),
        ("disk.csi.azure.com, parameters: {skuname: Premium_ZRS}", "within reach of every node", None),
        ("driver.longhorn.io", "within reach of every node", None),
        ("rancher.io/local-path", "on a1", Some("every node is taken to have space")),
        ("example.com/disks", "in zone a", Some("is not known; it is taken to make zonal disks")),
    ];
    for (provisioner, place, warning) in cases {
        let class = class("fast", &format!("volumeBindingMode: WaitForFirstConsumer, provisioner: {provisioner}"));
        let run = run(&scenario(&[&apply(&[&class, &stateful_set(1, "storageClassName: fast,", "")])]));
        assert_eq!(run.steps[0].volumes[0].place, place, "{provisioner}");
        assert_eq!(run.warnings.len(), usize::from(warning.is_some()), "{provisioner}");
        assert_has(&run.warnings.concat(), warning.unwrap_or_default());
    }
}

#[test]
fn a_claim_that_waits_for_no_pod_gets_the_smallest_volume_that_suits_it() {
    let volumes = [
        volume("tiny", "1Gi", ""),
        volume("raw", "10Gi", "volumeMode: Block,"),
        volume("small", "20Gi", ""),
        volume("large", "50Gi", ""),
        volume("theirs", "10Gi", "claimRef: {namespace: other, name: data},"),
        volume("fast", "10Gi", "storageClassName: fast,"),
    ];
    let cases = [
        ("", "bound to the volume small"),
        ("volumeMode: Block,", "bound to the volume raw"),
        ("selector: {matchLabels: {disk: large}},", "bound to the volume large"),
        ("volumeName: large,", "bound to the volume large"),
        ("storageClassName: fast,", "bound to the volume fast"),
        ("volumeName: tiny,", "which has only 1 GiB"),
        ("volumeName: theirs,", "belongs to the claim other/data"),
        ("volumeName: fast,", "is of the class fast, while the claim is of no class"),
        ("accessModes: [ReadWriteMany],", "no free volume of no class suits it (10 GiB, ReadWriteMany)"),
    ];
    for (more, outcome) in cases {
        let step = apply(&[&volumes.join("\n---\n"), &claim(more)]);
        let run = run(&scenario(&[&step, &step]));
        for step in &run.steps {
            assert_has(&step.volumes.iter().find(|volume| volume.name == "data").unwrap().details, outcome);
        }
    }
}

#[test]
fn a_claim_takes_a_default_class_that_comes_later() {
    let default = "name: gp3, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}";
    let class = class("gp3", EBS).replace("name: gp3", default);
    let run = run(&scenario(&[&submit(&stateful_set(1, "", "")), &submit(&class)]));
    assert_eq!(
        message(&run.steps[0]),
        "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims."
    );
    assert_has(&run.steps[0].pending[0].reason, "there is no default StorageClass");
    assert_eq!(landed(&run.steps[1]), ["a1"]);
    assert!(run.warnings.is_empty());
}

#[test]
fn two_claims_of_one_pod_need_two_local_disks_on_one_node() {
    let local = class("local", "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer");
    let disk = |name, node| {
        volume(
            name,
            "10Gi",
            &format!("storageClassName: local, {}", only_where("kubernetes.io/hostname", node)),
        )
    };
    let second = format!("[{{metadata: {{name: logs}}, spec: {}}}, ", claim_spec("storageClassName: local,"));
    let set = stateful_set(1, "storageClassName: local,", "").replace("Templates: [", &format!("Templates: {second}"));
    let first_step = apply(&[&local, &disk("one", "a1"), &disk("two", "b2"), &set]);
    let run = run(&scenario(&[&first_step, &submit(&disk("three", "b2"))]));
    assert_has(message(&run.steps[0]), "3 node(s) didn't find available persistent volumes to bind");
    assert_eq!(places(&run.steps[1]), ["data-db-0 on b2", "logs-db-0 on b2", "one (free) on a1"]);
}

#[test]
fn the_retention_policy_says_which_claims_go() {
    let cases = [("{}", [2, 2]), ("{whenScaled: Delete}", [1, 1]), ("{whenDeleted: Delete}", [2, 0])];
    for (policy, claims_left) in cases {
        let set = stateful_set(2, "", &format!("persistentVolumeClaimRetentionPolicy: {policy},"));
        let run = run(&scenario(&[&submit(&set), "scale: {job: db, count: 1}", "stop: db"]));
        assert_eq!([run.steps[1].volumes.len(), run.steps[2].volumes.len()], claims_left, "{policy}");
    }
}

#[test]
fn a_pod_that_waits_for_its_disk_does_not_hold_up_the_others_of_a_parallel_set() {
    let set = stateful_set(2, "", "podManagementPolicy: Parallel,");
    let steps = [&submit(&set), "scale: {job: db, count: 0}", "cordon: [a1]", "scale: {job: db, count: 2}"];
    let run = run(&scenario(&steps));
    assert_eq!((landed(&run.steps[3]), pending(&run.steps[3])), (vec!["b1"], 1));
}

#[test]
fn the_reason_names_the_disk_even_where_the_message_blames_room() {
    let large = stateful_set(1, "", "").replace("cpu: 500m", "cpu: 5");
    let run = run(&scenario(&[&submit(&large), "remove: [a1]"]));
    assert_eq!(message(&run.steps[1]), "0/2 nodes are available: 2 Insufficient cpu.");
    assert_has(
        &run.steps[1].pending[0].reason,
        "would not help on a node such as b1: its disk data-db-0 is in zone a",
    );
}

#[test]
fn a_daemon_is_pending_where_it_cannot_reach_its_disk() {
    let disk = volume("disk", "10Gi", &only_where(ZONE, "b"));
    let run = run(&scenario(&[&apply(&[&disk, &claim(""), &workload("DaemonSet", "logs", "", MOUNT)])]));
    assert_eq!((running(&run.steps[0], "logs"), pending(&run.steps[0])), (2, 1));
}

#[test]
fn preemption_evicts_the_holder_of_a_claim_for_one_pod() {
    let first = apply(&[&claim("accessModes: [ReadWriteOncePod],"), &deployment("low", 1, MOUNT)]);
    let run = run(&scenario(&[&first, &submit(&deployment("high", 1, &format!("priority: 9, {MOUNT}")))]));
    assert_eq!(running(&run.steps[1], "high"), 1);
    assert_has(
        &run.steps[1].pending[0].reason,
        "its claim data is ReadWriteOncePod, and high[0] v1 has it on a1",
    );
}

#[test]
fn an_attach_limit_counts_each_volume_once_and_in_tree_ones_too() {
    let limit =
        "{kind: CSINode, metadata: {name: a1}, spec: {drivers: [{name: ebs.csi.aws.com, allocatable: {count: 1}}]}}";
    let disk = volume("disk", "10Gi", "awsElasticBlockStore: {volumeID: vol-1},");
    let on_a1 = format!("nodeSelector: {{{ZONE}: a}},");
    let inline = format!("{on_a1} volumes: [{{name: raw, awsElasticBlockStore: {{volumeID: vol-2}}}}],");
    let first = apply(&[limit, &disk, &claim(""), &deployment("web", 2, &format!("{on_a1} {MOUNT}"))]);
    let run = run(&scenario(&[&first, &submit(&deployment("old", 2, &inline)), "stop: web"]));
    assert_eq!(landed(&run.steps[0]), ["a1", "a1"]);
    assert_has(message(&run.steps[1]), "1 node(s) exceed max volume count");
    assert_eq!(running(&run.steps[2], "old"), 1);
    assert_has(message(&run.steps[2]), "1 node(s) had no available disk");
}

#[test]
fn a_disk_on_a_node_that_alone_has_no_attach_limit_gets_one_warning() {
    let limit =
        "{kind: CSINode, metadata: {name: a1}, spec: {drivers: [{name: ebs.csi.aws.com, allocatable: {count: 9}}]}}";
    for (zone, warnings) in [("a", 0), ("b", 1)] {
        let web = deployment("web", 2, &format!("nodeSelector: {{kubernetes.io/hostname: {zone}1}}, {MOUNT}"));
        let run = run(&scenario(&[&apply(&[limit, &class("ebs", EBS), &claim("storageClassName: ebs,"), &web])]));
        let about_limit = run
            .warnings
            .iter()
            .filter(|warning| warning.contains("has no attach limit"));
        assert_eq!(about_limit.count(), warnings, "{zone}");
    }
}

#[test]
fn zone_labels_bind_in_either_spelling() {
    let cases = [
        ("failure-domain.beta.kubernetes.io/zone: b", vec!["b1"]),
        ("topology.kubernetes.io/zone: c__b", vec!["b1"]),
        ("topology.kubernetes.io/region: west", vec![]),
    ];
    for (label, nodes) in cases {
        let disk = volume("disk", "10Gi", "").replace("disk: disk", label);
        let run = run(&scenario(&[&apply(&[&disk, &claim(""), &deployment("web", 1, MOUNT)])]));
        assert_eq!(landed(&run.steps[0]), nodes, "{label}");
    }
}

#[test]
fn a_quota_on_storage_refuses_the_pod_of_a_stateful_set() {
    let quota = |size| {
        format!("{{kind: ResourceQuota, metadata: {{name: disks}}, spec: {{hard: {{requests.storage: {size}}}}}}}")
    };
    let run = run(&scenario(&[&apply(&[&quota("25Gi"), &stateful_set(3, "", "")]), &submit(&quota("30Gi"))]));
    assert_eq!(
        run.steps[0].refused[0].message,
        "exceeded quota: disks, requested: requests.storage=10Gi, used: requests.storage=20Gi, \
         limited: requests.storage=25Gi"
    );
    assert_eq!([running(&run.steps[0], "db"), running(&run.steps[1], "db")], [2, 3]);
}

#[test]
fn a_claim_that_is_out_of_bounds_is_never_made() {
    let range = "{kind: LimitRange, metadata: {name: small}, \
                 spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 5Gi}}]}}";
    let ephemeral =
        format!("volumes: [{{name: tmp, ephemeral: {{volumeClaimTemplate: {{spec: {}}}}}}}],", claim_spec(""));
    let step = apply(&[range, &claim(""), &deployment("web", 1, MOUNT), &deployment("build", 1, &ephemeral)]);
    let run = run(&scenario(&[&step]));
    assert_has(&run.warnings.concat(), "the claim data is refused: the LimitRange small has a maximum of 5Gi");
    assert_has(message(&run.steps[0]), "persistentvolumeclaim \"data\" not found");
    assert_has(&run.steps[0].pending[1].reason, "its ephemeral claim cannot be made");
}

#[test]
fn a_run_warns_where_a_pod_has_a_node_but_would_not_start() {
    let apart = format!("{MOUNT} nodeSelector: {{{ZONE}: b}},");
    let cases = [
        (deployment("web", 3, &apart), "Multi-Attach"),
        (deployment("web", 1, &format!("{MOUNT} nodeName: a1,")), "would not start"),
    ];
    for (workload, warning) in cases {
        let run = run(&scenario(&[&apply(&[&class("gp3", EBS), &claim("storageClassName: gp3,"), &workload])]));
        assert_eq!(run.warnings.len(), 1, "{:?}", run.warnings);
        assert_has(&run.warnings[0], warning);
    }
}

#[test]
fn a_policy_without_the_filter_ignores_volumes_and_says_so() {
    let configuration =
        "{kind: KubeSchedulerConfiguration, profiles: [{plugins: {multiPoint: {disabled: [{name: VolumeBinding}]}}}]}";
    let text = scenario(&[&format!("{{{}, pin: [a1]}}", submit(&stateful_set(1, "", ""))), "drain: [a1]"]);
    for policy in ["nomad".into(), format!("{{preset: kubernetes, configuration: '{configuration}'}}")] {
        let run = run(&text.replacen("kubernetes", &policy, 1));
        assert_eq!(running(&run.steps[1], "db"), 1, "{policy}");
        assert_has(&run.warnings.concat(), "ignores the persistent volumes");
    }
}

#[test]
fn pods_that_ran_under_another_policy_have_their_disks_where_they_are() {
    let first = format!("{{{}, pin: [a1]}}", submit(&stateful_set(1, "", "")));
    let text = scenario(&[&first, "policy: kubernetes", "drain: [a1]"]).replacen("kubernetes", "nomad", 1);
    assert_eq!(pending(&run(&text).steps[2]), 1);
}

#[test]
fn mistakes_in_storage_are_refused() {
    let cases = [
        (claim("").replace("VolumeClaim", "VolumClaim"), "did you mean `PersistentVolumeClaim`"),
        (claim("storageClasName: fast,"), "did you mean `storageClassName`"),
        (claim("accessModes: [ReadWriteOne],"), "ReadWriteOnce"),
        (claim("").replace("10Gi", "10GB"), "is not a quantity"),
        (class("fast", "volumeBindingMode: Immediate"), "it needs a `provisioner`"),
        (class("fast", &format!("spec: {{{EBS}}}")), "a StorageClass has no `spec`"),
        (deployment("web", 1, &MOUNT.replace("claimName", "name")), "claimName"),
        (deployment("web", 1, "volumeClaimTemplates: [{}],"), "belongs beside `template`"),
    ];
    for (manifest, complaint) in cases {
        assert_has(&refusal(&scenario(&[&submit(&manifest)])), complaint);
    }
}

#[test]
fn a_link_gives_the_same_run_and_keeps_no_secret() {
    let csi = "csi: {driver: ebs.csi.aws.com, volumeHandle: hush, volumeAttributes: {key: hush}, \
               nodeStageSecretRef: {name: hush}},";
    let default = "name: gp3, annotations: {storageclass.beta.kubernetes.io/is-default-class: 'true', note: hush}";
    let inline =
        "volumes: [{name: hush, gcePersistentDisk: {pdName: hush}}], nodeSelector: {kubernetes.io/hostname: a1},";
    let ephemeral =
        format!("volumes: [{{name: tmp, ephemeral: {{volumeClaimTemplate: {{spec: {}}}}}}}],", claim_spec(""));
    let step = apply(&[
        &class("gp3", &format!("{EBS}, parameters: {{kmsKeyId: hush}}")).replace("name: gp3", default),
        &volume("disk", "10Gi", &format!("{csi} {}", only_where(ZONE, "b"))),
        &claim("storageClassName: '', selector: {matchLabels: {disk: disk}},"),
        &deployment("web", 1, MOUNT),
        &deployment("old", 2, inline),
        &deployment("build", 1, &ephemeral),
        &stateful_set(2, "", "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete},"),
    ]);
    let original = parse(&scenario(&[&step, "scale: {job: db, count: 1}", "drain: [a1]"]));
    let shared = scenario::redact(&original).unwrap();
    assert!(!scenario::print(&shared).contains("hush"), "{}", scenario::print(&shared));
    let steps = |scenario| serde_json::to_value(report::run(scenario, true).unwrap().steps).unwrap();
    assert_eq!(steps(&shared), steps(&original));
}

#[test]
fn the_empty_claims_of_an_old_link_still_open() {
    let set = workload("StatefulSet", "db", "volumeClaimTemplates: [{}],", "");
    let web = deployment("web", 1, "volumes: [{persistentVolumeClaim: {}}, {ephemeral: {}}],");
    let skipped = "{apiVersion: skipped.placeground/v1, kind: StorageClass}";
    let run = run(&scenario(&[&apply(&[skipped, &set, &web]), "drain: [a1]"]));
    assert_eq!([running(&run.steps[1], "db"), running(&run.steps[1], "web")], [0, 1]);
    assert_has(&run.warnings.concat(), "web has a `persistentVolumeClaim` with no `claimName`");
}
