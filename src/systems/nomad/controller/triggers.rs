//! Which events have Nomad evaluate a job. That matters wherever an evaluation would do something that the last
//! one left undone: fill a gap in a system or batch job, start a canary, or give up on pending work.

use super::{Watch, system};
use crate::engine::cluster::Cluster;
use crate::engine::controller::{ControllerContext, NodeEvent, Trigger, migration_room};
use crate::engine::pipeline::FilterKind;
use crate::model::{AllocId, JobId, JobKind, NodeId, NodeStatus};
use crate::record::DeploymentStatus;

/// How many times in a row the trigger has the job evaluated.
pub(super) fn evaluations(context: &mut ControllerContext, job: JobId, trigger: Trigger) -> u32 {
    let cluster = context.cluster;
    let kind = cluster.job(job).spec.kind;
    let evaluates = match trigger {
        // Each failed node asks for an evaluation, and Nomad runs the first and the last. The second no longer
        // knows what was lost, so a held deployment then counts nothing as pending.
        Trigger::Hosts(2.., NodeEvent::Failed) if kind == JobKind::Service && is_held(cluster, job) => return 2,
        Trigger::Hosts(_, NodeEvent::Cordoned) => false,
        Trigger::Hosts(_, NodeEvent::DrainBegan) => {
            kind == JobKind::Service && (!is_held(cluster, job) || may_migrate(context, job))
        }
        Trigger::Hosts(_, NodeEvent::DrainEnded) => true,
        Trigger::Hosts(_, NodeEvent::Joined | NodeEvent::Relabelled | NodeEvent::Failed) => !kind.on_every_node(),
        Trigger::Nodes(nodes, event) => follows_nodes(context, job, nodes, event),
        Trigger::WarmedUp(allocs) => follows_health(cluster, job, allocs) || may_migrate(context, job),
        Trigger::Crash => !kind.on_every_node(),
    };
    u32::from(evaluates)
}

/// Whether the job's deployment has failed, or has canaries that are not promoted.
fn is_held(cluster: &Cluster, id: JobId) -> bool {
    let job = cluster.job(id);
    let has_canaries = job.spec.groups.iter().any(|group| group.update.canary > 0);
    job.deployment
        .is_some_and(|it| it.status == DeploymentStatus::Failed || has_canaries && !it.promoted)
}

fn follows_nodes(context: &mut ControllerContext, job: JobId, nodes: &[NodeId], event: NodeEvent) -> bool {
    let cluster = context.cluster;
    let kind = cluster.job(job).spec.kind;
    let groups = cluster.groups_of(job);
    let is_pending = groups.iter().any(|group| cluster.group(*group).pending > 0);
    if is_pending && event.may_offer_room() && !nodes.is_empty() {
        return true;
    }
    match kind {
        JobKind::System if event.may_offer_room() || event == NodeEvent::Failed => {
            let request = context.request(groups[0], 0);
            nodes
                .iter()
                .any(|node| context.passes(&request, *node, &[], FilterKind::Scope..=FilterKind::Scope))
        }
        JobKind::System | JobKind::Sysbatch => false,
        // Another try only brings the reasons for pending work up to date.
        JobKind::Service | JobKind::Batch => !is_held(cluster, job),
    }
}

/// A running deployment goes on when one of its own allocations turns healthy.
fn follows_health(cluster: &Cluster, id: JobId, allocs: &[AllocId]) -> bool {
    let job = cluster.job(id);
    let is_system = job.spec.kind.on_every_node();
    let is_progress = |alloc: &AllocId| cluster.alloc(*alloc).healthy && cluster.alloc(*alloc).version == job.version;
    let progressed = allocs.is_empty() || allocs.iter().any(is_progress);
    match job.deployment.map(|deployment| deployment.status) {
        Some(DeploymentStatus::Failed) => false,
        Some(_) => progressed && !(is_system && system::is_unattended(cluster, id)),
        None if is_system => progressed && Watch::current(cluster, id).is_some_and(|watch| !watch.groups.is_empty()),
        None => true,
    }
}

/// Whether a drain can move one of a service's allocations now, which is what has the job evaluated.
fn may_migrate(context: &mut ControllerContext, job: JobId) -> bool {
    let cluster = context.cluster;
    let is_draining = |alloc: AllocId| cluster.node(cluster.alloc(alloc).node).status == NodeStatus::Draining;
    cluster.job(job).spec.kind == JobKind::Service
        && cluster.groups_of(job).iter().any(|&id| {
            context.running(id).any(is_draining)
                && migration_room(context, id, Watch::latest(cluster, job).is_some()) > 0
        })
}
