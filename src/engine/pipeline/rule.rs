//! The kinds of rule that a job or a node can ask a policy to honour.
//!
//! Each plugin lists the rules that it honours. A rule that no plugin of the policy honours gives a warning, so that it
//! is never dropped in silence.

use crate::model::{GroupSpec, JobKind, JobSpec, Node, PortRange, Reschedule, SystemRule, USUAL_PRIORITY};

/// A kind of rule. Warnings come in the order of these variants.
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
    DynamicPorts,
    Images,
    /// A rule that a system defines. A group's extension or a stored object asks for it.
    System(SystemRule),
}

impl Rule {
    /// Returns the rules that the job asks for. A rule may appear more than once.
    pub fn of_job(job: &JobSpec) -> Vec<Self> {
        let mut rules: Vec<Self> = only_asked([
            (Self::Pool, !matches!(job.pool.as_str(), "default" | "all")),
            (Self::Datacenters, job.datacenters != ["*"]),
            (Self::Priority, job.priority != USUAL_PRIORITY),
            (Self::Production, job.production),
        ])
        .collect();
        for group in &job.groups {
            rules.extend(Self::of_plain_fields(group, job.kind));
            if let Some(extension) = &group.extension {
                rules.extend(extension.rules().into_iter().map(Self::System));
            }
        }
        rules
    }

    fn of_plain_fields(group: &GroupSpec, kind: JobKind) -> impl Iterator<Item = Self> + use<> {
        only_asked([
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
            (Self::Reschedule, group.reschedule != Reschedule::usual(kind)),
            (Self::AutoRevert, group.update.auto_revert),
            (Self::CountPerNode, kind.on_every_node() && group.count != 1),
        ])
    }

    /// Returns the rules that the node asks for.
    pub fn of_node(node: &Node) -> impl Iterator<Item = Self> + use<> {
        let lacks_a_driver = node
            .attributes
            .iter()
            .any(|(key, value)| key.starts_with("driver.") && value.is_empty());
        let is_dynamic = |reserved: &PortRange| reserved.overlap(PortRange::DYNAMIC).is_some();
        only_asked([
            (Self::Taints, !node.taints.is_empty()),
            (Self::Slots, node.slots.is_some()),
            (Self::Pool, &*node.pool != "default"),
            (Self::Drivers, lacks_a_driver),
            (Self::DynamicPorts, node.dynamic_ports.is_some() || node.reserved_ports.iter().any(is_dynamic)),
            (Self::Images, !node.images.is_empty()),
        ])
    }

    /// Returns the words that complete "the policy ignores the … of web".
    pub fn description(self) -> &'static str {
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
            Self::Priority => "`priority`",
            Self::Production => "`production` flag",
            Self::Taints => "`taints`",
            Self::Slots => "`slots`",
            Self::DynamicPorts => "narrowed range of dynamic ports",
            Self::Drivers => "missing drivers",
            Self::Images => "`images`",
            Self::System(rule) => rule.description,
        }
    }
}

/// Returns the rules that are paired with `true`.
fn only_asked<const N: usize>(rules: [(Rule, bool); N]) -> impl Iterator<Item = Rule> {
    rules.into_iter().filter_map(|(rule, is_asked)| is_asked.then_some(rule))
}
