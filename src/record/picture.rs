//! The cluster at one moment of a run. It moves both ways through the events without running anything.

use super::{AllocView, Effect, Event, GroupView, JobView, NodeView, Timeline, Words, count, list};
use crate::model::{AllocId, GroupId, JobId, NodeId, Resources};
use std::collections::{BTreeMap, VecDeque};

/// How many allocations run, by their version and whether they are canaries, in that order.
pub type Tally = [((u32, bool), usize)];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    nodes: Vec<NodeView>,
    /// For each node, what runs there in order of id, and what that takes.
    hosted: Vec<(VecDeque<AllocId>, Resources)>,
    jobs: Vec<JobView>,
    tallies: Vec<Vec<((u32, bool), usize)>>,
    /// Every allocation so far, stopped ones too.
    allocs: Vec<AllocView>,
    pending: BTreeMap<GroupId, u32>,
    /// For each effect applied, what it replaced.
    undo: Vec<Option<Effect>>,
    position: usize,
}

impl Picture {
    /// The picture before the first event, with all that runs from the start.
    pub fn at_start(timeline: &Timeline) -> Self {
        let hosted = vec![Default::default(); timeline.nodes.len()];
        let mut picture = Self { nodes: timeline.nodes.clone(), hosted, ..Self::default() };
        for effect in &timeline.start {
            picture.apply(effect);
        }
        picture
    }

    /// How many events have been applied.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Moves to just after the first `position` events of the timeline that this picture came from.
    pub fn seek(&mut self, timeline: &Timeline, position: usize) {
        let position = position.min(timeline.events.len());
        while self.position < position {
            self.advance(&timeline.events[self.position]);
        }
        while self.position > position {
            self.position -= 1;
            for effect in timeline.events[self.position].effects.iter().rev() {
                match self.undo.pop().flatten() {
                    Some(before) => drop(self.apply(&before)),
                    None => self.remove_newest(effect),
                }
            }
        }
    }

    /// Applies the next event.
    pub fn advance(&mut self, event: &Event) {
        for effect in &event.effects {
            let before = self.apply(effect);
            self.undo.push(before);
        }
        self.position += 1;
    }

    /// Returns the effect that undoes this one, or `None` if it brought something new.
    fn apply(&mut self, effect: &Effect) -> Option<Effect> {
        match effect {
            Effect::Node(node) => {
                let before = put(&mut self.nodes, node.id.index(), (**node).clone());
                self.hosted.resize_with(self.nodes.len(), Default::default);
                before.map(|node| Effect::Node(node.into()))
            }
            Effect::Job(job) => {
                let before = put(&mut self.jobs, job.id.index(), (**job).clone());
                self.tallies.resize_with(self.jobs.len(), Vec::new);
                before.map(|job| Effect::Job(job.into()))
            }
            Effect::Alloc(alloc) => {
                let (running, used) = &mut self.hosted[alloc.node.index()];
                match running.binary_search(&alloc.id) {
                    Ok(_) => self.count(self.allocs[alloc.id.index()], false),
                    Err(at) => {
                        running.insert(at, alloc.id);
                        *used += alloc.ask;
                    }
                }
                self.count(*alloc, true);
                put(&mut self.allocs, alloc.id.index(), *alloc).map(Effect::Alloc)
            }
            Effect::Stop(id) => {
                let alloc = self.allocs[id.index()];
                let (running, used) = &mut self.hosted[alloc.node.index()];
                if let Ok(at) = running.binary_search(id) {
                    running.remove(at);
                    *used -= alloc.ask;
                    self.count(alloc, false);
                }
                Some(Effect::Alloc(alloc))
            }
            Effect::NodeReport(id, heard) => {
                Some(Effect::NodeReport(*id, std::mem::replace(&mut self.nodes[id.index()].heard, heard.clone())))
            }
            Effect::Pending(group, 0) => Some(Effect::Pending(*group, self.pending.remove(group).unwrap_or(0))),
            Effect::Pending(group, count) => {
                Some(Effect::Pending(*group, self.pending.insert(*group, *count).unwrap_or(0)))
            }
        }
    }

    /// Counts an allocation in or out of its job's tally.
    fn count(&mut self, alloc: AllocView, runs: bool) {
        let (tally, key) = (&mut self.tallies[alloc.job.index()], (alloc.version, alloc.canary));
        match tally.binary_search_by_key(&key, |entry| entry.0) {
            Ok(at) if runs => tally[at].1 += 1,
            Ok(at) if tally[at].1 > 1 => tally[at].1 -= 1,
            Ok(at) => drop(tally.remove(at)),
            Err(at) => tally.insert(at, (key, 1)),
        }
    }

    fn remove_newest(&mut self, effect: &Effect) {
        match effect {
            Effect::Node(_) => {
                self.nodes.pop();
                self.hosted.pop();
            }
            Effect::Job(_) => {
                self.jobs.pop();
                self.tallies.pop();
            }
            Effect::Alloc(alloc) => {
                self.apply(&Effect::Stop(alloc.id));
                self.allocs.pop();
            }
            Effect::Stop(_) | Effect::NodeReport(..) | Effect::Pending(..) => {}
        }
    }

    pub fn nodes(&self) -> &[NodeView] {
        &self.nodes
    }

    pub fn node(&self, id: NodeId) -> &NodeView {
        &self.nodes[id.index()]
    }

    pub fn jobs(&self) -> &[JobView] {
        &self.jobs
    }

    pub fn job(&self, id: JobId) -> &JobView {
        &self.jobs[id.index()]
    }

    pub fn group(&self, job: JobId, group: GroupId) -> Option<&GroupView> {
        self.job(job).groups.iter().find(|each| each.id == group)
    }

    /// An allocation that has been placed by now, even if it has stopped since.
    pub fn alloc(&self, id: AllocId) -> Option<&AllocView> {
        self.allocs.get(id.index())
    }

    /// The allocations running on a node, oldest first.
    pub fn running_on(&self, node: NodeId) -> impl ExactSizeIterator<Item = &AllocView> + DoubleEndedIterator {
        self.hosted[node.index()].0.iter().map(|id| &self.allocs[id.index()])
    }

    pub fn runs(&self, id: AllocId) -> bool {
        self.alloc(id)
            .is_some_and(|alloc| self.hosted[alloc.node.index()].0.binary_search(&id).is_ok())
    }

    pub fn tally(&self, job: JobId) -> &Tally {
        &self.tallies[job.index()]
    }

    /// How many of the job's allocations run.
    pub fn running_of(&self, job: JobId) -> usize {
        self.tally(job).iter().map(|entry| entry.1).sum()
    }

    /// All running allocations, node by node.
    pub fn running(&self) -> impl Iterator<Item = &AllocView> {
        self.nodes.iter().flat_map(|node| self.running_on(node.id))
    }

    /// What is taken on a node, with what it started with.
    pub fn used(&self, node: NodeId) -> Resources {
        self.hosted[node.index()].1 + self.node(node).node.preloaded
    }

    /// The groups with work that waits for room, and how much.
    pub fn pending(&self) -> impl Iterator<Item = (&JobView, &GroupView, u32)> {
        let jobs = if self.pending.is_empty() { &[] } else { &self.jobs[..] };
        let groups = jobs.iter().flat_map(|job| job.groups.iter().map(move |group| (job, group)));
        groups.filter_map(|(job, group)| Some((job, group, *self.pending.get(&group.id)?)))
    }

    /// Such as `5 nodes, 4 jobs, 12 running pods and 1 pending`.
    pub fn census(&self, words: &Words) -> String {
        let running = count(self.running().count(), &format!("running {}", words.alloc));
        let pending = Some(self.pending_total())
            .filter(|total| *total > 0)
            .map(|total| format!("{total} pending"));
        list(
            [count(self.nodes.len(), "node"), count(self.jobs.len(), "job"), running]
                .into_iter()
                .chain(pending),
        )
    }

    pub fn pending_total(&self) -> u64 {
        self.pending().map(|(.., count)| u64::from(count)).sum()
    }
}

fn put<T>(items: &mut Vec<T>, index: usize, item: T) -> Option<T> {
    match items.get_mut(index) {
        Some(slot) => Some(std::mem::replace(slot, item)),
        None => {
            items.push(item);
            None
        }
    }
}
