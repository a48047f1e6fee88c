//! Autoscalers, ReplicationControllers, DeploymentConfigs, Templates, and the kinds that are not modelled.

use super::{deployment, scenario, submit, workload};
use crate::command_line::placeground;
use crate::support::{assert_has, narration, parse, pending, refusal, run, running, versions};
use placeground::api::report::{self, Run};
use placeground::problem::Level;
use placeground::scenario;

fn autoscaler(kind: &str, bounds: &str) -> String {
    format!(
        "{{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {{name: web}}, \
         spec: {{scaleTargetRef: {{kind: {kind}, name: web}}, {bounds}}}}}"
    )
}

/// Returns a workload named web whose selector is plain labels.
fn with_plain_selector(kind: &str, spec: &str) -> String {
    workload(kind, "web", spec, "").replace("{matchLabels: {app: web}}", "{app: web}")
}

fn counts(run: &Run) -> Vec<u32> {
    run.steps.iter().map(|step| running(step, "web")).collect()
}

/// Checks that the redacted scenario gives the same run, warnings included, and returns its text.
pub(super) fn redacted_alike(text: &str) -> String {
    let redacted = scenario::redact(&parse(text)).unwrap();
    let as_json = |scenario| serde_json::to_string(&report::run(scenario, false).unwrap()).unwrap();
    assert_eq!(as_json(&redacted), as_json(&parse(text)));
    scenario::print(&redacted)
}

const THREE_TO_SIX: &str = "minReplicas: 3, maxReplicas: 6";

#[test]
fn an_autoscaler_keeps_any_scalable_kind_within_its_bounds() {
    let workloads = [
        ("Deployment", deployment("web", 1, "")),
        ("StatefulSet", workload("StatefulSet", "web", "", "")),
        ("ReplicationController", with_plain_selector("ReplicationController", "")),
        ("DeploymentConfig", with_plain_selector("DeploymentConfig", "replicas: 1,")),
        ("Rollout", workload("Rollout", "web", "strategy: {canary: {}},", "")),
    ];
    for (kind, manifest) in workloads {
        let scale = |count: u32| format!("scale: {{job: web, count: {count}}}");
        let autoscaler = submit(&autoscaler(kind, THREE_TO_SIX));
        let text = scenario(3, &[&autoscaler, &submit(&manifest), &scale(5), &scale(9), &scale(2), &scale(0)]);
        assert_eq!(counts(&run(&text)), [0, 3, 5, 6, 3, 0], "{kind}");
        assert_has(&narration(&text), "HorizontalPodAutoscaler web scales web from 1 to 3, its minimum.");
        redacted_alike(&text);
    }
}

#[test]
fn an_autoscaler_of_another_kind_scales_nothing() {
    let run = run(&scenario(
        3,
        &[&submit(&deployment("web", 1, "")), &submit(&autoscaler("Rollout", THREE_TO_SIX))],
    ));
    assert_eq!(counts(&run), [1, 1]);
    assert_has(&run.warnings[0], "its target is never submitted: Rollout web");
}

#[test]
fn the_peak_comes_and_goes_with_the_policy() {
    let manifests = format!("{}\n---\n{}", deployment("web", 4, ""), autoscaler("Deployment", "maxReplicas: 10"));
    let text = scenario(1, &[&submit(&manifests), "policy: {preset: kubernetes, peak: true}", "policy: kubernetes"]);
    let run = run(&text);
    assert_eq!((counts(&run), pending(&run.steps[1])), (vec![4, 8, 4], 2));

    let (_, out, _) = placeground(&["run", "-", "--peak", "--summary", "--format", "json"], &text);
    assert_has(&out, r#""running":8,"pending":2"#);
}

#[test]
fn what_is_found_running_is_scaled_only_if_it_is_out_of_bounds_or_at_the_peak() {
    let manifests = format!("{}\n---\n{}", deployment("web", 2, ""), autoscaler("Deployment", "maxReplicas: 5"));
    let start = format!("start: [{{kubernetes: {manifests:?}, running: [{{node: node1}}, {{node: node1}}]}}]\n");
    let text = scenario(2, &["expect: {running: 5}"]) + &start;
    assert!(run(&text).steps[0].placements.is_empty());

    let at_peak = run(&text.replace("policy: kubernetes", "policy: {preset: kubernetes, peak: true}"));
    assert!(at_peak.steps[0].expect.as_ref().unwrap().held);
    assert_eq!(counts(&run(&text.replace("maxReplicas: 5", "maxReplicas: 1"))), [1]);
}

#[test]
fn a_scaled_object_wakes_a_workload_that_has_no_pods() {
    let scaled = "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: queue}, \
                  spec: {scaleTargetRef: {name: web}, minReplicaCount: 2, triggers: [{metadata: {password: hunter2}}]}}";
    let text = scenario(2, &[&submit(&deployment("web", 0, "")), &submit(scaled)]);
    assert_eq!(counts(&run(&text)), [0, 2]);
    assert!(!redacted_alike(&text).contains("hunter2"));
}

#[test]
fn a_deployment_config_has_its_own_defaults_and_undoes_an_update_that_times_out() {
    let cases = [
        ("25% and 25%", "{}", [3, 2]),
        ("a maxSurge alone leaves none unavailable", "{rollingParams: {maxSurge: 1}}", [4, 1]),
        ("a maxUnavailable alone leaves no surge", "{rollingParams: {maxUnavailable: 1}}", [3, 1]),
        ("a maxSurge of 0 brings the default maxUnavailable", "{rollingParams: {maxSurge: 0}}", [3, 1]),
        ("Recreate", "{type: Recreate}", [0, 4]),
    ];
    for (rule, strategy, old_and_new) in cases {
        let manifest = with_plain_selector("DeploymentConfig", &format!("replicas: 4, strategy: {strategy},"));
        let text = scenario(3, &[&submit(&manifest), "deploy: {job: web, healthy: false}", "wait: 11m"]);
        let run = run(&text);
        let stuck = versions(&run.steps[1]);
        assert_eq!([1, 2].map(|version| stuck.get(&version).copied().unwrap_or(0)), old_and_new, "{rule}");
        assert_eq!(versions(&run.steps[2]), [(1, 4)].into(), "{rule}");
        redacted_alike(&text);
    }
    let run = run(&scenario(1, &[&submit(&with_plain_selector("DeploymentConfig", ""))]));
    assert_eq!(counts(&run), [0]);
    assert_has(&run.warnings[0], "has no `replicas`");
}

const TEMPLATE: &str = r#"
apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: site}
parameters:
  - {name: NAME, value: web}
  - {name: REPLICAS, value: "2"}
  - {name: MEMORY, required: true}
  - {name: PLACE, value: '{"kubernetes.io/os": "linux"}'}
  - {name: DATABASE_PASSWORD, value: hunter2}
  - {name: DATABASE_HOST, required: true}
  - {name: SALT, generate: expression, from: "[a-z]{8}"}
objects:
  - apiVersion: v1
    kind: Secret
    metadata: {name: "${NAME}"}
    stringData: {password: "${DATABASE_PASSWORD}", salt: "${SALT}"}
  - apiVersion: v1
    kind: DeploymentConfig
    metadata: {name: "${NAME}", namespace: elsewhere}
    spec:
      replicas: ${{REPLICAS}}
      template:
        metadata: {labels: {app: "${NAME}", careless: "${DATABASE_PASSWORD}"}}
        spec:
          nodeSelector: ${{PLACE}}
          containers:
            - name: main
              env: [{name: HOST, value: "${DATABASE_HOST}"}]
              resources: {limits: {memory: "${MEMORY}Mi"}}
"#;

fn submit_template(vars: &str) -> String {
    format!("submit: {{kubernetes: {TEMPLATE:?}, vars: {{{vars}}}}}")
}

#[test]
fn a_template_is_filled_in_and_its_secrets_stay_out_of_links() {
    let steps = ["MEMORY: 256", "MEMORY: 256, REPLICAS: 3", "MEMORY: 256, REPLICAS: 3, DATABASE_PASSWORD: swordfish"];
    let steps = steps.map(submit_template);
    let text = scenario(2, &[&steps[0], &steps[1], &steps[2]]);
    let run = run(&text);
    assert_eq!(run.steps[0].placements[0].memory, 256);
    assert_eq!(
        run.steps.iter().map(versions).collect::<Vec<_>>(),
        [[(1, 2)].into(), [(1, 3)].into(), [(2, 3)].into()]
    );

    let redacted = redacted_alike(&text);
    assert!(!redacted.contains("hunter2") && !redacted.contains("swordfish"), "{redacted}");
}

#[test]
fn mistakes_in_these_kinds_are_named() {
    let long = "x".repeat(20_000);
    let swelling =
        format!("kind: Template\nparameters: [{{name: A, value: {long}}}]\nobjects: ['{}']", "${A}".repeat(99));
    let cases = [
        (submit_template(""), "parameter MEMORY is required"),
        (submit_template("MEMORY: 1, REPLICA: 1"), "did you mean `REPLICAS`"),
        (submit(&swelling), "which is the limit"),
        (submit(&autoscaler("Deployment", "minReplicas: 3")), "needs a `maxReplicas`"),
        (submit(&autoscaler("Deployment", "minReplicas: 3, maxReplicas: 2")), "minimum of 3 is above"),
        (
            submit(&with_plain_selector("DeploymentConfig", "strategy: {type: RollingUpdate},")),
            "Rolling, Recreate",
        ),
    ];
    for (step, message) in cases {
        assert_has(&refusal(&scenario(1, &[&step])), message);
    }
}

#[test]
fn an_unknown_workload_is_warned_of_loudly_and_harmless_kinds_quietly() {
    let manifests = [
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: private}, data: {replicas: '3'}}",
        "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: metrics}, spec: {replicas: 2}}",
        "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {password: private}}",
        "{apiVersion: cluster.x-k8s.io/v1, kind: Cluster, metadata: {name: private}}",
        "{apiVersion: example.com/v1, kind: Cache, metadata: {name: a}, spec: {main: {resources: {limits: {cpu: 1}}}}}",
        "{apiVersion: kafka.strimzi.io/v1, kind: KafkaTopic, metadata: {name: private}, spec: {replicas: 3}}",
    ];
    let text = scenario(1, &[&submit(&manifests.join("\n---\n"))]);
    let run = run(&text);
    assert_eq!(run.warning_levels, [Level::Loud, Level::Loud, Level::Loud, Level::Quiet]);
    assert_has(&run.warnings[0], "the pods of Prometheus metrics (2 replicas) are missing");
    assert_has(&run.warnings[3], "3 documents of kinds that are not modelled: Cluster, ConfigMap, KafkaTopic");
    assert!(!redacted_alike(&text).contains("private"));

    let (_, _, err) = placeground(&["run", "-"], &text);
    assert!(err.starts_with("WARNING: ") && err.contains("\nnote: "), "{err}");
}

#[test]
fn a_kind_that_an_earlier_release_emptied_is_warned_of() {
    let run = run(&scenario(1, &[&submit("{apiVersion: skipped.placeground/v1, kind: Rollout}")]));
    assert_eq!(run.warning_levels, [Level::Loud]);
    assert_has(&run.warnings[0], "Rollout; submit the original manifests again");
}

#[test]
fn a_limit_that_manifests_meet_is_said() {
    let namespace = |label: &str| format!("{{kind: Namespace, metadata: {{name: shop, labels: {{{label}}}}}}}");
    let exit_codes = "podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {values: [1]}}]},";
    let cases = [
        (namespace("istio-injection: enabled"), "Istio adds a sidecar to the pods of Namespace shop"),
        (
            namespace("pod-security.kubernetes.io/enforce: restricted"),
            "Pod Security level of Namespace shop",
        ),
        (workload("Job", "web", "", "activeDeadlineSeconds: 60,"), "does not end at its deadline"),
        (workload("Job", "web", exit_codes, ""), "go by exit codes"),
    ];
    for (manifest, warning) in cases {
        let text = scenario(1, &[&submit(&manifest)]);
        assert_has(&run(&text).warnings.concat(), warning);
        redacted_alike(&text);
    }
}

#[test]
fn a_first_step_that_begins_with_autoscaling_says_so() {
    let autoscaler = "{kind: HorizontalPodAutoscaler, metadata: {name: web}, \
                      spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 3}}";
    let manifests = serde_json::Value::from(format!("{}\n---\n{autoscaler}", super::deployment("web", 1, "")));
    let text = format!(
        "policy: kubernetes\nnodes: [{{name: node, cpu: 4000, memory: 8192}}]\n\
         start: [{{kubernetes: {manifests}, running: [{{node: node}}]}}]\nsteps: [wait: 0s]"
    );
    for (arguments, says_so) in [(&["run", "-"][..], false), (&["run", "-", "--peak"], true)] {
        let (status, out, err) = crate::command_line::placeground(arguments, &text);
        assert_eq!(status, 0, "{err}");
        assert_eq!(out.contains("1. Let the autoscalers act"), says_so, "{out}");
    }
}
