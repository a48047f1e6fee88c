//! The cluster as one pass sees it, and the meter of the pass's work.
//!
//! Once the work is past the limit, the lists of nodes and pods end early. The pass then comes to a quick end, and the
//! run is refused.

use super::pod::RunningPod;
use crate::engine::cluster::Cluster;
use crate::engine::kernel::Kernel;
use crate::engine::pipeline::NODE_CHECK_COST;
use crate::limits;
use crate::model::{Millis, Node, NodeId, NodeStatus, Operand};
use crate::systems::kubernetes::model::{Peers, Requirements, Taint, TaintEffect};
use crate::systems::kubernetes::scheduler::{extended_capacity, slots_of};
use std::cell::Cell;
use std::collections::BTreeMap;

/// Pods by their node's value of a label. No list is empty.
pub type PodsByDomain<'a> = BTreeMap<String, Vec<RunningPod<'a>>>;

pub struct Snapshot<'a> {
    pub cluster: &'a Cluster,
    pub now: Millis,
    /// The ready nodes that the policy selects, cordoned ones included.
    pub nodes: Vec<NodeId>,
    /// For each node of the cluster, whether it is among `nodes`.
    is_selected: Vec<bool>,
    work: Cell<u64>,
    most_work: u64,
}

impl<'a> Snapshot<'a> {
    pub fn new(kernel: &'a Kernel, node_selector: &Requirements) -> Self {
        let cluster = kernel.cluster();
        let mut snapshot = Self {
            cluster,
            now: kernel.now(),
            nodes: Vec::new(),
            is_selected: vec![false; cluster.node_table_len()],
            work: Cell::new(0),
            most_work: limits::WORK.saturating_sub(kernel.work()),
        };
        snapshot.nodes = snapshot.ready_nodes(node_selector);
        for node in &snapshot.nodes {
            snapshot.is_selected[node.index()] = true;
        }
        snapshot
    }

    /// Counts the work of one check that compares so many values. Returns whether the pass may go on.
    pub fn spend(&self, values: usize) -> bool {
        self.work.set(self.work.get() + NODE_CHECK_COST + values as u64);
        self.work.get() <= self.most_work
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// Returns the nodes of the whole cluster that are ready and match the selector.
    pub fn ready_nodes(&self, selector: &Requirements) -> Vec<NodeId> {
        let is_wanted = |id: &NodeId| {
            let state = self.cluster.node(*id);
            state.status != NodeStatus::Down && selector.0.iter().all(|requirement| requirement.holds(&state.node))
        };
        let nodes = self.cluster.node_ids().take_while(|_| self.spend(selector.size()));
        nodes.filter(is_wanted).collect()
    }

    pub fn node(&self, id: NodeId) -> &'a Node {
        &self.cluster.node(id).node
    }

    pub fn is_cordoned(&self, node: NodeId) -> bool {
        self.cluster.node(node).status != NodeStatus::Up
    }

    /// Returns the taints of a ready node. A cordon brings one of its own.
    pub fn taints(&self, node: NodeId) -> impl Iterator<Item = Taint<'a>> + use<'a> {
        let listed = self.node(node).taints.iter().filter_map(|text| Taint::parse(text));
        let needs_cordon = self.is_cordoned(node) && !listed.clone().any(|taint| taint == Taint::CORDONED);
        listed.chain(needs_cordon.then_some(Taint::CORDONED))
    }

    /// Returns whether the pod tolerates the node's `NoSchedule` and `NoExecute` taints.
    pub fn tolerates_hard_taints(&self, pod: RunningPod, node: NodeId) -> bool {
        self.taints(node)
            .all(|taint| taint.effect == TaintEffect::PreferNoSchedule || pod.tolerates(taint))
    }

    /// Goes through some nodes, and counts the work of checking the pod's rules on each.
    pub fn checking(&self, pod: RunningPod, nodes: &[NodeId]) -> impl Iterator<Item = NodeId> {
        let nodes = nodes.iter().copied();
        nodes.take_while(move |node| self.spend(pod.matching_cost(self.node(*node)) as usize))
    }

    /// Returns the pods on a node, from the oldest to the newest.
    pub fn pods_on(&self, node: NodeId) -> impl Iterator<Item = RunningPod<'a>> {
        self.spend(0);
        let ids = self.cluster.node(node).allocs.iter().take_while(|_| self.spend(0));
        ids.map(|id| RunningPod::new(self.cluster, *id))
    }

    /// Returns the pods on all the selected nodes.
    pub fn pods(&self) -> impl Iterator<Item = RunningPod<'a>> {
        self.nodes.iter().flat_map(|node| self.pods_on(*node))
    }

    /// Returns whether a rule of the pod, with these peers, selects the other pod.
    pub fn selects(&self, pod: RunningPod, peers: &Peers, other: RunningPod) -> bool {
        let size = match peers {
            Peers::Labelled(selector) => {
                selector.labels.size() + selector.namespaces.len() + selector.same.len() + selector.different.len()
            }
            _ => 0,
        };
        self.spend(size) && pod.identity().selects(self.cluster, peers, other.identity())
    }

    /// Returns the pods on the selected nodes that a rule of the pod selects. The pod itself may be among them.
    pub fn peers_of(&self, pod: RunningPod, peers: &Peers) -> Vec<RunningPod<'a>> {
        let groups = pod.identity().candidate_groups(self.cluster, peers);
        let groups = groups.into_iter().take_while(|_| self.spend(0));
        groups
            .flat_map(|group| self.cluster.group(group).running())
            .map(|id| RunningPod::new(self.cluster, id))
            .filter(|other| self.selects(pod, peers, *other) && self.is_selected[other.alloc.node.index()])
            .collect()
    }

    /// Sorts pods by their node's value of a label. Those on a node that lacks it are left out.
    pub fn by_domain(&self, key: &Operand, pods: &[RunningPod<'a>]) -> PodsByDomain<'a> {
        let mut domains = PodsByDomain::new();
        for &pod in pods {
            if let Some(value) = key.on(self.node(pod.alloc.node)) {
                domains.entry(value.into()).or_default().push(pod);
            }
        }
        domains
    }

    /// Returns what the node offers of a resource, or `None` if it does not have that resource at all.
    pub fn allocatable(&self, node: NodeId, resource: &str) -> Option<u64> {
        let state = self.cluster.node(node);
        match resource {
            "cpu" => Some(state.offered().cpu),
            "memory" => Some(state.offered().memory),
            "ephemeral-storage" => Some(state.offered().disk),
            "pods" => Some(slots_of(&state.node).into()),
            _ => Some(extended_capacity(&state.node, resource))
                .filter(|amount| *amount > 0 || state.node.allocatable.contains_key(resource)),
        }
    }

    /// Returns what all the pods on the node request of a resource. Evicted pods still count.
    pub fn requested(&self, node: NodeId, resource: &str) -> u64 {
        let state = self.cluster.node(node);
        match resource {
            "cpu" => state.requested().cpu,
            "memory" => state.requested().memory,
            "ephemeral-storage" => state.requested().disk,
            "pods" => state.allocs.len() as u64,
            _ => self
                .pods_on(node)
                .map(|pod| pod.request(resource))
                .fold(0, u64::saturating_add),
        }
    }

    /// Returns how long ago the pod started, in whole seconds.
    pub fn age(&self, pod: RunningPod) -> u64 {
        self.now.0.saturating_sub(pod.alloc.started.0) / Millis::seconds(1).0
    }
}
