//! Nomad's controllers: the shared reconciler for services and batch jobs, and its own for jobs on every node.

mod system;
mod triggers;

use crate::engine::cluster::AllocStatus;
use crate::engine::controller::{Controller, ControllerContext, Plan, Reconciler, RolloutRules, Shrink, Trigger};
use crate::model::{GroupSpec, JobId, JobKind, Millis};
use crate::random::Rng;
use crate::record::DeploymentStatus;

const ROLLOUT_RULES: RolloutRules = RolloutRules {
    watch: None,
    keeps_previous: true,
    follows_job_timing: true,
    deployments_hold_back: true,
    replaces_drained_batch: false,
    keeps_crashed: true,
    migrates_beside_waves: true,
    shrink: Shrink::HighestIndex,
};

#[derive(Clone)]
pub struct Controllers(Reconciler);

impl Default for Controllers {
    fn default() -> Self {
        Self(Reconciler::new(ROLLOUT_RULES))
    }
}

impl Controller for Controllers {
    fn plan(&mut self, world: &mut ControllerContext, job: JobId, rng: &mut Rng) -> Plan {
        match world.cluster.job(job).spec.kind.on_every_node() {
            true => system::plan(world, job),
            false => Plan {
                forgets_untried: true,
                keeps_pending_count: true,
                ..self.0.plan(world, job, rng)
            },
        }
    }

    fn warm_up(&self, spec: &GroupSpec, batch: bool, updating: bool) -> Millis {
        self.0.warm_up(spec, batch, updating)
    }

    fn keeps_previous(&self) -> bool {
        ROLLOUT_RULES.keeps_previous
    }

    /// The watcher keeps deadlines of its own.
    fn has_deadlines(&self) -> bool {
        false
    }

    fn watches_every_change(&self) -> bool {
        true
    }

    fn evaluations(&self, world: &mut ControllerContext, job: JobId, trigger: Trigger) -> u32 {
        triggers::evaluations(world, job, trigger)
    }

    /// A sysbatch job holds up a drain, as other batch work does.
    fn outlasts_drain(&self, kind: JobKind) -> bool {
        kind == JobKind::System
    }

    fn holdup(&self, world: &mut ControllerContext, job: JobId) -> Option<String> {
        match world.cluster.job(job).spec.kind.on_every_node() {
            true => system::holdup(world.cluster, job),
            false => self.0.holdup(world, job),
        }
    }

    fn why_not_replaced(&self, world: &ControllerContext, id: JobId) -> Option<&'static str> {
        let cluster = world.cluster;
        let job = cluster.job(id);
        let is_held_back = || {
            let mut ended = cluster.groups_of(id).iter().flat_map(|group| &cluster.group(*group).ended);
            ended.any(|&id| {
                let alloc = cluster.alloc(id);
                let watch = cluster.current_watch(alloc.job);
                matches!(alloc.status, AllocStatus::Crashed(_))
                    && watch.is_some_and(|watch| watch.holds_back(id, alloc))
            })
        };
        let has_failed = job
            .deployment
            .is_some_and(|deployment| deployment.status == DeploymentStatus::Failed);
        match job.spec.kind {
            JobKind::System => Some("Nomad leaves a gap in a system job until the job is next evaluated"),
            JobKind::Sysbatch => Some("Nomad runs a sysbatch job once on each node, however that ends"),
            _ if !is_held_back() => None,
            _ if has_failed => Some("a failed deployment replaces none of its own allocations"),
            _ => Some("while a deployment is unfinished, Nomad replaces only those of it that were never healthy"),
        }
    }
}
