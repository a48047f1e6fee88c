//! The plain ways of going through the nodes.

use crate::chance::{Chooser, LazyShuffle};
use crate::domain::NodeId;
use crate::place::{Cx, Probe, Rated, Search};
use crate::record::count;

#[derive(Clone)]
pub struct All;

impl Search for All {
    fn run(&mut self, probe: &mut Probe, _: &mut Chooser) -> Vec<Rated> {
        let nodes = probe.all_that_fit();
        probe.rate_all(nodes)
    }

    fn describe(&self, _: &Cx) -> String {
        "It looks at every node.".into()
    }
}

/// Takes the first node that fits: as the nodes are listed or, if `sorted`, from the best score down.
#[derive(Clone, Default)]
pub struct FirstFit {
    sorted: bool,
    narrowed: bool,
}

impl FirstFit {
    pub fn new(sorted: bool) -> Self {
        Self { sorted, narrowed: false }
    }

    fn best(probe: &mut Probe, nodes: &[NodeId]) -> Option<Rated> {
        let rated: Vec<Rated> = nodes.iter().map(|node| probe.glance(*node)).collect();
        rated.into_iter().min_by(|a, b| probe.rank(*a, *b))
    }
}

impl Search for FirstFit {
    fn run(&mut self, probe: &mut Probe, _: &mut Chooser) -> Vec<Rated> {
        self.narrowed = probe.narrows();
        let cluster = probe.cx.cluster;
        if !self.sorted && !self.narrowed {
            let first = cluster.node_ids().find(|node| probe.fits(*node));
            return probe.rate_all(first.into_iter().collect());
        }
        let before = probe.examined;
        let mut nodes = probe.all_that_fit();
        probe.narrow(&mut nodes);
        let first = if self.sorted { Self::best(probe, &nodes).map(|best| best.node) } else { nodes.first().copied() };
        let Some(first) = first.map(|node| probe.rate(node)) else { return Vec::new() };
        if !self.narrowed {
            // A scheduler that keeps its nodes sorted looks only at those ahead of the winner, none of which fit.
            let mut fitting = nodes.into_iter().peekable();
            let unfit = cluster.node_ids().filter(|node| fitting.next_if_eq(node).is_none());
            let listed = unfit.filter(|node| probe.cx.feed.report(cluster, *node, probe.cx.now).away_until.is_none());
            let listed: Vec<NodeId> = listed.collect();
            let ahead = listed.into_iter().filter(|node| probe.is_ahead(*node, first)).count();
            probe.examined = before + ahead as u32 + 1;
        }
        vec![first]
    }

    fn describe(&self, _: &Cx) -> String {
        let order = if self.sorted { "in order of score" } else { "as they are listed" };
        match self.narrowed {
            true => format!("A preference makes it look at every node. It then takes the first that is left, {order}."),
            false => format!("It goes through the nodes {order}, and stops at the first that fits."),
        }
    }
}

/// Scores so many of the nodes that fit, taken at random.
#[derive(Clone)]
pub struct Sample {
    size: usize,
    nodes: LazyShuffle<NodeId>,
}

impl Sample {
    pub fn new(size: usize) -> Self {
        Self { size, nodes: LazyShuffle::new(Vec::new()) }
    }
}

impl Search for Sample {
    fn run(&mut self, probe: &mut Probe, dice: &mut Chooser) -> Vec<Rated> {
        let all = probe.cx.cluster.node_ids();
        self.nodes.reset();
        if self.nodes.size() != all.len() {
            self.nodes = LazyShuffle::new(all.clone().collect());
        }
        let shuffled = (0..all.len()).map(|position| self.nodes.get(position, dice));
        let nodes = shuffled.filter(|node| probe.fits(*node)).take(self.size).collect();
        probe.rate_all(nodes)
    }

    fn describe(&self, _: &Cx) -> String {
        format!("It tries nodes at random until it has {} with room.", count(self.size, "node"))
    }

    fn shuffles(&self) -> bool {
        true
    }
}
