//! A search's hands: it tries nodes against the filters and scorers, and the probe keeps account.

use super::{Combine, Context, FRESH_LOOK, FilterKind, NodeInfo, Order, Pick, Plugins, Sight, Trace};
use super::{memory::Known, stages::Admission};
use crate::model::{AllocId, Millis, NodeId};
use crate::problem::Problem;
use std::{cmp::Ordering, collections::BTreeMap};

#[derive(Clone, Copy, Debug)]
pub struct Rated {
    pub node: NodeId,
    pub total: f64,
}

pub struct Probe<'a, 'b> {
    pub context: &'b Context<'a>,
    /// How many nodes the search has looked at.
    pub examined: u32,
    pub(super) plugins: &'b mut Plugins,
    pub(super) pick: Pick,
    /// Earlier answers. There are none for a node with victims.
    known: Option<&'b mut Known>,
    /// Whether a filter has to be asked whatever is known.
    far_filters: bool,
    pub(super) evict: bool,
    /// For each full node that was let through: its victims, and whether they really make room.
    pub(super) evictions: BTreeMap<NodeId, (Vec<AllocId>, bool)>,
    /// When the first node that fits, but is away, comes back.
    pub(super) soonest: Option<Millis>,
    pub(super) fault: Option<Problem>,
    pub(super) trace: Option<&'b mut Trace>,
    scores: [Vec<Option<f64>>; 2],
}

impl<'a, 'b> Probe<'a, 'b> {
    pub(super) fn new(
        context: &'b Context<'a>,
        plugins: &'b mut Plugins,
        known: Option<&'b mut Known>,
        pick: Pick,
        trace: Option<&'b mut Trace>,
    ) -> Self {
        let (examined, evict, evictions, soonest, fault, scores) = Default::default();
        let far_filters = plugins.filters.iter().any(|it| it.active && it.sight != Sight::Node);
        Self {
            context,
            examined,
            plugins,
            pick,
            known,
            far_filters,
            evict,
            evictions,
            soonest,
            fault,
            trace,
            scores,
        }
    }

    pub(super) fn start_evicting(&mut self) {
        (self.evict, self.known) = (true, None);
    }

    /// Whether the highest total wins, and the earliest of several.
    pub fn takes_first_highest(&self) -> bool {
        self.pick == Pick::First && !self.plugins.lowest_wins
    }

    /// Whether the pick's choice among all the nodes is also its choice among any that include that one.
    pub fn picks_first(&self) -> bool {
        self.pick == Pick::First
    }

    /// Sorts the nodes for [`Probe::contenders`], if that can be done and would pay.
    pub fn sort(&mut self, order: Order, sequence: impl FnOnce() -> Vec<NodeId>) -> bool {
        let known = self.known.as_deref_mut().filter(|known| known.rankable);
        known.is_some_and(|it| {
            it.ranking
                .sort((&mut it.answers, self.plugins, self.context), order, sequence)
        })
    }

    /// A few nodes that fit, in turn, among which is the one that would be chosen from all but those in `without`.
    /// They do not count as examined.
    pub fn contenders(&mut self, without: &[NodeId]) -> Vec<NodeId> {
        let (examined, mut nodes) = (
            self.examined,
            self.known
                .iter()
                .flat_map(|it| it.ranking.contenders(without))
                .collect::<Vec<_>>(),
        );
        nodes.retain(|node| self.fits(*node));
        self.examined = examined;
        nodes
    }

    /// How many nodes that are not away would be sorted before this one, once they are in [`Order::Scored`].
    pub fn count_ahead(&mut self, of: Rated) -> u32 {
        let known = self.known.take();
        let lists = known
            .iter()
            .flat_map(|it| it.ranking.listed())
            .filter(|list| !list.is_empty());
        let ahead = |list: &[NodeId]| match self.is_ahead(list[0], of) {
            true => list.partition_point(|node| self.is_ahead(*node, of)) as u32,
            false => 0,
        };
        let ahead = lists.map(ahead).sum();
        self.known = known;
        ahead
    }

    /// Whether a node's total depends on other nodes.
    pub fn scores_by_domain(&self) -> bool {
        self.plugins.scorers.iter().any(|it| it.sees(Sight::Domain))
    }

    /// Whether the node takes work and is in the job's part of the cluster. It does not count as examined.
    pub fn in_scope(&mut self, node: NodeId) -> bool {
        self.plugins
            .veto(self.context, self.context.site(node), FilterKind::Status..=FilterKind::Scope)
            .is_none()
    }

    /// Whether nothing but a lack of room can keep the allocation off the node. It does not count as examined.
    pub fn suits(&mut self, node: NodeId) -> bool {
        self.plugins
            .veto(self.context, self.context.site(node), FilterKind::Status..=FilterKind::Peers)
            .is_none()
    }

    /// Whether this is the second search, in which a node fits if evictions would make it.
    pub fn is_evicting(&self) -> bool {
        self.evict
    }

    /// What would be evicted from a node that has been found to fit.
    pub fn victims(&self, node: NodeId) -> &[AllocId] {
        site(self.context, &self.evictions, node).without
    }

    /// Whether the node passes every filter and is at hand.
    #[inline]
    pub fn fits(&mut self, node: NodeId) -> bool {
        self.examined += 1;
        let Some(known) = &mut self.known else { return self.fits_afresh(node) };
        self.plugins.work += 1;
        let entry = known.answers.entry(self.plugins, self.context, node);
        entry.passes && (!self.far_filters || self.passes_far_filters(node)) && self.is_at_hand(entry.away_until)
    }

    fn passes_far_filters(&mut self, node: NodeId) -> bool {
        let mut far = self
            .plugins
            .filters
            .iter_mut()
            .filter(|it| it.active && it.sight != Sight::Node);
        far.all(|it| it.part.passes(self.context, self.context.site(node)))
    }

    fn fits_afresh(&mut self, node: NodeId) -> bool {
        match self.plugins.admit(self.context, self.context.site(node), self.evict) {
            Admission::Rejected(_) => return false,
            Admission::Evicting { victims, enough } => drop(self.evictions.insert(node, (victims, enough))),
            Admission::Fits => {}
        }
        self.is_at_hand(
            self.context
                .feed
                .report(self.context.cluster, node, self.context.now)
                .away_until,
        )
    }

    fn is_at_hand(&mut self, away_until: Option<Millis>) -> bool {
        let Some(back) = away_until else { return true };
        self.soonest = Some(self.soonest.map_or(back, |soonest| soonest.min(back)));
        false
    }

    /// Every node that fits, in the cluster's order.
    pub fn all_that_fit(&mut self) -> Vec<NodeId> {
        self.context.cluster.node_ids().filter(|node| self.fits(*node)).collect()
    }

    /// Whether any preference might drop a node.
    pub fn narrows(&self) -> bool {
        self.plugins.preferences.iter().any(|narrower| narrower.active)
    }

    /// Applies the preferences, and shows the scorers who is left.
    pub fn narrow(&mut self, nodes: &mut Vec<NodeId>) {
        for (at, narrower) in self.plugins.preferences.iter_mut().enumerate() {
            if !narrower.active || nodes.is_empty() {
                continue;
            }
            let before = self.trace.is_some().then(|| nodes.clone());
            self.plugins.work += nodes.len() as u64 * FRESH_LOOK;
            narrower.part.keep(self.context, nodes);
            if let Some((trace, before)) = self.trace.as_deref_mut().zip(before) {
                trace.dropped.extend(before.into_iter().map(|node| (node, at)));
                nodes.iter().for_each(|node| _ = trace.dropped.remove(node));
            }
        }
        self.plugins
            .scorers
            .iter_mut()
            .filter(|each| each.active)
            .for_each(|each| each.part.survey(self.context, nodes));
    }

    /// Scores a node that fits, as one that the search has reached.
    pub fn rate(&mut self, node: NodeId) -> Rated {
        let rated = self.glance(node);
        if let Some(trace) = &mut self.trace {
            trace.reached.push((node, self.scores[0].clone()));
        }
        rated
    }

    /// Narrows the nodes, and rates those that are left.
    pub fn rate_all(&mut self, mut nodes: Vec<NodeId>) -> Vec<Rated> {
        self.narrow(&mut nodes);
        nodes.into_iter().map(|node| self.rate(node)).collect()
    }

    /// Scores a node without reaching it, as a scheduler does that keeps its nodes sorted.
    #[inline]
    pub fn glance(&mut self, node: NodeId) -> Rated {
        let total = match &mut self.known {
            Some(known) => known.answers.total(self.plugins, self.context, node),
            None => {
                self.score(node, 0);
                self.plugins.total(&self.scores[0])
            }
        };
        if !total.is_finite() && self.fault.is_none() {
            self.score(node, 0);
            self.fault = Some(self.blame(node));
        }
        Rated { node, total }
    }

    /// `Less` means that the first is better.
    #[inline]
    pub fn rank(&mut self, first: Rated, second: Rated) -> Ordering {
        let order = self.plugins.rank_totals(first.total, second.total);
        if order.is_ne() || self.plugins.combine != Combine::InOrder || self.plugins.scorers.len() < 2 {
            return order;
        }
        self.score(first.node, 0);
        self.score(second.node, 1);
        self.plugins.rank(&self.scores[0], &self.scores[1])
    }

    /// Whether a node, fit or not, would be sorted before this one.
    pub fn is_ahead(&mut self, node: NodeId, of: Rated) -> bool {
        self.score(node, 0);
        let rated = Rated { node, total: self.plugins.total(&self.scores[0]) };
        self.rank(rated, of).then(node.cmp(&of.node)).is_lt()
    }

    fn score(&mut self, node: NodeId, slot: usize) {
        let site = site(self.context, &self.evictions, node);
        self.plugins.score(self.context, site, &mut self.scores[slot]);
    }

    fn blame(&mut self, node: NodeId) -> Problem {
        let name = self.context.cluster.name(node);
        let Some(at) = self.scores[0]
            .iter()
            .position(|score| score.is_some_and(|score| !score.is_finite()))
        else {
            return Problem::new(format!("the scores of {name} are too large to add up"));
        };
        let scorer = &mut self.plugins.scorers[at];
        let working = scorer.part.working(self.context, site(self.context, &self.evictions, node));
        Problem::new(format!(
            "the scorer `{}` gives no number on {name}: {}",
            scorer.name,
            working.replace('\n', " ")
        ))
        .within(&*scorer.name)
        .within("scorers")
    }
}

fn site<'a>(
    context: &Context<'a>,
    evictions: &'a BTreeMap<NodeId, (Vec<AllocId>, bool)>,
    node: NodeId,
) -> NodeInfo<'a> {
    context
        .site(node)
        .less(evictions.get(&node).map_or(&[], |(victims, _)| victims))
}
