//! The labels that pods spread over, and sums over their domains.

use crate::engine::cluster::{Cluster, Domains};
use crate::model::{Node, NodeId, Operand};
use std::rc::Rc;

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";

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

/// A number for each domain of some labels.
#[derive(Clone, Default)]
pub struct Sums {
    columns: Vec<(Rc<Domains>, Vec<i64>)>,
}

impl Sums {
    pub fn clear(&mut self) {
        self.columns.clear();
    }

    /// Adds to the node's domain, and says whether it has one.
    pub fn add(&mut self, cluster: &Cluster, key: &Operand, node: NodeId, amount: i64) -> bool {
        let at = self
            .columns
            .iter()
            .position(|(domains, _)| domains.key == *key)
            .unwrap_or_else(|| {
                let domains = cluster.domains(key);
                self.columns.push((domains.clone(), vec![0; domains.count()]));
                self.columns.len() - 1
            });
        let (domains, sums) = &mut self.columns[at];
        domains.of(node).map(|domain| sums[domain] += amount).is_some()
    }

    pub fn of(&self, key: &Operand, node: NodeId) -> i64 {
        let column = self.columns.iter().find(|(domains, _)| domains.key == *key);
        column
            .and_then(|(domains, sums)| Some(sums[domains.of(node)?]))
            .unwrap_or(0)
    }

    /// The sum over all of the node's domains.
    pub fn around(&self, node: NodeId) -> i64 {
        self.columns
            .iter()
            .filter_map(|(domains, sums)| Some(sums[domains.of(node)?]))
            .sum()
    }
}
