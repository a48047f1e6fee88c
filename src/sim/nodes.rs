//! The actions on nodes: add, fail, recover, cordon and relabel.

use super::{Log, Sim, agenda::Timer};
use crate::engine::cluster::{Alloc, Change};
use crate::engine::controller::{NodeEvent, Trigger};
use crate::engine::pipeline::FilterKind;
use crate::model::{AllocId, Millis, Node, NodeId, NodeStatus};
use crate::problem::Problem;
use crate::record::list;
use crate::scenario::{Relabel, Selector};
use crate::script::check_node_bytes;
use std::rc::Rc;

const DRAIN_DEADLINE: Millis = Millis::seconds(3600);

impl Sim {
    pub(super) fn known_node(&self, name: &str) -> Result<NodeId, Problem> {
        let known = || self.cluster.node_ids().map(|node| self.cluster.name(node));
        self.cluster
            .node_named(name)
            .ok_or_else(|| Problem::unknown("node", name, known()))
    }

    pub(super) fn select(&self, selector: &Selector) -> Result<Vec<NodeId>, Problem> {
        match selector {
            Selector::Names(names) if !names.is_empty() => names
                .iter()
                .enumerate()
                .map(|(at, name)| self.known_node(name).map_err(|it| it.within(at)))
                .collect(),
            Selector::Labels(labels) if !labels.is_empty() => {
                let has = |node: &Node| labels.iter().all(|(key, value)| node.label(key) == Some(value));
                let nodes: Vec<NodeId> = self
                    .cluster
                    .node_ids()
                    .filter(|id| has(&self.cluster.node(*id).node))
                    .collect();
                let wanted = || list(labels.iter().map(|(key, value)| format!("`{key}: {value}`")));
                if nodes.is_empty() {
                    Err(Problem::new(format!("no node has {}", wanted())))
                } else {
                    Ok(nodes)
                }
            }
            _ => Err(Problem::new("name at least one node, or a label such as {rack: a}")),
        }
    }

    pub(super) fn put_nodes(&mut self, nodes: &[(Rc<Node>, NodeStatus)], log: &mut Log) -> Vec<NodeId> {
        let put = nodes.iter().map(|(node, status)| {
            let id = self
                .cluster
                .node_named(&node.name)
                .unwrap_or(NodeId::at(self.cluster.node_ids().len()));
            self.put_node(id, node.clone(), *status, log);
            id
        });
        put.collect()
    }

    pub(super) fn put_node(&mut self, id: NodeId, node: Rc<Node>, status: NodeStatus, log: &mut Log) {
        self.work += super::TURN;
        self.change(Change::Node(id, node, status), log);
        if status != NodeStatus::Draining {
            self.draining.remove(&id);
        } else if !self.draining.contains_key(&id) {
            self.draining.insert(id, self.now + DRAIN_DEADLINE);
            self.agenda.set_timer(self.now + DRAIN_DEADLINE, Timer::DrainDeadline(id));
        }
        if !status.keeps_work() {
            for alloc in self.cluster.node(id).allocs.clone() {
                if status == NodeStatus::Drained && self.cluster.came_after_drain(alloc) {
                    continue;
                }
                self.trigger(self.cluster.alloc(alloc).job, Trigger::Hosts(1, NodeEvent::reaching(status)));
            }
        }
    }

    /// A node of a name that is known takes that one's place.
    pub(super) fn add_quietly(&mut self, nodes: &[(Rc<Node>, NodeStatus)], log: &mut Log) {
        self.policy
            .unhonoured_nodes(nodes.iter().map(|(node, _)| &**node))
            .for_each(|warning| log.warn(warning));
        let nodes = self.put_nodes(nodes, log);
        self.nodes_changed(&nodes, NodeEvent::Joined);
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
        let mut changed = Vec::new();
        for &id in &nodes {
            let state = self.cluster.node(id);
            // Only a recovery brings a node nearer to service.
            if status == NodeStatus::Up || (state.status as u8) < status as u8 {
                changed.extend((state.status != status).then_some(id));
                self.put_node(id, state.node.clone(), status, log);
            }
        }
        self.nodes_changed(&changed, NodeEvent::reaching(status));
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

    pub(super) fn relabel(&mut self, relabel: &Relabel, log: &mut Log) -> Result<(), Problem> {
        let nodes = self.select(&relabel.nodes).map_err(|problem| problem.within("nodes"))?;
        let mut bytes = 0;
        let mut changed = Vec::new();
        for &id in &nodes {
            let state = self.cluster.node(id);
            let mut node = (*state.node).clone();
            let labels = Rc::make_mut(&mut node.labels);
            labels.retain(|key, _| !relabel.remove.contains(key));
            labels.extend(relabel.labels.clone());
            changed.extend((node.labels != state.node.labels).then_some(id));
            bytes += node.approximate_bytes();
            check_node_bytes(bytes)?;
            self.work += node.approximate_bytes() as u64 / 8;
            self.put_node(id, node.into(), state.status, log);
        }
        let breaches = self.mark_breaches(&nodes, log);
        self.nodes_changed(&changed, NodeEvent::Relabelled);
        log.action(|| {
            let set = relabel
                .labels
                .iter()
                .map(|(key, value)| format!("{key} is now \"{value}\""));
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
        self.start_plan();
        let mut allocs: Vec<AllocId> = nodes.iter().flat_map(|id| self.cluster.node(*id).allocs.clone()).collect();
        allocs.retain(|&id| {
            let in_breach = !self.world().still_passes(id, FilterKind::Scope..=FilterKind::Rules);
            if in_breach != self.cluster.alloc(id).in_breach {
                self.change(Change::Alloc(id, Alloc { in_breach, ..self.cluster.alloc(id).clone() }), log);
            }
            in_breach
        });
        allocs
    }
}
