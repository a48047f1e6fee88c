//! A pod's quality of service class, which follows from its requests and limits of CPU and memory.

use super::{CPU, Containers, MEMORY, Sizes};
use crate::model::GroupSpec;

/// The classes are in the order in which their pods are given up, the first to go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Qos {
    /// The pod has no request or limit of CPU or memory.
    BestEffort,
    Burstable,
    /// Each container has limits of both, and requests that equal them.
    Guaranteed,
}

impl Qos {
    fn of(sizes: &Sizes) -> Self {
        let requests = [CPU, MEMORY].map(|name| sizes.requests.get(name).copied().unwrap_or(0));
        let limits = [CPU, MEMORY].map(|name| sizes.limits.get(name).copied().unwrap_or(0));
        if requests == [0, 0] && limits == [0, 0] {
            Self::BestEffort
        } else if requests == limits && !limits.contains(&0) {
            Self::Guaranteed
        } else {
            Self::Burstable
        }
    }
}

impl Containers {
    pub fn qos(&self) -> Qos {
        // A pod with `resources` of its own is classed by those alone.
        if !self.own.is_empty() {
            return Qos::of(&Sizes { requests: self.totals().requests, limits: self.own.limits.clone() });
        }
        let mut classes = self.list.iter().map(|container| Qos::of(&container.sizes));
        let first = classes.next().unwrap_or(Qos::BestEffort);
        if classes.all(|class| class == first) {
            first
        } else {
            Qos::Burstable
        }
    }
}

impl GroupSpec {
    /// Returns the class of the group's pods.
    pub fn qos(&self) -> Qos {
        self.containers().qos()
    }
}
