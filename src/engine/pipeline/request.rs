//! What the pipeline is given for a placement: the request, and the state of the run around it.

use super::{ClusterView, Shape};
use crate::engine::cluster::{Cluster, Crashes};
use crate::model::{AllocId, GroupId, GroupSpec, JobId, JobSpec, Millis, NodeId};
use crate::record::{StopReason, Words};
use std::rc::Rc;

/// One allocation that needs a node.
#[derive(Clone, Debug)]
pub struct Request {
    /// The job that it belongs to.
    pub job: JobId,
    /// The job's spec.
    pub job_spec: Rc<JobSpec>,
    /// The group that it belongs to.
    pub group: GroupId,
    /// The group's spec, in the version being placed.
    pub spec: Rc<GroupSpec>,
    /// The version being placed. It rises with each change that replaces allocations.
    pub version: u32,
    /// The revision of the job. It rises with every change.
    pub revision: u32,
    /// The allocation's number in its group, from 0.
    pub index: u32,
    /// Whether the allocation is a canary of a new version.
    pub canary: bool,
    /// The allocation whose place it takes.
    pub previous: Option<AllocId>,
    /// Set if the previous allocation still runs, and is to stop just before this one is placed.
    pub stops_previous: Option<StopReason>,
    /// Where and when its previous allocations crashed.
    pub crashes: Crashes,
    /// The only node that it may go to.
    pub only: Option<NodeId>,
}

impl Request {
    /// Returns what the request asks of a node.
    pub fn shape(&self) -> Shape<'_> {
        Shape::of(&self.job_spec, &self.spec)
    }

    /// Returns whether both are for the same version of one group. This is quick, since it compares no specs: a
    /// spec that was submitted twice counts as two.
    pub(super) fn is_sibling_of(&self, other: &Self) -> bool {
        self.group == other.group
            && self.version == other.version
            && Rc::ptr_eq(&self.spec, &other.spec)
            && Rc::ptr_eq(&self.job_spec, &other.job_spec)
    }
}

/// What the evaluation under way has done. The cluster already shows all of it.
#[derive(Clone, Debug, Default)]
pub struct PlanSoFar {
    /// A number that differs for each evaluation.
    pub evaluation: u64,
    /// The changes, in the order in which they were made.
    pub changes: Vec<(PlanChange, AllocId)>,
}

/// What an evaluation has done to one allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanChange {
    /// It was running, and has been stopped.
    Stopped,
    /// Its stop was taken back, because its successor found no node.
    Restored,
    /// It had crashed before the evaluation, and is now being replaced.
    Cleared,
    /// It took on the new spec without being replaced.
    Updated,
    /// It is new.
    Placed,
}

/// The state of the run at the time of a placement.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// The cluster, which already shows all that the evaluation has done.
    pub cluster: &'a Cluster,
    /// What the evaluation under way has done.
    pub plan_so_far: &'a PlanSoFar,
    /// What the scheduler knows of the nodes.
    pub view: &'a dyn ClusterView,
    /// The words to use in explanations.
    pub words: &'a Words,
    /// The simulated time.
    pub now: Millis,
}
