//! Gathers the facts of an explanation: which nodes fit, how they score, and why the others are rejected.

use super::Detail;
use crate::engine::pipeline::active::{ActivePlugins, Admission, Eviction};
use crate::engine::pipeline::{Combine, Context, EvictionCost, NodeInfo, Objection, Trace};
use crate::model::{AllocId, NodeId};
use crate::record::Rejection;
use crate::sorting::{CollectSorted, Sort};
use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

/// A node that fits, and all that is known about it.
pub(super) struct Row {
    pub node: NodeId,
    /// When the search scored it, from 0. `None` if it never did.
    pub reached: Option<u32>,
    /// A score for each active scorer.
    pub scores: Vec<Option<f64>>,
    pub total: f64,
    pub victims: Vec<AllocId>,
    /// The harm in evicting the victims. It is empty unless that, and not the scores, decided the placement.
    pub eviction_costs: Vec<EvictionCost>,
    /// False if the victims would not really make room.
    pub has_room: bool,
}

impl Row {
    pub fn node_info<'a>(&'a self, context: &'a Context<'a>) -> NodeInfo<'a> {
        context.node(self.node).without(&self.victims)
    }
}

/// Returns the nodes that fit, with the chosen one first and the rest from best to worst, and those that do not.
pub(super) fn sort_out_nodes(
    plugins: &ActivePlugins,
    context: &Context,
    trace: &Trace,
    chosen: Option<NodeId>,
    detail: Detail,
) -> (Vec<Row>, Vec<Rejection>) {
    let reached_at: BTreeMap<NodeId, usize> = trace
        .reached
        .iter()
        .enumerate()
        .map(|(position, (node, _))| (*node, position))
        .collect_sorted();
    let mut rows = Vec::new();
    let mut rejected = Vec::new();
    let refusing = plugins.refusal(context).map(|(filter, _)| filter);
    for id in context.cluster.node_ids() {
        let node = context.node(id);
        // A pinned node may have victims though the search itself found room elsewhere.
        let may_evict = trace.evicting || chosen == Some(id);
        let admission = refusing.map_or_else(|| plugins.admit(node, may_evict), Admission::RejectedBy);
        let eviction = match admission {
            Admission::Fits => Eviction { victims: Vec::new(), makes_room: true },
            Admission::FitsAfter(eviction) => eviction,
            Admission::RejectedBy(filter) => {
                let is_worded = detail.words_rejection(rejected.len(), id);
                let Objection { reason, blockers } = if is_worded {
                    plugins.objection(filter, node)
                } else {
                    Objection::default()
                };
                rejected.push(Rejection {
                    node: id,
                    filter: plugins.filter_name(filter).to_string(),
                    reason,
                    blockers,
                });
                continue;
            }
        };
        rows.push(row(plugins, trace, node, eviction, reached_at.get(&id).copied()));
    }
    rows.stable_sort_by(|first, second| compare_rows(plugins, trace, chosen, first, second));
    (rows, rejected)
}

fn row(plugins: &ActivePlugins, trace: &Trace, node: NodeInfo, eviction: Eviction, reached: Option<usize>) -> Row {
    let node = node.without(&eviction.victims);
    let mut scores = Vec::new();
    match reached {
        Some(position) => scores.clone_from(&trace.reached[position].1),
        None => plugins.score(node, &mut scores),
    }
    // A formula may have no value on a node that the search never reached. That is no reason to stop the run.
    for score in &mut scores {
        *score = score.filter(|score| score.is_finite());
    }
    Row {
        node: node.id,
        reached: reached.map(|position| position as u32),
        total: plugins.total(&scores),
        scores,
        eviction_costs: if trace.evicting { plugins.eviction_costs(node) } else { Vec::new() },
        has_room: eviction.makes_room,
        victims: eviction.victims,
    }
}

fn compare_rows(plugins: &ActivePlugins, trace: &Trace, chosen: Option<NodeId>, first: &Row, second: &Row) -> Ordering {
    // The chosen node leads. Then come the nodes that no preference dropped, and then those that lasted longest.
    let progress = |row: &Row| {
        let dropped_at = trace.dropped.get(&row.node).copied().unwrap_or(usize::MAX);
        (Some(row.node) != chosen, Reverse(dropped_at))
    };
    let by_score = || match plugins.policy.combine {
        Combine::InOrder => plugins.compare_scores(&first.scores, &second.scores),
        Combine::Mean | Combine::Sum => plugins.compare_totals(first.total, second.total),
    };
    let arrival = |row: &Row| (row.reached.unwrap_or(u32::MAX), row.node);
    progress(first)
        .cmp(&progress(second))
        .then_with(|| first.eviction_costs.cmp(&second.eviction_costs))
        .then_with(by_score)
        .then_with(|| arrival(first).cmp(&arrival(second)))
}
