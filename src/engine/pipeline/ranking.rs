//! The nodes kept in order of merit, so that a search of them all need try only the few that could win.
//!
//! Nodes are shelved by their values for the request's spreads and limits, and by which scorers count on them. A part
//! that sees domains treats a whole shelf alike, so the winner is the first of some shelf.

use super::memory::Answers;
use super::{Combine, Context, Plugins, Sight};
use crate::model::{NodeId, Operand};
use std::{cmp::Ordering, collections::BTreeMap};

/// Sorting pays only once the same order has been asked for this often.
const ASKS: u32 = 4;
/// Adding a domain's score can round sums this close to the same total, while no term is past `LARGEST`.
const ROUNDING: f64 = 1e-5;
const LARGEST: f64 = 1e9;

/// How a search chooses among the nodes that its preferences leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The first as they are listed.
    Listed,
    /// The best by score, and then the first as they are listed.
    Scored,
    /// The best by score, and then the first in a sequence of the search's own, which these numbers stand for.
    Shuffled(u64, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    AtHand,
    Away,
    Unfit,
    /// Unfit and away, so in no scheduler's list.
    Unlisted,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shelf {
    state: State,
    domain: u32,
    /// A bit for each scorer that counts.
    counted: u64,
}

#[derive(Default)]
pub(super) struct Ranking {
    order: Option<Order>,
    asks: u32,
    /// Absent until it pays, and where it could not be trusted.
    shelves: Option<Shelves>,
}

struct Shelves {
    lists: BTreeMap<Shelf, Vec<NodeId>>,
    keys: Keys,
    shelf_of: Vec<Shelf>,
    by_score: bool,
    /// Whether a scorer that sees domains adds to the keys.
    inexact: bool,
    /// Nodes that have changed since they were shelved.
    doubted: Vec<NodeId>,
}

/// For each node, `width` numbers of which less is better, and then its turn.
struct Keys {
    width: usize,
    values: Vec<f64>,
    turns: Vec<u32>,
}

impl Keys {
    fn of(&self, node: NodeId) -> &[f64] {
        &self.values[node.index() * self.width..][..self.width]
    }

    fn compare(&self, a: NodeId, b: NodeId) -> Ordering {
        let by_key = self.of(a).partial_cmp(self.of(b)).unwrap_or(Ordering::Equal);
        by_key.then(self.turns[a.index()].cmp(&self.turns[b.index()]))
    }

    fn place_in(&self, list: &[NodeId], node: NodeId) -> usize {
        list.partition_point(|other| self.compare(*other, node).is_lt())
    }
}

impl Ranking {
    pub fn doubt(&mut self, node: NodeId) {
        match &mut self.shelves {
            Some(shelves) if shelves.doubted.len() > shelves.shelf_of.len() * 2 => *self = Self::default(),
            Some(shelves) if shelves.doubted.last() != Some(&node) => shelves.doubted.push(node),
            _ => {}
        }
    }

    /// Brings the order up to date, and says whether there is one. `sequence` gives that of an [`Order::Shuffled`].
    pub fn sort(
        &mut self,
        (answers, plugins, context): (&mut Answers, &mut Plugins, &Context),
        order: Order,
        sequence: impl FnOnce() -> Vec<NodeId>,
    ) -> bool {
        if self.order != Some(order) {
            *self = Self { order: Some(order), ..Self::default() };
        }
        self.asks = self.asks.saturating_add(1);
        if self.asks == ASKS {
            self.shelves = Shelves::new(answers, plugins, context, order, sequence());
        }
        self.shelves
            .take_if(|shelves| shelves.catch_up(answers, plugins, context).is_none());
        self.shelves.is_some()
    }

    /// In turn: the nodes at hand that could win if those in `without` may not, and the first that are due back.
    pub fn contenders(&self, without: &[NodeId]) -> Vec<NodeId> {
        let Some(Shelves { lists, keys, inexact, .. }) = &self.shelves else {
            return Vec::new();
        };
        let mut nodes = Vec::with_capacity(lists.len());
        for (shelf, list) in lists.iter().take_while(|(shelf, _)| shelf.state <= State::Away) {
            let (mut rest, mut best) = (&list[..], None);
            while let Some(at) = rest.iter().position(|node| !without.contains(node)) {
                let key = keys.of(rest[at]);
                let sum = key.last().copied().unwrap_or(0.0);
                if sum - *best.get_or_insert(sum) > ROUNDING {
                    break;
                }
                nodes.push(rest[at]);
                if !inexact || shelf.state == State::Away {
                    break;
                }
                rest = &rest[at..];
                rest = &rest[rest.partition_point(|other| keys.of(*other) == key)..];
            }
        }
        nodes.sort_unstable_by_key(|node| keys.turns[node.index()]);
        nodes
    }

    /// The nodes that are not away, in lists that are each in order.
    pub fn listed(&self) -> impl Iterator<Item = &[NodeId]> {
        let lists = self.shelves.iter().flat_map(|shelves| &shelves.lists);
        lists
            .filter(|(shelf, _)| matches!(shelf.state, State::AtHand | State::Unfit))
            .map(|(_, list)| &list[..])
    }
}

/// A number for each node, the same where nodes share their values for all of the request's spreads and limits.
fn domains(context: &Context) -> Vec<u32> {
    let (spreads, limits) = (context.spec().spreads.iter(), context.spec().limits.iter());
    let attributes: Vec<&Operand> = spreads
        .map(|it| &it.attribute)
        .chain(limits.map(|it| &it.attribute))
        .collect();
    let mut domains = vec![0; context.cluster.node_ids().len()];
    for attribute in attributes {
        let (values, mut numbers) = (context.cluster.domains(attribute), BTreeMap::new());
        for (node, domain) in context.cluster.node_ids().zip(&mut domains) {
            let next = numbers.len() as u32;
            *domain = *numbers.entry((*domain, values.of(node))).or_insert(next);
        }
    }
    domains
}

impl Shelves {
    fn new(
        answers: &mut Answers,
        plugins: &mut Plugins,
        context: &Context,
        order: Order,
        sequence: Vec<NodeId>,
    ) -> Option<Self> {
        let (nodes, by_score) = (context.cluster.node_ids(), order != Order::Listed);
        let domains = domains(context);
        if domains.iter().any(|domain| *domain as usize > nodes.len() / 4) {
            return None;
        }
        let in_order = plugins.combine == Combine::InOrder;
        let scores = if in_order {
            plugins.scorers.iter().filter(|it| it.sees(Sight::Node)).count()
        } else {
            1
        };
        let width = plugins.preferences.iter().filter(|it| it.sees(Sight::Node)).count() + scores.max(1);
        let mut turns: Vec<u32> = nodes.clone().map(|node| node.0 + sequence.len() as u32).collect();
        sequence.iter().zip(0..).for_each(|(node, turn)| turns[node.index()] = turn);
        let mut shelves = Self {
            lists: BTreeMap::new(),
            keys: Keys { width, values: vec![0.0; nodes.len() * width], turns },
            shelf_of: domains
                .into_iter()
                .map(|domain| Shelf { state: State::Unlisted, domain, counted: 0 })
                .collect(),
            by_score,
            inexact: by_score && !in_order && plugins.scorers.iter().any(|it| it.sees(Sight::Domain)),
            doubted: Vec::new(),
        };
        for node in nodes {
            let shelf = shelves.weigh(answers, plugins, context, node)?;
            shelves.lists.entry(shelf).or_default().push(node);
        }
        shelves
            .lists
            .values_mut()
            .for_each(|list| list.sort_unstable_by(|a, b| shelves.keys.compare(*a, *b)));
        Some(shelves)
    }

    fn catch_up(&mut self, answers: &mut Answers, plugins: &mut Plugins, context: &Context) -> Option<()> {
        while let Some(node) = self.doubted.pop() {
            let list = self.lists.get_mut(&self.shelf_of[node.index()])?;
            list.remove(self.keys.place_in(list, node));
            let shelf = self.weigh(answers, plugins, context, node)?;
            let list = self.lists.entry(shelf).or_default();
            list.insert(self.keys.place_in(list, node), node);
        }
        Some(())
    }

    /// Works out a node's key and its shelf. `None` means a score that cannot be put in order.
    fn weigh(
        &mut self,
        answers: &mut Answers,
        plugins: &mut Plugins,
        context: &Context,
        node: NodeId,
    ) -> Option<Shelf> {
        let (entry, shelf) = (answers.entry(plugins, context, node), &mut self.shelf_of[node.index()]);
        let key = &mut self.keys.values[node.index() * self.keys.width..][..self.keys.width];
        key.fill(0.0);
        shelf.counted = 0;
        if let Some(back) = entry.away_until {
            shelf.state = if entry.passes { State::Away } else { State::Unlisted };
            key[0] = back.0 as f64;
            return Some(*shelf);
        }
        shelf.state = if entry.passes { State::AtHand } else { State::Unfit };
        let mut slots = key.iter_mut();
        let preferences = plugins.preferences.iter_mut().filter(|it| it.sees(Sight::Node));
        preferences
            .zip(&mut slots)
            .for_each(|(narrower, slot)| *slot = narrower.part.measure(context, node).into());
        if !self.by_score {
            return Some(*shelf);
        }
        let (sign, scores) = (if plugins.lowest_wins { 1.0 } else { -1.0 }, answers.scores(plugins, context, node));
        let weights = plugins.scorers.iter().filter(|it| it.sees(Sight::Node)).map(|it| it.weight);
        let counted = || {
            scores
                .iter()
                .zip(weights.clone())
                .filter_map(|(score, weight)| Some(((*score)?, weight)))
        };
        let largest = if self.inexact { LARGEST } else { f64::MAX / 1024.0 };
        if !counted().all(|(score, weight)| (score * weight).abs() <= largest) {
            return None;
        }
        shelf.counted = scores
            .iter()
            .rev()
            .fold(0, |bits, score| bits << 1 | u64::from(score.is_some()));
        match plugins.combine {
            Combine::InOrder => slots
                .zip(counted())
                .for_each(|(slot, (score, weight))| *slot = sign * score * weight),
            _ if self.inexact => *slots.next()? = sign * Combine::Sum.total(counted()),
            combine => *slots.next()? = sign * combine.total(counted()),
        }
        Some(*shelf)
    }
}
