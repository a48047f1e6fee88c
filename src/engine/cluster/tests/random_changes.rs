//! Makes a seeded stream of valid changes of every kind.

use super::{Notes, new_alloc, new_job, node};
use crate::engine::cluster::{Alloc, AllocStatus, Change, Cluster, Job};
use crate::model::{AllocId, GroupExtension, GroupId, GroupSpec, JobId, JobKind, JobSpec, Millis, Node, NodeId};
use crate::model::{NodeStatus, Resources, Store, StoreEdit, Table, TableEdit};
use crate::random::Rng;
use std::collections::BTreeMap;
use std::rc::Rc;

/// An extension that uses both stores: it lists its group in the cluster's, and sums its CPU in each node's.
#[derive(Debug, PartialEq)]
struct Tagged(u32);

type CpuByTag = Table<u32, u64>;

impl Tagged {
    fn cpu_in(&self, store: &Store) -> u64 {
        let table = store.get::<CpuByTag>();
        table.and_then(|table| table.get(&self.0)).copied().unwrap_or(0)
    }
}

impl GroupExtension for Tagged {
    fn index_edit(&self, group: GroupId) -> Option<StoreEdit> {
        Some(StoreEdit::new::<Table<GroupId, u32>>(TableEdit::Put(group, self.0)))
    }

    fn count_start(&self, ask: Resources, node_store: &mut Store) {
        node_store.edit::<CpuByTag>(TableEdit::Put(self.0, self.cpu_in(node_store) + ask.cpu));
    }

    fn count_stop(&self, ask: Resources, node_store: &mut Store) {
        let edit = match self.cpu_in(node_store) - ask.cpu {
            0 => TableEdit::Remove(self.0),
            left => TableEdit::Put(self.0, left),
        };
        node_store.edit::<CpuByTag>(edit);
    }
}

pub(super) struct RandomChanges(Rng);

impl RandomChanges {
    pub(super) fn new(seed: u64) -> Self {
        Self(Rng::seeded(seed))
    }

    /// Makes `count` changes to the cluster.
    pub(super) fn apply(&mut self, cluster: &mut Cluster, count: usize) {
        let mut made = 0;
        while made < count {
            if let Some(change) = self.next(cluster) {
                cluster.apply(change);
                made += 1;
            }
        }
    }

    /// Returns `None` if the change that was drawn needs something that the cluster does not have.
    fn next(&mut self, cluster: &Cluster) -> Option<Change> {
        let change = match self.0.below(20) {
            0 | 1 => self.put_node(NodeId::at(cluster.node_table_len())),
            2 => {
                let id = self.any_node(cluster)?;
                self.put_node(id)
            }
            3 => Change::RemoveNode(self.any_node(cluster)?),
            4 => Change::NodeReport(self.any_node(cluster)?),
            5 => self.add_job(cluster),
            6 | 7 => self.update_job(cluster)?,
            8..=12 => self.add_alloc(cluster)?,
            13..=15 => self.update_alloc(cluster)?,
            16 => Change::Healthy(AllocId::at(self.index(cluster.placed())?)),
            17 => Change::Pending {
                group: GroupId::at(self.index(cluster.groups().len())?),
                count: self.0.below(3),
                now: Millis(self.0.below(1000).into()),
            },
            18 => Change::Object(self.store_edit()),
            _ => Change::Store(self.store_edit()),
        };
        Some(change)
    }

    fn put_node(&mut self, id: NodeId) -> Change {
        let preloaded = Resources { cpu: self.0.below(100).into(), ..Resources::default() };
        let node = Node { preloaded, ..node(&format!("node-{}", id.0), self.pick(&["a", "b"])) };
        let status = self.pick(&[NodeStatus::Up, NodeStatus::Draining, NodeStatus::Down]);
        Change::Node(id, node.into(), status)
    }

    fn add_job(&mut self, cluster: &Cluster) -> Change {
        let id = JobId::at(cluster.job_ids().len());
        let kind = self.pick(&[JobKind::Service, JobKind::Sysbatch]);
        Change::Job(id, new_job(self.job_spec(id, kind)))
    }

    fn update_job(&mut self, cluster: &Cluster) -> Option<Change> {
        let id = JobId::at(self.index(cluster.job_ids().len())?);
        let old = cluster.job(id).clone();
        if self.flip() {
            return Some(Change::Job(id, Job { version: old.version + 1, ..old }));
        }
        let spec = self.job_spec(id, old.spec.kind).into();
        Some(Change::Job(id, Job { spec, revision: old.revision + 1, stopped: self.flip(), ..old }))
    }

    fn job_spec(&mut self, id: JobId, kind: JobKind) -> JobSpec {
        let mut spec = JobSpec { priority: self.0.below(100), ..JobSpec::new(format!("job-{}", id.0), kind) };
        for name in ["front", "back", "cache"] {
            if self.flip() {
                continue;
            }
            let mut group = GroupSpec::new(name.into(), kind);
            group.ask.cpu += u64::from(self.0.below(100));
            if self.flip() {
                group.extension = Some(Rc::new(Tagged(self.0.below(3))));
            }
            spec.groups.push(group.into());
        }
        spec
    }

    fn add_alloc(&mut self, cluster: &Cluster) -> Option<Change> {
        let group = GroupId::at(self.index(cluster.groups().len())?);
        let node = self.any_node(cluster)?;
        let mut alloc = new_alloc(cluster, group, node);
        alloc.index = self.0.below(2);
        alloc.production = self.flip();
        alloc.healthy = self.flip();
        if self.0.below(5) == 0 {
            alloc.status = self.status();
        }
        Some(Change::Alloc(AllocId::at(cluster.placed()), alloc))
    }

    /// Gives an allocation another status, or updates it in place to its group's current spec.
    fn update_alloc(&mut self, cluster: &Cluster) -> Option<Change> {
        let id = AllocId::at(self.index(cluster.placed())?);
        let old = cluster.alloc(id);
        if !cluster.has_node(old.node) {
            return None;
        }
        if self.flip() {
            return Some(cluster.with_status(id, self.status()));
        }
        Some(Change::Alloc(id, Alloc { index: old.index, ..new_alloc(cluster, old.group, old.node) }))
    }

    fn store_edit(&mut self) -> StoreEdit {
        let key = self.0.below(3);
        let edit = match self.0.below(6) {
            0 => TableEdit::Replace(BTreeMap::new()),
            1 => TableEdit::Remove(key),
            _ => TableEdit::Put(key, self.0.below(100)),
        };
        StoreEdit::new::<Notes>(edit)
    }

    fn status(&mut self) -> AllocStatus {
        use AllocStatus::{Crashed, Evicted, Finished, Running, Stopped};
        self.pick(&[Running, Crashed(Millis(1)), Evicted, Finished, Stopped])
    }

    fn any_node(&mut self, cluster: &Cluster) -> Option<NodeId> {
        cluster.node_ids().nth(self.index(cluster.node_count())?)
    }

    fn index(&mut self, len: usize) -> Option<usize> {
        (len > 0).then(|| self.0.below(len as u32) as usize)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len() as u32) as usize]
    }

    fn flip(&mut self) -> bool {
        self.0.below(2) == 1
    }
}
