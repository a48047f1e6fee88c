//! Trials: changes that are either kept or undone as a whole.
//!
//! While a trial is open, each change records how to reverse itself. An undo plays those records backwards, so its
//! cost depends on what changed and not on the size of the cluster.

use super::jobs::{JobUndo, PendingUndo};
use super::nodes::NodeUndo;
use super::{Alloc, Cluster};
use crate::model::{AllocId, GroupId, NodeId, NodeStatus, StoreEdit};
use crate::record::Withheld;

/// What is needed to reverse one change.
#[derive(Clone, Debug)]
pub(super) enum Undo {
    NodeAdded,
    NodeUpdated(NodeUndo),
    NodeRemoved {
        id: NodeId,
        old_status: NodeStatus,
    },
    NodeReported(NodeId),
    Job(JobUndo),
    Pending(PendingUndo),
    Withheld(GroupId, Vec<Withheld>),
    /// `earlier_run` is the allocation that the new one replaced in its group's `last_runs`.
    AllocAdded {
        earlier_run: Option<AllocId>,
    },
    AllocUpdated {
        id: AllocId,
        old: Alloc,
    },
    TurnedHealthy(AllocId),
    Store(StoreEdit),
}

/// The trials that are open.
#[derive(Clone, Debug, Default)]
pub(super) struct Trials {
    /// One record for each change since the outermost trial began, oldest first.
    undo_log: Vec<Undo>,
    /// For each open trial, from the outermost, the length of `undo_log` when it began.
    starts: Vec<usize>,
}

impl Trials {
    pub(super) fn any_open(&self) -> bool {
        !self.starts.is_empty()
    }

    /// Keeps the record, if there is a trial that may need it.
    pub(super) fn record(&mut self, undo: Undo) {
        if self.any_open() {
            self.undo_log.push(undo);
        }
    }

    /// Returns the records that are kept, for tests that count them.
    #[cfg(test)]
    pub(super) fn undo_log(&self) -> &[Undo] {
        &self.undo_log
    }

    fn close_innermost(&mut self) -> usize {
        self.starts.pop().expect("a trial is open")
    }
}

impl Cluster {
    /// Opens a trial. It must end with [`Cluster::commit_trial`] or [`Cluster::undo_trial`]. Trials may nest.
    pub fn begin_trial(&mut self) {
        self.trials.starts.push(self.trials.undo_log.len());
    }

    /// Ends the innermost trial and keeps its changes. An outer trial can still undo them.
    pub fn commit_trial(&mut self) {
        self.trials.close_innermost();
        if !self.trials.any_open() {
            self.trials.undo_log.clear();
        }
    }

    /// Ends the innermost trial and puts the cluster back as it was when that trial began.
    ///
    /// The ids of whatever the trial added are free again. The change log is not shortened: the reverse changes are
    /// appended to it, so a cache that followed the trial also follows the undo.
    pub fn undo_trial(&mut self) {
        let start = self.trials.close_innermost();
        while self.trials.undo_log.len() > start
            && let Some(undo) = self.trials.undo_log.pop()
        {
            self.reverse(undo);
        }
    }

    fn reverse(&mut self, undo: Undo) {
        match undo {
            Undo::NodeAdded => self.undo_add_node(),
            Undo::NodeUpdated(undo) => self.undo_update_node(undo),
            Undo::NodeRemoved { id, old_status } => self.undo_remove_node(id, old_status),
            Undo::NodeReported(node) => self.log.note_node(node),
            Undo::Job(undo) => self.undo_put_job(undo),
            Undo::Pending(undo) => self.undo_set_pending(undo),
            Undo::Withheld(group, old) => self.groups[group.index()].withheld = old,
            Undo::AllocAdded { earlier_run } => self.undo_add_alloc(earlier_run),
            Undo::AllocUpdated { id, old } => {
                self.replace_alloc(id, old);
            }
            Undo::TurnedHealthy(id) => self.undo_mark_healthy(id),
            Undo::Store(inverse) => {
                self.write_store(inverse);
            }
        }
    }
}
