//! A cache of facts that depend only on the nodes' descriptions and statuses. It is emptied at each new epoch.

use super::{Cluster, Domains};
use crate::model::Operand;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Default)]
pub(super) struct NodeCache {
    domains: RefCell<BTreeMap<Operand, Rc<Domains>>>,
    /// At most one value of each type.
    derived: RefCell<Vec<Rc<dyn Any>>>,
}

impl NodeCache {
    pub(super) fn clear(&mut self) {
        self.domains.get_mut().clear();
        self.derived.get_mut().clear();
    }
}

/// Prints nothing of the contents, so that two equal clusters print the same whatever they have been asked.
impl fmt::Debug for NodeCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Cluster {
    /// Returns the domains of a label or an attribute.
    pub fn domains(&self, key: &Operand) -> Rc<Domains> {
        let mut cached = self.node_cache.domains.borrow_mut();
        if let Some(domains) = cached.get(key) {
            return domains.clone();
        }
        let domains = Rc::new(Domains::new(self, key));
        cached.insert(key.clone(), domains.clone());
        domains
    }

    /// Returns a fact about the nodes, and calls `compute` only if the nodes have changed since it was last asked for.
    ///
    /// The cache knows a fact by its type, so give each fact a type of its own. `compute` must not look at allocations.
    pub fn derived<T: Any>(&self, compute: impl FnOnce(&Self) -> T) -> Rc<T> {
        let cached = self.node_cache.derived.borrow().iter().find(|fact| fact.is::<T>()).cloned();
        if let Some(fact) = cached.and_then(|fact| fact.downcast().ok()) {
            return fact;
        }
        let fact = Rc::new(compute(self));
        self.node_cache.derived.borrow_mut().push(fact.clone());
        fact
    }
}
