//! What the parts that see only one node have said, kept until that node changes.

use super::ranking::Ranking;
use super::{Cx, FRESH_LOOK, Judge, Request, Sight};
use crate::domain::{JobId, Millis, NodeId};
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
    pub fn entry(&mut self, judge: &mut Judge, cx: &Cx, node: NodeId) -> Entry {
        if self.entries[node.index()].stamp != self.stamp {
            self.filter(judge, cx, node);
        }
        self.entries[node.index()]
    }

    fn filter(&mut self, judge: &mut Judge, cx: &Cx, node: NodeId) {
        let passes = judge.filters.iter_mut().all(|it| !it.sees(Sight::Node) || it.part.passes(cx, cx.site(node)));
        let away_until = cx.feed.report(cx.cluster, node, cx.now).away_until;
        self.entries[node.index()] = Entry { stamp: self.stamp, passes, scored: false, away_until };
        judge.work += FRESH_LOOK;
    }

    /// The values of the scorers that see only the node, in the policy's order.
    #[inline]
    pub fn scores(&mut self, judge: &mut Judge, cx: &Cx, node: NodeId) -> &[Option<f64>] {
        if !self.entry(judge, cx, node).scored {
            self.score(judge, cx, node);
        }
        &self.scores[node.index() * self.width..][..self.width]
    }

    /// The node's total, for which only the scorers that see further are asked.
    #[inline]
    pub fn total(&mut self, judge: &mut Judge, cx: &Cx, node: NodeId) -> f64 {
        judge.work += 1;
        let mut known = self.scores(judge, cx, node).iter();
        let mut counted = judge.scorers.iter_mut().filter(|it| it.active).filter_map(|it| {
            let score = if it.sight == Sight::Node { *known.next()? } else { it.part.score(cx, cx.site(node)) };
            Some((score?, it.weight))
        });
        let total = judge.combine.total(&mut counted);
        // A scorer may keep account of what it is asked, though it only breaks ties.
        counted.for_each(drop);
        total
    }

    fn score(&mut self, judge: &mut Judge, cx: &Cx, node: NodeId) {
        let scorers = judge.scorers.iter_mut().filter(|it| it.sees(Sight::Node));
        for (slot, scorer) in self.scores[node.index() * self.width..].iter_mut().zip(scorers) {
            *slot = scorer.part.score(cx, cx.site(node));
        }
        self.entries[node.index()].scored = true;
        judge.work += FRESH_LOOK;
    }
}

impl Memory {
    /// What is known for this request, brought up to date. The judge must have been prepared for it.
    pub(super) fn recall(&mut self, judge: &mut Judge, cx: &Cx) -> Option<&mut Known> {
        let nodes = cx.cluster.node_ids().len();
        if nodes < FEWEST_NODES || cx.request.only.is_some() {
            return None;
        }
        let rankable = judge.take_sights(cx);
        let same = |it: &Known| it.is_for(cx.request);
        let few = |it: &Known| (running(cx, it.request.job) + running(cx, cx.request.job)) * 4 <= nodes;
        let alike = |it: &Known| it.request.is_shaped_like(cx.request) && few(it);
        let found = self.0.iter().position(same).or_else(|| self.0.iter().position(alike));
        if found.is_none() && self.0.len() < SHAPES {
            let (answers, ranking) = Default::default();
            self.0.push(Known { request: cx.request.clone(), epoch: 0, seen: 0, rankable, answers, ranking });
        }
        let at = found.unwrap_or(self.0.len() - 1);
        self.0[..=at].rotate_right(1);

        let (known, journal) = (&mut self.0[0], cx.cluster.journal());
        if found.is_none() || known.epoch != cx.cluster.epoch() || journal.len() - known.seen > nodes * 2 {
            known.forget_all(judge, cx);
        } else {
            journal[known.seen..].iter().for_each(|node| known.forget(*node));
            // Requests of one shape differ only on the nodes where their own jobs run.
            for job in [known.request.job, cx.request.job].into_iter().take(2 * usize::from(!known.is_for(cx.request)))
            {
                cx.cluster.allocs_of(job).for_each(|alloc| known.forget(cx.cluster.alloc(alloc).node));
            }
        }
        (known.epoch, known.seen, known.rankable) = (cx.cluster.epoch(), journal.len(), rankable);
        if !known.is_for(cx.request) {
            known.request = cx.request.clone();
        }
        Some(known)
    }
}

fn running(cx: &Cx, job: JobId) -> usize {
    cx.cluster.groups_of(job).iter().map(|group| cx.cluster.group(*group).running_count()).sum()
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

    fn forget_all(&mut self, judge: &Judge, cx: &Cx) {
        let (answers, nodes) = (&mut self.answers, cx.cluster.node_ids().len());
        answers.stamp += 1;
        answers.width = judge.scorers.iter().filter(|it| it.sees(Sight::Node)).count();
        answers.entries.resize(nodes, Entry::default());
        answers.scores.resize(answers.scores.len().max(nodes * answers.width), None);
        self.ranking = Ranking::default();
    }
}
