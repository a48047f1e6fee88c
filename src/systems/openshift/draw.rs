//! The shortlist, and the weights for the draw among it.

use super::{DISTRICT_UIDS, district, facts::load, free_uids, zone};
use crate::domain::NodeId;
use crate::place::{Cx, Narrow, Scorer, Site};
use std::collections::{BTreeMap, BTreeSet};

/// A list this short is not cut.
const SHORT: usize = 4;

/// Sorts by rising load and reverses, so that equal nodes swap their order.
fn fullest_first(cx: &Cx, nodes: &mut [NodeId]) {
    let mut loads: Vec<(f64, NodeId)> = nodes.iter().map(|node| (load(cx, *node), *node)).collect();
    loads.sort_by(|a, b| a.0.total_cmp(&b.0));
    nodes.iter_mut().zip(loads.into_iter().rev()).for_each(|(slot, (_, node))| *slot = node);
}

#[derive(Clone, Default)]
pub struct Shortlist {
    kept: Vec<NodeId>,
    lookup: BTreeSet<NodeId>,
    cut: Option<f64>,
}

impl Narrow for Shortlist {
    fn prepare(&mut self, _: &Cx) -> bool {
        *self = Self::default();
        true
    }

    fn keep(&mut self, cx: &Cx, nodes: &mut Vec<NodeId>) {
        for label in [district, zone] {
            if nodes.iter().any(|node| label(cx, *node).is_some()) {
                nodes.retain(|node| label(cx, *node).is_some());
            }
        }
        if nodes.len() > SHORT {
            fullest_first(cx, nodes);
            let mean = nodes.iter().map(|node| load(cx, *node)).sum::<f64>() / nodes.len() as f64;
            let cut = *self.cut.insert(mean + (1.0 - mean / 100.0));
            let spare = nodes.len() - SHORT.max(nodes.len() / 5);
            nodes.drain(..nodes.iter().take(spare).take_while(|node| load(cx, **node) > cut).count());

            let free = free_uids(cx);
            let uids = |node: &NodeId| district(cx, *node).map_or(1, |district| free[district]);
            let left = nodes.len() as f64;
            let crowded = nodes.iter().filter(|node| uids(node) < DISTRICT_UIDS / 2).count() as f64 / left;
            nodes.sort_by_cached_key(uids);
            nodes.drain(..nodes.len().saturating_sub(SHORT.max((left * (1.0 - crowded).max(0.8)) as usize)));
        }
        self.kept.clone_from(nodes);
    }

    fn evidence(&mut self, _: &Cx, site: Site) -> Option<(f64, String)> {
        self.lookup.extend(self.kept.drain(..));
        let kept = self.lookup.contains(&site.id);
        let cut = self.cut.map_or(format!("{SHORT} or fewer were left, so none was cut for load"), |cut| {
            format!("nodes that report over {cut:.1}% are cut while enough are left")
        });
        Some((u8::from(kept).into(), format!("{}; {cut}", if kept { "still in" } else { "out" })))
    }
}

/// Holds each node's place in the draw, from the fullest.
#[derive(Clone, Default)]
pub struct Weight(BTreeMap<NodeId, usize>);

impl Scorer for Weight {
    fn prepare(&mut self, _: &Cx) -> bool {
        self.0.clear();
        true
    }

    fn survey(&mut self, cx: &Cx, nodes: &[NodeId]) {
        let mut nodes = nodes.to_vec();
        fullest_first(cx, &mut nodes);
        self.0 = nodes.into_iter().zip(0..).collect();
    }

    fn score(&mut self, _: &Cx, site: Site) -> Option<f64> {
        Some(self.0.get(&site.id).map_or(0, |place| self.0.len().div_ceil(2) + place) as f64)
    }

    fn working(&mut self, _: &Cx, site: Site) -> String {
        let Some(place) = self.0.get(&site.id) else { return "it fell out before the draw: 0".into() };
        let (all, weight) = (self.0.len(), self.0.len().div_ceil(2) + place);
        format!(
            "number {} of {all}, from the fullest by its report; only the rank counts\n⌈{all} / 2⌉ + {place} = {weight}",
            place + 1
        )
    }
}
