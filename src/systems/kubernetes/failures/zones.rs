//! When a failed node gets the taint that evicts its pods.
//!
//! If many nodes go silent together, the fault is more likely in the network than in the nodes. So Kubernetes slows or
//! pauses evictions, zone by zone.

use super::trouble::Trouble;
use crate::engine::cluster::Cluster;
use crate::engine::kernel::Kernel;
use crate::model::{Millis, NodeId, NodeStatus};
use crate::systems::kubernetes::scheduler::region_and_zone;
use std::collections::{BTreeMap, BTreeSet};

/// A node with this label does not count toward the health of its zone.
const EXCLUDED_LABEL: &str = "node.kubernetes.io/exclude-disruption";
/// A zone with fewer nodes down than this is never taken as disrupted in part.
const FEWEST_DOWN: usize = 3;
/// The default of kube-controller-manager's `--unhealthy-zone-threshold`.
const UNHEALTHY_PERCENT: usize = 55;
/// The default of `--large-cluster-size-threshold`, which is applied to each zone.
const LARGEST_SMALL_ZONE: usize = 50;
/// The time from one node to the next, at the default of `--secondary-node-eviction-rate`.
const SLOW_INTERVAL: Millis = Millis::seconds(100);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pace {
    Usual,
    Slow,
    Paused,
}

#[derive(Default)]
struct Zone {
    nodes: usize,
    down: usize,
    /// Its failed nodes that have no taint yet.
    waiting: Vec<NodeId>,
}

impl Zone {
    /// A zone that is wholly down is taken to have really failed, as long as another zone has not.
    fn pace(&self) -> Pace {
        let is_mostly_down = self.down >= FEWEST_DOWN && self.down * 100 >= self.nodes * UNHEALTHY_PERCENT;
        if !is_mostly_down || self.down == self.nodes {
            Pace::Usual
        } else if self.nodes > LARGEST_SMALL_ZONE {
            Pace::Slow
        } else {
            Pace::Paused
        }
    }

    fn describe(&self, name: &str) -> Option<String> {
        let effect = match self.pace() {
            Pace::Usual => return None,
            Pace::Slow => format!("begins to evict on only one more of them every {SLOW_INTERVAL}"),
            Pace::Paused => "evicts from no more of them until fewer are down".into(),
        };
        let place = if name.is_empty() {
            String::new()
        } else {
            format!(" of zone {name}")
        };
        Some(format!(
            "{} of the {} nodes{place} are down. From {UNHEALTHY_PERCENT}% on, Kubernetes suspects the network, and {effect}.",
            self.down, self.nodes
        ))
    }
}

/// Decides which failed nodes have the taint that evicts, and adds those whose taint changes to `changed`. Returns a
/// sentence for each place where evictions are held back.
pub(super) fn update_unreachable_taints(
    kernel: &mut Kernel,
    troubled: &mut BTreeMap<NodeId, Trouble>,
    changed: &mut BTreeSet<NodeId>,
) -> Vec<String> {
    kernel.count_work(troubled.len() as u64);
    let down = troubled.values().filter(|trouble| trouble.is_down).count();
    if down == 0 {
        return Vec::new();
    }
    if is_every_node_down(kernel.cluster()) {
        for (node, trouble) in troubled {
            if trouble.unreachable_from.take().is_some() {
                changed.insert(*node);
            }
        }
        return vec![
            "Every node is down. Kubernetes suspects the network, and evicts nothing until one is back.".into(),
        ];
    }

    let waiting = troubled
        .iter()
        .filter(|(_, trouble)| trouble.is_down && trouble.unreachable_from.is_none());
    let waiting: Vec<NodeId> = waiting.map(|(node, _)| *node).collect();
    // With so few nodes down no zone can be disrupted, which saves a pass over all the nodes.
    let counts_nodes = down >= FEWEST_DOWN && !waiting.is_empty();
    if counts_nodes {
        kernel.count_work(kernel.cluster().node_count() as u64);
    }
    let mut sentences = Vec::new();
    for ((_, name), zone) in zones_of(kernel.cluster(), &waiting, counts_nodes) {
        sentences.extend(zone.describe(name));
        let interval = match zone.pace() {
            Pace::Usual => Millis(0),
            Pace::Slow => SLOW_INTERVAL,
            Pace::Paused => continue,
        };
        let mut time = kernel.now();
        for node in zone.waiting {
            if let Some(trouble) = troubled.get_mut(&node) {
                trouble.unreachable_from = Some(time);
            }
            changed.insert(node);
            time = time + interval;
        }
    }
    sentences
}

/// Returns the nodes that count toward the health of their zones.
fn counted_nodes(cluster: &Cluster) -> impl Iterator<Item = NodeId> {
    cluster
        .node_ids()
        .filter(|id| cluster.node(*id).node.meta(EXCLUDED_LABEL).is_none())
}

fn is_every_node_down(cluster: &Cluster) -> bool {
    counted_nodes(cluster).all(|id| cluster.node(id).status == NodeStatus::Down)
}

/// Returns the zones of the `waiting` nodes, by region and name.
fn zones_of<'a>(cluster: &'a Cluster, waiting: &[NodeId], counts_nodes: bool) -> BTreeMap<(&'a str, &'a str), Zone> {
    let zone_of = |id: NodeId| region_and_zone(&cluster.node(id).node);
    let mut zones: BTreeMap<_, Zone> = BTreeMap::new();
    for &id in waiting {
        zones.entry(zone_of(id)).or_default().waiting.push(id);
    }
    if counts_nodes {
        for id in counted_nodes(cluster) {
            if let Some(zone) = zones.get_mut(&zone_of(id)) {
                zone.nodes += 1;
                zone.down += usize::from(cluster.node(id).status == NodeStatus::Down);
            }
        }
    }
    zones
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pace_of_evictions_in_a_zone() {
        let cases = [
            ("two nodes down are too few, whatever their share", 2, 3, Pace::Usual),
            ("half is below the threshold", 3, 6, Pace::Usual),
            ("three of five are past it", 3, 5, Pace::Paused),
            ("exactly 55% is enough", 11, 20, Pace::Paused),
            ("a zone of fifty nodes is still small", 49, 50, Pace::Paused),
            ("a larger zone only slows down", 50, 51, Pace::Slow),
            ("a zone that is wholly down evicts as usual", 5, 5, Pace::Usual),
        ];
        for (rule, down, nodes, pace) in cases {
            assert_eq!(Zone { down, nodes, waiting: Vec::new() }.pace(), pace, "{rule}");
        }
    }
}
