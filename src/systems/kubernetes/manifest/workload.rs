//! Turns a Pod, or anything that makes pods, into a job.

use super::document::{Body, Document, PriorityClass, StrategySpec, WorkloadSpec};
use super::pod_schema::{PodSpec, PreemptionPolicy};
use super::rules::{self, Fault, fault};
use super::{keeper, requests, translate::translate};
use crate::model::USUAL_PRIORITY;
use crate::model::{GroupSpec, JobKind, JobSpec, Labels, Millis};
use crate::systems::kubernetes::model::{Pod, PodRule, Requirements, Share, Strategy};
use crate::systems::kubernetes::model::{Taint, TaintEffect, Toleration, Workload};
use std::collections::BTreeMap;

/// How long a new pod takes to turn ready.
const START_UP: Millis = Millis::seconds(10);

pub type Classes = BTreeMap<String, PriorityClass>;

/// The pod's priority and whether it never preempts, or `None` if its class is unknown.
fn priority(spec: &PodSpec, classes: &Classes) -> Option<(i32, bool)> {
    let never = |policy| policy == Some(PreemptionPolicy::Never);
    let of_class = |class: &PriorityClass| (class.value, never(class.preemption_policy));
    let own = spec.priority.map(|value| (value, never(spec.preemption_policy)));
    match spec.priority_class_name.as_deref().unwrap_or_default() {
        "system-node-critical" => Some((2_000_001_000, false)),
        "system-cluster-critical" => Some((2_000_000_000, false)),
        "" => {
            let default = classes
                .values()
                .filter(|class| class.global_default == Some(true))
                .map(of_class)
                .min();
            Some(own.or(default).unwrap_or((0, never(spec.preemption_policy))))
        }
        name => classes.get(name).map(of_class).or(own),
    }
}

/// What the DaemonSet controller adds, so that its pods go to nodes that are cordoned or in trouble.
fn daemon_tolerations(spec: &PodSpec) -> impl Iterator<Item = Toleration> {
    let pressures = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
    let network = (spec.host_network == Some(true)).then_some("network-unavailable");
    pressures.into_iter().chain(network).map(|name| {
        Toleration::of(Taint {
            key: &format!("node.kubernetes.io/{name}"),
            value: "",
            effect: TaintEffect::NoSchedule,
        })
    })
}

/// What the pod has that bears on real placement, and is not modelled.
fn unmodelled(spec: &PodSpec, claims: bool) -> impl Iterator<Item = String> {
    let claims = claims || spec.volumes.iter().any(|volume| *volume != Default::default());
    let scheduler = spec
        .scheduler_name
        .as_deref()
        .filter(|name| !matches!(*name, "" | "default-scheduler"));
    let runtime = spec
        .runtime_class_name
        .as_deref()
        .filter(|name| !name.is_empty() && spec.overhead.is_empty());
    let notes = [
        claims.then(|| "has persistent volumes, which may tie its pods to a zone or a node; they are ignored".into()),
        scheduler.map(|name| format!("asks for the scheduler {name}; the scenario's policy places it all the same")),
        runtime.map(|name| format!("has the RuntimeClass {name}; any overhead or node selector of that is ignored")),
        (!spec.scheduling_gates.is_empty()).then(|| "has scheduling gates; they are taken to be lifted".into()),
        (!spec.resource_claims.is_empty()).then(|| "has resource claims; they are ignored".into()),
    ];
    notes.into_iter().flatten()
}

/// Keys of another kind of workload. Helm lets them through, and the API server drops them.
fn strays(kind: &str, spec: &WorkloadSpec) -> impl Iterator<Item = String> {
    let keys = [
        ("replicas", spec.replicas.is_some(), matches!(kind, "Deployment" | "ReplicaSet" | "StatefulSet")),
        ("strategy", spec.strategy != StrategySpec::default(), kind == "Deployment"),
        (
            "updateStrategy",
            spec.update_strategy != StrategySpec::default(),
            matches!(kind, "StatefulSet" | "DaemonSet"),
        ),
    ];
    let stray = keys.into_iter().filter(|(_, given, belongs)| *given && !belongs);
    stray.map(move |(key, ..)| format!("has `{key}`, which means nothing in a {kind}"))
}

fn pod(spec: &PodSpec, workload: Workload) -> Result<Pod, Fault> {
    if spec.containers.is_empty() {
        return fault("a pod needs at least one of `containers`", "spec");
    }
    let mut tolerations: Vec<Toleration> = spec.tolerations.iter().map(rules::toleration).collect::<Result<_, _>>()?;
    tolerations.extend(daemon_tolerations(spec).filter(|_| matches!(workload, Workload::DaemonSet { .. })));
    Ok(Pod {
        workload,
        requests: requests::requests(spec),
        by_containers: requests::by_containers(spec),
        extended: requests::extended(spec),
        node_name: spec.node_name.clone().filter(|name| !name.is_empty()),
        node_selector: Requirements::of(&spec.node_selector),
        required_nodes: rules::required_nodes(&spec.affinity.node_affinity)?,
        preferred_nodes: rules::preferred_nodes(&spec.affinity.node_affinity)?,
        tolerations,
        host_ports: requests::host_ports(spec),
        terms: rules::pod_terms(&spec.affinity)?,
        spreads: rules::spreads(&spec.topology_spread_constraints)?,
        ..Pod::default()
    })
}

/// What a ReplicaSet or a StatefulSet selects. Left out, it is the template's labels.
fn owner_selector(spec: &WorkloadSpec, labels: &Labels) -> Result<Requirements, Fault> {
    match spec.selector.as_ref().map(rules::selector).transpose()? {
        Some(selector) if !selector.accept(labels) => {
            fault("its `selector` does not match its template's labels", "selector")
        }
        selector => Ok(selector.unwrap_or_else(|| Requirements::of(labels))),
    }
}

/// How many at a time a policy with waves replaces, and whether that loses anything that the manifest spells out.
fn pace(workload: Workload, spec: &WorkloadSpec, count: u32) -> (u32, bool) {
    let surges = |spec: &StrategySpec| spec.rolling_update.max_surge.is_some_and(|surge| surge.rounded_up(100) > 0);
    let spelt_out = surges(&spec.strategy) || surges(&spec.update_strategy) || spec.paused == Some(true);
    match workload {
        Workload::Deployment { strategy: Strategy::Rolling { unavailable, .. }, .. } => {
            (unavailable.rounded_down(count).max(1), spelt_out)
        }
        Workload::DaemonSet { strategy: Strategy::Rolling { unavailable: Share::Count(most), .. } } => {
            (most.max(1), spelt_out)
        }
        Workload::DaemonSet { .. } => (1, true),
        Workload::StatefulSet(rules) => (1, rules.strategy == Strategy::OnDelete || rules.partition > Some(0)),
        Workload::Job(rules) => {
            let limited = spec.backoff_limit.is_some() || rules.active_deadline.is_some();
            (0, limited || rules.completions.is_some_and(|all| all > count))
        }
        _ => (0, spelt_out),
    }
}

/// The job, and what is worth a warning about it, each to follow its name.
pub fn job(document: &Document, name: String, classes: &Classes) -> Result<(JobSpec, Vec<String>), Fault> {
    let lone = WorkloadSpec::default();
    let (spec, labels, pod_spec, (workload, kind, count)) = match &document.body {
        Body::Workload(spec) => match &spec.template {
            Some(template) => {
                (&**spec, &template.metadata.labels, &template.spec, keeper::of_workload(&document.kind, spec)?)
            }
            None => return fault("it has no pod `template`", "spec"),
        },
        Body::Pod(spec) => {
            let ends = matches!(spec.restart_policy.as_deref(), Some("Never" | "OnFailure"));
            (
                &lone,
                &document.meta.labels,
                &**spec,
                (keeper::of_pod(document), if ends { JobKind::Batch } else { JobKind::Service }, 1),
            )
        }
        _ => return fault("it makes no pods", "kind"),
    };
    let mut notes: Vec<String> = unmodelled(pod_spec, !spec.volume_claim_templates.is_empty()).collect();
    notes.extend(strays(&document.kind, spec));
    if spec.backoff_limit_per_index.is_some() {
        notes.push("has `backoffLimitPerIndex`; it is ignored, so a lost pod is always replaced".into());
    }
    let (priority, never_preempts) = priority(pod_spec, classes).unwrap_or_else(|| {
        let class = pod_spec.priority_class_name.as_deref().unwrap_or_default();
        notes.push(format!(
            "names the PriorityClass {class}, which has not been submitted; its priority is taken as 0"
        ));
        (0, false)
    });
    let namespace = document.meta.namespace().into();
    let mut pod = Pod {
        namespace,
        labels: labels.clone(),
        priority,
        never_preempts,
        ..pod(pod_spec, workload)?
    };
    pod.numbering = keeper::numbering(document, workload, spec);
    match workload {
        Workload::Bare | Workload::Operated | Workload::DaemonSet { .. } => {}
        Workload::Job(_) => pod
            .labels
            .extend(["job-name", "batch.kubernetes.io/job-name"].map(|key| (key.into(), document.name().into()))),
        _ => (pod.owner_selector, pod.omits_replicas) = (Some(owner_selector(spec, labels)?), spec.replicas.is_none()),
    }

    let mut group = GroupSpec {
        count,
        ask: pod.requests.rounded(),
        fingerprint: document.fingerprint(),
        ..GroupSpec::new(name.clone(), kind)
    };
    pod.untranslated = translate(&pod, &mut group);
    let (max_parallel, loses) = pace(workload, spec, count);
    pod.untranslated.extend(loses.then_some(PodRule::Strategy));
    group.update.max_parallel = max_parallel;
    group.update.min_healthy_time = START_UP + Millis::seconds(spec.min_ready_seconds.unwrap_or(0).into());
    group.set_pod(pod);
    let job = JobSpec {
        priority: USUAL_PRIORITY.saturating_add_signed(priority),
        pool: "all".into(),
        on_demand: document.kind == "CronJob",
        groups: vec![group.into()],
        ..JobSpec::new(name, kind)
    };
    Ok((job, notes))
}
