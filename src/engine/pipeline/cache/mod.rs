//! The cache of what node-local plugins have said about each node.
//!
//! Answers are kept for each of the last few shapes of request. The cache follows the cluster's change log, and
//! forgets a node's answers when its allocations change. It forgets all when a node joins, leaves or changes, which
//! the cluster's epoch tells. Undoing a trial adds to the same log, so it needs no special care here.

mod answers;
mod eligible;
mod ranking;

pub(super) use eligible::EligibleNodes;
pub(super) use ranking::RankOrder;

use super::active::{ActivePlugins, PluginId};
use super::adapters::Dependency;
use super::{Context, Request};
use crate::model::{JobId, NodeId};
use answers::Answers;
use ranking::Ranking;

/// In a cluster with fewer nodes, it is as quick to ask the plugins again.
const FEWEST_NODES: usize = 32;
/// How many shapes of request have their answers kept.
const SHAPES_KEPT: usize = 8;
/// Two jobs of one shape share answers only while there are this many nodes for each of their allocations.
const NODES_PER_SHARED_ALLOC: usize = 4;
/// With more changes than this for each node, it is quicker to forget all than to read the log.
const CHANGES_PER_NODE: usize = 2;

#[derive(Clone, Default)]
pub(super) struct NodeCache {
    pub shapes: ShapeCaches,
    pub eligible: EligibleNodes,
}

impl NodeCache {
    pub fn forget_shuffled_orders(&mut self) {
        for cache in &mut self.shapes.0 {
            cache.ranking.forget_if_shuffled();
        }
    }
}

/// The caches for the latest shapes, with the most recently used first.
#[derive(Default)]
pub(super) struct ShapeCaches(Vec<ShapeCache>);

/// A clone starts empty. A checkpoint is smaller that way, and runs the same.
impl Clone for ShapeCaches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The answers for requests of one shape.
pub(super) struct ShapeCache {
    /// The last request that used this cache.
    request: Request,
    /// The filters and the scorers that were active for it. Which those are can depend on more than the shape.
    filters: Vec<PluginId>,
    scorers: Vec<PluginId>,
    epoch: u64,
    /// How much of the cluster's change log the answers reflect.
    changes_seen: usize,
    pub answers: Answers,
    pub ranking: Ranking,
}

impl ShapeCaches {
    /// Returns the cache for this request, brought up to date, or `None` where a cache would not pay.
    pub fn for_request(&mut self, plugins: &ActivePlugins, context: &Context) -> Option<&mut ShapeCache> {
        if context.cluster.node_count() < FEWEST_NODES || context.request.only.is_some() {
            return None;
        }
        let for_sibling = self.0.iter().position(|cache| cache.request.is_sibling_of(context.request));
        let found = for_sibling.or_else(|| self.0.iter().position(|cache| cache.is_worth_sharing(context)));
        if found.is_none() && self.0.len() < SHAPES_KEPT {
            self.0.push(ShapeCache::new(context.request));
        }
        // With no match, this reuses the tables of the cache that has gone unused the longest.
        let position = found.unwrap_or(self.0.len() - 1);
        self.0[..=position].rotate_right(1);

        let cache = &mut self.0[0];
        if found.is_some() && cache.can_catch_up(plugins, context) {
            cache.catch_up(context);
        } else {
            cache.forget_all(plugins, context);
        }
        cache.changes_seen = context.cluster.changed_nodes().len();
        if for_sibling.is_none() {
            cache.request = context.request.clone();
        }
        Some(cache)
    }
}

impl ShapeCache {
    fn new(request: &Request) -> Self {
        Self {
            request: request.clone(),
            filters: Vec::new(),
            scorers: Vec::new(),
            epoch: 0,
            changes_seen: 0,
            answers: Answers::default(),
            ranking: Ranking::default(),
        }
    }

    /// Ranks the nodes in this order, or brings that ranking up to date. Returns whether there is one.
    pub fn rank(
        &mut self,
        plugins: &ActivePlugins,
        context: &Context,
        order: RankOrder,
        sequence: impl FnOnce() -> Vec<NodeId>,
    ) -> bool {
        // A ranking lets a search skip nodes. That is safe only if no plugin could tell the skipped ones apart.
        if any_depends_on_cluster(plugins) || context.services.evaluation_values.in_use() {
            return false;
        }
        self.ranking.update(&mut self.answers, plugins, context, order, sequence)
    }

    /// Returns whether a request for another group, or another version, should take over these answers.
    fn is_worth_sharing(&self, context: &Context) -> bool {
        if self.request.shape() != context.shape {
            return false;
        }
        // After an undo, the job that these answers were for may not exist. They are all forgotten then anyway.
        if self.epoch != context.cluster.epoch() {
            return true;
        }
        let allocs = running_count(context, self.request.job) + running_count(context, context.request.job);
        allocs * NODES_PER_SHARED_ALLOC <= context.cluster.node_count()
    }

    fn can_catch_up(&self, plugins: &ActivePlugins, context: &Context) -> bool {
        let cluster = context.cluster;
        self.epoch == cluster.epoch()
            && cluster.changed_nodes().len() - self.changes_seen <= cluster.node_count() * CHANGES_PER_NODE
            && cached_filters(plugins).eq(self.filters.iter().copied())
            && cached_scorers(plugins).eq(self.scorers.iter().copied())
    }

    fn catch_up(&mut self, context: &Context) {
        let cluster = context.cluster;
        for node in &cluster.changed_nodes()[self.changes_seen..] {
            self.forget(context, *node);
        }
        if !self.request.is_sibling_of(context.request) {
            // Requests of one shape get different answers only on the nodes where their own jobs run.
            for alloc in cluster
                .present_of(self.request.job)
                .chain(cluster.present_of(context.request.job))
            {
                self.forget(context, cluster.alloc(alloc).node);
            }
        }
    }

    fn forget(&mut self, context: &Context, node: NodeId) {
        if context.cluster.has_node(node) {
            self.answers.forget(node);
            self.ranking.mark_changed(node);
        }
    }

    fn forget_all(&mut self, plugins: &ActivePlugins, context: &Context) {
        self.filters.clear();
        self.filters.extend(cached_filters(plugins));
        self.scorers.clear();
        self.scorers.extend(cached_scorers(plugins));
        self.epoch = context.cluster.epoch();
        self.answers.forget_all(plugins, context);
        self.ranking = Ranking::default();
    }
}

fn any_depends_on_cluster(plugins: &ActivePlugins) -> bool {
    let is_cluster = |dependency| dependency == Dependency::Cluster;
    plugins.filters.iter().any(|filter| is_cluster(filter.dependency))
        || plugins
            .preferences
            .iter()
            .any(|preference| is_cluster(preference.dependency))
        || plugins.scorers.iter().any(|scorer| is_cluster(scorer.dependency))
}

/// Returns the active filters that the answers depend on.
fn cached_filters(plugins: &ActivePlugins) -> impl Iterator<Item = PluginId> {
    let filters = plugins.filters.iter();
    filters
        .filter(|filter| filter.dependency == Dependency::Node)
        .map(|filter| filter.id)
}

/// Returns the active scorers that the answers or the ranking depend on. The preferences need no such list, because
/// a node-local one is always active.
fn cached_scorers(plugins: &ActivePlugins) -> impl Iterator<Item = PluginId> {
    let scorers = plugins.scorers.iter();
    scorers
        .filter(|scorer| scorer.dependency != Dependency::Cluster)
        .map(|scorer| scorer.id)
}

fn running_count(context: &Context, job: JobId) -> usize {
    let groups = context.cluster.groups_of(job).iter();
    groups.map(|group| context.cluster.group(*group).running_count()).sum()
}
