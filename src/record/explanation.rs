//! Why one placement went where it did. Every number comes from the code that made the choice.

use crate::model::{AllocId, NodeId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// Where it landed, if anywhere.
    pub node: Option<NodeId>,
    /// Where the policy would have put it. It differs from `node` only under a pin.
    pub own_choice: Option<NodeId>,
    /// The answer in a sentence or two. It calls a tie a tie.
    pub headline: String,
    /// More that decided it: a pin, a better node that was never reached, a quirk, evictions.
    pub remarks: Vec<String>,
    pub funnel: Funnel,
    /// How this search went through the nodes.
    pub search: String,
    /// The scorers that counted for some candidate.
    pub columns: Vec<Column>,
    /// Whether the lowest `total` is the best.
    pub lowest_wins: bool,
    /// Whether the node was drawn by lot, so that each `total` is a chance.
    pub drawn: bool,
    /// The chosen node first, then the rest from best to worst.
    pub candidates: Vec<Candidate>,
    /// In the cluster's order. Every node is a candidate or is here.
    pub rejected: Vec<Rejection>,
}

/// How many nodes were left at each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Funnel {
    pub all: u32,
    pub fit: u32,
    pub searched: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// As the real scheduler prints it.
    pub name: String,
    /// What it measures, in a sentence.
    pub help: String,
    /// It drops nodes, and has no share in any total.
    pub preference: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub node: NodeId,
    /// When the search reached it, from 0. `None` if it never did: the scores are those it would have had.
    pub reached: Option<u32>,
    /// The preference that dropped it.
    pub dropped_by: Option<String>,
    /// Its offer was away.
    pub away: bool,
    /// One for each column. `None` did not count; 0 counted, as 0.
    pub scores: Vec<Option<Score>>,
    /// The final score.
    pub total: f64,
    /// How the scores make the total, numbers filled in: `(0.647 − 0.667) / 2 = −0.010`.
    pub working: String,
    /// Its total equals the chosen node's.
    pub tied: bool,
    /// Its total beats the chosen node's.
    pub better: bool,
    /// Why it was or was not chosen, in a sentence.
    pub verdict: String,
    /// What would have to be evicted.
    pub victims: Vec<AllocId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub value: f64,
    /// Its part of the total. A candidate's shares add up to its total, where scores are added at all.
    pub share: f64,
    /// The formula with this node's numbers filled in. It may have several lines.
    pub working: String,
    /// For a scorer that normalises. `value` is then the weighted score.
    pub stages: Option<Stages>,
}

/// How a score came to be: `normalised` is `raw` brought to the scorer's own scale, before its weight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stages {
    pub raw: f64,
    pub normalised: f64,
    pub weight: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejection {
    pub node: NodeId,
    pub filter: String,
    /// With amounts: `needs 1460 MiB of memory, has 100 MiB free`.
    pub reason: String,
    /// The allocations in the way.
    pub blockers: Vec<AllocId>,
}
