//! The fixed choices that a controller makes for the kernel and for the shared actors.

use crate::model::JobKind;
use crate::record::Stranded;

/// How a controller wants its work carried out. [`ControllerSettings::default`] gives the most common choices.
#[derive(Clone, Copy, Debug, Default)]
pub struct ControllerSettings {
    /// An allocation keeps running if its replacement finds no node. Otherwise it is stopped before the search.
    pub keeps_previous: bool,
    /// When one version of a group finds no node, the requests for its other versions are still tried.
    pub tries_each_version: bool,
    /// A job for every node runs `count` allocations on each. Otherwise it runs one, whatever its count.
    pub counts_per_node: bool,
    /// The states in which it leaves allocations on a failed node. It takes one in any other state as lost.
    pub strands: &'static [Stranded],
    pub deployments: DeploymentRules,
    pub drains: DrainRules,
}

/// The settings that only the deployments actor reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeploymentRules {
    /// A deployment fails if it makes no progress for as long as its job's `progress_deadline`.
    pub has_progress_deadline: bool,
    /// A rollback, or a change during a deployment, begins with canaries again, even after a promotion.
    pub every_change_needs_promotion: bool,
}

/// The settings that only the drains actor reads.
#[derive(Clone, Copy, Debug)]
pub struct DrainRules {
    /// A drain of several nodes cordons them all, and then empties one after another.
    pub one_node_at_a_time: bool,
    /// A node that is down can be cordoned and drained too, and its drain waits for what is stranded there.
    pub includes_failed_nodes: bool,
    /// A drain that reaches its deadline stops whatever is left.
    pub forced_at_deadline: bool,
    /// A drain waits for a batch job that runs on every node, as it does for other batch work.
    pub waits_for_every_node_batch: bool,
}

impl Default for DrainRules {
    fn default() -> Self {
        Self {
            one_node_at_a_time: false,
            includes_failed_nodes: false,
            forced_at_deadline: true,
            waits_for_every_node_batch: false,
        }
    }
}

impl DrainRules {
    /// Returns whether a drain waits for the allocations of such a job. The others stay until the drain is over.
    pub fn waits_for(self, kind: JobKind) -> bool {
        !kind.on_every_node() || (kind.is_batch() && self.waits_for_every_node_batch)
    }
}
