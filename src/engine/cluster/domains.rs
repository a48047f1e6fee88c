//! Domains: the sets of nodes that share a value of a label or an attribute.

use super::Cluster;
use crate::model::{NodeId, NodeStatus, Operand};
use std::{cell::RefCell, collections::BTreeMap, fmt, rc::Rc};

/// The domains of one key, numbered from 0 in the order of their first nodes.
pub struct Domains {
    pub key: Operand,
    of: Vec<Option<u32>>,
    numbers: BTreeMap<String, u32>,
    /// For each domain, its first node, and whether any of its nodes takes work.
    members: Vec<(NodeId, bool)>,
}

impl Domains {
    fn new(cluster: &Cluster, key: &Operand) -> Self {
        let (mut numbers, mut members) = (BTreeMap::new(), Vec::new());
        let number = |id| {
            let state = cluster.node(id);
            let value = key.on(&state.node)?;
            let number = numbers.get(value).copied().unwrap_or_else(|| {
                numbers.insert(value.to_string(), members.len() as u32);
                members.push((id, false));
                members.len() as u32 - 1
            });
            members[number as usize].1 |= state.status == NodeStatus::Up;
            Some(number)
        };
        Self {
            key: key.clone(),
            of: cluster.node_ids().map(number).collect(),
            numbers,
            members,
        }
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// `None` for a node that lacks the key.
    pub fn of(&self, node: NodeId) -> Option<usize> {
        self.of[node.index()].map(|domain| domain as usize)
    }

    pub fn named(&self, value: &str) -> Option<usize> {
        self.numbers.get(value).map(|domain| *domain as usize)
    }

    pub fn first_node(&self, domain: usize) -> NodeId {
        self.members[domain].0
    }

    pub fn takes_work(&self, domain: usize) -> bool {
        self.members[domain].1
    }
}

/// The domains of each key that has been asked about since the nodes last changed.
#[derive(Clone, Default)]
pub(super) struct Atlas(RefCell<BTreeMap<Operand, Rc<Domains>>>);

/// What has been asked is no part of the cluster's state.
impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Cluster {
    pub fn domains(&self, key: &Operand) -> Rc<Domains> {
        let mut known = self.atlas.0.borrow_mut();
        let found = known.get(key).cloned();
        found.unwrap_or_else(|| known.entry(key.clone()).or_insert(Domains::new(self, key).into()).clone())
    }
}
