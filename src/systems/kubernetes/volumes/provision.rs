//! Decides where a provisioner puts a new disk. A place is a volume's node affinity, and an empty one is anywhere.

use crate::engine::cluster::Cluster;
use crate::engine::kernel::Kernel;
use crate::model::Node;
use crate::record::short_key;
use crate::systems::kubernetes::model::storage::{Claim, Class, DiskKind, HOSTNAME, Replication, ZONE};
use crate::systems::kubernetes::model::{Requirement, Requirements, Test};
use std::collections::BTreeMap;
use std::rc::Rc;

const FNV_OFFSET: u32 = 2_166_136_261;
const FNV_PRIME: u32 = 16_777_619;

/// A zone, as the key and the value of a label.
type Zone = (String, String);

/// The zones of the cluster's nodes, which are found again only when a node has changed.
#[derive(Clone, Default)]
pub(super) struct Zones {
    sorted: Rc<Vec<Zone>>,
    found_at_epoch: Option<u64>,
}

impl Zones {
    /// Returns the place of a disk that is made for a pod on this node.
    pub fn place_near(&mut self, cluster: &Cluster, node: &Node, class: &Class, claim: &Claim) -> Vec<Requirements> {
        match (class.disk_kind(&claim.spec), zone_of(node)) {
            (DiskKind::Shared, _) => Vec::new(),
            (DiskKind::Local, _) => on_node(node),
            (DiskKind::Zonal, Some((key, value))) => self.in_zone(cluster, class, &(key.into(), value.into())),
            (DiskKind::Zonal, None) => class.topologies.clone(),
        }
    }

    /// Returns the place of a disk that is made before any pod has a node, or `None` if there is no place for it.
    pub fn choose_place(&mut self, kernel: &mut Kernel, class: &Class, claim: &Claim) -> Option<Vec<Requirements>> {
        let kind = class.disk_kind(&claim.spec);
        if kind == DiskKind::Local {
            kernel.count_work(kernel.cluster().node_count() as u64);
        }
        let cluster = kernel.cluster();
        match kind {
            DiskKind::Shared => Some(Vec::new()),
            DiskKind::Local => {
                let nodes = cluster.node_ids().map(|id| &*cluster.node(id).node);
                let allowed: Vec<&Node> = nodes.filter(|node| class.admits(node)).collect();
                pick_by_name(&allowed, &claim.name).map(|node| on_node(node))
            }
            DiskKind::Zonal => match pick_by_name(&self.allowed(cluster, class), &claim.name) {
                Some(zone) => Some(self.in_zone(cluster, class, zone)),
                None => (cluster.node_count() > 0).then(|| class.topologies.clone()),
            },
        }
    }

    /// Returns the place of a zonal disk. A regional one has a second copy in the next zone.
    fn in_zone(&mut self, cluster: &Cluster, class: &Class, (key, zone): &Zone) -> Vec<Requirements> {
        let mut values = vec![zone.clone()];
        if class.replication == Replication::TwoZones {
            let zones = self.allowed(cluster, class);
            let next = zones.iter().find(|(_, other)| other > zone).or(zones.first());
            values.extend(next.map(|(_, other)| other.clone()).filter(|other| other != zone));
        }
        vec![Requirements(vec![Requirement { key: key.clone(), test: Test::In(values) }])]
    }

    /// Returns the zones that the class lists, whether or not they have nodes. If it lists none, it returns all zones.
    fn allowed(&mut self, cluster: &Cluster, class: &Class) -> Rc<Vec<Zone>> {
        if !class.topologies.is_empty() {
            let listed = class.topologies.iter().flat_map(Requirements::required_values);
            let zones = listed.filter(|(key, _)| short_key(key) == "zone");
            let mut pairs = zones.flat_map(|(key, values)| values.iter().map(|value| (key.as_str(), value.as_str())));
            return sorted(&mut pairs);
        }
        if self.found_at_epoch != Some(cluster.epoch()) {
            self.found_at_epoch = Some(cluster.epoch());
            self.sorted = sorted(&mut cluster.node_ids().filter_map(|id| zone_of(&cluster.node(id).node)));
        }
        self.sorted.clone()
    }
}

/// Returns the distinct zones in order of value.
fn sorted(zones: &mut dyn Iterator<Item = (&str, &str)>) -> Rc<Vec<Zone>> {
    let mut key_by_value: BTreeMap<String, String> = BTreeMap::new();
    for (key, value) in zones {
        if !key_by_value.contains_key(value) {
            key_by_value.insert(value.into(), key.into());
        }
    }
    Rc::new(key_by_value.into_iter().map(|(value, key)| (key, value)).collect())
}

/// Returns the node's zone label: the well-known one, or else any that is called `zone` or ends in `/zone`.
fn zone_of(node: &Node) -> Option<(&str, &str)> {
    let any_zone = || node.labels.iter().find(|(key, _)| short_key(key) == "zone");
    let (key, value) = node.labels.get_key_value(ZONE).or_else(any_zone)?;
    Some((key, value))
}

fn on_node(node: &Node) -> Vec<Requirements> {
    vec![Requirements(vec![Requirement::equal(HOSTNAME, node.meta(HOSTNAME).unwrap_or(&node.name))])]
}

/// Picks as the CSI provisioners do, by a hash of the claim's name. Of a name such as `data-db-2`, only `db` is hashed
/// and the number is added. So the claims of a StatefulSet take the zones in turn, and those of one pod share a zone.
fn pick_by_name<'a, T>(choices: &'a [T], claim: &str) -> Option<&'a T> {
    let name = short_key(claim);
    let numbered = name
        .rsplit_once('-')
        .and_then(|(stem, number)| Some((stem, number.parse().ok()?)));
    let (hashed, number): (&str, u32) = match numbered {
        Some((stem, number)) => (stem.rsplit('-').next().unwrap_or(stem), number),
        None => (name, 0),
    };
    let hash = hashed
        .bytes()
        .fold(FNV_OFFSET, |hash, byte| hash.wrapping_mul(FNV_PRIME) ^ u32::from(byte));
    choices.get(hash.wrapping_add(number).checked_rem(choices.len() as u32)? as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_claims_of_a_stateful_set_take_the_zones_in_turn() {
        let pick = |claim| *pick_by_name(&[0, 1, 2], claim).unwrap();
        let first = pick("data-db-0");
        assert_eq!([pick("data-db-1"), pick("data-db-2")], [(first + 1) % 3, (first + 2) % 3]);
        assert_eq!(pick("shop/logs-db-0"), first);
        assert_eq!(pick_by_name::<u32>(&[], "data"), None);
    }
}
