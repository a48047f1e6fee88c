//! What the reconciler needs to know from a system that watches deployments by itself, as Nomad does.

use crate::engine::cluster::{Alloc, Cluster};
use crate::model::{AllocId, GroupId, GroupSpec};
use std::rc::Rc;

/// A system's own record of one job's deployment.
///
/// A watched job also has health reports: an allocation that misses its `healthy_deadline` is known to be unhealthy.
pub trait DeploymentWatch {
    /// Returns the revision of the job that is watched.
    fn revision(&self) -> u32;

    /// Returns whether the deployment keeps this crashed allocation from being replaced.
    fn holds_back(&self, id: AllocId, alloc: &Alloc) -> bool;

    /// Returns the newest spec of the group that does not wait for a promotion.
    fn released(&self, group: GroupId) -> Option<&Release>;
}

/// A group as one revision of its job had it.
#[derive(Clone, Debug)]
pub struct Release {
    pub spec: Rc<GroupSpec>,
    pub version: u32,
    pub revision: u32,
}

impl Release {
    /// Returns the group as its job has it now.
    pub fn latest(cluster: &Cluster, id: GroupId) -> Self {
        let group = cluster.group(id);
        let job = cluster.job(group.job);
        Self { spec: group.spec.clone(), version: job.version, revision: job.revision }
    }
}
