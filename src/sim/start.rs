//! The starting state: what is there before the first step. Loading it places nothing and stops nothing.

use super::{Log, Sim};
use crate::engine::cluster::Change;
use crate::problem::Problem;
use crate::record::Effect;
use crate::script::Prepared;

impl Sim {
    /// Loads the starting state, and returns what that changes in the picture if the log is kept. The first tick does
    /// this by itself, so only a caller that wants to see the cluster before the first step need ask.
    pub fn load_start(&mut self, log: &mut Log) -> Result<Vec<Effect>, Problem> {
        if std::mem::replace(&mut self.started, true) {
            return Ok(Vec::new());
        }
        log.starting = true;
        self.put_starting_objects(log);
        let loaded = self.put_starting_jobs(log);
        log.starting = false;
        loaded.map(|()| log.take_effects())
    }

    /// These come first, wherever they stand, so that no job takes their arrival as a reason to be tried again.
    fn put_starting_objects(&mut self, log: &mut Log) {
        let script = self.script.clone();
        for (at, (_, prepared)) in script.start.iter().enumerate() {
            if let Prepared::Bundle(bundle) = prepared {
                log.step = at as u32;
                self.put_objects(bundle, log);
            }
        }
        self.agenda.wake_blocked(&self.cluster);
    }

    fn put_starting_jobs(&mut self, log: &mut Log) -> Result<(), Problem> {
        let script = self.script.clone();
        for (at, (entry, prepared)) in script.start.iter().enumerate() {
            log.step = at as u32;
            let running = entry.running.as_deref().unwrap_or_default();
            for job in prepared.jobs() {
                self.adopt(job, running, entry.deployment_failed, log)
                    .and_then(|()| self.demand.check(1, self.cluster.node_ids().len()))
                    .map_err(|problem| problem.within(at).within("start"))?;
            }
            if entry.pending > 0 {
                self.raise_pending(prepared, entry.pending, log);
            }
        }
        Ok(())
    }

    /// Has at least so many of the entry's job wait, until it is next evaluated. A controller that makes pods one at
    /// a time may still have several pending, if they lost their nodes together.
    fn raise_pending(&mut self, prepared: &Prepared, count: u32, log: &mut Log) {
        let Some(job) = prepared.jobs().first().and_then(|job| self.cluster.job_named(&job.name)) else {
            return;
        };
        let group = self.cluster.groups_of(job)[0];
        if count > self.cluster.group(group).pending {
            self.agenda.set_blocked(&self.cluster, job, true);
            self.change(Change::Pending { group, count, now: self.now }, log);
        }
    }
}
