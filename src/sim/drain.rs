//! A drain from its beginning to its end or its deadline.

use super::{Log, Sim};
use crate::engine::controller::NodeEvent;
use crate::model::{AllocId, NodeId, NodeStatus};
use crate::problem::Problem;
use crate::record::count;
use crate::scenario::Selector;
use std::collections::VecDeque;

impl Sim {
    pub(super) fn drain(&mut self, selector: &Selector, log: &mut Log) -> Result<(), Problem> {
        if !self.policy.controller.drains_in_turn() {
            return self.set_status(selector, NodeStatus::Draining, log);
        }
        let nodes = self.select(selector)?;
        for &id in &nodes {
            let state = self.cluster.node(id);
            if state.status != NodeStatus::Down {
                self.put_node(id, state.node.clone(), NodeStatus::Cordoned, log);
            }
        }
        self.begin_next_turn(nodes.iter().copied().collect(), log);
        self.nodes_changed(&nodes, NodeEvent::Cordoned);
        log.action(|| format!("Drain {}.", self.cluster.node_names(nodes)));
        Ok(())
    }

    /// Starts on the first of a drain's nodes that is still cordoned. Says whether there was one.
    fn begin_next_turn(&mut self, mut nodes: VecDeque<NodeId>, log: &mut Log) -> bool {
        while let Some(&id) = nodes.front() {
            let state = self.cluster.node(id);
            if state.status == NodeStatus::Cordoned {
                self.put_node(id, state.node.clone(), NodeStatus::Draining, log);
                self.agenda.drain_turns.push(nodes);
                return true;
            }
            nodes.pop_front();
        }
        false
    }

    /// Moves on each drain whose present node is no longer draining. Says whether any has begun on another.
    fn advance_turns(&mut self, log: &mut Log) -> bool {
        let mut begun = false;
        for mut nodes in std::mem::take(&mut self.agenda.drain_turns) {
            if nodes.front().is_some_and(|node| self.draining.contains_key(node)) {
                self.agenda.drain_turns.push(nodes);
            } else {
                nodes.pop_front();
                begun |= self.begin_next_turn(nodes, log);
            }
        }
        begun
    }

    /// Has blocked evictions tried again. A budget that holds up a drain may cover other jobs than the one that waits,
    /// so any job's health or count can free it.
    pub(super) fn reconsider_budgets(&mut self) {
        if !self.draining.is_empty() && self.cluster.store().limits_evictions() {
            self.agenda.room_appeared();
        }
    }

    /// Whether a drain of its node waits for it to go.
    fn holds_up_drain(&self, id: AllocId) -> bool {
        let kind = self.cluster.job(self.cluster.alloc(id).job).spec.kind;
        !self.policy.controller.outlasts_drain(kind) && !self.cluster.came_after_drain(id)
    }

    /// Ends the drain of each node that has nothing left to wait for. Says whether any drain moved on.
    pub(super) fn finish_drains(&mut self, log: &mut Log) -> bool {
        self.work += self.draining.len() as u64;
        let last = |alloc: &AllocId| !self.holds_up_drain(*alloc);
        let done: Vec<NodeId> = self
            .draining
            .keys()
            .copied()
            .filter(|node| self.cluster.node(*node).allocs.iter().all(last))
            .collect();
        for &id in &done {
            self.put_node(id, self.cluster.node(id).node.clone(), NodeStatus::Drained, log);
        }
        if !done.is_empty() {
            log.note(|| format!("The drain of {} is over.", self.cluster.node_names(done.iter().copied())));
        }
        self.advance_turns(log) || !done.is_empty()
    }

    /// Names the first allocation that has a reason of its own to hold up a drain.
    pub(super) fn drain_holdup(&mut self) -> Option<String> {
        let on_nodes = self.draining.keys().flat_map(|node| &self.cluster.node(*node).allocs);
        let left: Vec<AllocId> = on_nodes.copied().filter(|id| self.holds_up_drain(*id)).collect();
        let (controller, world) = self.policy.planner(&self.cluster, &self.plan_so_far, self.now);
        let (id, why) = left
            .into_iter()
            .find_map(|id| Some((id, controller.drain_holdup(&world, id)?)))?;
        let node = self.cluster.name(self.cluster.alloc(id).node);
        let queued: Vec<NodeId> = self
            .agenda
            .drain_turns
            .iter()
            .flat_map(|it| it.iter().skip(1))
            .copied()
            .collect();
        let behind = match queued.is_empty() {
            true => String::new(),
            false => format!(" It has not begun on {}.", self.cluster.node_names(queued)),
        };
        Some(format!(
            "The drain waits: {} cannot leave {node}, because {why}.{behind}",
            self.cluster.alloc_names(&[id])
        ))
    }

    pub(super) fn force_drain(&mut self, id: NodeId, log: &mut Log) {
        let due = self.draining.get(&id).is_some_and(|deadline| *deadline <= self.now);
        if due && self.policy.controller.forces_drains() {
            self.put_node(id, self.cluster.node(id).node.clone(), NodeStatus::Drained, log);
            log.note(|| {
                let left = count(self.cluster.node(id).allocs.len(), &self.policy.words.alloc);
                format!("The drain of {} reaches its deadline: {left} must go now.", self.cluster.name(id))
            });
        }
    }
}
