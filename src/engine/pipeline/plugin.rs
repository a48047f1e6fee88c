//! The kinds of part. Only a search is given the dice; the others may keep caches, and nothing else.

use super::{Context, NodeInfo, Probe, Rated};
use crate::model::{AllocId, Millis, NodeId};
use crate::random::Rng;
use dyn_clone::{DynClone, clone_trait_object};

/// What a filter looks at, from the most lasting to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilterKind {
    /// Whether the node takes work at all.
    Status,
    /// Whether it is in the job's part of the cluster.
    Scope,
    /// The node's labels and equipment.
    Rules,
    /// Where the job's other allocations are.
    Peers,
    /// What is free. Only here can evictions help.
    Room,
}

/// What a part's answer about a node depends on. The less it sees, the less often it is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// The node and its allocations, which of them are the request's own, and the request's shape (see
    /// [`Request::is_shaped_like`](super::Request::is_shaped_like)). Whether it is active depends on that shape and on
    /// the nodes alone. A preference with this sight keeps the nodes of the least `measure`.
    Node,
    /// Of the node, only its values for the group's spreads and limits. It may count what runs on other nodes.
    Domain,
    Anything,
}

/// Why a filter rejects a node.
pub struct Objection {
    pub reason: String,
    pub blockers: Vec<AllocId>,
}

impl From<String> for Objection {
    fn from(reason: String) -> Self {
        Self { reason, blockers: Vec::new() }
    }
}

pub trait Filter: DynClone {
    fn kind(&self) -> FilterKind;

    /// Called before each placement. `false` means that this request has nothing to check.
    fn prepare(&mut self, _context: &Context) -> bool {
        true
    }

    /// Asked after `prepare`.
    fn sight(&self, _context: &Context) -> Sight {
        Sight::Anything
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool;

    /// Asked only about a node that does not pass.
    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection;
}

/// A preference that drops some of the nodes that fit. If it drops all, the placement fails.
pub trait Preference: DynClone {
    /// Called before each placement. `false` means that it would drop nothing.
    fn prepare(&mut self, context: &Context) -> bool;

    /// Asked after `prepare`.
    fn sight(&self, _context: &Context) -> Sight {
        Sight::Anything
    }

    /// For [`Sight::Node`].
    fn measure(&self, _context: &Context, _node: NodeId) -> u32 {
        0
    }

    /// It may reorder those that it keeps.
    fn keep(&mut self, context: &Context, nodes: &mut Vec<NodeId>);

    /// The number that it judged a node by, and what that number is. Asked after `keep`.
    fn evidence(&mut self, context: &Context, site: NodeInfo) -> Option<(f64, String)>;

    /// Anything surprising that the last `keep` did.
    fn remark(&self, _context: &Context) -> Option<String> {
        None
    }
}

/// A way in which a real scorer surprises people.
pub struct Quirk {
    pub text: &'static str,
    /// The score without it.
    pub fair: Option<f64>,
}

pub trait Scorer: DynClone {
    /// Called before each placement. `false` means that it counts on no node.
    fn prepare(&mut self, _context: &Context) -> bool {
        true
    }

    /// Asked after `prepare`.
    fn sight(&self, _context: &Context) -> Sight {
        Sight::Anything
    }

    /// Whether its scores depend on what it has scored for earlier placements.
    fn remembers(&self, _context: &Context) -> bool {
        false
    }

    /// Whether it ranks nodes against each other, and so needs [`Scorer::survey`]. A policy refuses such a scorer if
    /// its search scores nodes one by one.
    fn compares_nodes(&self) -> bool {
        false
    }

    /// Shows the nodes that are left after narrowing, to a scorer that [compares them](Scorer::compares_nodes).
    fn survey(&mut self, _context: &Context, _nodes: &[NodeId]) {}

    /// `None` does not count toward the total. `Some(0.0)` does.
    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64>;

    /// What the score was before it was normalised. A scorer that has this is reported with its weight applied.
    fn raw(&mut self, _context: &Context, _site: NodeInfo) -> Option<f64> {
        None
    }

    /// The formula with this node's numbers filled in.
    fn working(&mut self, context: &Context, site: NodeInfo) -> String;

    fn quirk(&mut self, _context: &Context, _site: NodeInfo) -> Option<Quirk> {
        None
    }

    /// Why it has no say in this placement, where the job's author would expect it to.
    fn silence(&self, _context: &Context) -> Option<&'static str> {
        None
    }
}

pub trait Search: DynClone {
    /// The nodes to choose among, scored, in the order that breaks ties.
    fn run(&mut self, probe: &mut Probe, rng: &mut Rng) -> Vec<Rated>;

    /// Whether it scores each node as it reaches it, before it knows which others fit.
    fn scores_one_by_one(&self) -> bool {
        false
    }

    /// Called when a node was tried outside the search.
    fn rewind(&mut self) {}

    /// Whether [`Search::skip`] can stand in for a run that has been made before.
    fn skips(&self) -> bool {
        false
    }

    /// Moves on as a run that examined so many nodes would.
    fn skip(&mut self, _context: &Context, _examined: u32) {}

    /// How the last run went through the nodes.
    fn describe(&self, context: &Context) -> String;

    /// Whether chance decides the order in which it returns nodes.
    fn shuffles(&self) -> bool {
        false
    }
}

pub trait Preempt: DynClone {
    /// How long this request must have been pending before it may evict. `None` is never.
    fn patience(&self, context: &Context) -> Option<Millis>;

    /// What to evict from a full node. `fits` says whether the filters pass with these gone.
    fn victims(
        &self,
        context: &Context,
        site: NodeInfo,
        fits: &mut dyn FnMut(&[AllocId]) -> bool,
    ) -> Option<Vec<AllocId>>;

    /// The harm in evicting what the site is without, gravest kind first. If there are any, the node with the
    /// least is chosen, and scores play no part.
    fn tolls(&self, _context: &Context, _site: NodeInfo) -> Vec<EvictionCost> {
        Vec::new()
    }
}

/// One measure of the harm that some evictions do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EvictionCost {
    pub amount: i64,
    /// What it means for victims to have less of it, as in "they are fewer".
    pub less: &'static str,
}

clone_trait_object!(Filter);
clone_trait_object!(Preference);
clone_trait_object!(Scorer);
clone_trait_object!(Search);
clone_trait_object!(Preempt);
