//! What looks after a manifest's pods, and by what rules.

use super::document::{Document, StrategySpec, WorkloadSpec};
use super::rules::{Fault, fault};
use crate::model::{JobKind, Millis};
use crate::systems::kubernetes::model::{JobRules, Numbering, OnDisruption, Share, StatefulRules, Strategy, Workload};

const USUAL_BACKOFF_LIMIT: u32 = 6;

fn strategy(spec: &StrategySpec, kind: &str) -> Result<Strategy, Fault> {
    let (surge, unavailable) = match kind {
        "Deployment" => (Share::Percent(25), Share::Percent(25)),
        _ => (Share::Count(0), Share::Count(1)),
    };
    let rolling = &spec.rolling_update;
    let (surge, unavailable) = (rolling.max_surge.unwrap_or(surge), rolling.max_unavailable.unwrap_or(unavailable));
    match (spec.kind.as_deref().unwrap_or("RollingUpdate"), kind) {
        ("RollingUpdate", _) if surge.rounded_up(100) == 0 && unavailable.rounded_up(100) == 0 => {
            fault("`maxSurge` and `maxUnavailable` cannot both be 0", "rollingUpdate")
        }
        ("RollingUpdate", _) => Ok(Strategy::Rolling { surge, unavailable }),
        ("Recreate", "Deployment") => Ok(Strategy::Recreate),
        (_, "Deployment") => fault("the strategy's `type` is RollingUpdate or Recreate", "strategy"),
        ("OnDelete", _) => Ok(Strategy::OnDelete),
        _ => fault("the strategy's `type` is RollingUpdate or OnDelete", "updateStrategy"),
    }
}

fn stateful_rules(spec: &WorkloadSpec) -> Result<StatefulRules, Fault> {
    let update = &spec.update_strategy;
    // The API server fills in a partition of 0, unless the type is spelt out and has no `rollingUpdate` beside it.
    let bare_type = update.kind.as_deref() == Some("RollingUpdate") && update.rolling_update == Default::default();
    Ok(StatefulRules {
        strategy: strategy(update, "StatefulSet")?,
        ordered: spec.pod_management_policy.as_deref() != Some("Parallel"),
        partition: (!bare_type).then_some(update.rolling_update.partition.unwrap_or(0)),
    })
}

fn job_rules(spec: &WorkloadSpec) -> JobRules {
    let mut failure_rules = spec.pod_failure_policy.rules.iter();
    let disruption = failure_rules.find(|rule| rule.on_pod_conditions.iter().any(|it| it.kind == "DisruptionTarget"));
    let usual_limit = if spec.backoff_limit_per_index.is_some() {
        u32::MAX
    } else {
        USUAL_BACKOFF_LIMIT
    };
    JobRules {
        completions: spec.completions,
        backoff_limit: spec.backoff_limit.unwrap_or(usual_limit),
        active_deadline: spec.active_deadline_seconds.map(|seconds| Millis::seconds(seconds.into())),
        on_disruption: match disruption.map(|rule| rule.action.as_str()) {
            Some("Ignore") => OnDisruption::Ignore,
            Some("FailJob") => OnDisruption::FailJob,
            _ => OnDisruption::Count,
        },
    }
}

/// What looks after a workload's pods, the kind of job that it is, and how many it wants.
pub fn of_workload(kind: &str, spec: &WorkloadSpec) -> Result<(Workload, JobKind, u32), Fault> {
    let replicas = spec.replicas.unwrap_or(1);
    Ok(match kind {
        "Deployment" => {
            let workload =
                Workload::Deployment { strategy: strategy(&spec.strategy, kind)?, paused: spec.paused == Some(true) };
            (workload, JobKind::Service, replicas)
        }
        "ReplicaSet" => (Workload::ReplicaSet, JobKind::Service, replicas),
        "StatefulSet" => (Workload::StatefulSet(stateful_rules(spec)?), JobKind::Service, replicas),
        "DaemonSet" => (Workload::DaemonSet { strategy: strategy(&spec.update_strategy, kind)? }, JobKind::System, 1),
        _ => {
            let side_by_side = spec.parallelism.unwrap_or(1).min(spec.completions.unwrap_or(u32::MAX));
            let count = if spec.suspend == Some(true) { 0 } else { side_by_side };
            (Workload::Job(job_rules(spec)), JobKind::Batch, count)
        }
    })
}

/// What looks after a Pod that has a manifest of its own. The Node that owns a mirror pod is no operator.
pub fn of_pod(document: &Document) -> Workload {
    match document.meta.controller() {
        Some(owner) if owner.kind != "Node" => Workload::Operated,
        _ => Workload::Bare,
    }
}

/// The labels by which the workload numbers its pods, if it does.
pub fn numbering(document: &Document, workload: Workload, spec: &WorkloadSpec) -> Option<Numbering> {
    match workload {
        Workload::StatefulSet(_) => {
            Some(Numbering::StatefulSet { name: document.name().into(), first: spec.ordinals.start.unwrap_or(0) })
        }
        Workload::Job(_) if spec.completion_mode.as_deref() == Some("Indexed") => Some(Numbering::IndexedJob),
        _ => None,
    }
}
