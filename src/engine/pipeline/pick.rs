//! The last stage of a placement: choosing one of the nodes that the search returned.

use super::{Scan, ScoredNode};
use crate::model::NodeId;
use crate::random::Rng;

/// How one of the scored nodes is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// The best node wins, and the earliest wins a tie.
    First,
    /// The best node wins, and chance breaks a tie.
    Random,
    /// Any node may win, with a chance in proportion to its total.
    Weighted,
}

/// Chooses among the finalists. Returns `None` only if there are none.
pub(super) fn choose(scan: &mut Scan, finalists: &[ScoredNode], rng: &mut Rng) -> Option<NodeId> {
    if scan.is_evicting() {
        let cheapest = with_cheapest_victims(scan, finalists);
        if !cheapest.is_empty() {
            return Some(any_of(&cheapest, rng));
        }
    }
    let pick = scan.plugins.policy.pick;
    if pick == Pick::Weighted {
        let (nodes, weights): (Vec<NodeId>, Vec<f64>) = chances(finalists).filter(|(_, chance)| *chance > 0.0).unzip();
        return nodes.get(rng.weighted(&weights)).copied();
    }
    let best = scan.best_of(finalists)?;
    if pick == Pick::First {
        return Some(best.node);
    }
    let tied = finalists
        .iter()
        .filter(|other| other.total == best.total && scan.compare(**other, best).is_eq());
    let tied: Vec<NodeId> = tied.map(|scored| scored.node).collect();
    Some(any_of(&tied, rng))
}

fn any_of(nodes: &[NodeId], rng: &mut Rng) -> NodeId {
    nodes[rng.below(nodes.len() as u32) as usize]
}

/// Returns the nodes whose victims matter least. The list is empty if the policy does not choose by that.
fn with_cheapest_victims(scan: &Scan, finalists: &[ScoredNode]) -> Vec<NodeId> {
    let costs: Vec<_> = finalists
        .iter()
        .map(|scored| scan.plugins.eviction_costs(scan.node_with_victims(scored.node)))
        .collect();
    let Some(least) = costs.iter().min().filter(|least| !least.is_empty()) else {
        return Vec::new();
    };
    finalists
        .iter()
        .zip(&costs)
        .filter(|(_, cost)| *cost == least)
        .map(|(scored, _)| scored.node)
        .collect()
}

/// Returns the sum that a weighted draw divides each total by. A total below zero counts as zero.
pub(super) fn sum_of_weights(finalists: &[ScoredNode]) -> f64 {
    finalists.iter().map(|scored| scored.total.max(0.0)).sum()
}

/// Returns each node's chance in a weighted draw. Where no total is above zero, all are equally likely.
pub(super) fn chances(finalists: &[ScoredNode]) -> impl Iterator<Item = (NodeId, f64)> {
    let sum = sum_of_weights(finalists);
    finalists.iter().map(move |scored| {
        let chance = if sum > 0.0 {
            scored.total.max(0.0) / sum
        } else {
            1.0 / finalists.len() as f64
        };
        (scored.node, chance)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_in_a_weighted_draw() {
        for (rule, totals, expected) in [
            ("a chance is in proportion to the total", [3.0, 1.0], [0.75, 0.25]),
            ("a total below zero has no chance", [2.0, -5.0], [1.0, 0.0]),
            ("with no total above zero, all are equally likely", [0.0, -1.0], [0.5, 0.5]),
        ] {
            let finalists = totals.map(|total| ScoredNode { node: NodeId(0), total });
            let found: Vec<f64> = chances(&finalists).map(|(_, chance)| chance).collect();
            assert_eq!(found, expected, "{rule}");
        }
    }
}
