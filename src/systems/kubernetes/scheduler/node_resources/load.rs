//! How full each resource of a node would be with the incoming pod on it. Both resource scores start from this.

use super::{extended_capacity, extended_placed, extended_request, incoming_requests, mebibytes, placed_requests};
use crate::engine::pipeline::{NodeInfo, Shape};
use crate::systems::kubernetes::manifest::Resource;
use crate::systems::kubernetes::model::Requests;
use crate::systems::kubernetes::scheduler::pod;

/// How a container that requests no CPU or no memory is counted.
#[derive(Clone, Copy)]
pub(super) enum MissingRequests {
    AsZero,
    /// It counts as 100m and 200 MiB, so that pods without requests do not all go to one node.
    Padded,
}

/// One resource of a node, with the incoming pod on it.
#[derive(Clone, Copy)]
pub(super) struct Load<'a> {
    resource: &'a Resource,
    /// The weight that the configuration gives the resource.
    pub weight: i64,
    placed: u64,
    incoming: u64,
    /// This is never 0.
    capacity: u64,
}

/// Returns the load of each scored resource. It leaves out a resource that the node lacks, and an extended resource
/// that the pod does not request.
pub(super) fn loads<'a>(
    shape: &Shape<'a>,
    node: NodeInfo<'a>,
    scored: &'a [(Resource, u32)],
    missing: MissingRequests,
) -> impl Iterator<Item = Load<'a>> + Clone + use<'a> {
    let pod = pod(shape);
    let mut incoming = incoming_requests(shape, node);
    // The real score overlooks the incoming pod's own `resources`, though it counts those of the placed pods.
    if let Some((cpu, memory)) = pod.and_then(|pod| pod.by_containers) {
        incoming.padded_cpu = cpu;
        incoming.padded_memory = memory;
    }
    let placed = placed_requests(node);
    let offered = node.state.offered();
    scored.iter().filter_map(move |(resource, weight)| {
        let weight = i64::from(*weight);
        let load_of = |amount: fn(&Requests) -> u64| Load {
            resource,
            weight,
            placed: amount(&placed),
            incoming: amount(&incoming),
            capacity: amount(&offered),
        };
        let load = match (resource, missing) {
            (Resource::Cpu, MissingRequests::AsZero) => load_of(|requests| requests.cpu),
            (Resource::Cpu, MissingRequests::Padded) => load_of(|requests| requests.padded_cpu),
            (Resource::Memory, MissingRequests::AsZero) => load_of(|requests| requests.memory),
            (Resource::Memory, MissingRequests::Padded) => load_of(|requests| requests.padded_memory),
            (Resource::Disk, _) => load_of(|requests| requests.disk),
            (Resource::Extended(name), _) => {
                let incoming = extended_request(pod, name);
                if incoming == 0 {
                    return None;
                }
                let capacity = extended_capacity(node.spec(), name);
                Load { resource, weight, placed: extended_placed(node, name), incoming, capacity }
            }
        };
        (load.capacity > 0).then_some(load)
    })
}

impl<'a> Load<'a> {
    /// Returns what is requested with the pod in place. Padding can make that more than the node has, so it is capped.
    fn used(self) -> u64 {
        self.placed.saturating_add(self.incoming).min(self.capacity)
    }

    pub fn share_used(self) -> f64 {
        self.used() as f64 / self.capacity as f64
    }

    pub fn percent_used(self) -> i64 {
        self.as_percent(self.used())
    }

    /// This is not always 100 minus the percent used, because both are rounded down.
    pub fn percent_free(self) -> i64 {
        self.as_percent(self.capacity - self.used())
    }

    fn as_percent(self, amount: u64) -> i64 {
        // Dividing in 128 bits is slow, so it is done only where 64 would overflow.
        match amount.checked_mul(100) {
            Some(product) => (product / self.capacity) as i64,
            None => (u128::from(amount) * 100 / u128::from(self.capacity)) as i64,
        }
    }

    pub fn name(self) -> &'a str {
        match self.resource {
            Resource::Cpu => "CPU",
            Resource::Memory => "memory",
            Resource::Disk => "storage",
            Resource::Extended(name) => name,
        }
    }

    /// Writes what is used as a sum, for a formula.
    pub fn used_text(self) -> String {
        let sum = format!("{} + {}", self.show(self.placed), self.show(self.incoming));
        if self.placed.saturating_add(self.incoming) > self.capacity {
            format!("min({}, {sum})", self.capacity_text())
        } else {
            format!("({sum})")
        }
    }

    pub fn capacity_text(self) -> String {
        self.show(self.capacity)
    }

    fn show(self, amount: u64) -> String {
        match self.resource {
            Resource::Memory | Resource::Disk => mebibytes(amount),
            Resource::Cpu | Resource::Extended(_) => amount.to_string(),
        }
    }
}
