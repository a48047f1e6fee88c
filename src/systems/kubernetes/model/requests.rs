//! Amounts as kube-scheduler counts them.
//!
//! The neutral model counts memory and disk in whole MiB. kube-scheduler counts bytes, and its scores assume a small
//! request for each container that gives none. Each node's store holds the difference that this makes for its pods.

use super::Pod;
use crate::engine::cluster::{Alloc, NodeState};
use crate::model::{GroupSpec, MEBIBYTE, Resources, Store, StoredState};

/// CPU in millicores, and memory and disk in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    pub cpu: u64,
    pub memory: u64,
    pub disk: u64,
    /// The CPU, with a default added for each container that requests none. Only scores use it.
    pub padded_cpu: u64,
    /// The memory, padded in the same way.
    pub padded_memory: u64,
}

impl Requests {
    /// Combines two amounts, field by field.
    #[must_use]
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            cpu: combine(self.cpu, other.cpu),
            memory: combine(self.memory, other.memory),
            disk: combine(self.disk, other.disk),
            padded_cpu: combine(self.padded_cpu, other.padded_cpu),
            padded_memory: combine(self.padded_memory, other.padded_memory),
        }
    }

    /// Returns the amounts with memory and disk rounded up to whole MiB.
    pub fn rounded(self) -> Resources {
        Resources {
            cpu: self.cpu,
            memory: self.memory.div_ceil(MEBIBYTE),
            disk: self.disk.div_ceil(MEBIBYTE),
        }
    }
}

impl From<Resources> for Requests {
    fn from(resources: Resources) -> Self {
        let memory = resources.memory.saturating_mul(MEBIBYTE);
        Self {
            cpu: resources.cpu,
            memory,
            disk: resources.disk.saturating_mul(MEBIBYTE),
            padded_cpu: resources.cpu,
            padded_memory: memory,
        }
    }
}

impl Pod {
    /// Returns what the pod requests when it takes `ask`. A pod that was found running may have another size than its
    /// manifest gives, and then only the rounded size is known.
    pub fn requests_for(&self, ask: Resources) -> Requests {
        if self.requests.rounded() == ask {
            self.requests
        } else {
            ask.into()
        }
    }
}

impl GroupSpec {
    /// Returns what an allocation of the group requests when it takes `ask`.
    pub fn requests(&self, ask: Resources) -> Requests {
        match self.pod() {
            Some(pod) => pod.requests_for(ask),
            None => ask.into(),
        }
    }
}

impl Alloc {
    /// Returns what the allocation requests on its node.
    pub fn requests(&self) -> Requests {
        self.spec.requests(self.ask)
    }
}

impl NodeState {
    /// Returns the sum of the requests on the node.
    pub fn requested(&self) -> Requests {
        let rounded = Requests::from(self.used);
        match self.store.get::<RequestAdjustment>() {
            Some(adjustment) => rounded.zip(adjustment.0, u64::wrapping_add),
            None => rounded,
        }
    }

    /// Returns what the node offers to pods.
    pub fn offered(&self) -> Requests {
        let rounded = Requests::from(self.node.capacity);
        if self.node.allocatable.is_empty() {
            return rounded;
        }
        // An exact amount is out of date if the scenario has since given the node another capacity in MiB.
        let exact = |name: &str, rounded_bytes: u64| match self.node.allocatable.get(name) {
            Some(bytes) if bytes / MEBIBYTE == rounded_bytes / MEBIBYTE => *bytes,
            _ => rounded_bytes,
        };
        let memory = exact("memory", rounded.memory);
        let disk = exact("ephemeral-storage", rounded.disk);
        Requests { memory, padded_memory: memory, disk, ..rounded }
    }
}

/// The exact requests of some pods, minus their rounded ones. A field may be below zero, so the arithmetic wraps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RequestAdjustment(Requests);

impl RequestAdjustment {
    pub(super) fn of(pod: &Pod, ask: Resources) -> Self {
        Self(pod.requests_for(ask).zip(ask.into(), u64::wrapping_sub))
    }

    pub(super) fn negated(self) -> Self {
        Self(Requests::default().zip(self.0, u64::wrapping_sub))
    }

    pub(super) fn add_to(self, node_store: &mut Store) {
        if !self.is_empty() {
            node_store.edit::<Self>(self);
        }
    }
}

impl StoredState for RequestAdjustment {
    /// An edit is an amount to add.
    type Edit = Self;

    fn apply(&mut self, amount: Self) -> Self {
        self.0 = self.0.zip(amount.0, u64::wrapping_add);
        amount.negated()
    }

    fn is_empty(&self) -> bool {
        self.0 == Requests::default()
    }
}
