//! Decides which events have Nomad evaluate a job.
//!
//! That matters wherever an evaluation would do something that the last one left undone: fill a gap in a system or
//! batch job, start a canary, or give up on pending work.

use super::{GroupExtras, Watch, system};
use crate::engine::cluster::Cluster;
use crate::engine::controller::{ControllerContext, NodeEvent, Trigger, migration_room};
use crate::engine::pipeline::FilterKind;
use crate::model::{AllocId, JobId, JobKind, NodeId, NodeStatus};
use crate::record::DeploymentStatus;
use crate::systems::nomad::actors::is_disconnected;

/// Returns how many times in a row the trigger has the job evaluated.
pub(super) fn evaluations(context: &mut ControllerContext, job: JobId, trigger: Trigger) -> u32 {
    let cluster = context.cluster;
    let kind = cluster.job(job).spec.kind;
    let evaluates = match trigger {
        // Each failed node asks for an evaluation, and Nomad runs the first and the last. The second no longer
        // knows what was lost, so a held deployment then counts nothing as pending.
        Trigger::Hosts(2.., NodeEvent::Failed) if kind == JobKind::Service && deployment_is_held(cluster, job) => {
            return 2;
        }
        // The second does not know that the first has put the replacements off, either.
        Trigger::Hosts(2.., NodeEvent::Failed) if postpones_replacements(cluster, job) => return 2,
        Trigger::Nodes(nodes @ [_, _, ..], NodeEvent::Failed)
            if kind == JobKind::System && nodes.iter().any(|node| is_disconnected(cluster, *node)) =>
        {
            return 2 * u32::from(evaluates_for_any_nodes(context, job, nodes, NodeEvent::Failed));
        }
        Trigger::Hosts(_, event) => evaluates_for_own_nodes(context, job, event),
        Trigger::Nodes(nodes, event) => evaluates_for_any_nodes(context, job, nodes, event),
        Trigger::WarmedUp(allocs) => evaluates_for_health(cluster, job, allocs) || drain_can_move_one(context, job),
        Trigger::Crash => !kind.on_every_node(),
    };
    u32::from(evaluates)
}

fn postpones_replacements(cluster: &Cluster, job: JobId) -> bool {
    let mut groups = cluster.job(job).spec.groups.iter();
    groups.any(|group| GroupExtras::disconnect_of(group).postponement().is_some())
}

/// Returns whether an evaluation could do something for the job although no room has appeared. A volume may have
/// been registered or released since the last one, and the replacement of an unknown allocation is tried only once.
fn depends_on_being_evaluated(cluster: &Cluster, job: JobId) -> bool {
    cluster
        .groups_of(job)
        .iter()
        .map(|group| cluster.group(*group))
        .any(|group| !group.stranded.is_empty() || !GroupExtras::csi_volumes_of(&group.spec).is_empty())
}

/// Returns whether the job's deployment has failed, or has canaries that are not promoted.
fn deployment_is_held(cluster: &Cluster, id: JobId) -> bool {
    let job = cluster.job(id);
    let Some(deployment) = job.deployment else { return false };
    let has_canaries = job.spec.groups.iter().any(|group| group.update.canary > 0);
    deployment.status == DeploymentStatus::Failed || (has_canaries && !deployment.promoted)
}

/// Returns whether an event on nodes that run the job has it evaluated.
fn evaluates_for_own_nodes(context: &mut ControllerContext, job: JobId, event: NodeEvent) -> bool {
    let kind = context.cluster.job(job).spec.kind;
    match event {
        NodeEvent::Cordoned => false,
        // Only a service moves while the drain goes on. Other work stays until it ends.
        NodeEvent::DrainBegan => {
            kind == JobKind::Service && (!deployment_is_held(context.cluster, job) || drain_can_move_one(context, job))
        }
        NodeEvent::DrainEnded => true,
        // A job on every node is told of these events for all nodes, and is decided there.
        NodeEvent::Joined | NodeEvent::Relabelled | NodeEvent::Failed => !kind.on_every_node(),
    }
}

/// Returns whether an event on any nodes has the job evaluated. The job runs on every node, or has pending work.
fn evaluates_for_any_nodes(context: &mut ControllerContext, job: JobId, nodes: &[NodeId], event: NodeEvent) -> bool {
    let cluster = context.cluster;
    let groups = cluster.groups_of(job);
    let has_pending_work = groups.iter().any(|group| cluster.group(*group).pending > 0);
    if has_pending_work && event.may_offer_room() && !nodes.is_empty() {
        return true;
    }
    match cluster.job(job).spec.kind {
        // A system job follows the nodes in its own datacenters and pool.
        JobKind::System if event.may_offer_room() || event == NodeEvent::Failed => {
            let request = context.request(groups[0], 0);
            nodes
                .iter()
                .any(|node| context.passes(&request, *node, &[], FilterKind::Scope..=FilterKind::Scope))
        }
        JobKind::System | JobKind::Sysbatch => false,
        // Another try only brings the reasons for pending work up to date.
        JobKind::Service | JobKind::Batch => {
            !deployment_is_held(cluster, job) && !depends_on_being_evaluated(cluster, job)
        }
    }
}

/// Returns whether the job is evaluated once these allocations have had the time to turn healthy. A running deployment
/// goes on when one of its own does so.
fn evaluates_for_health(cluster: &Cluster, id: JobId, allocs: &[AllocId]) -> bool {
    let job = cluster.job(id);
    let on_every_node = job.spec.kind.on_every_node();
    let is_progress = |alloc: &AllocId| cluster.alloc(*alloc).healthy && cluster.alloc(*alloc).version == job.version;
    // An empty list stands for updates in place, which are always progress.
    let has_progressed = allocs.is_empty() || allocs.iter().any(is_progress);
    match job.deployment.map(|deployment| deployment.status) {
        Some(DeploymentStatus::Failed) => false,
        Some(_) => has_progressed && !(on_every_node && system::update_is_abandoned(cluster, id)),
        // Nomad also makes a deployment of a first submission, and only the watch shows that one.
        None if on_every_node => {
            has_progressed && Watch::current(cluster, id).is_some_and(|watch| !watch.groups.is_empty())
        }
        None => true,
    }
}

/// Returns whether a drain can move one of a service's allocations now. It is that move which has the job evaluated.
fn drain_can_move_one(context: &mut ControllerContext, job: JobId) -> bool {
    let cluster = context.cluster;
    if cluster.job(job).spec.kind != JobKind::Service {
        return false;
    }
    let is_watched = Watch::latest(cluster, job).is_some();
    let is_draining = |alloc: AllocId| cluster.node(cluster.alloc(alloc).node).status == NodeStatus::Draining;
    cluster
        .groups_of(job)
        .iter()
        .any(|&group| context.running(group).any(is_draining) && migration_room(context, group, is_watched) > 0)
}
