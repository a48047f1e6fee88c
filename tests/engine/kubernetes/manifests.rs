//! Reading manifests: what is accepted, what is refused or warned of, and what a link keeps.

use super::{deployment, scenario, spread_over, submit, workload};
use crate::support::{assert_has, landed, parse, pending, refusal, run, running};
use placeground::api::{Reply, Request, Server, report};
use placeground::scenario;

const CHART: &str = include_str!("chart.yaml");

#[test]
fn helms_output_is_read_and_other_kinds_are_skipped_with_a_note() {
    let run = run(&scenario(2, &[&submit(CHART), "launch: {job: train}"]));
    let first = &run.steps[0].placements[0];
    assert_eq!(first.job, "shop/web");
    assert_eq!(first.group, "shop/web");
    assert_eq!(first.cpu, 500);
    assert_eq!(first.memory, 191);
    assert_eq!(running(&run.steps[0], "shop/web"), 3);
    assert_eq!(landed(&run.steps[1]), vec!["gpu"]);
    assert_eq!(pending(&run.steps[1]), 1);
    assert_has(&run.warnings.concat(), "no manifest has the claim shop/uploads");
    assert_has(&run.warnings[0], "skipped 2 documents of kinds that are not modelled: Secret, Service");
}

#[test]
fn a_kind_takes_any_letter_case_and_a_misspelt_one_is_not_skipped() {
    let with = |kind: &str| scenario(2, &[&submit(&CHART.replace("kind: Deployment", kind))]);
    assert_eq!(running(&run(&with("kind: deployment")).steps[0], "shop/web"), 3);
    assert_has(&refusal(&with("kind: Deploymnet")), "unknown kind `Deploymnet`; did you mean `Deployment`?");
    assert_has(&refusal(&with("kind:\u{a0}Deployment")), "a no-break space follows the colon");
}

#[test]
fn a_link_holds_no_secret_and_runs_the_same() {
    let configuration = "policy: {preset: kubernetes, configuration: {kind: KubeSchedulerConfiguration, \
                         clientConnection: {kubeconfig: hush-path}, extenders: [{urlPrefix: hush-url}]}}";
    let steps = [
        &submit(CHART),
        &submit(CHART),
        &submit(&CHART.replace("hush-env", "hush-other")),
        configuration,
        &submit(CHART),
    ];
    let original = parse(&scenario(2, &steps));
    let (shared, _) = scenario::open_link(&scenario::share(&original, None).unwrap()).unwrap();
    assert!(!scenario::print(&shared).contains("hush"), "{}", scenario::print(&shared));
    let [before, after] = [&original, &shared].map(|scenario| report::run(scenario, true).unwrap());
    let seen_versions: Vec<_> = before.steps.iter().map(|step| step.running[0].version).collect();
    assert_eq!(seen_versions, [1, 1, 2, 2, 1]);
    assert_eq!(serde_json::to_value(before).unwrap(), serde_json::to_value(after).unwrap());
    assert_eq!(scenario::redact(&shared).unwrap(), shared);
}

#[test]
fn every_recording_runs_the_same_once_redacted() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings/kubernetes")).unwrap() {
        let recording: serde_json::Value =
            serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let original = parse(&recording["scenario"].to_string());
        let [before, after] = [&original, &scenario::redact(&original).unwrap()]
            .map(|scenario| serde_json::to_value(report::run(scenario, true).unwrap()).unwrap());
        assert!(before == after, "{}", original.title);
    }
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let mistakes = [
        ("200M}", "200MB}", "line 54 of its text: `200MB` is not a quantity"),
        (
            "nodeSelector",
            "nodeSelecter",
            "line 42 of its text: unknown key `nodeSelecter`; did you mean `nodeSelector`?",
        ),
        (
            "  replicas: 3",
            "  affinity: {}",
            "line 32 of its text: `affinity` does not go here; it belongs under `template.spec`",
        ),
        (
            "replicas: 3",
            "replicas: {{ .Values.replicas }}",
            "line 32 of its text: this is a template that has not been rendered",
        ),
        (
            "matchLabels: {app: web}",
            "matchLabels: {app: wbe}",
            "line 33 of its text: Deployment shop/web: its `selector` does not match",
        ),
        ("kind: Secret", "sort: Secret", "line 3 of its text: this is no manifest"),
    ];
    for (right, wrong, message) in mistakes {
        assert_has(&refusal(&scenario(1, &[&submit(&CHART.replace(right, wrong))])), message);
    }
}

#[test]
fn no_line_left_out_makes_the_reader_panic() {
    let mut outcomes = std::collections::BTreeSet::new();
    for left_out in 0..CHART.lines().count() {
        let mut lines: Vec<&str> = CHART.lines().collect();
        lines.remove(left_out);
        let text = scenario(1, &[&submit(&lines.join("\n"))]);
        outcomes.insert(report::run(&parse(&text), true).is_ok());
    }
    assert_eq!(outcomes.len(), 2, "some of the texts run, and some are refused");
}

#[test]
fn other_policies_take_what_maps_and_warn_of_the_rest() {
    let apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
                 [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},";
    for policy in ["nomad", "aurora", "balanced"] {
        let under =
            |pod: &str| run(&scenario(3, &[&submit(&deployment("web", 4, pod))]).replacen("kubernetes", policy, 1));
        let spaced = under(apart);
        let chosen = under("nodeSelector: {kubernetes.io/hostname: node2},");
        assert_eq!(pending(&spaced.steps[0]), 1, "{policy}");
        assert_eq!(landed(&chosen.steps[0]), vec!["node2"; 4], "{policy}");
        assert!(spaced.warnings.is_empty() && chosen.warnings.is_empty(), "{policy}");
        assert_has(&under(&spread_over("kubernetes.io/hostname", "")).warnings.concat(), "`maxSkew`");
    }
}

#[test]
fn the_page_is_told_what_a_paste_holds() {
    let request = Request::Inspect { language: "kubernetes".into(), text: CHART.into(), vars: Default::default() };
    let Reply::Inspected(json) = Server::default().answer(request) else {
        panic!("another reply");
    };
    let seen: placeground::systems::kubernetes::manifest::Inspection = serde_json::from_str(&json).unwrap();
    let workloads: Vec<_> = seen
        .workloads
        .unwrap()
        .into_iter()
        .map(|workload| format!("{} {} ×{}", workload.source, workload.name, workload.count))
        .collect();
    assert_eq!(workloads, ["Deployment shop/web ×3", "CronJob train ×2"]);
    assert_eq!(seen.others, ["Node gpu", "PriorityClass high", "Service shop/web"]);
}

#[test]
fn a_misspelt_or_misplaced_key_is_refused_at_any_depth() {
    for (manifest, message) in [
        (workload("Job", "once", "paralelism: 3,", ""), "did you mean `parallelism`?"),
        (deployment("web", 1, "hostNetwrk: true,"), "did you mean `hostNetwork`?"),
        (deployment("web", 1, "initContainers: [{ports: [{hostPrt: 80}]}],"), "did you mean `hostPort`?"),
        (
            deployment("web", 1, "").replacen('{', "{nodeSelector: {a: b}, ", 1),
            "under `spec.template.spec`",
        ),
    ] {
        assert_has(&refusal(&scenario(1, &[&submit(&manifest)])), message);
    }
}

#[test]
fn a_node_that_is_replaced_keeps_nothing_of_the_old_one() {
    let node = submit("{kind: Node, metadata: {name: n}, status: {allocatable: {cpu: '4', memory: 8Gi}}}");
    let jobspec = r#"job "ml" {
      task "main" {
        driver = "docker"
        resources {
          device "gpu" {}
        }
      }
    }"#;
    let old = "{name: n, cpu: 4000, memory: 8192, used: {cpu: 3900}, devices: [{name: any/gpu/one}]}";
    let steps = format!("submit: {{nomad: {}}}, {node}, scale: {{job: ml, count: 2}}", serde_json::json!(jobspec));
    for policy in ["kubernetes", "nomad", "aurora"] {
        let run = run(&format!("policy: {policy}\nnodes: [{old}]\nsteps: [{steps}, submit: {{job: web, cpu: 3000}}]"));
        assert_eq!(running(&run.steps[3], "web"), 1, "{policy}");
    }
}

#[test]
fn a_template_that_was_rolled_back_gets_its_number_again() {
    let [first, second] = ["", "hostname: b,"].map(|pod| submit(&deployment("web", 1, pod)));
    assert_eq!(run(&scenario(1, &[&first, &second, "rollback: web", &second])).steps[3].running[0].version, 2);
}

#[test]
fn a_workload_that_comes_running_places_nothing_beside_its_service_either() {
    let service = "{kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}";
    let step = submit(&format!("{}\n---\n{service}", deployment("web", 3, ""))).replacen(
        '{',
        "{running: [{node: node1}], ",
        1,
    );
    let step = &run(&scenario(2, &[&step])).steps[0];
    assert_eq!((landed(step).len(), pending(step)), (0, 2));
}

#[test]
fn a_key_of_another_kind_of_workload_is_warned_of() {
    let warnings = |kind: &str, key: &str| run(&scenario(1, &[&submit(&workload(kind, "a", key, ""))])).warnings;
    assert_has(
        &warnings("StatefulSet", "strategy: {type: OnDelete},")[0],
        "`strategy`, which means nothing in a StatefulSet",
    );
    assert_has(&warnings("Job", "replicas: 3,")[0], "`replicas`, which means nothing in a Job");
    assert_eq!(warnings("DaemonSet", "replicas: , strategy: {},"), [""; 0]);
}

#[test]
fn a_manifest_without_replicas_keeps_the_live_count() {
    let [open, fixed] = ["", "replicas: 2,"].map(|count| submit(&workload("Deployment", "web", count, "")));
    let steps = run(&scenario(1, &[&open, "scale: {job: web, count: 6}", &open, &fixed])).steps;
    let running_counts: Vec<_> = steps.iter().map(|step| running(step, "web")).collect();
    assert_eq!(running_counts, [1, 6, 6, 2]);
}

#[test]
fn a_budget_that_the_policy_ignores_is_warned_of() {
    let budget = submit("{kind: PodDisruptionBudget, metadata: {name: a}, spec: {maxUnavailable: 0, selector: {}}}");
    assert_eq!(run(&scenario(1, &[&budget])).warnings, [""; 0]);
    for steps in [[&budget, "policy: nomad"], ["policy: nomad", &budget]] {
        assert_has(&run(&scenario(1, &steps)).warnings[0], "ignores the PodDisruptionBudgets");
    }
}

#[test]
fn a_null_is_a_key_left_out_but_a_missing_space_is_still_pointed_out() {
    let with = |pod: &str| scenario(1, &[&submit(&deployment("web", 2, pod))]);
    let nulls = "nodeSelector: {disk: null, zone: ~, rack: }, overhead: {cpu: null},";
    assert_eq!(running(&run(&with(nulls)).steps[0], "web"), 2);
    assert_has(&refusal(&with("nodeSelector: {disk:ssd},")), "put a space after the colon");
}

#[test]
fn only_the_helm_hooks_that_an_install_runs_are_placed() {
    let placed = |hook: &str, status: &str| {
        let metadata = format!("metadata: {{name: probe, annotations: {{helm.sh/hook: '{hook}'}}}}");
        let pod = format!("{{kind: Pod, {metadata}, {status} spec: {{containers: [{{name: main}}]}}}}");
        let original = parse(&scenario(1, &[&submit(&pod)]));
        let run = report::run(&scenario::redact(&original).unwrap(), false).unwrap();
        (running(&run.steps[0], "probe"), run.warnings.len())
    };
    for hook in ["test", "test-success", "pre-delete,post-rollback"] {
        assert_eq!(placed(hook, ""), (0, 1), "{hook}");
    }
    assert_eq!(placed("test, post-install", ""), (1, 0));
    assert_eq!(placed("test", "status: {phase: Running},"), (1, 0));
}

#[test]
fn a_node_whose_cpu_looks_like_cores_gets_a_warning() {
    let web = submit(&deployment("web", 1, ""));
    let warnings = |text: &str| run(text).warnings.join("\n");
    let message = warnings(&scenario(2, &[&web]).replace("cpu: 4000", "cpu: 4"));
    assert_has(&message, "write `4 cores` or `4000m`");
    assert_has(&warnings(&scenario(1, &[&web, "add: [{name: new, cpu: 16, memory: 8192}]"])), "`16 cores`");
    assert_eq!(warnings(&scenario(2, &[&web]).replace("cpu: 4000", "cpu: 4 cores")), "");
    assert_eq!(warnings(&scenario(2, &["submit: {job: web}"]).replace("cpu: 4000", "cpu: 4")), "");
}
