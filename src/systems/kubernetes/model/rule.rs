//! The kinds of rule that only Kubernetes' own plugins honour in full. Other policies warn about them.

use crate::engine::pipeline::Rule;
use crate::model::SystemRule;

/// A kind of rule about pods. Warnings come in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PodRule {
    Budgets,
    NodeTerms,
    PodTerms,
    MaxSkew,
    ExtendedResources,
    NeverPreempts,
    Strategy,
    Volumes,
    Quotas,
    LimitRanges,
    RuntimeClasses,
    Gates,
}

impl PodRule {
    /// Returns the rule as a plugin lists it among those that it honours.
    pub const fn rule(self) -> Rule {
        Rule::System(self.system_rule())
    }

    pub(super) const fn system_rule(self) -> SystemRule {
        let description = match self {
            Self::Budgets => "PodDisruptionBudgets",
            Self::NodeTerms => "node affinity with alternatives, or with several tests in one preference,",
            Self::PodTerms => "pod affinity, and any anti-affinity to other work or to one version,",
            Self::MaxSkew => "`maxSkew` (at most it prefers an even spread)",
            Self::ExtendedResources => "extended resources",
            Self::NeverPreempts => "`preemptionPolicy`",
            Self::Volumes => "persistent volumes, which may tie pods to a zone or a node,",
            Self::Strategy => {
                "rollout strategy (`maxSurge`, `paused`, `partition`, `OnDelete`, `completions`, a Rollout's steps)"
            }
            Self::Quotas => "ResourceQuotas",
            Self::LimitRanges => "LimitRanges",
            Self::RuntimeClasses => "RuntimeClasses",
            Self::Gates => "scheduling gates",
        };
        SystemRule { order: self as u8, description, source: "the manifests" }
    }
}
