//! Workloads: the kinds of object that own pods, and their settings for rollouts and failures.

use crate::model::Millis;
use crate::record::StopReason;
use std::fmt;

/// A percentage never gives more pods than this, so that adding two results cannot overflow.
const MAX_PODS_OF_PERCENTAGE: u64 = 1 << 30;

/// A number of pods, or a percentage of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Count(u32),
    Percent(u32),
}

impl Share {
    /// Returns the number of pods out of `total`. A percentage is rounded up.
    pub fn rounded_up(self, total: u32) -> u32 {
        self.resolve(total, |hundredths| hundredths.div_ceil(100))
    }

    /// Returns the number of pods out of `total`. A percentage is rounded down.
    pub fn rounded_down(self, total: u32) -> u32 {
        self.resolve(total, |hundredths| hundredths / 100)
    }

    /// Returns whether it is 0 or 0%.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Count(0) | Self::Percent(0))
    }

    fn resolve(self, total: u32, round: impl Fn(u64) -> u64) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => round(u64::from(percent) * u64::from(total)).min(MAX_PODS_OF_PERCENTAGE) as u32,
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// How a new version's pods replace the old ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// `surge` is `maxSurge`, and `unavailable` is `maxUnavailable`.
    Rolling { surge: Share, unavailable: Share },
    /// All old pods go before any new one is made.
    Recreate,
    /// An old pod stays until something else removes it.
    OnDelete,
}

impl Strategy {
    /// A Deployment's default rollout: 25% surge and 25% unavailable.
    pub const QUARTERS: Self = Self::Rolling { surge: Share::Percent(25), unavailable: Share::Percent(25) };
}

/// The kind of object that owns a pod.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workload {
    /// The pod has no owner, so nothing replaces it.
    #[default]
    Bare,
    /// An operator owns the pod, and replaces it.
    Operated,
    Deployment {
        strategy: Strategy,
        paused: bool,
    },
    /// A ReplicationController is treated as this too.
    ReplicaSet,
    StatefulSet(StatefulRules),
    DaemonSet {
        strategy: Strategy,
    },
    Job(JobRules),
}

/// How a StatefulSet starts and updates its pods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatefulRules {
    pub strategy: Strategy,
    /// Each pod waits for the one before it.
    pub ordered: bool,
    /// Pods below this number keep their version. It is `None` for a strategy that spells out `RollingUpdate` and
    /// has no `rollingUpdate`. A lost pod then returns in the old version if its number is below the count of old pods.
    pub partition: Option<u32>,
}

/// When a Job is done, and when it has failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JobRules {
    /// How many pods must finish. With `None`, it is as many as run side by side.
    pub completions: Option<u32>,
    /// The most pods that the Job may lose.
    pub backoff_limit: u32,
    pub active_deadline: Option<Millis>,
    pub on_disruption: OnDisruption,
    /// `podReplacementPolicy: Failed`. A pod that is Terminating is not replaced, or counted as lost, until it is gone.
    pub waits_for_terminating: bool,
}

/// Why a Kubernetes Job has given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobFailure {
    BackoffLimit,
    Deadline,
    PodFailurePolicy,
}

impl JobFailure {
    /// Returns the reason with which the Job's remaining pods stop.
    pub fn stop_reason(self) -> StopReason {
        StopReason::System(format!("its Job failed: {}", self.text()).into())
    }

    /// Returns the cause, as a clause about the Job.
    pub fn text(self) -> &'static str {
        match self {
            Self::BackoffLimit => "it has lost more pods than its backoffLimit allows",
            Self::Deadline => "it has run past its activeDeadlineSeconds",
            Self::PodFailurePolicy => "its podFailurePolicy allows no disruption",
        }
    }
}

/// What a Job's `podFailurePolicy` does when a pod is drained, preempted or lost with its node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnDisruption {
    #[default]
    Count,
    Ignore,
    FailJob,
}

impl Workload {
    /// Returns the key of the label that tells the workload's versions apart.
    pub fn version_label(self) -> Option<&'static str> {
        match self {
            Self::Deployment { .. } => Some("pod-template-hash"),
            Self::StatefulSet(_) | Self::DaemonSet { .. } => Some("controller-revision-hash"),
            Self::Bare | Self::Operated | Self::ReplicaSet | Self::Job(_) => None,
        }
    }

    /// Returns whether the workload has `replicas`.
    pub fn is_scalable(self) -> bool {
        matches!(self, Self::Deployment { .. } | Self::ReplicaSet | Self::StatefulSet(_))
    }
}
