//! Says how a rollout will go, and what a stuck one waits for.

use super::{sets::Goal, stateful, workload};
use crate::engine::controller::ControllerContext;
use crate::engine::pipeline::FilterRejections;
use crate::model::GroupId;
use crate::record::{alloc_name, count};
use crate::systems::kubernetes::model::{Share, StatefulRules, Strategy, Workload};

/// To follow "version 2".
pub(super) fn describe(workload: Workload, replicas: u32) -> String {
    use Workload::{DaemonSet, Deployment, ReplicaSet, StatefulSet};
    match workload {
        Deployment { paused: true, .. } => "waits, since the Deployment is paused".into(),
        Deployment { strategy: strategy @ Strategy::Rolling { .. }, .. } => {
            let (surge, unavailable) = Goal { replicas, strategy, paused: false }.slack();
            format!("rolls out with up to {} and {unavailable} unavailable", count(surge, "extra pod"))
        }
        ReplicaSet
        | StatefulSet(StatefulRules { strategy: Strategy::OnDelete, .. })
        | DaemonSet { strategy: Strategy::OnDelete } => "is only for pods that are made from now on".into(),
        StatefulSet(_) => "replaces one pod at a time, from the highest number down".into(),
        DaemonSet { .. } => "replaces the old one node by node".into(),
        _ => "starts once all of the old one has stopped".into(),
    }
}

/// A StatefulSet may be held up by a pod of a version that it no longer has, which surprises most people.
pub(super) fn of_stateful_set(context: &ControllerContext, id: GroupId, memory: &stateful::Memory) -> Option<String> {
    let group = context.cluster.group(id);
    let job = context.cluster.job(group.job);
    let (number, version) = memory.outdated_pending(job.version)?;
    let pod = alloc_name(&job.spec.name, &group.spec.name, number);
    Some(format!(
        "{pod} was made from version {version}, and found no node. A StatefulSet waits for it rather than replace it; \
         scaling the set down past it deletes it"
    ))
}

pub(super) fn of_group(context: &mut ControllerContext, id: GroupId) -> Option<String> {
    let (cluster, group) = (context.cluster, context.cluster.group(id));
    let job = cluster.job(group.job);
    let workload = workload(job.spec.kind, &group.spec);
    let wait = match (group.pending, group.warming) {
        _ if matches!(workload, Workload::Deployment { paused: true, .. }) => return Some("it is paused".into()),
        (0, 0) => return None,
        (0, unready) => format!("{} never turned ready", count(unready, "new pod")),
        (pending, _) => {
            let causes = context.rejections(&context.request(id, 0)).into_iter().map(
                |FilterRejections { filter, nodes, first_node: first, reason }| {
                    let such_as = if nodes == 1 { "" } else { ", such as" };
                    let rejected = if nodes == 1 {
                        String::new()
                    } else {
                        format!(" {}", count(nodes, "node"))
                    };
                    format!(" {filter} rejects{rejected}{such_as} {}: {reason}.", cluster.name(first))
                },
            );
            let causes: String = causes.collect();
            format!("{} found no node.{causes}", count(pending, "pod"))
                .trim_end_matches('.')
                .into()
        }
    };
    let on_trial = job.deployment.is_some_and(|it| !it.promoted) && group.spec.update.canary > 0;
    if group.stale.is_empty() || on_trial {
        return Some(wait);
    }
    let why = match workload {
        Workload::Deployment { strategy: strategy @ Strategy::Rolling { unavailable, .. }, .. } => {
            let (replicas, goal) = (group.spec.count, Goal { replicas: group.spec.count, strategy, paused: false });
            match (unavailable, goal.slack().1) {
                (Share::Percent(percent @ 1..), 0) => {
                    format!("maxUnavailable is {percent}% of {replicas}, which rounds down to 0")
                }
                (_, 0) => "maxUnavailable is 0".into(),
                (_, most) => format!("maxUnavailable allows {most} of {replicas} to be missing, and no more"),
            }
        }
        Workload::StatefulSet(_) => "a StatefulSet replaces one pod at a time".into(),
        Workload::DaemonSet { .. } => "as many nodes are being updated as its strategy allows".into(),
        _ => return Some(wait),
    };
    Some(format!("{wait}. No more old pods may go until a new one is ready, because {why}"))
}
