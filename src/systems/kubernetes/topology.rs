//! Domains: the sets of nodes that share a value of a label.

use crate::cluster::Cluster;
use crate::domain::{Node, NodeId, NodeStatus, Operand};
use std::{collections::BTreeMap, rc::Rc};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";

/// The domains of one label, numbered from 0.
pub struct Domains {
    pub key: Operand,
    of: Vec<Option<u32>>,
    /// For each domain, its first node, and whether any of its nodes takes work.
    members: Vec<(NodeId, bool)>,
}

impl Domains {
    fn new(cluster: &Cluster, key: &Operand) -> Self {
        let mut numbers: BTreeMap<&str, u32> = BTreeMap::new();
        let mut members: Vec<(NodeId, bool)> = Vec::new();
        let number = |id| {
            let state = cluster.node(id);
            let number = *numbers.entry(key.on(&state.node)?).or_insert_with(|| {
                members.push((id, false));
                members.len() as u32 - 1
            });
            members[number as usize].1 |= state.status == NodeStatus::Up;
            Some(number)
        };
        Self { key: key.clone(), of: cluster.node_ids().map(number).collect(), members }
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    pub fn of(&self, node: NodeId) -> Option<usize> {
        self.of[node.index()].map(|domain| domain as usize)
    }

    pub fn first_node(&self, domain: usize) -> NodeId {
        self.members[domain].0
    }

    pub fn takes_work(&self, domain: usize) -> bool {
        self.members[domain].1
    }
}

pub fn label_name(key: &Operand) -> String {
    match key {
        Operand::Meta(key) => key.clone(),
        other => other.to_string(),
    }
}

pub fn is_hostname(key: &Operand) -> bool {
    matches!(key, Operand::Meta(key) | Operand::Label(key) if key == HOSTNAME || key == "host")
}

/// `node2` for a hostname, and otherwise as in `zone a`.
pub fn domain_name(key: &Operand, node: &Node) -> String {
    if is_hostname(key) {
        return node.name.clone();
    }
    let label = label_name(key);
    format!("{} {}", label.rsplit('/').next().unwrap_or_default(), key.on(node).unwrap_or_default())
}

/// The domains of each label that has been asked about, for as long as the nodes stay the same.
#[derive(Clone, Default)]
pub struct Topology {
    epoch: u64,
    known: BTreeMap<Operand, Rc<Domains>>,
}

impl Topology {
    pub fn domains(&mut self, cluster: &Cluster, key: &Operand) -> Rc<Domains> {
        if std::mem::replace(&mut self.epoch, cluster.epoch()) != cluster.epoch() {
            self.known.clear();
        }
        self.known.entry(key.clone()).or_insert_with(|| Domains::new(cluster, key).into()).clone()
    }
}

/// A number for each domain of some labels.
#[derive(Clone, Default)]
pub struct Sums {
    topology: Topology,
    columns: Vec<(Rc<Domains>, Vec<i64>)>,
}

impl Sums {
    pub fn clear(&mut self) {
        self.columns.clear();
    }

    /// Adds to the node's domain, and says whether it has one.
    pub fn add(&mut self, cluster: &Cluster, key: &Operand, node: NodeId, amount: i64) -> bool {
        let at = self.columns.iter().position(|(domains, _)| domains.key == *key).unwrap_or_else(|| {
            let domains = self.topology.domains(cluster, key);
            self.columns.push((domains.clone(), vec![0; domains.count()]));
            self.columns.len() - 1
        });
        let (domains, sums) = &mut self.columns[at];
        domains.of(node).map(|domain| sums[domain] += amount).is_some()
    }

    pub fn of(&self, key: &Operand, node: NodeId) -> i64 {
        let column = self.columns.iter().find(|(domains, _)| domains.key == *key);
        column.and_then(|(domains, sums)| Some(sums[domains.of(node)?])).unwrap_or(0)
    }

    /// The sum over all of the node's domains.
    pub fn around(&self, node: NodeId) -> i64 {
        self.columns.iter().filter_map(|(domains, sums)| Some(sums[domains.of(node)?])).sum()
    }
}
