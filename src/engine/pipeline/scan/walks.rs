//! The walks that cover the whole list of nodes, and the short cut that they share.
//!
//! When the cache keeps the nodes ranked, a walk tries only the contenders: the few nodes among which the winner must
//! be. It still reports as many nodes examined as the plain walk would.

use super::Scan;
use crate::engine::pipeline::adapters::Dependency;
use crate::engine::pipeline::cache::RankOrder;
use crate::engine::pipeline::{Pick, ScoredNode};
use crate::model::NodeId;

/// An order in which to go through all the nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeOrder {
    /// The order in which they joined the cluster.
    Listed,
    /// From the best score to the worst, and then as they are listed.
    ByScore,
}

impl Scan<'_> {
    /// Examines every node, applies the preferences, and scores the nodes that are left. The result may leave out
    /// nodes that the policy could not pick.
    pub fn score_every_node(&mut self) -> Vec<ScoredNode> {
        // Any other way to pick needs to see all the nodes that tie, or all that there are.
        let is_ranked = self.plugins.policy.pick == Pick::First && self.rank(RankOrder::ByScore, Vec::new);
        let nodes = self.examine_every_node(is_ranked);
        self.score_all(nodes)
    }

    /// Goes through the nodes in this order, and returns the first that fits. If a preference applies, it has to
    /// examine every node, and returns the first of those that are preferred.
    pub fn first_that_fits(&mut self, order: NodeOrder) -> Option<ScoredNode> {
        let is_ranked = match order {
            NodeOrder::Listed => self.rank(RankOrder::Listed, Vec::new),
            // The ranking does not hold the scores of domains, so it could not tell how many nodes are ahead.
            NodeOrder::ByScore => !self.scores_by_domain() && self.rank(RankOrder::ByScore, Vec::new),
        };
        if order == NodeOrder::Listed && !is_ranked && !self.has_preferences() {
            let first = self.context.cluster.node_ids().find(|node| self.fits(*node));
            return self.score_all(first.into_iter().collect()).pop();
        }

        let examined_before = self.examined;
        let mut fitting = self.examine_every_node(is_ranked);
        self.apply_preferences(&mut fitting);
        self.plugins.compare_nodes(self.context, &fitting);
        let first = match order {
            NodeOrder::Listed => *fitting.first()?,
            NodeOrder::ByScore => {
                let scored: Vec<ScoredNode> = fitting.iter().map(|node| self.score_untraced(*node)).collect();
                self.best_of(&scored)?.node
            }
        };
        let first = self.score(first);
        if !self.has_preferences() {
            // The real walk examines only the winner and the nodes ahead of it, none of which fit.
            let ahead = match order {
                NodeOrder::Listed => self.count_listed_ahead(first.node),
                NodeOrder::ByScore if is_ranked => self.count_ranked_ahead(first),
                NodeOrder::ByScore => self.count_unfit_ahead(first, &fitting),
            };
            self.examined = examined_before + ahead as u32 + 1;
        }
        Some(first)
    }

    /// Has the cache rank the nodes in this order. Returns false if it cannot, or if that would not yet pay.
    pub(super) fn rank(&mut self, order: RankOrder, sequence: impl FnOnce() -> Vec<NodeId>) -> bool {
        self.cache
            .as_deref_mut()
            .is_some_and(|cache| cache.rank(self.plugins, self.context, order, sequence))
    }

    /// Returns the ranked nodes that fit and could win if those in `excluded` may not. None counts as examined.
    pub(super) fn contenders(&mut self, excluded: &[NodeId]) -> Vec<NodeId> {
        let mut nodes = self
            .cache
            .as_deref()
            .map(|cache| cache.ranking.contenders(excluded))
            .unwrap_or_default();
        nodes.retain(|node| self.fits_uncounted(*node));
        nodes
    }

    /// Returns the nodes that fit, in the cluster's order. If the nodes are ranked, it returns only the contenders.
    fn examine_every_node(&mut self, is_ranked: bool) -> Vec<NodeId> {
        let cluster = self.context.cluster;
        if is_ranked {
            self.examined += cluster.node_count() as u32;
            return self.contenders(&[]);
        }
        let mut fitting = Vec::with_capacity(cluster.node_count());
        for node in cluster.node_ids() {
            if self.fits(node) {
                fitting.push(node);
            }
        }
        fitting
    }

    fn scores_by_domain(&self) -> bool {
        self.plugins
            .scorers
            .iter()
            .any(|scorer| scorer.dependency == Dependency::Domains)
    }

    fn count_listed_ahead(&self, winner: NodeId) -> usize {
        let cluster = self.context.cluster;
        let has_gaps = cluster.node_count() < cluster.node_table_len();
        if has_gaps {
            cluster.node_ids().take_while(|node| *node < winner).count()
        } else {
            winner.index()
        }
    }

    /// Counts the nodes that are sorted ahead of the winner, by a binary search of each ranked list.
    fn count_ranked_ahead(&mut self, winner: ScoredNode) -> usize {
        // The cache is taken out for a moment, so that its lists can be read while nodes are scored.
        let Some(cache) = self.cache.take() else { return 0 };
        let mut ahead = 0;
        for list in cache.ranking.lists_not_away() {
            if list.first().is_some_and(|node| self.is_ahead(*node, winner)) {
                ahead += list.partition_point(|node| self.is_ahead(*node, winner));
            }
        }
        self.cache = Some(cache);
        ahead
    }

    /// Counts the nodes that are sorted ahead of the winner, by scoring each that does not fit and is not away.
    fn count_unfit_ahead(&mut self, winner: ScoredNode, fitting: &[NodeId]) -> usize {
        let context = self.context;
        // Both lists are in the cluster's order, so one pass finds the nodes that are missing from the shorter.
        let mut fitting = fitting.iter().copied().peekable();
        let unfit = context.cluster.node_ids().filter(|node| fitting.next_if_eq(node).is_none());
        let present = unfit.filter(|node| context.observe(*node).away_until.is_none());
        present.filter(|node| self.is_ahead(*node, winner)).count()
    }

    /// Returns whether a node, whether or not it fits, is sorted ahead of the winner.
    fn is_ahead(&mut self, node: NodeId, winner: ScoredNode) -> bool {
        let scored = ScoredNode { node, total: self.total_without_cache(node) };
        self.compare(scored, winner).then(node.cmp(&winner.node)).is_lt()
    }
}
