//! Every way in which the cluster can change.

use super::{Alloc, AllocStatus, Cluster, Group, Job, Move, NodeState, Watch};
use crate::model::{AllocId, GroupId, JobId, JobKind, Millis, Node, NodeId, NodeStatus, Resources};
use crate::systems::kubernetes::model::Object;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Change {
    /// With the next free id, a new node.
    Node(NodeId, Rc<Node>, NodeStatus),
    /// With the next free id, a new job.
    Job(JobId, Job),
    /// With the next free id, a new allocation. Otherwise its new state, which may be an end.
    Alloc(AllocId, Alloc),
    /// The allocation has turned healthy, which no placement can tell.
    Healthy(AllocId),
    /// The scheduler has a new report of the node.
    NodeReport(NodeId),
    Object(Object),
    Watch(JobId, Watch),
    /// The policy no longer has a deployment watcher.
    EndWatches,
    Pending {
        group: GroupId,
        count: u32,
        now: Millis,
    },
}

impl Cluster {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Node(id, node, status) => self.put_node(id, node, status),
            Change::Job(id, job) => self.put_job(id, job),
            Change::Alloc(id, alloc) => {
                self.journal.push(alloc.node);
                let runs_as = |alloc: &Alloc| (alloc.status == AllocStatus::Running).then_some(alloc.version);
                let (before, after) = (self.allocs.get(id.index()).and_then(runs_as), runs_as(&alloc));
                for (version, started) in [(before, false), (after, true)].into_iter().filter(|_| before != after) {
                    self.moves
                        .extend(version.map(|version| Move { alloc: id, version, started }));
                }
                if id.index() == self.allocs.len() {
                    if self.jobs[alloc.job.index()].spec.kind == JobKind::Sysbatch {
                        self.groups[alloc.group.index()]
                            .last_runs
                            .insert((alloc.node, alloc.index), id);
                    }
                    self.allocs.push(alloc);
                } else {
                    self.enter(id, false);
                    self.allocs[id.index()] = alloc;
                }
                self.enter(id, true);
            }
            Change::Healthy(id) => {
                let alloc = &mut self.allocs[id.index()];
                let current =
                    alloc.status == AllocStatus::Running && alloc.revision == self.jobs[alloc.job.index()].revision;
                self.groups[alloc.group.index()].warming -= u32::from(current && !alloc.healthy);
                alloc.healthy = true;
            }
            Change::NodeReport(node) => self.journal.push(node),
            Change::Object(object) => self.pod_index.put(object),
            Change::Watch(job, watch) => _ = self.watches.insert(job, watch.into()),
            Change::EndWatches => self.watches.clear(),
            Change::Pending { group, count, now } => {
                let group = &mut self.groups[group.index()];
                group.pending = count;
                group.pending_since = (count > 0).then(|| group.pending_since.unwrap_or(now));
            }
        }
    }

    /// The change that gives an allocation another status.
    pub fn with_status(&self, id: AllocId, status: AllocStatus) -> Change {
        Change::Alloc(id, Alloc { status, ..self.alloc(id).clone() })
    }

    fn put_node(&mut self, id: NodeId, node: Rc<Node>, status: NodeStatus) {
        (self.epoch, self.atlas) = (self.epoch + 1, Default::default());
        let since_drain = AllocId::at(self.allocs.len());
        if let Some(state) = self.nodes.get_mut(id.index()) {
            let (old, new) = (state.node.preloaded, node.preloaded);
            state.used = state.used - old + new;
            state.requested = state
                .requested
                .zip(old.into(), u64::wrapping_sub)
                .zip(new.into(), u64::wrapping_add);
            if status == NodeStatus::Draining && state.status != status {
                state.since_drain = since_drain;
            }
            (state.offered, state.node, state.status) = (node.offered(), node, status);
            return;
        }
        self.node_names.insert(node.name.clone(), id);
        let (used, allocs, tally) = (node.preloaded, BTreeSet::new(), Vec::new());
        let (offered, requested, production) = (node.offered(), used.into(), Resources::default());
        self.nodes.push(NodeState {
            node,
            status,
            used,
            production,
            offered,
            requested,
            allocs,
            since_drain,
            tally,
        });
    }

    fn put_job(&mut self, id: JobId, job: Job) {
        self.lowest_priority = Some(self.lowest_priority().min(job.spec.standing()));
        if id.index() == self.jobs.len() {
            self.job_names.insert(job.spec.name.clone(), id);
            self.job_groups.push(Vec::new());
            self.jobs.push(job);
        } else if std::mem::replace(&mut self.jobs[id.index()], job).revision == self.jobs[id.index()].revision {
            return;
        }
        let (job, known) = (&self.jobs[id.index()], &mut self.job_groups[id.index()]);
        let mut by_name = BTreeMap::new();
        for id in known.iter() {
            let group = &mut self.groups[id.index()];
            group.stale.append(&mut group.current);
            (group.warming, group.wanted) = (0, false);
            by_name.insert(group.spec.name.clone(), *id);
        }
        for spec in &job.spec.groups {
            let group = by_name.get(&spec.name).copied().unwrap_or_else(|| {
                known.push(GroupId::at(self.groups.len()));
                self.groups.push(Group {
                    job: id,
                    spec: spec.clone(),
                    wanted: false,
                    current: BTreeSet::new(),
                    stale: BTreeSet::new(),
                    warming: 0,
                    ended: BTreeSet::new(),
                    last_runs: BTreeMap::new(),
                    pending: 0,
                    pending_since: None,
                });
                GroupId::at(self.groups.len() - 1)
            });
            self.pod_index.enrol(group, spec);
            let group = &mut self.groups[group.index()];
            (group.spec, group.wanted) = (spec.clone(), !job.stopped && !job.spec.on_demand);
        }
    }

    /// Enters an allocation in every set and count that its state calls for, or strikes it from them.
    fn enter(&mut self, id: AllocId, present: bool) {
        let alloc = &self.allocs[id.index()];
        let (node, group) = (&mut self.nodes[alloc.node.index()], &mut self.groups[alloc.group.index()]);
        match alloc.status {
            AllocStatus::Stopped => return,
            AllocStatus::Crashed(_) | AllocStatus::Evicted | AllocStatus::Finished => {
                return toggle(&mut group.ended, id, present);
            }
            AllocStatus::Running => {}
        }
        let current = alloc.revision == self.jobs[alloc.job.index()].revision;
        toggle(if current { &mut group.current } else { &mut group.stale }, (alloc.index, id), present);
        toggle(&mut node.allocs, id, present);
        let warming = u32::from(current && !alloc.healthy);
        let production = if alloc.production { alloc.ask } else { Resources::default() };
        node.requested = node
            .requested
            .zip(alloc.requests(), if present { u64::wrapping_add } else { u64::wrapping_sub });
        let key = (alloc.group, alloc.version);
        let at = node.tally.partition_point(|(known, _)| *known < key);
        if node.tally.get(at).is_none_or(|(known, _)| *known != key) {
            node.tally.insert(at, (key, 0));
        }
        let (_, tally) = &mut node.tally[at];
        if present {
            *tally += 1;
            group.warming += warming;
            node.used += alloc.ask;
            node.production += production;
        } else {
            *tally -= 1;
            if *tally == 0 {
                node.tally.remove(at);
            }
            group.warming -= warming;
            node.used -= alloc.ask;
            node.production -= production;
        }
    }
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T, present: bool) {
    match present {
        true => set.insert(item),
        false => set.remove(&item),
    };
}
