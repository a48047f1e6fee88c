//! The shortlist, and the weights for the draw among it.

use super::{Areas, DISTRICT_UIDS, facts::load};
use crate::engine::pipeline::{Context, NodeInfo, Preference, Scorer};
use crate::model::NodeId;
use std::collections::BTreeSet;

/// A list this short is not cut.
const SHORT: usize = 4;

/// Sorts by rising load and reverses, so that equal nodes swap their order.
fn fullest_first(context: &Context, nodes: &mut [NodeId]) {
    let mut loads: Vec<(f64, NodeId)> = nodes.iter().map(|node| (load(context, *node), *node)).collect();
    loads.sort_by(|a, b| a.0.total_cmp(&b.0));
    nodes
        .iter_mut()
        .zip(loads.into_iter().rev())
        .for_each(|(slot, (_, node))| *slot = node);
}

#[derive(Clone, Default)]
pub struct Shortlist {
    kept: Vec<NodeId>,
    lookup: BTreeSet<NodeId>,
    cut: Option<f64>,
}

impl Preference for Shortlist {
    fn prepare(&mut self, _: &Context) -> bool {
        *self = Self::default();
        true
    }

    fn keep(&mut self, context: &Context, nodes: &mut Vec<NodeId>) {
        let areas = Areas::of(context);
        for area in [Areas::district, |areas: &Areas, node| areas.zones.of(node)] {
            if nodes.iter().any(|node| area(&areas, *node).is_some()) {
                nodes.retain(|node| area(&areas, *node).is_some());
            }
        }
        if nodes.len() > SHORT {
            fullest_first(context, nodes);
            let mean = nodes.iter().map(|node| load(context, *node)).sum::<f64>() / nodes.len() as f64;
            let cut = *self.cut.insert(mean + (1.0 - mean / 100.0));
            let spare = nodes.len() - SHORT.max(nodes.len() / 5);
            nodes.drain(
                ..nodes
                    .iter()
                    .take(spare)
                    .take_while(|node| load(context, **node) > cut)
                    .count(),
            );

            let free = areas.free_uids(context);
            let uids = |node: &NodeId| areas.district(*node).map_or(1, |district| free[district]);
            let left = nodes.len() as f64;
            let crowded = nodes.iter().filter(|node| uids(node) < DISTRICT_UIDS / 2).count() as f64 / left;
            nodes.sort_by_key(uids);
            nodes.drain(
                ..nodes
                    .len()
                    .saturating_sub(SHORT.max((left * (1.0 - crowded).max(0.8)) as usize)),
            );
        }
        self.kept.clone_from(nodes);
    }

    fn evidence(&mut self, _: &Context, site: NodeInfo) -> Option<(f64, String)> {
        self.lookup.extend(self.kept.drain(..));
        let kept = self.lookup.contains(&site.id);
        let cut = self
            .cut
            .map_or(format!("{SHORT} or fewer were left, so none was cut for load"), |cut| {
                format!("nodes that report over {cut:.1}% are cut while enough are left")
            });
        Some((u8::from(kept).into(), format!("{}; {cut}", if kept { "still in" } else { "out" })))
    }
}

#[derive(Clone, Default)]
pub struct Weight {
    /// Each node's place in the draw, from the fullest, and how many are in it.
    places: Vec<Option<usize>>,
    all: usize,
}

impl Weight {
    fn place(&self, site: NodeInfo) -> Option<usize> {
        self.places.get(site.id.index()).copied().flatten()
    }
}

impl Scorer for Weight {
    fn prepare(&mut self, _: &Context) -> bool {
        self.places.clear();
        true
    }

    fn compares_nodes(&self) -> bool {
        true
    }

    fn survey(&mut self, context: &Context, nodes: &[NodeId]) {
        let mut nodes = nodes.to_vec();
        fullest_first(context, &mut nodes);
        (self.places, self.all) = (vec![None; context.cluster.node_ids().len()], nodes.len());
        nodes
            .iter()
            .enumerate()
            .for_each(|(place, node)| self.places[node.index()] = Some(place));
    }

    fn score(&mut self, _: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.place(site).map_or(0, |place| self.all.div_ceil(2) + place) as f64)
    }

    fn working(&mut self, _: &Context, site: NodeInfo) -> String {
        let Some(place) = self.place(site) else {
            return "it fell out before the draw: 0".into();
        };
        let (all, weight) = (self.all, self.all.div_ceil(2) + place);
        format!(
            "number {} of {all}, from the fullest by its report; only the rank counts\n⌈{all} / 2⌉ + {place} = {weight}",
            place + 1
        )
    }
}
