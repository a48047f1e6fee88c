//! Reads what owns a manifest's pods: the kind of workload, its rollout strategy and how many pods it wants.

use super::document::Document;
use super::fault::{Fault, fault};
use super::object_schema::{FailureRule, RollingUpdate, StrategySpec, WorkloadSpec};
use super::own_schema::OwnFields;
use super::pod_schema::PodSpec;
use super::{deployment_config, rollout};
use crate::model::{JobKind, Millis};
use crate::systems::kubernetes::model::{
    JobRules, Manager, Numbering, OnDisruption, Share, StatefulRules, Strategy, Workload,
};

const DEFAULT_BACKOFF_LIMIT: u32 = 6;
/// A Deployment's default for both `maxSurge` and `maxUnavailable`.
const DEFAULT_DEPLOYMENT_SHARE: Share = Share::Percent(25);

/// What owns some pods, and the job that stands for it.
pub struct Owner {
    pub workload: Workload,
    pub job_kind: JobKind,
    /// How many pods it wants. For a DaemonSet, this is the number on each node.
    pub count: u32,
    pub manager: Manager,
    /// An update that makes no progress for this long is undone.
    pub progress_deadline: Option<Millis>,
}

impl Owner {
    fn new(workload: Workload, job_kind: JobKind, count: u32) -> Self {
        Self {
            workload,
            job_kind,
            count,
            manager: Manager::BuiltIn,
            progress_deadline: None,
        }
    }

    /// Reads a workload of this kind.
    pub fn of_workload(kind: &str, spec: &WorkloadSpec) -> Result<Self, Fault> {
        let service = |workload| Self::new(workload, JobKind::Service, spec.replicas.unwrap_or(1));
        let deployment = |strategy| service(Workload::Deployment { strategy, paused: spec.paused == Some(true) });
        let no_fields = OwnFields::default();
        let own = spec.own.as_deref().unwrap_or(&no_fields);
        let owner = match kind {
            "Deployment" => deployment(deployment_strategy(&spec.strategy)?),
            "DeploymentConfig" => Self {
                count: spec.replicas.unwrap_or(0),
                manager: Manager::DeploymentConfig,
                progress_deadline: Some(deployment_config::timeout(own)),
                ..deployment(deployment_config::strategy(own)?)
            },
            "Rollout" => {
                let (strategy, rollout) = rollout::read(own)?;
                let progress_deadline = rollout::progress_deadline(own);
                Self {
                    manager: Manager::Rollout(rollout.into()),
                    progress_deadline,
                    ..deployment(strategy)
                }
            }
            "ReplicaSet" | "ReplicationController" => service(Workload::ReplicaSet),
            "StatefulSet" => service(Workload::StatefulSet(stateful_rules(spec)?)),
            "DaemonSet" => {
                let strategy = update_strategy(&spec.update_strategy)?;
                Self::new(Workload::DaemonSet { strategy }, JobKind::System, 1)
            }
            // The kinds that are left are Job and CronJob.
            _ => Self::new(Workload::Job(job_rules(spec)), JobKind::Batch, job_count(spec)),
        };
        Ok(owner)
    }

    /// Reads the owner of a Pod that has a manifest of its own.
    pub fn of_pod(document: &Document, spec: &PodSpec) -> Self {
        let workload = match document.meta.controller() {
            // A mirror pod is owned by its Node, which does not replace it as an operator would.
            Some(owner) if owner.kind != "Node" => Workload::Operated,
            _ => Workload::Bare,
        };
        let can_finish = matches!(spec.restart_policy.as_deref(), Some("Never" | "OnFailure"));
        let job_kind = if can_finish { JobKind::Batch } else { JobKind::Service };
        Self::new(workload, job_kind, 1)
    }
}

/// Returns how the workload numbers its pods, if it does.
pub fn numbering(document: &Document, workload: Workload, spec: &WorkloadSpec) -> Option<Numbering> {
    match workload {
        Workload::StatefulSet(_) => {
            Some(Numbering::StatefulSet { name: document.name().into(), first: spec.ordinals.start.unwrap_or(0) })
        }
        Workload::Job(_) if spec.completion_mode.as_deref() == Some("Indexed") => Some(Numbering::IndexedJob),
        _ => None,
    }
}

fn deployment_strategy(spec: &StrategySpec) -> Result<Strategy, Fault> {
    match spec.kind.as_deref() {
        None | Some("RollingUpdate") => {
            let surge = spec.rolling_update.max_surge.unwrap_or(DEFAULT_DEPLOYMENT_SHARE);
            let unavailable = spec.rolling_update.max_unavailable.unwrap_or(DEFAULT_DEPLOYMENT_SHARE);
            rolling(surge, unavailable)
        }
        Some("Recreate") => Ok(Strategy::Recreate),
        Some(_) => fault("the strategy's `type` is RollingUpdate or Recreate", "strategy"),
    }
}

/// Reads the `updateStrategy` of a StatefulSet or a DaemonSet.
fn update_strategy(spec: &StrategySpec) -> Result<Strategy, Fault> {
    match spec.kind.as_deref() {
        None | Some("RollingUpdate") => {
            let surge = spec.rolling_update.max_surge.unwrap_or(Share::Count(0));
            let unavailable = spec.rolling_update.max_unavailable.unwrap_or(Share::Count(1));
            rolling(surge, unavailable)
        }
        Some("OnDelete") => Ok(Strategy::OnDelete),
        Some(_) => fault("the strategy's `type` is RollingUpdate or OnDelete", "updateStrategy"),
    }
}

pub fn rolling(surge: Share, unavailable: Share) -> Result<Strategy, Fault> {
    if surge.is_zero() && unavailable.is_zero() {
        return fault("`maxSurge` and `maxUnavailable` cannot both be 0", "rollingUpdate");
    }
    Ok(Strategy::Rolling { surge, unavailable })
}

fn stateful_rules(spec: &WorkloadSpec) -> Result<StatefulRules, Fault> {
    let update = &spec.update_strategy;
    // The API server fills in a partition of 0, unless the type is written out with no `rollingUpdate` beside it.
    let has_only_type =
        update.kind.as_deref() == Some("RollingUpdate") && update.rolling_update == RollingUpdate::default();
    let partition = if has_only_type {
        None
    } else {
        update.rolling_update.partition.or(Some(0))
    };
    Ok(StatefulRules {
        strategy: update_strategy(update)?,
        ordered: spec.pod_management_policy.as_deref() != Some("Parallel"),
        partition,
    })
}

/// Returns how many pods a Job runs side by side.
fn job_count(spec: &WorkloadSpec) -> u32 {
    if spec.suspend == Some(true) {
        return 0;
    }
    spec.parallelism.unwrap_or(1).min(spec.completions.unwrap_or(u32::MAX))
}

fn job_rules(spec: &WorkloadSpec) -> JobRules {
    // With a limit for each index, the API server sets no limit for the Job as a whole.
    let default_limit = if spec.backoff_limit_per_index.is_some() {
        u32::MAX
    } else {
        DEFAULT_BACKOFF_LIMIT
    };
    JobRules {
        completions: spec.completions,
        backoff_limit: spec.backoff_limit.unwrap_or(default_limit),
        active_deadline: spec.active_deadline_seconds.map(|seconds| Millis::seconds(seconds.into())),
        on_disruption: on_disruption(&spec.pod_failure_policy.rules),
        waits_for_terminating: spec.waits_for_terminating_pods(),
    }
}

/// The first rule of a `podFailurePolicy` that matches a disrupted pod decides.
fn on_disruption(rules: &[FailureRule]) -> OnDisruption {
    let matches_disruption = |rule: &&FailureRule| {
        rule.on_pod_conditions
            .iter()
            .any(|condition| condition.kind == "DisruptionTarget")
    };
    match rules.iter().find(matches_disruption).map(|rule| rule.action.as_str()) {
        Some("Ignore") => OnDisruption::Ignore,
        Some("FailJob") => OnDisruption::FailJob,
        _ => OnDisruption::Count,
    }
}
