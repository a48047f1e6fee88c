//! The index of the volumes that no claim has, and the search for one that suits a claim.
//!
//! Volumes are listed by their node affinity. A search for one node then looks at its own local disks and at one list
//! for each zone, however many volumes the cluster has.

use super::{Claim, HOSTNAME, Volume};
use crate::model::Node;
use crate::systems::kubernetes::model::Requirements;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Lists of volumes, each sorted by [`sort_key`]. No list is empty.
type Lists = BTreeMap<String, Vec<Rc<Volume>>>;

#[derive(Clone, Debug, Default)]
pub struct FreeVolumes {
    /// The volumes of one node, by its hostname.
    local: Lists,
    /// The other volumes, by the text of their node affinity.
    others: Lists,
}

fn sort_key(volume: &Volume) -> (&str, u64, &str) {
    (&volume.class, volume.bytes, &volume.name)
}

impl FreeVolumes {
    pub(super) const EMPTY: Self = Self { local: BTreeMap::new(), others: BTreeMap::new() };

    /// Adds the volume if it is not listed, and otherwise removes it.
    pub(super) fn toggle(&mut self, volume: &Rc<Volume>) {
        let (lists, key) = match volume.only_host() {
            Some(host) => (&mut self.local, host.to_owned()),
            None => {
                let terms: Vec<String> = volume.affinity.iter().map(|term| format!("({term})")).collect();
                (&mut self.others, terms.concat())
            }
        };
        let list = lists.entry(key.clone()).or_default();
        match list.binary_search_by(|listed| sort_key(listed).cmp(&sort_key(volume))) {
            Ok(position) => drop(list.remove(position)),
            Err(position) => list.insert(position, volume.clone()),
        }
        if list.is_empty() {
            lists.remove(&key);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Volume>> {
        self.local.values().chain(self.others.values()).flatten()
    }

    /// Returns the volume that the scheduler gives to a claim on this node: the smallest that suits it, is within
    /// reach and is not `taken`. It adds the number of values that it compares to `work`.
    pub fn best_on(&self, node: &Node, claim: &Claim, taken: &[&str], work: &mut u64) -> Option<&Rc<Volume>> {
        let mut best: Option<&Rc<Volume>> = None;
        let local = node.meta(HOSTNAME).and_then(|host| self.local.get(host));
        for list in local.into_iter().chain(self.others.values()) {
            let cost = 1 + list[0].affinity.iter().map(Requirements::size).sum::<usize>() as u64;
            *work += cost;
            // The volumes of any list but a local one have the same affinity, so the first stands for all.
            if list[0].only_host().is_none() && !list[0].reaches(node) {
                continue;
            }
            let found = large_enough(list, claim).find(|volume| {
                *work += cost;
                suits(volume, claim) && !taken.contains(&volume.name.as_str()) && volume.reaches(node)
            });
            if let Some(volume) = found
                && best.is_none_or(|best| sort_key(volume) < sort_key(best))
            {
                best = found;
            }
        }
        best
    }

    /// Returns the volume that a claim gets if it does not wait for a pod. Where the volume is does not matter. One
    /// with fewer access modes comes first, and then the smallest.
    pub fn best_anywhere(&self, claim: &Claim, work: &mut u64) -> Option<&Rc<Volume>> {
        let mut best: Option<&Rc<Volume>> = None;
        for list in self.local.values().chain(self.others.values()) {
            *work += 1;
            for volume in large_enough(list, claim) {
                *work += 1;
                if !suits(volume, claim) {
                    continue;
                }
                if best.is_none_or(|best| (volume.modes.len(), sort_key(volume)) < (best.modes.len(), sort_key(best))) {
                    best = Some(volume);
                }
                // The rest of the list is larger, and cannot have fewer modes.
                if volume.modes.len() <= claim.spec.modes.len() {
                    break;
                }
            }
        }
        best
    }
}

/// Returns the volumes of the claim's class that have its size, the smallest first.
fn large_enough<'a>(list: &'a [Rc<Volume>], claim: &Claim) -> impl Iterator<Item = &'a Rc<Volume>> {
    let class = claim.class_name();
    let first = list.partition_point(|volume| sort_key(volume) < (class, claim.spec.bytes, ""));
    list[first..].iter().take_while(move |volume| volume.class == class)
}

fn suits(volume: &Volume, claim: &Claim) -> bool {
    let selector = claim.spec.selector.as_ref();
    volume.can_hold(&claim.spec) && selector.is_none_or(|selector| selector.accept(&volume.labels))
}
