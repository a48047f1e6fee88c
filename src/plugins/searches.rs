//! The plain ways of going through the nodes.

use crate::engine::pipeline::{Context, Order, Probe, Rated, Search};
use crate::model::NodeId;
use crate::random::{LazyShuffle, Rng};
use crate::record::count;

/// Stands in for a look at every node.
fn contenders(probe: &mut Probe, order: Order) -> Option<Vec<NodeId>> {
    probe.sort(order, Vec::new).then(|| {
        probe.examined += probe.context.cluster.node_ids().len() as u32;
        probe.contenders(&[])
    })
}

#[derive(Clone)]
pub struct All;

impl Search for All {
    fn run(&mut self, probe: &mut Probe, _: &mut Rng) -> Vec<Rated> {
        let nodes = if probe.picks_first() {
            contenders(probe, Order::Scored)
        } else {
            None
        };
        let nodes = nodes.unwrap_or_else(|| probe.all_that_fit());
        probe.rate_all(nodes)
    }

    fn skips(&self) -> bool {
        true
    }

    fn describe(&self, _: &Context) -> String {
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

    fn unfit_ahead(probe: &mut Probe, fitting: Vec<NodeId>, first: Rated) -> u32 {
        let (context, mut fitting) = (probe.context, fitting.into_iter().peekable());
        let unfit = context.cluster.node_ids().filter(|node| fitting.next_if_eq(node).is_none());
        let listed = unfit.filter(|node| {
            context
                .feed
                .report(context.cluster, *node, context.now)
                .away_until
                .is_none()
        });
        listed.filter(|node| probe.is_ahead(*node, first)).count() as u32
    }
}

impl Search for FirstFit {
    fn run(&mut self, probe: &mut Probe, _: &mut Rng) -> Vec<Rated> {
        self.narrowed = probe.narrows();
        let (cluster, before) = (probe.context.cluster, probe.examined);
        let few = match self.sorted {
            true if probe.scores_by_domain() => None,
            true => contenders(probe, Order::Scored),
            false => contenders(probe, Order::Listed),
        };
        let ranked = few.is_some();
        if !self.sorted && !self.narrowed && !ranked {
            let first = cluster.node_ids().find(|node| probe.fits(*node));
            return probe.rate_all(first.into_iter().collect());
        }
        let mut nodes = few.unwrap_or_else(|| probe.all_that_fit());
        probe.narrow(&mut nodes);
        let first = if self.sorted {
            Self::best(probe, &nodes).map(|best| best.node)
        } else {
            nodes.first().copied()
        };
        let Some(first) = first.map(|node| probe.rate(node)) else { return Vec::new() };
        if !self.narrowed {
            // It looks only at the nodes ahead of the winner, none of which fit.
            let ahead = match (self.sorted, ranked) {
                (false, _) => first.node.0,
                (true, true) => probe.count_ahead(first),
                (true, false) => Self::unfit_ahead(probe, nodes, first),
            };
            probe.examined = before + ahead + 1;
        }
        vec![first]
    }

    fn skips(&self) -> bool {
        true
    }

    fn describe(&self, _: &Context) -> String {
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
    fn run(&mut self, probe: &mut Probe, rng: &mut Rng) -> Vec<Rated> {
        let all = probe.context.cluster.node_ids();
        self.nodes.reset();
        if self.nodes.size() != all.len() {
            self.nodes = LazyShuffle::new(all.clone().collect());
        }
        let shuffled = (0..all.len()).map(|position| self.nodes.get(position, rng));
        let nodes = shuffled.filter(|node| probe.fits(*node)).take(self.size).collect();
        probe.rate_all(nodes)
    }

    fn describe(&self, _: &Context) -> String {
        format!("It tries nodes at random until it has {} with room.", count(self.size, "node"))
    }

    fn shuffles(&self) -> bool {
        true
    }
}
