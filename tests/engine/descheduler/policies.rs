//! The forms in which a policy is given, its mistakes, and what a link keeps of it.

use super::*;
use crate::command_line::placeground;
use crate::support::{assert_has, narration, refusal};
use placeground::api::{Reply, Request, Server};
use placeground::format::File;
use placeground::scenario::{self, Content};
use std::{fs, path::Path};

const POLICY: &str = "apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: main
  pluginConfig:
  - name: RemoveDuplicates
    args:
  plugins:
    balance:
      enabled: [RemoveDuplicates]
";

fn indented(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:spaces$}{line}\n", "")).collect()
}

fn as_text(policy: &str) -> String {
    format!("- deschedule: |\n{}", indented(policy, 4))
}

fn config_map(policy: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\ndata:\n  policy.yaml: |\n{}", indented(policy, 4))
}

#[test]
fn a_policy_is_recognised_and_run_in_any_wrapping() {
    let cron_job = "kind: CronJob\nspec:\n  containers:\n  - args: [--policy-config-file=/policy-dir/policy.yaml]\n";
    let profiles = &POLICY[POLICY.find("profiles").unwrap()..];
    let forms = [
        POLICY.into(),
        config_map(POLICY),
        format!("---\nkind: ServiceAccount\n---\n{}---\n{cron_job}", config_map(POLICY)),
        format!("kind: CronJob\ndeschedulerPolicy:\n{}", indented(profiles, 2)),
        "deschedulerPolicy:\n  maxNoOfPodsToEvictPerNode: 2\n".into(),
    ];
    let web = crowded("web", 4, "", "");
    for form in forms {
        let file = File { name: String::new(), text: format!("\u{feff}{}", form.replace('\n', "\r\n")) };
        assert_eq!(scenario::recognize(&[file]), Ok(Content::Descheduler), "{form}");
        assert_eq!(evicted(&(web.clone() + &as_text(&form))), ["web", "web"], "{form}");
        if !form.contains("---") {
            assert_eq!(evicted(&format!("{web}- deschedule:\n{}", indented(&form, 4))), ["web", "web"], "{form}");
        }
    }
}

#[test]
fn a_mistake_has_its_line_in_every_form() {
    let wrong = POLICY.replace("    args:\n", "    args:\n      excludeOwnerKind: [Job]\n");
    let cases = [
        (as_text(&wrong), "line 12,"),
        (format!("- deschedule:\n{}", indented(&wrong, 4)), "line 12,"),
        (as_text(&config_map(&wrong)), "line 16,"),
        (format!("- deschedule:\n{}", indented(&config_map(&wrong), 4)), "line 16,"),
    ];
    for (step, line) in cases {
        let error = refusal(&format!("{TWO_NODES}{step}"));
        assert!(error.starts_with(line), "{error}");
        assert_has(&error, "unknown key `excludeOwnerKind`; did you mean `excludeOwnerKinds`?");
    }
}

#[test]
fn what_the_real_program_refuses_is_refused() {
    let low = |args: &str| pass("LowNodeUtilization", args, "");
    let evictor = |args: &str| pass("RemoveDuplicates", "", args);
    let cases = [
        (as_text(&POLICY.replace("v1alpha2", "v1alpha1")), "no longer reads descheduler/v1alpha1"),
        (as_text(&POLICY.replace("balance:", "deschedule:")), "RemoveDuplicates goes under `balance`"),
        (
            as_text(&POLICY.replace("- name: RemoveDuplicates", "- name: DefaultEvictor")),
            "`pluginConfig` needs",
        ),
        (
            as_text(&POLICY.replace("name: RemoveDuplicates", "name: RemoveDuplicate")),
            "did you mean `RemoveDuplicates`",
        ),
        (as_text(&format!("{POLICY}maxNoOfPodsToEvictTotal: -1")), "cannot be below 0"),
        (as_text(&format!("{POLICY}nodeSelector: {{zone: a}}")), "`nodeSelector` is one text"),
        ("- deschedule: policy.yaml".into(), "write `deschedule: {file: PATH}`"),
        (low("thresholds: {cpu: 20}"), "`targetThresholds` needs at least one resource"),
        (low("thresholds: {cpu: 20}, targetThresholds: {memory: 50}"), "the same resources"),
        (
            low("thresholds: {cpu: 60}, targetThresholds: {cpu: 50}"),
            "the target for cpu is below its threshold",
        ),
        (low("thresholds: {cpu: 20}, targetThresholds: {cpu: 150}"), "from 0 to 100"),
        (low("thresholds: {cpu: 20%}"), "expected a number"),
        (pass("RemoveDuplicates", "namespaces: {include: [a], exclude: [b]}", ""), "not both"),
        (
            pass("RemoveDuplicates", "labelSelector: {matchLabels: {a: b}}", ""),
            "unknown key `labelSelector`",
        ),
        (pass("RemovePodsViolatingNodeAffinity", "", ""), "needs `nodeAffinityType`"),
        (pass("PodLifeTime", "", ""), "PodLifeTime needs"),
        (evictor("nodefit: true"), "did you mean `nodeFit`"),
        (evictor("nodeFit: 'true'"), "without quotes"),
        (evictor("minPodAge: 2d"), "in h, m or s"),
        (evictor("priorityThreshold: {name: system-node-critical}"), "cannot be above 2000000000"),
        (
            evictor("ignorePvcPods: true, podProtections: {extraEnabled: [PodsWithoutPDB]}"),
            "cannot go with",
        ),
    ];
    for (step, expected) in cases {
        assert_has(&refusal(&format!("{TWO_NODES}{step}")), expected);
    }
}

#[test]
fn what_the_real_program_ignores_gives_a_warning() {
    let metrics = "thresholds: {cpu: 20}, targetThresholds: {cpu: 50}, metricsUtilization: {source: KubernetesMetrics}";
    let cases = [
        (
            as_text(&format!("{POLICY}maxNoOfPodsToEvictPernode: 0")),
            "did you mean `maxNoOfPodsToEvictPerNode`",
        ),
        (as_text(&POLICY.replace("enabled", "disabled")), "ignores `disabled`"),
        (as_text(&POLICY.replace("[RemoveDuplicates]", "[]")), "RemoveDuplicates never runs"),
        (pass("RemoveDuplicates", "excludeOwnerKinds: [Deployment]", ""), "owned by a `ReplicaSet`"),
        (pass("LowNodeUtilization", metrics, ""), "fails on every pass"),
    ];
    for (step, expected) in cases {
        assert_has(&run(&format!("{TWO_NODES}{step}")).warnings.concat(), expected);
    }
}

#[test]
fn a_link_keeps_nothing_private_of_a_policy() {
    let policy = "# s3cret
metadata: {name: s3cret}
kind: DeschedulerPolicy
tracing: {collectorEndpoint: s3cret}
s3cret: s3cret
metricsProviders:
- source: Prometheus
  prometheus: {url: 'https://s3cret', authToken: {secretReference: {namespace: s3cret, name: s3cret}}}
profiles:
- plugins: {balance: {enabled: [LowNodeUtilization]}}
  pluginConfig:
  - name: LowNodeUtilization
    args:
      thresholds: {MetricResource: 20}
      targetThresholds: {MetricResource: 50}
      metricsUtilization: {source: Prometheus, prometheus: {query: s3cret}}
";
    let text = format!("{TWO_NODES}{}", as_text(&format!("kind: Secret\ndata: {{key: s3cret}}\n---\n{policy}")));
    let shared = scenario::print(&scenario::redact(&scenario::parse(&text).unwrap()).unwrap());
    assert!(!shared.contains("s3cret"), "{shared}");
    assert_has(&run(&shared).warnings.concat(), "a Prometheus query cannot be answered here");
}

#[test]
fn a_policy_with_every_plugin_is_the_same_once_redacted() {
    let text =
        [TWO_NODES, &crowded("web", 4, "", ""), &as_text(include_str!("../../fuzz/descheduler-policy.yaml"))].concat();
    let shared = scenario::print(&scenario::redact(&scenario::parse(&text).unwrap()).unwrap());
    assert_has(&narration(&text), "Run the descheduler once, with 10 plugins.");
    assert_eq!(narration(&shared), narration(&text));
}

#[test]
fn an_inspection_lists_the_plugins_or_the_mistake() {
    let inspect = |text: &str| Server::default().answer(Request::InspectDescheduler { text: text.into() });
    let Reply::InspectedDescheduler(summary) = inspect(POLICY) else {
        panic!("the policy was refused")
    };
    assert_eq!(summary.profiles[0].name, "main");
    assert_eq!(summary.profiles[0].plugins[0].0, "RemoveDuplicates");
    let Reply::Refused(problem) = inspect(&POLICY.replace("v1alpha2", "v2")) else {
        panic!("the policy was accepted")
    };
    assert_has(&problem.to_string(), "line 1 of its text");
}

#[test]
fn only_a_scenario_on_disk_can_read_a_file() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("descheduler");
    fs::create_dir_all(folder.join("policies")).unwrap();
    let write = |name: &str, text: &str| {
        fs::write(folder.join(name), text).unwrap();
        folder.join(name).display().to_string()
    };
    let text = format!("{TWO_NODES}{}- deschedule: {{file: policies/main.yaml}}", crowded("web", 4, "", ""));
    let on_disk = write("scenario.yaml", &text);
    write("policies/main.yaml", POLICY);

    let (_, link, _) = placeground(&["link", &on_disk], "");
    for source in [on_disk.as_str(), link.trim()] {
        assert_has(&placeground(&["run", source], "").1, "RemoveDuplicates evicts 2 pods");
    }
    let (status, _, error) = placeground(&["run", "-"], &text);
    assert_eq!(status, 2);
    assert_has(&error, "`file` works only on the command line");
    assert_has(&refusal(&text), "`file` works only on the command line");

    write("policies/main.yaml", &POLICY.replace("balance", "deschedule"));
    assert_has(
        &placeground(&["run", &on_disk], "").2,
        "policies/main.yaml, line 10: RemoveDuplicates goes under",
    );
    fs::remove_file(folder.join("policies/main.yaml")).unwrap();
    assert_has(&placeground(&["run", &on_disk], "").2, "cannot read");
}
