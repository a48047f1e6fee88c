//! Has jobs evaluated after an event, as far as the policy's controller would.

use super::{Sim, agenda::Timer};
use crate::engine::controller::{NodeEvent, Trigger};
use crate::model::{JobId, NodeId};
use std::collections::{BTreeMap, BTreeSet};

impl Sim {
    fn evaluations(&mut self, job: JobId, trigger: Trigger) -> u32 {
        let (controller, mut world) = self.policy.planner(&self.cluster, &self.plan_so_far, self.now);
        controller.evaluations(&mut world, job, trigger)
    }

    pub(super) fn trigger(&mut self, job: JobId, trigger: Trigger) {
        let evaluations = self.evaluations(job, trigger);
        if evaluations > 0 {
            self.agenda.enqueue(&self.cluster, job);
        }
        // The queue holds a job only once, and a timer for the present goes off as soon as the queue is empty.
        if evaluations > 1 {
            self.agenda.set_timer(self.now, Timer::Evaluate(job));
        }
    }

    /// Tells the jobs for every node, those that wait, and those that run on these nodes what has become of them.
    pub(super) fn nodes_changed(&mut self, nodes: &[NodeId], event: NodeEvent) {
        self.start_plan();
        for job in self.every_node_jobs.clone() {
            self.trigger(job, Trigger::Nodes(nodes, event));
        }
        for job in self.agenda.take_blocked() {
            match self.evaluations(job, Trigger::Nodes(nodes, event)) {
                0 => self.agenda.set_blocked(&self.cluster, job, true),
                _ => self.agenda.retry(&self.cluster, job),
            }
        }
        let mut hosts: BTreeMap<JobId, u32> = BTreeMap::new();
        for &node in nodes {
            let allocs = self.cluster.node(node).allocs.iter();
            let jobs: BTreeSet<JobId> = allocs.map(|id| self.cluster.alloc(*id).job).collect();
            jobs.into_iter().for_each(|job| *hosts.entry(job).or_default() += 1);
        }
        for (job, count) in hosts {
            self.trigger(job, Trigger::Hosts(count, event));
        }
    }
}
