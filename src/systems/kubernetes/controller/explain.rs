//! Puts into words how a rollout will go, and what a stuck one waits for.

use super::deployment::{Goal, rollout};
use super::stateful_set;
use super::workload::workload_of;
use crate::engine::cluster::{Cluster, Group};
use crate::engine::controller::ControllerContext;
use crate::engine::pipeline::Request;
use crate::model::{GroupId, GroupSpec, JobKind};
use crate::record::{Withheld, alloc_name, count};
use crate::systems::kubernetes::admission::Admission;
use crate::systems::kubernetes::model::{Share, StatefulRules, Strategy, Workload};

/// Says how a new version comes in. The text continues "version 2 …".
pub(super) fn describe_update(kind: JobKind, spec: &GroupSpec) -> String {
    let workload = workload_of(kind, spec);
    let is_paused = matches!(workload, Workload::Deployment { paused: true, .. });
    let rollout = spec.pod().and_then(|pod| pod.manager.rollout()).filter(|_| !is_paused);
    let own_words = rollout.and_then(|rollout| rollout::describe_rollout(rollout));
    own_words.unwrap_or_else(|| describe_strategy(workload, spec.count))
}

fn describe_strategy(workload: Workload, replicas: u32) -> String {
    use Workload::{DaemonSet, Deployment, ReplicaSet, StatefulSet};
    match workload {
        Deployment { paused: true, .. } => "waits, since it is paused".into(),
        Deployment { strategy: strategy @ Strategy::Rolling { .. }, .. } => {
            let goal = Goal { replicas, strategy, paused: false };
            let extra_pods = count(goal.max_surge(), "extra pod");
            format!("rolls out with up to {extra_pods} and {} unavailable", goal.max_unavailable())
        }
        ReplicaSet
        | StatefulSet(StatefulRules { strategy: Strategy::OnDelete, .. })
        | DaemonSet { strategy: Strategy::OnDelete } => "is only for pods that are made from now on".into(),
        StatefulSet(_) => "replaces one pod at a time, from the highest number down".into(),
        DaemonSet { .. } => "replaces the old one node by node".into(),
        _ => "starts once all of the old one has stopped".into(),
    }
}

/// Says so if a StatefulSet waits for a pending pod of a version that it no longer has, which surprises most people.
pub(super) fn why_stateful_set_is_stuck(cluster: &Cluster, id: GroupId, state: &stateful_set::State) -> Option<String> {
    let group = cluster.group(id);
    let job = cluster.job(group.job);
    let (number, template) = state.first_outdated_pending_pod(job.version)?;
    let pod = alloc_name(&job.spec.name, &group.spec.name, number);
    Some(format!(
        "{pod} was made from version {}, and found no node. A StatefulSet waits for it rather than replace it; \
         scaling the set down past it deletes it",
        template.version
    ))
}

/// Says what the group's rollout waits for, if anything.
pub(super) fn why_group_is_stuck(
    context: &mut ControllerContext,
    admission: &Admission,
    id: GroupId,
) -> Option<String> {
    let group = context.cluster.group(id);
    let job = context.cluster.job(group.job);
    let workload = workload_of(job.spec.kind, &group.spec);
    if matches!(workload, Workload::Deployment { paused: true, .. }) {
        return Some("it is paused".into());
    }
    let has_pods_without_node = group.pending > group.withheld.iter().map(gated_count).sum();
    if let Some(work) = group
        .withheld
        .last()
        .filter(|work| work.is_refused() || !has_pods_without_node)
    {
        return Some(describe_withheld_pods(work, &job.spec.name, workload, group));
    }
    let cause = if group.pending > 0 {
        let request = admission.pending_request(context, id);
        describe_pending_pods(context, &request)
    } else if group.warming > 0 {
        format!("{} never turned ready", count(group.warming, "new pod"))
    } else {
        return None;
    };
    let in_canary_phase = job.deployment.is_some_and(|deployment| !deployment.promoted) && group.spec.update.canary > 0;
    if !group.stale.is_empty()
        && !in_canary_phase
        && let Some(limit) = describe_limit(workload, &group.spec)
    {
        return Some(format!("{cause}. No more old pods may go until a new one is ready, because {limit}"));
    }
    Some(cause)
}

fn gated_count(work: &Withheld) -> u32 {
    if work.is_refused() { 0 } else { work.count }
}

/// Says which pods are refused or gated, and what would let the rollout go on. The caller adds the last full stop.
fn describe_withheld_pods(work: &Withheld, job: &str, workload: Workload, group: &Group) -> String {
    let mut text = work.describe("pod", job);
    if !group.stale.is_empty()
        && let Some(limit) = describe_limit(workload, &group.spec)
    {
        text += &format!(". No more old pods may go until a new one is ready, because {limit}");
    }
    text += &format!(". {}", work.advice);
    // Only a quota can have room again once an old pod has gone.
    if work.message.starts_with("exceeded quota") && only_surges(workload, group) {
        text += ". Or set `maxUnavailable: 1`, so that an old pod goes first";
    }
    text
}

/// Returns whether a Deployment's rollout is waiting to make a new pod before it lets any old one go.
fn only_surges(workload: Workload, group: &Group) -> bool {
    let Workload::Deployment { strategy: strategy @ Strategy::Rolling { .. }, paused } = workload else {
        return false;
    };
    let replicas = group.spec.count;
    group.running_count() >= replicas as usize && Goal { replicas, strategy, paused }.max_unavailable() == 0
}

/// Says how many pods are pending, and which filters reject which nodes. The caller adds the last full stop.
fn describe_pending_pods(context: &mut ControllerContext, request: &Request) -> String {
    let cluster = context.cluster;
    let mut text = format!("{} found no node.", count(cluster.group(request.group).pending, "pod"));
    for rejections in context.rejections(request) {
        text += &format!(" {}", rejections.sentence(cluster));
    }
    text.trim_end_matches('.').into()
}

/// Says what keeps the old pods running.
fn describe_limit(workload: Workload, spec: &GroupSpec) -> Option<String> {
    let rollout = spec.pod().and_then(|pod| pod.manager.rollout());
    if let Some(limit) = rollout.and_then(|rollout| rollout::describe_limit(rollout)) {
        return Some(limit.into());
    }
    let replicas = spec.count;
    match workload {
        Workload::Deployment { strategy: strategy @ Strategy::Rolling { unavailable, .. }, .. } => {
            let pods = Goal { replicas, strategy, paused: false }.max_unavailable();
            Some(match unavailable {
                _ if pods > 0 => format!("maxUnavailable allows {pods} of {replicas} to be missing, and no more"),
                Share::Percent(percent) if percent > 0 => {
                    format!("maxUnavailable is {percent}% of {replicas}, which rounds down to 0")
                }
                _ => "maxUnavailable is 0".into(),
            })
        }
        Workload::StatefulSet(_) => Some("a StatefulSet replaces one pod at a time".into()),
        Workload::DaemonSet { .. } => Some("as many nodes are being updated as its strategy allows".into()),
        _ => None,
    }
}
