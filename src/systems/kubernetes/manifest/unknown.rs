//! Sorts the kinds that are not modelled into those that make pods and those that are harmless, and warns of each.
//!
//! A redacted text must give the same warnings. So the verdict is written in the `apiVersion` that it is printed with.

use super::document::{Body, Document};
use super::kinds;
use super::lookup::{at_path, read_at};
use super::pod_schema::{Annotations, Meta};
use crate::limits;
use crate::problem::Problem;
use crate::record::{count, list};
use crate::yaml::{Tree, Value};
use std::collections::BTreeMap;

/// The `apiVersion` of a redacted object that is harmless. Its dot makes it a custom resource when it is read back.
pub const HARMLESS: &str = "skipped.placeground/v2";
/// The `apiVersion` of a redacted object that makes pods.
const MAKES_PODS: &str = "workload.placeground/v1";
/// The `apiVersion` with which release 0.1 redacted every kind that it did not read.
const UNREAD_BY_EARLIER_RELEASE: &str = "skipped.placeground/v1";

/// The most workloads of one text that each get a warning.
const MOST_NAMED: usize = 20;

/// Kinds that make pods even if they show no sign of it, after the end of their API group.
const OPERATOR_KINDS: [(&str, &str); 22] = [
    ("monitoring.coreos.com", "Prometheus PrometheusAgent Alertmanager ThanosRuler"),
    ("victoriametrics.com", "VMCluster VMSingle VMAgent VMAlert VMAlertmanager"),
    ("integreatly.org", "Grafana"),
    ("opentelemetry.io", "OpenTelemetryCollector"),
    ("jaegertracing.io", "Jaeger"),
    ("strimzi.io", "Kafka KafkaNodePool KafkaConnect KafkaMirrorMaker2 KafkaBridge"),
    ("elastic.co", "Elasticsearch Kibana ApmServer Beat Agent Logstash"),
    ("cnpg.io", "Cluster Pooler"),
    ("zalan.do", "postgresql"),
    ("crunchydata.com", "PostgresCluster"),
    ("rabbitmq.com", "RabbitmqCluster"),
    ("opstreelabs.in", "Redis RedisCluster RedisReplication RedisSentinel"),
    ("rook.io", "CephCluster CephFilesystem CephObjectStore"),
    ("keycloak.org", "Keycloak"),
    ("istio.io", "IstioOperator"),
    ("argoproj.io", "Application ApplicationSet ArgoCD Workflow CronWorkflow Experiment"),
    ("fluxcd.io", "HelmRelease Kustomization"),
    ("cattle.io", "HelmChart"),
    ("operators.coreos.com", "Subscription"),
    ("kubevirt.io", "VirtualMachine VirtualMachineInstance"),
    ("kserve.io", "InferenceService"),
    ("tekton.dev", "PipelineRun TaskRun"),
];

/// The endings of kinds that may speak of replicas or containers, but only describe, check or count something else.
const HARMLESS_ENDINGS: [&str; 12] = [
    "Definition",
    "Template",
    "Policy",
    "Class",
    "BuildConfig",
    "Task",
    "Pipeline",
    "Topic",
    "MachineSet",
    "MachineDeployment",
    "MachinePool",
    "ControlPlane",
];

/// Kinds that make no pods but would matter in a real cluster, and what to tell the user about each.
const KINDS_THAT_MATTER: [(&str, &str); 6] = [
    (
        "KubeSchedulerConfiguration",
        "a scheduler's configuration goes in the policy, as `configuration`",
    ),
    ("DeschedulerPolicy", "a descheduler's policy goes in a `deschedule` step"),
    (
        "Kustomization",
        "its patches and replicas are not applied; submit what `kubectl kustomize` prints",
    ),
    (
        "VerticalPodAutoscaler",
        "it would change requests by the load, and here they stay as they are written",
    ),
    ("NodePool", "it would add nodes for pending pods, and here only an `add` step does"),
    ("Provisioner", "it would add nodes for pending pods, and here only an `add` step does"),
];

/// Why the answer lacks something that an object stands for.
#[derive(Clone, Copy, Debug)]
pub enum Missing {
    /// Its kind is not modelled, and it seems to make pods.
    Pods { replicas: Option<u32> },
    /// Its kind is read now, but the release that redacted it kept nothing of it.
    Contents,
}

impl Missing {
    /// Returns what the answer lacks for an object that is not read, or `None` if it is harmless.
    pub fn of(kind: &str, api_version: &str, tree: &Tree) -> Option<Self> {
        let group = api_version.split('/').next().unwrap_or_default();
        let has_kind = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(kind));
        // The earlier release kept no API group.
        let is_from_earlier = api_version == UNREAD_BY_EARLIER_RELEASE;
        if is_from_earlier && kinds::api_version_of(kind).is_some() {
            return Some(Self::Contents);
        }
        let is_listed = OPERATOR_KINDS
            .iter()
            .any(|(ending, names)| (is_from_earlier || group.ends_with(ending)) && has_kind(names));
        let is_harmless = HARMLESS_ENDINGS.iter().any(|ending| kind.ends_with(ending));
        let has_signs = !is_harmless && at_path(tree, &["spec"]).is_some_and(has_signs_of_pods);
        let replicas = read_at(tree, &["spec", "replicas"]).unwrap_or_default();
        (api_version == MAKES_PODS || has_signs || is_listed).then_some(Self::Pods { replicas })
    }

    /// Returns the `apiVersion` from which [`Missing::of`] gives this again.
    pub fn api_version(self) -> &'static str {
        match self {
            Self::Pods { .. } => MAKES_PODS,
            Self::Contents => UNREAD_BY_EARLIER_RELEASE,
        }
    }
}

/// Returns the metadata that a warning needs: the name, and whether Helm creates the object at all.
pub fn name_only(meta: Meta) -> Meta {
    let shortened = |name: String| name.chars().take(limits::NAME_BYTES).collect();
    Meta {
        name: meta.name.or(meta.generate_name).map(shortened),
        namespace: meta.namespace.map(shortened),
        annotations: Annotations { hook: meta.annotations.hook, ..Annotations::default() },
        ..Meta::default()
    }
}

/// Returns whether there is a number of replicas, a pod template, or a request for CPU or memory, at any depth.
fn has_signs_of_pods(tree: &Tree) -> bool {
    match &tree.value {
        Value::Scalar(..) => false,
        Value::List(items) => items.iter().any(has_signs_of_pods),
        Value::Map(entries) => entries.iter().any(|(key, value)| {
            let is_sign = match key.text().unwrap_or_default() {
                "replicas" | "replicaCount" | "instances" => value.read::<u32>().is_ok(),
                "containers" | "podTemplate" => value.text().is_none(),
                "resources" => ["requests", "limits"].iter().any(|side| {
                    at_path(value, &[side, "cpu"]).is_some() || at_path(value, &[side, "memory"]).is_some()
                }),
                _ => false,
            };
            is_sign || has_signs_of_pods(value)
        }),
    }
}

/// The documents of one text whose kinds are not read.
#[derive(Default)]
pub struct Unread<'a> {
    workloads: Vec<String>,
    emptied: BTreeMap<&'a str, usize>,
    harmless: BTreeMap<&'a str, usize>,
}

impl<'a> Unread<'a> {
    pub fn add(&mut self, document: &'a Document) {
        match document.body {
            Body::Missing(Missing::Pods { replicas }) => {
                let name = document.kind_and_name();
                let replicas = replicas.map(|replicas| format!(" ({})", count(replicas, "replica")));
                self.workloads
                    .push(format!("{}{}", name.trim_end(), replicas.unwrap_or_default()));
            }
            Body::Missing(Missing::Contents) => *self.emptied.entry(&document.kind).or_default() += 1,
            _ => *self.harmless.entry(&document.kind).or_default() += 1,
        }
    }

    /// Returns the warnings, the loudest first.
    pub fn warnings(mut self) -> Vec<Problem> {
        let mut warnings = Vec::new();
        for workload in self.workloads.iter().take(MOST_NAMED) {
            warnings.push(Problem::loud(format!(
                "the pods of {workload} are missing from this answer: it looks like a workload, but its kind is not \
                 modelled; submit the workloads that its controller makes, or import a cluster where it runs"
            )));
        }
        if let Some(rest) = self.workloads.get(MOST_NAMED..).filter(|rest| !rest.is_empty()) {
            warnings.push(Problem::loud(format!("the pods of {} are missing from this answer too", list(rest))));
        }
        if !self.emptied.is_empty() {
            warnings.push(Problem::loud(format!(
                "missing from this answer, because the release that redacted this text did not read them yet: {}; \
                 submit the original manifests again",
                describe_kinds(&self.emptied)
            )));
        }
        for (kind, remark) in KINDS_THAT_MATTER {
            if self.harmless.remove(kind).is_some() {
                warnings.push(Problem::new(format!("skipped {kind}: {remark}")));
            }
        }
        if !self.harmless.is_empty() {
            let documents = count(self.harmless.values().sum::<usize>(), "document");
            let kinds = describe_kinds(&self.harmless);
            let which = if self.harmless.len() == 1 {
                "a kind that is"
            } else {
                "kinds that are"
            };
            warnings.push(Problem::quiet(format!("skipped {documents} of {which} not modelled: {kinds}")));
        }
        warnings
    }
}

fn describe_kinds(count_by_kind: &BTreeMap<&str, usize>) -> String {
    let describe = |(kind, count): (&&str, &usize)| match count {
        1 => kind.to_string(),
        _ => format!("{kind} ×{count}"),
    };
    count_by_kind.iter().map(describe).collect::<Vec<_>>().join(", ")
}
