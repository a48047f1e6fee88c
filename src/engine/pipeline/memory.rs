//! What the parts that see only one node have said, kept until that node changes.

use super::ranking::Ranking;
use super::{Context, FRESH_LOOK, Plugins, Request, Sight};
use crate::model::{JobId, Millis, NodeId};
use std::rc::Rc;

/// In a smaller cluster it is as quick to ask again.
const FEWEST_NODES: usize = 32;
/// How many shapes of request are remembered.
const SHAPES: usize = 8;

/// The latest shape first.
#[derive(Default)]
pub struct Memory(Vec<Known>);

/// A checkpoint is smaller without it, and runs the same.
impl Clone for Memory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The answers for requests of one shape.
pub(super) struct Known {
    /// The last such request.
    request: Request,
    epoch: u64,
    /// How much of the cluster's journal the answers reflect.
    seen: usize,
    /// Whether no part sees more than a domain, for the request under way.
    pub rankable: bool,
    pub answers: Answers,
    pub ranking: Ranking,
}

#[derive(Default)]
pub(super) struct Answers {
    /// An entry with another stamp is out of date.
    stamp: u32,
    entries: Vec<Entry>,
    /// For each node, the values of the `width` scorers that see only the node.
    scores: Vec<Option<f64>>,
    width: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    stamp: u32,
    /// Whether the filters that see only the node pass it.
    pub passes: bool,
    scored: bool,
    pub away_until: Option<Millis>,
}

impl Answers {
    #[inline]
    pub fn entry(&mut self, plugins: &mut Plugins, context: &Context, node: NodeId) -> Entry {
        if self.entries[node.index()].stamp != self.stamp {
            self.filter(plugins, context, node);
        }
        self.entries[node.index()]
    }

    fn filter(&mut self, plugins: &mut Plugins, context: &Context, node: NodeId) {
        let passes = plugins
            .filters
            .iter_mut()
            .all(|it| !it.sees(Sight::Node) || it.part.passes(context, context.site(node)));
        let away_until = context.feed.report(context.cluster, node, context.now).away_until;
        self.entries[node.index()] = Entry { stamp: self.stamp, passes, scored: false, away_until };
        plugins.work += FRESH_LOOK;
    }

    /// The values of the scorers that see only the node, in the policy's order.
    #[inline]
    pub fn scores(&mut self, plugins: &mut Plugins, context: &Context, node: NodeId) -> &[Option<f64>] {
        if !self.entry(plugins, context, node).scored {
            self.score(plugins, context, node);
        }
        &self.scores[node.index() * self.width..][..self.width]
    }

    /// The node's total, for which only the scorers that see further are asked.
    #[inline]
    pub fn total(&mut self, plugins: &mut Plugins, context: &Context, node: NodeId) -> f64 {
        plugins.work += 1;
        let mut known = self.scores(plugins, context, node).iter();
        let mut counted = plugins.scorers.iter_mut().filter(|it| it.active).filter_map(|it| {
            let score = if it.sight == Sight::Node {
                *known.next()?
            } else {
                it.part.score(context, context.site(node))
            };
            Some((score?, it.weight))
        });
        let total = plugins.combine.total(&mut counted);
        // A scorer may keep account of what it is asked, though it only breaks ties.
        counted.for_each(drop);
        total
    }

    fn score(&mut self, plugins: &mut Plugins, context: &Context, node: NodeId) {
        let scorers = plugins.scorers.iter_mut().filter(|it| it.sees(Sight::Node));
        for (slot, scorer) in self.scores[node.index() * self.width..].iter_mut().zip(scorers) {
            *slot = scorer.part.score(context, context.site(node));
        }
        self.entries[node.index()].scored = true;
        plugins.work += FRESH_LOOK;
    }
}

impl Memory {
    /// What is known for this request, brought up to date. The judge must have been prepared for it.
    pub(super) fn recall(&mut self, plugins: &mut Plugins, context: &Context) -> Option<&mut Known> {
        let nodes = context.cluster.node_ids().len();
        if nodes < FEWEST_NODES || context.request.only.is_some() {
            return None;
        }
        let rankable = plugins.take_sights(context);
        let same = |it: &Known| it.is_for(context.request);
        let few = |it: &Known| (running(context, it.request.job) + running(context, context.request.job)) * 4 <= nodes;
        let alike = |it: &Known| it.request.is_shaped_like(context.request) && few(it);
        let found = self.0.iter().position(same).or_else(|| self.0.iter().position(alike));
        if found.is_none() && self.0.len() < SHAPES {
            let (answers, ranking) = Default::default();
            self.0.push(Known {
                request: context.request.clone(),
                epoch: 0,
                seen: 0,
                rankable,
                answers,
                ranking,
            });
        }
        let at = found.unwrap_or(self.0.len() - 1);
        self.0[..=at].rotate_right(1);

        let (known, journal) = (&mut self.0[0], context.cluster.changed_nodes());
        if found.is_none() || known.epoch != context.cluster.epoch() || journal.len() - known.seen > nodes * 2 {
            known.forget_all(plugins, context);
        } else {
            journal[known.seen..].iter().for_each(|node| known.forget(*node));
            // Requests of one shape differ only on the nodes where their own jobs run.
            for job in [known.request.job, context.request.job]
                .into_iter()
                .take(2 * usize::from(!known.is_for(context.request)))
            {
                context
                    .cluster
                    .allocs_of(job)
                    .for_each(|alloc| known.forget(context.cluster.alloc(alloc).node));
            }
        }
        (known.epoch, known.seen, known.rankable) = (context.cluster.epoch(), journal.len(), rankable);
        if !known.is_for(context.request) {
            known.request = context.request.clone();
        }
        Some(known)
    }
}

fn running(context: &Context, job: JobId) -> usize {
    context
        .cluster
        .groups_of(job)
        .iter()
        .map(|group| context.cluster.group(*group).running_count())
        .sum()
}

impl Known {
    fn is_for(&self, request: &Request) -> bool {
        let last = &self.request;
        (last.group, last.version) == (request.group, request.version)
            && Rc::ptr_eq(&last.spec, &request.spec)
            && Rc::ptr_eq(&last.job_spec, &request.job_spec)
    }

    fn forget(&mut self, node: NodeId) {
        self.answers.entries[node.index()].stamp = 0;
        self.ranking.doubt(node);
    }

    fn forget_all(&mut self, plugins: &Plugins, context: &Context) {
        let (answers, nodes) = (&mut self.answers, context.cluster.node_ids().len());
        answers.stamp += 1;
        answers.width = plugins.scorers.iter().filter(|it| it.sees(Sight::Node)).count();
        answers.entries.resize(nodes, Entry::default());
        answers.scores.resize(answers.scores.len().max(nodes * answers.width), None);
        self.ranking = Ranking::default();
    }
}
