//! Counts everything again from the list of allocations, to check the running counts. Only tests call this.
//!
//! It shares no code with the functions that keep the counts, so that a mistake there is not repeated here.

use super::{Alloc, AllocStatus, Cluster};
use crate::model::{AllocId, GroupId, JobKind, NodeId, Resources, Store};
use crate::sorting::CollectSorted;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

/// Some allocations with their ids, in order of id.
type Allocs<'a> = Vec<(AllocId, &'a Alloc)>;

impl Cluster {
    /// Checks that every running count, index and log agrees with a recount. The error names the first that does not.
    #[doc(hidden)]
    pub fn check_counts(&self) -> Result<(), String> {
        let mut running_by_node = vec![Allocs::new(); self.nodes.len()];
        let mut all_by_group = vec![Allocs::new(); self.groups.len()];
        for (index, alloc) in self.allocs.iter().enumerate() {
            let id = AllocId::at(index);
            all_by_group[alloc.group.index()].push((id, alloc));
            if alloc.is_present() {
                running_by_node[alloc.node.index()].push((id, alloc));
            }
        }
        for (index, running) in running_by_node.iter().enumerate() {
            self.check_node(NodeId::at(index), running)
                .map_err(|error| format!("node {index}: {error}"))?;
        }
        for (index, allocs) in all_by_group.iter().enumerate() {
            self.check_group(GroupId::at(index), allocs)
                .map_err(|error| format!("group {index}: {error}"))?;
        }
        self.check_indexes()?;
        self.check_change_log()
    }

    fn check_node(&self, id: NodeId, running: &Allocs) -> Result<(), String> {
        let state = self.node(id);
        let mut ids = BTreeSet::new();
        let mut used = state.node.preloaded;
        let mut production = Resources::default();
        let mut counts = BTreeMap::new();
        let mut store = Store::default();
        for (alloc_id, alloc) in running {
            ids.insert(*alloc_id);
            used += alloc.ask;
            if alloc.production {
                production += alloc.ask;
            }
            *counts.entry((alloc.group, alloc.version)).or_insert(0) += 1;
            if let Some(extension) = &alloc.spec.extension {
                extension.count_start(alloc.ask, &mut store);
            }
        }
        if !self.has_node(id) && !ids.is_empty() {
            return Err(format!("it has been removed, but runs {ids:?}"));
        }
        compare("allocs", &state.allocs, &ids)?;
        compare("used", &state.used, &used)?;
        compare("production", &state.production, &production)?;
        compare("alloc_counts", &state.alloc_counts, &Vec::from_iter(counts))?;
        // Stored states need not have equality, so they are compared as they print.
        compare("store", &format!("{:?}", state.store), &format!("{store:?}"))
    }

    fn check_group(&self, id: GroupId, allocs: &Allocs) -> Result<(), String> {
        let group = self.group(id);
        let job = self.job(group.job);
        let mut current = BTreeSet::new();
        let mut stale = BTreeSet::new();
        let mut stranded = BTreeSet::new();
        let mut ended = BTreeSet::new();
        let mut last_runs = BTreeMap::new();
        let mut warming = 0;
        for (alloc_id, alloc) in allocs {
            if alloc.is_running() && alloc.revision == job.revision {
                current.insert((alloc.index, *alloc_id));
                warming += u32::from(!alloc.healthy);
            } else if alloc.is_running() {
                stale.insert((alloc.index, *alloc_id));
            } else if alloc.is_present() {
                stranded.insert(*alloc_id);
            } else if alloc.status != AllocStatus::Stopped {
                ended.insert(*alloc_id);
            }
            last_runs.insert((alloc.node, alloc.index), *alloc_id);
        }
        compare("current", &group.current, &current)?;
        compare("stale", &group.stale, &stale)?;
        compare("stranded", &group.stranded, &stranded)?;
        compare("ended", &group.ended, &ended)?;
        compare("warming", &group.warming, &warming)?;
        compare("whether pending_since is set", &group.pending_since.is_some(), &(group.pending > 0))?;
        if job.spec.kind == JobKind::Sysbatch {
            compare("last_runs", &group.last_runs, &last_runs)?;
        }
        Ok(())
    }

    fn check_indexes(&self) -> Result<(), String> {
        let node_names = self.node_ids().map(|id| (self.name(id).to_string(), id));
        compare("node_names", &self.node_names, &node_names.collect_sorted())?;
        compare("node_count", &self.node_count(), &self.node_ids().count())?;

        let job_names = self.job_ids().map(|id| (self.job(id).spec.name.clone(), id));
        compare("job_names", &self.job_names, &job_names.collect_sorted())?;

        let mut job_groups = vec![Vec::new(); self.jobs.len()];
        for (index, group) in self.groups.iter().enumerate() {
            job_groups[group.job.index()].push(GroupId::at(index));
        }
        compare("job_groups", &self.job_groups, &job_groups)
    }

    /// Checks that a cache which has followed the log from the start knows what runs now.
    fn check_change_log(&self) -> Result<(), String> {
        let mut logged = BTreeMap::new();
        for change in self.alloc_changes() {
            let step = if change.started { 1 } else { -1 };
            *logged.entry((change.node, change.group, change.version)).or_insert(0) += step;
        }
        logged.retain(|_, count| *count != 0);

        let mut running = BTreeMap::new();
        for alloc in self.allocs.iter().filter(|alloc| alloc.is_present()) {
            *running.entry((alloc.node, alloc.group, alloc.version)).or_insert(0) += 1;
        }
        compare("the sum of alloc_changes", &logged, &running)
    }
}

fn compare<T: PartialEq + Debug>(what: &str, kept: &T, recounted: &T) -> Result<(), String> {
    if kept == recounted {
        return Ok(());
    }
    Err(format!("{what} is {kept:?}, but a recount gives {recounted:?}"))
}
