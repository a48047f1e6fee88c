//! A sum for each domain of several topology keys. The placed pods add to it, and each node reads its own domains.

use crate::engine::cluster::{Cluster, Domains};
use crate::model::{NodeId, Operand};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct DomainSums {
    /// A pod's terms use very few keys, so a list is quicker than a map.
    by_key: Vec<KeySums>,
    matches: i64,
}

#[derive(Clone)]
struct KeySums {
    domains: Rc<Domains>,
    /// The sum for each domain, by its number.
    sums: Vec<i64>,
}

impl DomainSums {
    /// Adds the weight of a matching term to the domain of a pod's node. `change` is 1 for a pod that has started, and
    /// −1 for one that has stopped. A node that lacks the key is in no domain, so its pods do not count.
    pub(super) fn add(&mut self, cluster: &Cluster, key: &Operand, node: NodeId, weight: i64, change: i64) {
        let known = self.by_key.iter().position(|sums| sums.domains.key == *key);
        let position = known.unwrap_or_else(|| {
            let domains = cluster.domains(key);
            self.by_key.push(KeySums { sums: vec![0; domains.count()], domains });
            self.by_key.len() - 1
        });
        let KeySums { domains, sums } = &mut self.by_key[position];
        if let Some(domain) = domains.of(node) {
            sums[domain] += weight * change;
            self.matches += change;
        }
    }

    /// Returns how many matches count, in all domains together. Weights of opposite signs do not cancel here.
    pub(super) fn matches(&self) -> i64 {
        self.matches
    }

    /// Returns the sum in the node's domain for one key.
    pub(super) fn for_key(&self, key: &Operand, node: NodeId) -> i64 {
        let sums = self.by_key.iter().find(|sums| sums.domains.key == *key);
        sums.map_or(0, |sums| sums.at(node))
    }

    /// Returns the total over all of the node's domains.
    pub(super) fn total(&self, node: NodeId) -> i64 {
        self.by_key.iter().map(|sums| sums.at(node)).sum()
    }
}

impl KeySums {
    fn at(&self, node: NodeId) -> i64 {
        self.domains.of(node).map_or(0, |domain| self.sums[domain])
    }
}
