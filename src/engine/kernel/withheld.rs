//! Keeps each group's list of refused and gated work up to date, and logs what is new in it.

use super::Kernel;
use crate::engine::cluster::Change;
use crate::model::{GroupId, JobId};
use crate::record::Withheld;
use std::rc::Rc;

impl Kernel {
    /// Gives each of the job's groups its part of what a plan has found to be withheld.
    pub(super) fn set_withheld(&mut self, job: JobId, withheld: &[(GroupId, Withheld)]) {
        for position in 0..self.cluster.groups_of(job).len() {
            let group = self.cluster.groups_of(job)[position];
            let own = withheld.iter().filter(|(owner, _)| *owner == group);
            let own: Vec<Withheld> = own.map(|(_, work)| work.clone()).collect();
            if own != self.cluster.group(group).withheld {
                self.replace_withheld(group, &own);
            }
        }
    }

    /// Returns what the job's groups have withheld now, in the form that a plan has it.
    pub(super) fn withheld_of(&self, job: JobId) -> Vec<(GroupId, Withheld)> {
        let mut all = Vec::new();
        for &group in self.cluster.groups_of(job) {
            all.extend(self.cluster.group(group).withheld.iter().map(|work| (group, work.clone())));
        }
        all
    }

    fn replace_withheld(&mut self, group: GroupId, withheld: &[Withheld]) {
        let before = self.cluster.group(group).withheld.clone();
        self.commit(Change::Withheld(group, withheld.to_vec()));
        if withheld.iter().any(Withheld::is_refused) {
            Rc::make_mut(&mut self.state.backlog).note_refusal();
        }
        for work in withheld {
            // The figures in a reason move with every change nearby, which is not worth a sentence each time.
            let is_known = before
                .iter()
                .any(|old| old.rule == work.rule && old.version == work.version && old.count >= work.count);
            if !is_known {
                self.mark_active();
                self.log_note(|kernel| {
                    let job = kernel.cluster.job(kernel.cluster.group(group).job);
                    format!("{}.", work.describe(&kernel.words().alloc, &job.spec.name))
                });
            }
        }
    }
}
