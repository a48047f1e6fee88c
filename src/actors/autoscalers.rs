//! The actor that keeps each autoscaled job within its bounds or, under the option `peak`, at its maximum.
//!
//! An autoscaler acts a little after a change, as a real one does. So a count that is out of bounds does take effect
//! for a moment, and what is placed or stopped in that moment shapes the layout.

use super::deployments::{Deployments, Versioning};
use crate::engine::cluster::{Change, Cluster, Job};
use crate::engine::kernel::{Actor, Kernel, Notice, TimerKind};
use crate::model::{Autoscaler, JobId, JobSpec, Millis};
use crate::problem::Problem;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How long an autoscaler takes to notice a count that is out of bounds.
const REACTION_TIME: Millis = Millis::seconds(15);

/// The maps are shared, so that a trial which changes none of them does not copy them.
#[derive(Clone, Default)]
pub struct Autoscalers {
    by_target: Rc<BTreeMap<String, Autoscaler>>,
    target_by_name: Rc<BTreeMap<String, String>>,
    at_peak: bool,
    /// The count that each job had before it was raised to its peak, and returns to afterwards.
    before_peak: Rc<BTreeMap<JobId, u32>>,
}

impl Autoscalers {
    /// Adds autoscalers. Each replaces any that has its name or its target.
    pub fn add(&mut self, added: &[Autoscaler]) {
        let by_target = Rc::make_mut(&mut self.by_target);
        for autoscaler in added {
            let Autoscaler { name, target, .. } = autoscaler;
            if let Some(earlier_target) = Rc::make_mut(&mut self.target_by_name).insert(name.clone(), target.clone())
                && by_target.get(&earlier_target).is_some_and(|earlier| earlier.name == *name)
            {
                by_target.remove(&earlier_target);
            }
            by_target.insert(target.clone(), autoscaler.clone());
        }
    }

    /// Begins or ends the peak.
    pub fn set_peak(&mut self, at_peak: bool) {
        self.at_peak = at_peak;
    }

    /// Has the autoscalers look at every job, after a change that no job gives notice of.
    pub fn watch_all(&self, kernel: &mut Kernel) {
        if !self.by_target.is_empty() {
            for job in kernel.cluster().job_ids() {
                self.watch(kernel, job);
            }
        }
    }

    /// Returns whether any job's count is not the one that it should have.
    pub fn would_scale(&self, cluster: &Cluster) -> bool {
        cluster
            .job_ids()
            .any(|id| self.wanted_change(cluster.job(id), id).is_some())
    }

    /// Scales every job at once, and returns whether any count changed.
    pub fn scale_all(&mut self, kernel: &mut Kernel) -> bool {
        let mut has_changed = false;
        if !self.by_target.is_empty() {
            for job in kernel.cluster().job_ids() {
                has_changed |= self.scale(kernel, job);
            }
        }
        if !self.at_peak {
            self.before_peak = Rc::default();
        }
        has_changed
    }

    /// Shows the bounds on the job, and arranges for it to be scaled if its count is not the one that it should have.
    pub fn watch(&self, kernel: &mut Kernel, id: JobId) {
        self.show_bounds(kernel, id);
        if self.wanted_change(kernel.cluster().job(id), id).is_some() {
            kernel.set_timer::<Self>(kernel.now() + REACTION_TIME, TimerKind::Due, id);
        }
    }

    /// Puts the bounds of its autoscaler on the job, for the picture.
    pub fn show_bounds(&self, kernel: &mut Kernel, id: JobId) {
        let job = kernel.cluster().job(id);
        let bounds = self.autoscaler_of(job).map(|autoscaler| autoscaler.bounds);
        if job.autoscaler != bounds {
            kernel.commit(Change::Job(id, Job { autoscaler: bounds, ..job.clone() }));
        }
    }

    fn autoscaler_of(&self, job: &Job) -> Option<&Autoscaler> {
        self.by_target.get(job.spec.scale_target()?).filter(|_| !job.stopped)
    }

    /// Returns the job's autoscaler and the count that it wants, unless the job has that count.
    fn wanted_change(&self, job: &Job, id: JobId) -> Option<(&Autoscaler, u32)> {
        let autoscaler = self.autoscaler_of(job)?;
        let count = job.spec.groups[0].count;
        let returns_from_peak = !self.at_peak && count == autoscaler.bounds.max;
        let usual = self.before_peak.get(&id).filter(|_| returns_from_peak);
        let wanted = autoscaler.count_for(*usual.unwrap_or(&count), self.at_peak);
        (wanted != count).then_some((autoscaler, wanted))
    }

    /// Gives the job the count that its autoscaler wants, and returns whether that is a change.
    fn scale(&mut self, kernel: &mut Kernel, id: JobId) -> bool {
        let job = kernel.cluster().job(id);
        let Some((autoscaler, wanted)) = self.wanted_change(job, id) else {
            return false;
        };
        let mut spec = JobSpec::clone(&job.spec);
        let count = std::mem::replace(&mut Rc::make_mut(&mut spec.groups[0]).count, wanted);
        let sentence = format!(
            "{} scales {} from {count} to {wanted}, {}.",
            autoscaler.name,
            spec.name,
            self.describe_cause(autoscaler, count, wanted)
        );
        if self.at_peak {
            Rc::make_mut(&mut self.before_peak).insert(id, count);
        }
        kernel.act(|deployments: &mut Deployments, kernel| {
            deployments.revise(kernel, id, spec.into(), Versioning::SameVersion);
        });
        kernel.log_note(|_| sentence);
        kernel.mark_active();
        true
    }

    fn describe_cause(&self, autoscaler: &Autoscaler, count: u32, wanted: u32) -> &'static str {
        if count > autoscaler.bounds.max {
            "its maximum"
        } else if self.at_peak {
            "its maximum, since the policy plays the peak"
        } else if wanted > count {
            "its minimum"
        } else {
            "since the peak is over"
        }
    }
}

impl Actor for Autoscalers {
    /// The job whose count was out of bounds.
    type Timer = JobId;

    fn on_timer(&mut self, kernel: &mut Kernel, &job: &JobId) -> Result<(), Problem> {
        self.scale(kernel, job);
        kernel.check_demand()
    }

    fn on_notice(&mut self, kernel: &mut Kernel, notice: Notice) {
        if let Notice::JobChanged(job) = notice
            && !self.by_target.is_empty()
        {
            self.watch(kernel, job);
        }
    }
}
