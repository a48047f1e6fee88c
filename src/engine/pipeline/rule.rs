//! The things that a job or node can ask of a policy, so that one it cannot honour is never dropped in silence.

use crate::model::{JobSpec, Node, Reschedule, USUAL_PRIORITY};
use crate::systems::kubernetes::model::PodRule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Pool,
    Datacenters,
    Constraints,
    DistinctHosts,
    Limits,
    Affinities,
    Spreads,
    SpreadTargets,
    Ports,
    Devices,
    Volumes,
    Cores,
    Sticky,
    Reschedule,
    AutoRevert,
    CountPerNode,
    Priority,
    Production,
    Taints,
    Slots,
    Drivers,
    Budgets,
    Pod(PodRule),
}

impl Rule {
    pub fn of_job(job: &JobSpec) -> Vec<Self> {
        let mut asked = vec![
            (Self::Pool, !matches!(job.pool.as_str(), "default" | "all")),
            (Self::Datacenters, job.datacenters != ["*"]),
            (Self::Priority, job.priority != USUAL_PRIORITY),
            (Self::Production, job.production),
        ];
        for group in &job.groups {
            asked.extend([
                (Self::Constraints, !group.constraints.is_empty()),
                (Self::DistinctHosts, group.distinct_hosts.is_some()),
                (Self::Limits, !group.limits.is_empty()),
                (Self::Affinities, !group.affinities.is_empty()),
                (Self::Spreads, !group.spreads.is_empty()),
                (Self::SpreadTargets, group.spreads.iter().any(|spread| !spread.targets.is_empty())),
                (Self::Ports, !group.ports.is_empty()),
                (Self::Devices, !group.devices.is_empty()),
                (Self::Volumes, !group.volumes.is_empty()),
                (Self::Cores, group.cores > 0),
                (Self::Sticky, group.sticky),
                (Self::Reschedule, group.reschedule != Reschedule::usual(job.kind)),
                (Self::AutoRevert, group.update.auto_revert),
                (Self::CountPerNode, job.kind.on_every_node() && group.count != 1),
            ]);
            asked.extend(
                group
                    .pod
                    .iter()
                    .flat_map(|pod| &pod.untranslated)
                    .map(|rule| (Self::Pod(*rule), true)),
            );
        }
        asked
            .into_iter()
            .filter_map(|(rule, asked)| asked.then_some(rule))
            .collect()
    }

    pub fn of_node(node: &Node) -> impl Iterator<Item = Self> + use<> {
        let asked = [
            (Self::Taints, !node.taints.is_empty()),
            (Self::Slots, node.slots.is_some()),
            (Self::Pool, &*node.pool != "default"),
            (
                Self::Drivers,
                node.attributes
                    .iter()
                    .any(|(key, value)| key.starts_with("driver.") && value.is_empty()),
            ),
        ];
        asked.into_iter().filter_map(|(rule, asked)| asked.then_some(rule))
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Pool => "node pool",
            Self::Datacenters => "`datacenters`",
            Self::Constraints => "constraints (`require`)",
            Self::DistinctHosts => "`limit` of one to a host (`distinct_hosts`)",
            Self::Limits => "`limit` (`distinct_property`)",
            Self::Affinities => "affinities",
            Self::Spreads => "`spread`",
            Self::SpreadTargets => "spread targets",
            Self::Ports => "static ports",
            Self::Devices => "devices",
            Self::Volumes => "host volumes",
            Self::Cores => "reserved cores",
            Self::Sticky => "sticky disk",
            Self::Reschedule => "`reschedule` block",
            Self::AutoRevert => "`auto_revert`",
            Self::CountPerNode => "`count` for each node",
            Self::Drivers => "missing drivers",
            Self::Budgets => "PodDisruptionBudgets",
            Self::Priority => "`priority`",
            Self::Production => "`production` flag",
            Self::Taints => "`taints`",
            Self::Slots => "`slots`",
            Self::Pod(PodRule::NodeTerms) => {
                "node affinity with alternatives, or with several tests in one preference,"
            }
            Self::Pod(PodRule::PodTerms) => "pod affinity, and any anti-affinity to other work or to one version,",
            Self::Pod(PodRule::MaxSkew) => "`maxSkew` (at most it prefers an even spread)",
            Self::Pod(PodRule::ExtendedResources) => "extended resources",
            Self::Pod(PodRule::NeverPreempts) => "`preemptionPolicy`",
            Self::Pod(PodRule::Strategy) => {
                "rollout strategy (`maxSurge`, `paused`, `partition`, `OnDelete`, `completions`)"
            }
        }
    }
}
