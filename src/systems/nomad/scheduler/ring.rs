//! Nomad's search: a few nodes of a shuffled ring.

use super::Release;
use crate::engine::pipeline::{Context, Order, Probe, Rated, Search};
use crate::model::{JobSpec, NodeId};
use crate::random::{LazyShuffle, Rng};
use crate::record::count;
use std::rc::Rc;

const SET_ASIDE: usize = 3;
const WIDE_LIMIT: u32 = 100;

#[derive(Clone)]
pub struct Ring {
    release: Release,
    fixed_limit: Option<usize>,
    nodes: LazyShuffle<NodeId>,
    /// The job and the cluster's epoch that `nodes` were gathered for.
    gathered: Option<(Rc<JobSpec>, u64)>,
    evaluation: u64,
    position: usize,
}

impl Ring {
    pub fn new(release: Release, fixed_limit: Option<usize>) -> Self {
        Self {
            release,
            fixed_limit,
            nodes: LazyShuffle::new(Vec::new()),
            gathered: None,
            evaluation: 0,
            position: 0,
        }
    }

    /// How many nodes to take, and why.
    fn limit(&self, context: &Context) -> (usize, &'static str) {
        let wide = !(context.spec().affinities.is_empty() && context.spec().spreads.is_empty());
        match self.fixed_limit {
            Some(limit) => (limit, "the policy's `search_limit`"),
            None if wide && !self.release.limits_wide_search => (self.nodes.size(), "all, for an affinity or a spread"),
            None if wide => {
                (context.spec().count.max(WIDE_LIMIT) as usize, "an affinity or a spread widens the search")
            }
            None if context.job().kind.is_batch() => (2, "always 2 for batch work"),
            None => ((self.nodes.size().next_power_of_two().ilog2() as usize).max(2), "log₂ of the ring, 2 at least"),
        }
    }

    fn shuffle(&mut self, probe: &mut Probe) {
        let (job, epoch) = (&probe.context.request.job_spec, probe.context.cluster.epoch());
        let same = |(known, then): &(Rc<JobSpec>, u64)| {
            (&known.pool, &known.datacenters, *then) == (&job.pool, &job.datacenters, epoch)
        };
        if !self.gathered.as_ref().is_some_and(same) {
            self.gathered = Some((job.clone(), epoch));
            self.nodes = LazyShuffle::new(
                probe
                    .context
                    .cluster
                    .node_ids()
                    .filter(|node| probe.in_scope(*node))
                    .collect(),
            );
        }
        self.nodes.reset();
        self.position = 0;
    }

    /// The nodes from here once round.
    fn lap(&mut self, rng: &mut Rng) -> impl Iterator<Item = NodeId> {
        let positions = (self.position..self.nodes.size()).chain(0..self.position);
        positions.map(|position| self.nodes.get(position, rng))
    }

    /// Stands in for a whole lap, with only the nodes that could win it.
    fn contenders(&mut self, probe: &mut Probe, rng: &mut Rng) -> Option<Vec<Rated>> {
        let order = Order::Shuffled(self.evaluation, self.position);
        if probe.narrows() || !probe.takes_first_highest() || !probe.sort(order, || self.lap(rng).collect()) {
            return None;
        }
        let (examined, best) = (probe.examined + self.nodes.size() as u32, probe.contenders(&[]));
        let mut taken = probe.rate_all(best);
        if !taken.is_empty() && taken.iter().all(|rated| rated.total <= 0.0) {
            let aside: Vec<NodeId> = self.lap(rng).filter(|node| probe.fits(*node)).take(SET_ASIDE).collect();
            let nodes = [probe.contenders(&aside), aside].concat();
            taken = probe.rate_all(nodes);
        }
        probe.examined = examined;
        Some(taken)
    }
}

impl Search for Ring {
    fn run(&mut self, probe: &mut Probe, rng: &mut Rng) -> Vec<Rated> {
        if std::mem::replace(&mut self.evaluation, probe.context.plan_so_far.evaluation) != self.evaluation {
            self.shuffle(probe);
        }
        let (limit, _) = self.limit(probe.context);
        if limit >= self.nodes.size()
            && let Some(taken) = self.contenders(probe, rng)
        {
            return taken;
        }
        let (mut taken, mut aside) = (Vec::with_capacity(limit.min(self.nodes.size())), Vec::new());
        for _ in 0..self.nodes.size() {
            let node = self.nodes.get(self.position, rng);
            self.position = if self.position + 1 < self.nodes.size() {
                self.position + 1
            } else {
                0
            };
            if probe.fits(node) {
                let rated = probe.rate(node);
                if rated.total <= 0.0 && aside.len() < SET_ASIDE {
                    &mut aside
                } else {
                    &mut taken
                }
                .push(rated);
            }
            if taken.len() == limit {
                break;
            }
        }
        // In a shuffled order, each look at a very large cluster misses the processor's cache.
        probe.context.spend((taken.len() * (self.nodes.size() / 12_000) * 4) as u64);
        aside.truncate(limit - taken.len());
        taken.append(&mut aside);
        if probe.narrows() {
            let mut kept: Vec<NodeId> = taken.iter().map(|rated| rated.node).collect();
            probe.narrow(&mut kept);
            taken.retain(|rated| kept.contains(&rated.node));
        }
        taken
    }

    fn scores_one_by_one(&self) -> bool {
        true
    }

    fn rewind(&mut self) {
        self.position = 0;
    }

    fn describe(&self, context: &Context) -> String {
        let (limit, why) = self.limit(context);
        format!(
            "Nomad walks a shuffled ring of {} until it has {limit} that fit ({why}). The first {SET_ASIDE} that \
             score 0 or less are set aside, and come back only if the ring runs out.",
            count(self.nodes.size(), "eligible node"),
        )
    }

    fn shuffles(&self) -> bool {
        true
    }
}
