//! The facts of one placement, and the questions about them that all the parts of an explanation ask.

use super::rows::Row;
use crate::engine::pipeline::active::ActivePlugins;
use crate::engine::pipeline::{AnyPreference, Context, Named, Pick, Pipeline, Search, Trace, pick};
use crate::model::NodeId;
use crate::record::{StopReason, decimal, short};
use crate::sorting::CollectSorted;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// A total this large is an amount or a sum of points, and not a fraction.
const LARGE_TOTAL: f64 = 100.0;

pub(super) struct Story<'a> {
    pub plugins: &'a ActivePlugins,
    pub search: &'a dyn Search,
    pub context: &'a Context<'a>,
    pub trace: &'a Trace,
    /// The chosen node first, and then the others from best to worst.
    pub rows: &'a [Row],
    pub chosen: Option<NodeId>,
    /// Each finalist's chance, where the pick is a weighted draw.
    pub chances: Option<BTreeMap<NodeId, f64>>,
    /// Whether scores are written without decimals.
    whole_numbers: bool,
}

impl<'a> Story<'a> {
    pub fn new(
        pipeline: &'a Pipeline,
        context: &'a Context<'a>,
        trace: &'a Trace,
        rows: &'a [Row],
        chosen: Option<NodeId>,
    ) -> Self {
        let plugins = &pipeline.active;
        let is_drawn = plugins.policy.pick == Pick::Weighted;
        Self {
            plugins,
            search: pipeline.search(),
            context,
            trace,
            rows,
            chosen,
            chances: is_drawn.then(|| pick::chances(&trace.finalists).collect_sorted()),
            whole_numbers: !is_drawn && are_whole_numbers(plugins, context, rows),
        }
    }

    pub fn name(&self, node: NodeId) -> &str {
        self.context.cluster.name(node)
    }

    pub fn names<'r>(&self, rows: impl IntoIterator<Item = &'r Row>) -> String {
        self.context.cluster.node_names(rows.into_iter().map(|row| row.node))
    }

    /// Returns the row of the chosen node.
    pub fn winner(&self) -> Option<&Row> {
        self.chosen.and(self.rows.first())
    }

    /// Returns the total to show for a node. In a weighted draw, that is its chance.
    pub fn total(&self, row: &Row) -> f64 {
        match &self.chances {
            Some(chances) => chances.get(&row.node).copied().unwrap_or(0.0),
            None => row.total,
        }
    }

    pub fn format_score(&self, score: f64) -> String {
        if self.whole_numbers { short(score) } else { decimal(score) }
    }

    pub fn format_total(&self, row: &Row) -> String {
        self.format_score(self.total(row))
    }

    /// Returns an active preference by its position.
    pub fn preference(&self, position: usize) -> &Named<AnyPreference> {
        &self.plugins.policy.preferences[self.plugins.preferences[position].id.named]
    }

    /// Returns the name of the preference that dropped a node.
    pub fn dropped_by(&self, row: &Row) -> Option<&str> {
        self.trace
            .dropped
            .get(&row.node)
            .map(|position| &*self.preference(*position).name)
    }

    /// Compares a node with the chosen one, where scores or victims tell them apart. `Less` means that it is better.
    pub fn compare_with_winner(&self, row: &Row) -> Option<Ordering> {
        let winner = self.winner().filter(|winner| winner.node != row.node)?;
        let is_rival = self.dropped_by(row).is_none() && row.has_room && self.context.request.only.is_none();
        if !is_rival {
            return None;
        }
        if !winner.eviction_costs.is_empty() {
            return Some(row.eviction_costs.cmp(&winner.eviction_costs));
        }
        self.chances
            .is_none()
            .then(|| self.plugins.compare_scores(&row.scores, &winner.scores))
    }

    /// Returns the nodes that compare in this way with the chosen one.
    pub fn rivals(&self, order: Ordering) -> impl Iterator<Item = &Row> {
        self.rows
            .iter()
            .filter(move |row| self.compare_with_winner(row) == Some(order))
    }

    /// Returns whether the node was among those that the pick chose from.
    pub fn is_finalist(&self, row: &Row) -> bool {
        row.reached.is_some() && self.trace.finalists.iter().any(|scored| scored.node == row.node)
    }

    pub fn is_away(&self, row: &Row) -> bool {
        self.context.observe(row.node).away_until.is_some()
    }

    pub fn is_rebalance(&self) -> bool {
        self.context.request.stops_previous == Some(StopReason::Rebalanced)
    }

    /// Returns the sentence that says how a tie is broken.
    pub fn tie_break(&self) -> &'static str {
        match self.plugins.policy.pick {
            Pick::First if self.search.shuffles() => "The order of a shuffle breaks the tie, so it is chance.",
            Pick::First => "The first in the list wins a tie.",
            Pick::Random | Pick::Weighted => "Chance breaks the tie.",
        }
    }

    /// Says how the nodes were searched, or why they were not.
    pub fn describe_search(&self) -> String {
        match self.context.request.only {
            Some(_) if self.is_rebalance() => "There is no search: the rebalance names the node.".into(),
            Some(_) => "There is no search: a job for every node tries each in turn.".into(),
            None if self.trace.stayed => {
                "There was no search: the previous allocation's node is tried first, alone.".into()
            }
            None => self.search.describe(self.context),
        }
    }
}

/// Returns why the first node's victims matter less than the second's, if they do.
pub(super) fn why_victims_matter_less(first: &Row, second: &Row) -> Option<&'static str> {
    let mut costs = first.eviction_costs.iter().zip(&second.eviction_costs);
    let (own, other) = costs.find(|(own, other)| own != other)?;
    (own < other).then_some(own.meaning_of_less)
}

/// Returns whether the totals are whole numbers by nature. Fractions that all happen to be 0 or 1 keep their decimals.
fn are_whole_numbers(plugins: &ActivePlugins, context: &Context, rows: &[Row]) -> bool {
    let are_amounts = || plugins.policy.lowest_wins || rows.iter().any(|row| row.total.abs() >= LARGE_TOTAL);
    let are_normalized = |row: &Row| {
        plugins
            .scorers
            .iter()
            .any(|scorer| scorer.plugin.raw_score(context.node(row.node)).is_some())
    };
    rows.iter().all(|row| row.total.fract() == 0.0) && (are_amounts() || rows.first().is_some_and(are_normalized))
}
