//! The descheduler's own guess at whether a pod would fit a node.
//!
//! It is much simpler than the scheduler's filters. It knows nothing of spread constraints, pod affinity, host ports or
//! volumes, and it reserves no room, so one free place is enough for any number of pods.

use super::pod::{Likeness, RunningPod};
use super::snapshot::Snapshot;
use crate::model::NodeId;
use crate::systems::kubernetes::model::PodTerm;
use std::collections::BTreeMap;

const STANDARD_RESOURCES: [&str; 4] = ["pods", "cpu", "memory", "ephemeral-storage"];

/// Some nodes that pods might move to. It remembers the answer for pods that are alike.
pub struct Destinations {
    nodes: Vec<NodeId>,
    /// The first two nodes that such a pod fits. One of two is always another node than the pod's own.
    fitting: BTreeMap<Likeness, Vec<NodeId>>,
}

impl Destinations {
    pub fn new(nodes: Vec<NodeId>) -> Self {
        Self { nodes, fitting: BTreeMap::new() }
    }

    /// Returns whether the pod fits one of the nodes, other than the one that it is on.
    pub fn can_take(&mut self, snapshot: &Snapshot, pod: RunningPod) -> bool {
        if pod.is_tied_to_its_node() {
            return false;
        }
        let fitting = self.fitting.entry(pod.likeness(snapshot.cluster)).or_insert_with(|| {
            let terms = pod.anti_affinity();
            let fits = |node: &NodeId| has_room(snapshot, pod, *node) && allows(snapshot, pod, &terms, *node);
            snapshot.checking(pod, &self.nodes).filter(fits).take(2).collect()
        });
        fitting.iter().any(|node| *node != pod.alloc.node)
    }
}

/// Returns whether the pod fits the node that it is on. Room is not checked there.
pub fn fits_own_node(snapshot: &Snapshot, pod: RunningPod) -> bool {
    allows(snapshot, pod, &pod.anti_affinity(), pod.alloc.node)
}

fn has_room(snapshot: &Snapshot, pod: RunningPod, node: NodeId) -> bool {
    let extended = pod.manifest.into_iter().flat_map(|pod| pod.extended.keys());
    let mut resources = STANDARD_RESOURCES.into_iter().chain(extended.map(String::as_str));
    resources.all(|resource| {
        let allocatable = snapshot.allocatable(node, resource).unwrap_or(0);
        pod.request(resource) <= allocatable.saturating_sub(snapshot.requested(node, resource))
    })
}

fn allows(snapshot: &Snapshot, pod: RunningPod, terms: &[PodTerm], node: NodeId) -> bool {
    // Only the pods on this very node count, whatever the term's topology key.
    let is_broken = |term: &PodTerm| {
        let mut others = snapshot.pods_on(node).filter(|other| other.id != pod.id);
        term.key.on(snapshot.node(node)).is_some() && others.any(|other| snapshot.selects(pod, &term.peers, other))
    };
    !snapshot.is_cordoned(node)
        && pod.accepts(node, snapshot.node(node))
        && snapshot.tolerates_hard_taints(pod, node)
        && !terms.iter().any(is_broken)
}
