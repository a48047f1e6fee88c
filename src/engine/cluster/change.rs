//! Every way in which the cluster can change, and the one function that makes a change.

use super::trial::Undo;
use super::{Alloc, AllocStatus, Cluster, Job};
use crate::model::{AllocId, GroupId, JobId, Millis, Node, NodeId, NodeStatus, StoreEdit};
use crate::record::Withheld;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Change {
    /// Gives a node a new description and status. With the next free id, it adds a node.
    Node(NodeId, Rc<Node>, NodeStatus),
    /// Cordons or drains a node that is down. Its status stays as it is.
    OrderFailedNode(NodeId, NodeStatus),
    /// Takes a node out of the cluster, and stops whatever still runs there. Later changes to the node are ignored.
    /// Its name is free again, but its id is not.
    RemoveNode(NodeId),
    /// Gives a job a new state. With the next free id, it adds a job.
    Job(JobId, Job),
    /// Gives an allocation a new state, which may end it. With the next free id, it adds an allocation.
    Alloc(AllocId, Alloc),
    /// Marks an allocation as healthy.
    Healthy(AllocId),
    /// Tells the caches that the scheduler has a new report of the node.
    NodeReport(NodeId),
    /// Stores an object that the scenario submitted, such as a disruption budget. Waiting work may fit afterwards.
    Object(StoreEdit),
    /// Updates a system's own bookkeeping, which has no effect on where work fits.
    Store(StoreEdit),
    /// Sets how many of the group's allocations wait for room.
    Pending { group: GroupId, count: u32, now: Millis },
    /// Sets all of the group's work that is refused or gated.
    Withheld(GroupId, Vec<Withheld>),
}

impl Cluster {
    /// Makes a change, and keeps every count and index in step with it.
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Node(id, node, status) => self.put_node(id, node, status),
            Change::OrderFailedNode(id, ordered) => self.order_failed_node(id, ordered),
            Change::RemoveNode(id) => self.remove_node(id),
            Change::Job(id, job) => self.put_job(id, job),
            Change::Alloc(id, alloc) => self.put_alloc(id, alloc),
            Change::Healthy(id) => self.mark_healthy(id),
            Change::NodeReport(node) => self.report_node(node),
            Change::Object(edit) | Change::Store(edit) => self.edit_store(edit),
            Change::Pending { group, count, now } => self.set_pending(group, count, now),
            Change::Withheld(group, withheld) => self.set_withheld(group, withheld),
        }
    }

    /// Returns the change that gives an allocation another status.
    pub fn with_status(&self, id: AllocId, status: AllocStatus) -> Change {
        Change::Alloc(id, Alloc { status, ..self.alloc(id).clone() })
    }

    pub(super) fn edit_store(&mut self, edit: StoreEdit) {
        let inverse = self.write_store(edit);
        self.trials.record(Undo::Store(inverse));
    }

    /// Applies an edit to the store, and returns the edit that reverses it.
    pub(super) fn write_store(&mut self, edit: StoreEdit) -> StoreEdit {
        self.log.note_store_edit(&edit);
        edit.apply(&mut self.store)
    }
}
