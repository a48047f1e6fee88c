//! kube-scheduler's search: round the nodes from where it last stopped, until enough of them fit.

use super::topology::ZONE;
use crate::engine::cluster::Cluster;
use crate::engine::pipeline::{Context, Probe, Rated, Search};
use crate::model::NodeId;
use crate::random::Rng;
use crate::record::count;
use crate::systems::kubernetes::budgets::Allowances;
use crate::systems::kubernetes::manifest::Profile;
use std::{collections::BTreeMap, rc::Rc};

/// A search never settles for fewer nodes than this.
const FEWEST: usize = 100;

#[derive(Clone)]
pub struct Rotation {
    profile: Rc<Profile>,
    order: Vec<NodeId>,
    epoch: u64,
    start: usize,
    /// What the last run looked for, where it began, and whether it looked for victims.
    last: (usize, usize, bool),
}

/// How many nodes that fit are enough. A `percentage` of 0 falls as the cluster grows.
fn enough(nodes: usize, percentage: u32) -> usize {
    let percentage = if percentage == 0 {
        50usize.saturating_sub(nodes / 125).max(5)
    } else {
        percentage as usize
    };
    (nodes * percentage / 100).max(FEWEST).min(nodes)
}

/// One node from each zone in turn, with zones and nodes in order of arrival.
fn interleaved(cluster: &Cluster) -> Vec<NodeId> {
    let mut zones: BTreeMap<[&str; 2], (usize, usize)> = BTreeMap::new();
    let mut turns = Vec::new();
    for id in cluster.node_ids() {
        let label = |old, new| {
            cluster
                .node(id)
                .node
                .meta(old)
                .or(cluster.node(id).node.meta(new))
                .unwrap_or("")
        };
        let region = label("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region");
        let known = zones.len();
        let (round, zone) = zones
            .entry([region, label("failure-domain.beta.kubernetes.io/zone", ZONE)])
            .or_insert((0, known));
        turns.push((*round, *zone, id));
        *round += 1;
    }
    turns.sort_unstable();
    turns.into_iter().map(|(.., id)| id).collect()
}

impl Rotation {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self { profile, order: Vec::new(), epoch: 0, start: 0, last: (0, 0, false) }
    }

    fn follow(&mut self, cluster: &Cluster) {
        if std::mem::replace(&mut self.epoch, cluster.epoch()) != cluster.epoch() {
            self.order = interleaved(cluster);
        }
    }

    /// Preemption has its own walk: from a random node, among those where evicting could help, until it has
    /// enough candidates and one of them breaks no budget.
    fn find_victims(&mut self, probe: &mut Probe, rng: &mut Rng) -> Vec<NodeId> {
        let hopeful: Vec<NodeId> = self.order.iter().copied().filter(|node| probe.suits(*node)).collect();
        let (percentage, least) = self.profile.preemption_candidates;
        let wanted = (hopeful.len() * percentage as usize / 100)
            .max(least as usize)
            .min(hopeful.len());
        let offset = if wanted < hopeful.len() {
            rng.below(hopeful.len() as u32) as usize
        } else {
            0
        };
        self.last = (wanted, 0, true);
        let (mut found, mut harmless, mut allowances) = (Vec::new(), false, Allowances::default());
        for &node in hopeful[offset..].iter().chain(&hopeful[..offset]) {
            if harmless && found.len() >= wanted {
                break;
            }
            if probe.fits(node) {
                found.push(node);
                harmless = harmless
                    || !allowances
                        .overdrawn(probe.context.cluster, probe.victims(node))
                        .contains(&true);
            }
        }
        found
    }
}

impl Search for Rotation {
    fn run(&mut self, probe: &mut Probe, rng: &mut Rng) -> Vec<Rated> {
        self.follow(probe.context.cluster);
        if probe.is_evicting() {
            let found = self.find_victims(probe, rng);
            return probe.rate_all(found);
        }
        let (wanted, before) = (enough(self.order.len(), self.profile.percentage), probe.examined);
        self.last = (wanted, self.start, false);
        let (later, first) = self.order.split_at(self.start);
        let mut found = Vec::with_capacity(wanted);
        found.extend(
            first
                .iter()
                .chain(later)
                .copied()
                .filter(|node| probe.fits(*node))
                .take(wanted),
        );
        self.skip(probe.context, probe.examined - before);
        probe.rate_all(found)
    }

    fn skips(&self) -> bool {
        true
    }

    fn skip(&mut self, context: &Context, examined: u32) {
        self.follow(context.cluster);
        self.start = (self.start + examined as usize) % self.order.len().max(1);
    }

    fn describe(&self, context: &Context) -> String {
        match self.last {
            (wanted, _, true) => format!(
                "No node fits as it is, so it looks for up to {} that would without some pods of lower priority.",
                count(wanted, "node")
            ),
            (wanted, start, _) if wanted < self.order.len() => format!(
                "It begins at {}, where the last search left off, takes one node from each zone in turn, and stops \
                 once {wanted} of the {} fit. Only those are scored.",
                context.cluster.name(self.order[start]),
                self.order.len()
            ),
            _ if self.order.len() <= FEWEST => "It looks at every node, as it does in any cluster of up to 100.".into(),
            _ => "It looks at every node.".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::enough;

    #[test]
    fn the_share_of_nodes_falls_as_the_cluster_grows() {
        assert_eq!([99, 100, 200, 1000, 5000, 10_000].map(|nodes| enough(nodes, 0)), [99, 100, 100, 420, 500, 500]);
        assert_eq!([1, 30, 100].map(|percentage| enough(1000, percentage)), [100, 300, 1000]);
    }
}
