//! The actions on nodes: add, fail, recover, drain, cordon and relabel.

use super::{Log, Sim, agenda::Timer, script::check_node_bytes};
use crate::cluster::{Alloc, Change};
use crate::domain::{AllocId, Millis, Node, NodeId, NodeStatus};
use crate::place::Concern;
use crate::problem::Problem;
use crate::record::{count, list};
use crate::scenario::{Relabel, Selector};
use std::{collections::VecDeque, rc::Rc};

const DRAIN_DEADLINE: Millis = Millis::seconds(3600);

impl Sim {
    pub(super) fn known_node(&self, name: &str) -> Result<NodeId, Problem> {
        let known = || self.cluster.node_ids().map(|node| self.cluster.name(node));
        self.cluster.node_named(name).ok_or_else(|| Problem::unknown("node", name, known()))
    }

    fn select(&self, selector: &Selector) -> Result<Vec<NodeId>, Problem> {
        match selector {
            Selector::Names(names) if !names.is_empty() => {
                names.iter().enumerate().map(|(at, name)| self.known_node(name).map_err(|it| it.within(at))).collect()
            }
            Selector::Labels(labels) if !labels.is_empty() => {
                let has = |node: &Node| labels.iter().all(|(key, value)| node.label(key) == Some(value));
                let nodes: Vec<NodeId> =
                    self.cluster.node_ids().filter(|id| has(&self.cluster.node(*id).node)).collect();
                let wanted = || list(labels.iter().map(|(key, value)| format!("`{key}: {value}`")));
                if nodes.is_empty() { Err(Problem::new(format!("no node has {}", wanted()))) } else { Ok(nodes) }
            }
            _ => Err(Problem::new("name at least one node, or a label such as {rack: a}")),
        }
    }

    pub(super) fn put_nodes(&mut self, nodes: &[(Rc<Node>, NodeStatus)], log: &mut Log) {
        for (node, status) in nodes {
            let id = self.cluster.node_named(&node.name).unwrap_or(NodeId::at(self.cluster.node_ids().len()));
            self.put_node(id, node.clone(), *status, log);
        }
    }

    fn put_node(&mut self, id: NodeId, node: Rc<Node>, status: NodeStatus, log: &mut Log) {
        self.work += super::TURN;
        self.change(Change::Node(id, node, status), log);
        if status != NodeStatus::Draining {
            self.draining.remove(&id);
        } else if !self.draining.contains_key(&id) {
            self.draining.insert(id, self.now + DRAIN_DEADLINE);
            self.agenda.set_timer(self.now + DRAIN_DEADLINE, Timer::DrainDeadline(id));
        }
        if !status.keeps_work() {
            for alloc in &self.cluster.node(id).allocs {
                self.agenda.enqueue(&self.cluster, self.cluster.alloc(*alloc).job);
            }
        }
    }

    /// Has the jobs evaluated that a change of nodes may concern: those for every node, and those that wait.
    pub(super) fn nodes_changed(&mut self) {
        self.every_node_jobs.iter().for_each(|job| self.agenda.enqueue(&self.cluster, *job));
        self.agenda.wake_blocked(&self.cluster);
    }

    /// A node of a name that is known takes that one's place.
    pub(super) fn add_quietly(&mut self, nodes: &[(Rc<Node>, NodeStatus)], log: &mut Log) {
        self.policy.unhonoured_nodes(nodes.iter().map(|(node, _)| &**node)).for_each(|warning| log.warn(warning));
        self.put_nodes(nodes, log);
        self.nodes_changed();
    }

    pub(super) fn add(&mut self, nodes: &[(Rc<Node>, NodeStatus)], log: &mut Log) {
        self.add_quietly(nodes, log);
        log.action(|| match nodes {
            [] => "Add no nodes.".into(),
            nodes => format!("Add {}.", list(nodes.iter().map(|(node, _)| &node.name))),
        });
    }

    pub(super) fn set_status(&mut self, selector: &Selector, status: NodeStatus, log: &mut Log) -> Result<(), Problem> {
        let nodes = self.select(selector)?;
        for &id in &nodes {
            let state = self.cluster.node(id);
            // Only a recovery brings a node nearer to service.
            if status == NodeStatus::Up || (state.status as u8) < status as u8 {
                self.put_node(id, state.node.clone(), status, log);
            }
        }
        self.nodes_changed();
        log.action(|| {
            let names = self.cluster.node_names(nodes);
            match status {
                NodeStatus::Up => format!("Return {names} to service."),
                NodeStatus::Cordoned => format!("Cordon {names}: what runs there stays, and nothing new may land."),
                NodeStatus::Draining | NodeStatus::Drained => format!("Drain {names}."),
                NodeStatus::Down => format!("Fail {names}."),
            }
        });
        Ok(())
    }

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
        self.nodes_changed();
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

    /// Whether a drain of its node waits for it to go.
    fn holds_up_drain(&self, id: AllocId) -> bool {
        !self.every_node_jobs.contains(&self.cluster.alloc(id).job) && !self.cluster.came_after_drain(id)
    }

    pub(super) fn relabel(&mut self, relabel: &Relabel, log: &mut Log) -> Result<(), Problem> {
        let nodes = self.select(&relabel.nodes).map_err(|problem| problem.within("nodes"))?;
        let mut bytes = 0;
        for &id in &nodes {
            let state = self.cluster.node(id);
            let mut node = (*state.node).clone();
            let labels = Rc::make_mut(&mut node.labels);
            labels.retain(|key, _| !relabel.remove.contains(key));
            labels.extend(relabel.labels.clone());
            bytes += node.bulk();
            check_node_bytes(bytes)?;
            self.work += node.bulk() as u64 / 8;
            self.put_node(id, node.into(), state.status, log);
        }
        let breaches = self.mark_breaches(&nodes, log);
        self.nodes_changed();
        log.action(|| {
            let set = relabel.labels.iter().map(|(key, value)| format!("{key} is now \"{value}\""));
            let changes = list(set.chain(relabel.remove.iter().map(|key| format!("{key} is gone"))));
            let breaches = match breaches.len() {
                0 => String::new(),
                _ => format!(" That puts {} in breach of a rule.", self.cluster.alloc_names(&breaches)),
            };
            format!("Relabel {}: {changes}.{breaches}", self.cluster.node_names(nodes))
        });
        Ok(())
    }

    /// Marks the allocations on these nodes whose job's rules the node does not meet, and returns them.
    pub(super) fn mark_breaches(&mut self, nodes: &[NodeId], log: &mut Log) -> Vec<AllocId> {
        self.open_ledger();
        let mut allocs: Vec<AllocId> = nodes.iter().flat_map(|id| self.cluster.node(*id).allocs.clone()).collect();
        allocs.retain(|&id| {
            let in_breach = !self.world().still_passes(id, Concern::Scope..=Concern::Rules);
            if in_breach != self.cluster.alloc(id).in_breach {
                self.change(Change::Alloc(id, Alloc { in_breach, ..self.cluster.alloc(id).clone() }), log);
            }
            in_breach
        });
        allocs
    }

    /// Ends the drain of each node that has nothing left to wait for. Says whether any drain moved on.
    pub(super) fn finish_drains(&mut self, log: &mut Log) -> bool {
        self.work += self.draining.len() as u64;
        let last = |alloc: &AllocId| !self.holds_up_drain(*alloc);
        let done: Vec<NodeId> =
            self.draining.keys().copied().filter(|node| self.cluster.node(*node).allocs.iter().all(last)).collect();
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
        let (controller, world) = self.policy.planner(&self.cluster, &self.ledger, self.now);
        let (id, why) = left.into_iter().find_map(|id| Some((id, controller.drain_holdup(&world, id)?)))?;
        let node = self.cluster.name(self.cluster.alloc(id).node);
        let queued: Vec<NodeId> = self.agenda.drain_turns.iter().flat_map(|it| it.iter().skip(1)).copied().collect();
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
