//! What looks after a manifest's pods, and the objects that bear on pods without making any.

use crate::model::Millis;
use crate::record::StopReason;
use std::fmt;

/// A number of pods, or a percentage of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Count(u32),
    Percent(u32),
}

impl Share {
    pub fn rounded_up(self, of: u32) -> u32 {
        self.of(of, 99)
    }

    pub fn rounded_down(self, of: u32) -> u32 {
        self.of(of, 0)
    }

    fn of(self, whole: u32, bias: u64) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => ((u64::from(percent) * u64::from(whole) + bias) / 100).min(1 << 30) as u32,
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
    Rolling {
        surge: Share,
        unavailable: Share,
    },
    /// All old pods go before any new one is made.
    Recreate,
    /// An old pod stays until something else removes it.
    OnDelete,
}

impl Strategy {
    pub const QUARTERS: Self = Self::Rolling { surge: Share::Percent(25), unavailable: Share::Percent(25) };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workload {
    /// A pod by itself, which nothing replaces.
    #[default]
    Bare,
    /// A pod that an operator owns, and replaces.
    Operated,
    Deployment {
        strategy: Strategy,
        paused: bool,
    },
    /// Also a ReplicationController.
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
    /// Without it, as many as run side by side.
    pub completions: Option<u32>,
    /// The most pods that it may lose.
    pub backoff_limit: u32,
    pub active_deadline: Option<Millis>,
    pub on_disruption: OnDisruption,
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

    /// The cause, as a clause about the Job.
    pub fn text(self) -> &'static str {
        match self {
            Self::BackoffLimit => "it has lost more pods than its backoffLimit allows",
            Self::Deadline => "it has run past its activeDeadlineSeconds",
            Self::PodFailurePolicy => "its podFailurePolicy allows no disruption",
        }
    }
}

/// What a Job's `podFailurePolicy` makes of a pod that is drained, preempted or lost with its node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnDisruption {
    #[default]
    Count,
    Ignore,
    FailJob,
}

impl Workload {
    /// The label that tells its versions apart.
    pub fn version_label(self) -> Option<&'static str> {
        match self {
            Self::Deployment { .. } => Some("pod-template-hash"),
            Self::StatefulSet(_) | Self::DaemonSet { .. } => Some("controller-revision-hash"),
            Self::Bare | Self::Operated | Self::ReplicaSet | Self::Job(_) => None,
        }
    }

    /// Whether it has `replicas`.
    pub fn is_scalable(self) -> bool {
        matches!(self, Self::Deployment { .. } | Self::ReplicaSet | Self::StatefulSet(_))
    }
}
