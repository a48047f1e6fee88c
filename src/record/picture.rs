//! The cluster at one moment of a run, rebuilt from the effects of the events.
//!
//! A picture moves both forwards and backwards through a [`Timeline`] without running the scheduler, so the page can
//! play a run without the engine.

use super::volume::Volumes;
use super::{
    AllocView, Effect, Event, GroupView, JobView, NodeView, Timeline, VolumeView, Withheld, Words, count, list,
};
use crate::model::{AllocId, GroupId, JobId, NodeId, Resources};
use std::collections::{BTreeMap, VecDeque};

/// How many of a job's allocations run, for each pair of a version and whether they are canaries. It is sorted by
/// those pairs, and no count is zero.
pub type VersionCounts = [((u32, bool), usize)];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The nodes that are in the cluster, in order of id.
    nodes: Vec<NodeView>,
    /// The nodes that have left. Earlier allocations and events still name them.
    removed_nodes: BTreeMap<NodeId, NodeView>,
    /// What runs on each node, indexed by `NodeId`.
    loads: Vec<NodeLoad>,
    jobs: Vec<JobView>,
    /// The [`VersionCounts`] of each job, indexed by `JobId`.
    version_counts: Vec<Vec<((u32, bool), usize)>>,
    /// Every allocation so far, stopped ones too.
    allocs: Vec<AllocView>,
    pending: BTreeMap<GroupId, u32>,
    volumes: Volumes,
    /// The refused and gated work, indexed by `GroupId`. The last group here has some.
    withheld: Vec<Vec<Withheld>>,
    /// For each effect that has been applied, the effect that reverses it, or `None` if it added something new.
    undo: Vec<Option<Effect>>,
    position: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct NodeLoad {
    /// The running allocations, in order of id.
    running: VecDeque<AllocId>,
    /// The stranded allocations, in order of id.
    stranded: VecDeque<AllocId>,
    used: Resources,
}

impl NodeLoad {
    /// Returns the list in which an allocation in this state belongs.
    fn list_for(&mut self, alloc: &AllocView) -> &mut VecDeque<AllocId> {
        if alloc.stranded.is_some() {
            &mut self.stranded
        } else {
            &mut self.running
        }
    }
}

// Moving through the timeline.
impl Picture {
    /// Returns the picture before the first event, with everything that runs from the start.
    pub fn at_start(timeline: &Timeline) -> Self {
        let loads = vec![NodeLoad::default(); timeline.nodes.len()];
        let mut picture = Self { nodes: timeline.nodes.clone(), loads, ..Self::default() };
        for effect in &timeline.start {
            picture.apply(effect);
        }
        picture
    }

    /// Returns how many events have been applied.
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
            self.step_back(&timeline.events[self.position - 1]);
        }
    }

    /// Applies the next event.
    pub fn advance(&mut self, event: &Event) {
        for effect in &event.effects {
            let reverse = self.apply(effect);
            self.undo.push(reverse);
        }
        self.position += 1;
    }

    /// Reverses the event that was applied last.
    fn step_back(&mut self, event: &Event) {
        for effect in event.effects.iter().rev() {
            if let Some(reverse) = self.undo.pop().flatten() {
                self.apply(&reverse);
            } else {
                self.remove_newest(effect);
            }
        }
        self.position -= 1;
    }

    /// Applies an effect. Returns the effect that reverses it, or `None` if it added something new.
    fn apply(&mut self, effect: &Effect) -> Option<Effect> {
        match effect {
            Effect::Node(node) => self.put_node(node),
            Effect::NodeRemoved(id) => self.remove_node(*id),
            Effect::Job(job) => {
                let old = put(&mut self.jobs, job.id.index(), (**job).clone());
                self.version_counts.resize_with(self.jobs.len(), Vec::new);
                old.map(|job| Effect::Job(job.into()))
            }
            Effect::Alloc(alloc) => self.put_alloc(*alloc).map(Effect::Alloc),
            Effect::Stop(id) => {
                self.stop_alloc(*id);
                Some(Effect::Alloc(self.allocs[id.index()]))
            }
            Effect::NodeReport(id, report) => {
                let position = self.find_node(*id).ok()?;
                let old = std::mem::replace(&mut self.nodes[position].heard, report.clone());
                Some(Effect::NodeReport(*id, old))
            }
            Effect::Volume(volume) => Some(self.put_volume(&volume.name, Some((**volume).clone()))),
            Effect::VolumeRemoved(name) => Some(self.put_volume(name, None)),
            Effect::Mount(alloc, name) => {
                self.volumes.mount(name, *alloc);
                None
            }
            Effect::Pending(group, count) => {
                let old = match count {
                    0 => self.pending.remove(group),
                    _ => self.pending.insert(*group, *count),
                };
                Some(Effect::Pending(*group, old.unwrap_or(0)))
            }
            Effect::Withheld(group, withheld) => Some(Effect::Withheld(*group, self.put_withheld(*group, withheld))),
        }
    }

    /// Reverses an effect that added something new.
    fn remove_newest(&mut self, effect: &Effect) {
        match effect {
            Effect::Node(_) => {
                self.nodes.pop();
                self.loads.pop();
            }
            Effect::Job(_) => {
                self.jobs.pop();
                self.version_counts.pop();
            }
            Effect::Alloc(alloc) => {
                self.stop_alloc(alloc.id);
                self.allocs.pop();
            }
            Effect::Mount(_, name) => self.volumes.unmount_last(name),
            Effect::Volume(_) | Effect::VolumeRemoved(_) => {}
            Effect::NodeRemoved(_)
            | Effect::Stop(_)
            | Effect::NodeReport(..)
            | Effect::Pending(..)
            | Effect::Withheld(..) => {}
        }
    }

    /// Replaces a group's withheld work, and returns what it had.
    fn put_withheld(&mut self, group: GroupId, withheld: &[Withheld]) -> Vec<Withheld> {
        if self.withheld.len() <= group.index() {
            self.withheld.resize_with(group.index() + 1, Vec::new);
        }
        let old = std::mem::replace(&mut self.withheld[group.index()], withheld.to_vec());
        while self.withheld.last().is_some_and(Vec::is_empty) {
            self.withheld.pop();
        }
        old
    }

    fn put_volume(&mut self, name: &str, view: Option<VolumeView>) -> Effect {
        match self.volumes.put(name, view) {
            Some(old) => Effect::Volume(old.into()),
            None => Effect::VolumeRemoved(name.into()),
        }
    }

    fn put_node(&mut self, node: &NodeView) -> Option<Effect> {
        match self.find_node(node.id) {
            Ok(position) => {
                let old = std::mem::replace(&mut self.nodes[position], node.clone());
                Some(Effect::Node(old.into()))
            }
            Err(position) => {
                self.nodes.insert(position, node.clone());
                if self.removed_nodes.remove(&node.id).is_some() {
                    return Some(Effect::NodeRemoved(node.id));
                }
                self.loads.push(NodeLoad::default());
                None
            }
        }
    }

    fn remove_node(&mut self, id: NodeId) -> Option<Effect> {
        let position = self.find_node(id).ok()?;
        let node = self.nodes.remove(position);
        self.removed_nodes.insert(id, node.clone());
        Some(Effect::Node(node.into()))
    }

    /// Returns the node's position in `nodes`, or else the position at which it belongs.
    fn find_node(&self, id: NodeId) -> Result<usize, usize> {
        // The position is the same as the id, unless an earlier node has been removed.
        if self.nodes.get(id.index()).is_some_and(|node| node.id == id) {
            return Ok(id.index());
        }
        self.nodes.binary_search_by_key(&id, |node| node.id)
    }

    /// Starts or updates an allocation, and returns its old view if it is not new.
    fn put_alloc(&mut self, alloc: AllocView) -> Option<AllocView> {
        if alloc.id.index() < self.allocs.len() {
            self.stop_alloc(alloc.id);
        }
        let load = &mut self.loads[alloc.node.index()];
        load.used += alloc.ask;
        let list = load.list_for(&alloc);
        list.insert(list.partition_point(|id| *id < alloc.id), alloc.id);
        if alloc.stranded.is_none() {
            self.count_in(alloc);
        }
        put(&mut self.allocs, alloc.id.index(), alloc)
    }

    fn stop_alloc(&mut self, id: AllocId) {
        let alloc = self.allocs[id.index()];
        let load = &mut self.loads[alloc.node.index()];
        let list = load.list_for(&alloc);
        let Ok(position) = list.binary_search(&id) else { return };
        list.remove(position);
        load.used -= alloc.ask;
        if alloc.stranded.is_none() {
            self.count_out(alloc);
        }
    }

    fn count_in(&mut self, alloc: AllocView) {
        let counts = &mut self.version_counts[alloc.job.index()];
        let key = (alloc.version, alloc.canary);
        match counts.binary_search_by_key(&key, |(key, _)| *key) {
            Ok(position) => counts[position].1 += 1,
            Err(position) => counts.insert(position, (key, 1)),
        }
    }

    fn count_out(&mut self, alloc: AllocView) {
        let counts = &mut self.version_counts[alloc.job.index()];
        let key = (alloc.version, alloc.canary);
        if let Ok(position) = counts.binary_search_by_key(&key, |(key, _)| *key) {
            counts[position].1 -= 1;
            if counts[position].1 == 0 {
                counts.remove(position);
            }
        }
    }
}

// Reading the picture.
impl Picture {
    /// Returns the nodes that are in the cluster, in order of id.
    pub fn nodes(&self) -> &[NodeView] {
        &self.nodes
    }

    /// Returns a node that has been added by now, even if it has been removed since.
    pub fn node(&self, id: NodeId) -> &NodeView {
        match self.find_node(id) {
            Ok(position) => &self.nodes[position],
            Err(_) => &self.removed_nodes[&id],
        }
    }

    pub fn jobs(&self) -> &[JobView] {
        &self.jobs
    }

    pub fn job(&self, id: JobId) -> &JobView {
        &self.jobs[id.index()]
    }

    pub fn group(&self, job: JobId, group: GroupId) -> Option<&GroupView> {
        self.job(job).groups.iter().find(|view| view.id == group)
    }

    /// Returns an allocation that has been placed by now, even if it has stopped since.
    pub fn alloc(&self, id: AllocId) -> Option<&AllocView> {
        self.allocs.get(id.index())
    }

    /// Returns the allocations that run on a node, oldest first.
    pub fn running_on(&self, node: NodeId) -> impl ExactSizeIterator<Item = &AllocView> + DoubleEndedIterator {
        self.loads[node.index()].running.iter().map(|id| &self.allocs[id.index()])
    }

    /// Returns the allocations that are stranded on a node, oldest first. They take room there, but do not run.
    pub fn stranded_on(&self, node: NodeId) -> impl ExactSizeIterator<Item = &AllocView> + DoubleEndedIterator {
        self.loads[node.index()].stranded.iter().map(|id| &self.allocs[id.index()])
    }

    /// Returns all stranded allocations, node by node.
    pub fn stranded(&self) -> impl Iterator<Item = &AllocView> {
        self.nodes.iter().flat_map(|node| self.stranded_on(node.id))
    }

    /// Returns whether the allocation is running.
    pub fn runs(&self, id: AllocId) -> bool {
        self.alloc(id)
            .is_some_and(|alloc| self.loads[alloc.node.index()].running.binary_search(&id).is_ok())
    }

    /// Returns whether the allocation is on its node without running.
    pub fn is_stranded(&self, id: AllocId) -> bool {
        self.alloc(id)
            .is_some_and(|alloc| self.loads[alloc.node.index()].stranded.binary_search(&id).is_ok())
    }

    pub fn version_counts(&self, job: JobId) -> &VersionCounts {
        &self.version_counts[job.index()]
    }

    /// Returns how many of the job's allocations run.
    pub fn running_of(&self, job: JobId) -> usize {
        self.version_counts(job).iter().map(|(_, count)| count).sum()
    }

    /// Returns all running allocations, node by node.
    pub fn running(&self) -> impl Iterator<Item = &AllocView> {
        self.nodes.iter().flat_map(|node| self.running_on(node.id))
    }

    /// Returns what is taken on a node, including what it was preloaded with.
    pub fn used(&self, node: NodeId) -> Resources {
        self.loads[node.index()].used + self.node(node).node.preloaded
    }

    /// Returns each group that has work waiting for room, with its job and the number that wait.
    pub fn pending(&self) -> impl Iterator<Item = (&JobView, &GroupView, u32)> {
        // Usually nothing waits, and then there is no need to look at thousands of jobs.
        let jobs = if self.pending.is_empty() { &[] } else { &self.jobs[..] };
        let groups = jobs.iter().flat_map(|job| job.groups.iter().map(move |group| (job, group)));
        groups.filter_map(|(job, group)| Some((job, group, *self.pending.get(&group.id)?)))
    }

    /// Returns how many allocations wait for room in all.
    pub fn pending_total(&self) -> u64 {
        self.pending().map(|(.., count)| u64::from(count)).sum()
    }

    /// Returns the group's work that is refused or gated.
    pub fn withheld_of(&self, group: GroupId) -> &[Withheld] {
        self.withheld.get(group.index()).map_or(&[], Vec::as_slice)
    }

    /// Returns all the work that is refused or gated, with its job and group. Gated work is also in [`Self::pending`].
    pub fn withheld(&self) -> impl Iterator<Item = (&JobView, &GroupView, &Withheld)> {
        let jobs = if self.withheld.is_empty() { &[] } else { &self.jobs[..] };
        let groups = jobs.iter().flat_map(|job| job.groups.iter().map(move |group| (job, group)));
        groups.flat_map(|(job, group)| self.withheld_of(group.id).iter().map(move |work| (job, group, work)))
    }

    /// Returns how many allocations are refused in all.
    pub fn refused_total(&self) -> u64 {
        let refused = self.withheld.iter().flatten().filter(|work| work.is_refused());
        refused.map(|work| u64::from(work.count)).sum()
    }

    /// Returns the volumes, in order of name.
    pub fn volumes(&self) -> impl Iterator<Item = &VolumeView> {
        self.volumes.iter()
    }

    pub fn volume(&self, name: &str) -> Option<&VolumeView> {
        self.volumes.get(name)
    }

    /// Returns the allocations that hold a volume, running or stranded, oldest first.
    pub fn volume_users(&self, name: &str) -> impl Iterator<Item = &AllocView> {
        let users = self.volumes.users(name).iter();
        let present = users.filter(|id| self.runs(**id) || self.is_stranded(**id));
        present.map(|id| &self.allocs[id.index()])
    }

    /// Returns the volumes that an allocation uses or has used. It looks at every volume.
    pub fn volumes_of(&self, alloc: AllocId) -> impl Iterator<Item = &VolumeView> {
        self.volumes()
            .filter(move |volume| self.volumes.users(&volume.name).contains(&alloc))
    }

    /// Returns a summary such as `5 nodes, 4 jobs, 12 running tasks and 1 pending`.
    pub fn census(&self, words: &Words) -> String {
        let mut parts = vec![
            count(self.nodes.len(), "node"),
            count(self.jobs.len(), "job"),
            count(self.running().count(), &format!("running {}", words.alloc)),
        ];
        let stranded = self.stranded().count();
        if stranded > 0 {
            parts.push(format!("{stranded} on nodes that are down"));
        }
        let pending = self.pending_total();
        if pending > 0 {
            parts.push(format!("{pending} pending"));
        }
        let refused = self.refused_total();
        if refused > 0 {
            parts.push(format!("{refused} refused"));
        }
        list(parts)
    }
}

/// Replaces the item at `index` and returns the old one. If `index` is just past the end, it appends the item.
fn put<T>(items: &mut Vec<T>, index: usize, item: T) -> Option<T> {
    if let Some(slot) = items.get_mut(index) {
        return Some(std::mem::replace(slot, item));
    }
    items.push(item);
    None
}
