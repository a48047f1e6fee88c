//! The kernel's operations on nodes.
//!
//! After changing some nodes, call [`Kernel::nodes_changed`] once for all of them, so that jobs can react.

use super::{Kernel, Notice, WORK_PER_TURN};
use crate::engine::cluster::{AllocStatus, Change};
use crate::engine::controller::{NodeEvent, Trigger};
use crate::model::{AllocId, Node, NodeId, NodeStatus};
use crate::record::StopReason;
use std::rc::Rc;

impl Kernel {
    /// Adds nodes, and returns their ids. A node whose name is known takes the place of the old one.
    pub fn put_nodes(&mut self, nodes: &[(Rc<Node>, NodeStatus)]) -> Vec<NodeId> {
        let mut ids = Vec::with_capacity(nodes.len());
        for (node, status) in nodes {
            let next_id = NodeId::at(self.cluster.node_table_len());
            let id = self.cluster.node_named(&node.name).unwrap_or(next_id);
            self.put_node(id, node.clone(), *status);
            ids.push(id);
        }
        ids
    }

    pub fn set_node_status(&mut self, id: NodeId, status: NodeStatus) {
        self.put_node(id, self.cluster.node(id).node.clone(), status);
    }

    /// Gives a node a description and a status. If its work may not stay, the jobs that run there are told.
    pub fn put_node(&mut self, id: NodeId, node: Rc<Node>, status: NodeStatus) {
        let has_been_removed = id.index() < self.cluster.node_table_len() && !self.cluster.has_node(id);
        if has_been_removed {
            return;
        }
        self.work += WORK_PER_TURN;
        self.commit(Change::Node(id, node, status));
        self.state.has_node_changes = true;
        self.notify(Notice::NodeChanged(id));
        if status.keeps_work() {
            return;
        }
        for alloc in self.cluster.node(id).allocs.clone() {
            let is_left_alone = status == NodeStatus::Drained && self.cluster.came_after_drain(alloc);
            if !is_left_alone {
                self.trigger(self.cluster.alloc(alloc).job, Trigger::Hosts(1, NodeEvent::reaching(status)));
            }
        }
    }

    /// Cordons or drains a node that is down. The jobs that still have allocations there are evaluated.
    pub fn order_failed_node(&mut self, id: NodeId, ordered: NodeStatus) {
        self.commit(Change::OrderFailedNode(id, ordered));
        for alloc in self.cluster.node(id).allocs.clone() {
            self.enqueue(self.cluster.alloc(alloc).job);
        }
    }

    /// Lets the actors respond to all the changes to nodes so far. The main loop does this before it evaluates a job.
    pub fn settle_nodes(&mut self) {
        self.state.has_node_changes = false;
        self.notify(Notice::NodesSettled);
    }

    /// Does the same as [`Kernel::remove_nodes`], for one node.
    pub fn remove_node(&mut self, id: NodeId) {
        self.remove_nodes(&[id]);
    }

    /// Takes nodes out of the cluster for good. Their work is lost, and the jobs that lose work are evaluated.
    pub fn remove_nodes(&mut self, ids: &[NodeId]) {
        for &id in ids {
            self.set_node_status(id, NodeStatus::Down);
            for alloc in self.cluster.node(id).allocs.clone() {
                self.lose_with_node(alloc);
            }
        }
        // A picture closes the gap that a node leaves in its list, which is cheapest from the end.
        for &id in ids.iter().rev() {
            if self.cluster.has_node(id) {
                self.commit(Change::RemoveNode(id));
                self.notify(Notice::NodeRemoved(id));
            }
        }
        // These jobs may have had work pending for one of these very nodes.
        for job in self.every_node_jobs() {
            self.enqueue(job);
        }
    }

    /// A controller would stop the work of a failed node in its next plan, but a removed node will be gone by then.
    fn lose_with_node(&mut self, id: AllocId) {
        let alloc = self.cluster.alloc(id);
        let job = alloc.job;
        // Every controller replaces an evicted allocation without a delay. A stranded one may have a replacement.
        let status = if alloc.is_running() {
            AllocStatus::Evicted
        } else {
            AllocStatus::Stopped
        };
        let mut reason = StopReason::NodeRemoved;
        if alloc.is_terminating() {
            reason = StopReason::Cleared(reason.text().into());
        }
        self.stop_alloc(id, status, reason);
        self.enqueue(job);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{kernel_with_nodes, layout, run, service};
    use super::*;

    #[test]
    fn the_work_of_a_removed_node_moves_or_waits() {
        let mut kernel = kernel_with_nodes(2);
        let job = kernel.add_job(service("web", 6));
        run(&mut kernel);
        kernel.remove_node(NodeId(0));
        run(&mut kernel);
        assert_eq!(layout(&kernel), [4]);
        let group = kernel.cluster().groups_of(job)[0];
        assert_eq!(kernel.cluster().group(group).pending, 2);
    }

    #[test]
    fn a_removed_node_cannot_come_back_but_its_name_can() {
        let mut kernel = kernel_with_nodes(1);
        let node = kernel.cluster().node(NodeId(0)).node.clone();
        kernel.remove_node(NodeId(0));
        kernel.set_node_status(NodeId(0), NodeStatus::Up);
        assert_eq!(kernel.cluster().node_count(), 0);
        assert_eq!(kernel.put_nodes(&[(node, NodeStatus::Up)]), [NodeId(1)]);
    }
}
