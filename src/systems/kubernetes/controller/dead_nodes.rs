//! Puts into words what a workload waits for when some of its pods are on a node that is down.

use super::workload::workload_of;
use crate::engine::cluster::{Alloc, Cluster, Group};
use crate::engine::controller::NodeWait;
use crate::model::AllocId;
use crate::record::count;
use crate::systems::kubernetes::failures::tolerates_failure_for_ever;
use crate::systems::kubernetes::model::{Strategy, Workload};

/// Says what the group waits for, if one of its `stranded` pods holds it up.
pub(super) fn wait_of(cluster: &Cluster, group: &Group, stranded: &[AllocId]) -> Option<NodeWait> {
    let mut pods = stranded
        .iter()
        .filter_map(|id| Some((*id, consequence(cluster, group, cluster.alloc(*id))?)));
    let (id, consequence) = pods.next().filter(|_| group.wanted)?;
    let pod = cluster.alloc(id);
    let name = cluster.alloc_names(&[id]);
    let node = cluster.name(pod.node);
    let state = pod.stranded()?.word();
    let others = match pods.count() {
        0 => String::new(),
        more => format!(" The same goes for {}.", count(more, "more pod")),
    };
    let cure = if pod.is_terminating() {
        format!(
            "The pod goes after `remove` or `recover` of {node}, or once that node has the taint \
             node.kubernetes.io/out-of-service"
        )
    } else {
        format!("The pod runs again after `recover` of {node}, and goes after `remove`")
    };
    let reason = format!("{name} is {state} on {node}, which is down. {consequence}.{others} {cure}");
    Some(NodeWait { node: pod.node, reason })
}

/// Says why a drain cannot get past a Terminating pod. The text follows "because".
pub(super) fn why_drain_waits(pod: &Alloc) -> Option<String> {
    let text = "it is Terminating, and a node that is down cannot confirm that it has stopped. \
                A `remove` of the node would let the drain go on";
    pod.is_terminating().then(|| text.into())
}

/// Says in sentences what follows from one stranded pod, or returns `None` if nothing waits for it.
fn consequence(cluster: &Cluster, group: &Group, pod: &Alloc) -> Option<&'static str> {
    let job = cluster.job(group.job);
    let is_outdated = pod.version != job.version;
    let text = match workload_of(job.spec.kind, &group.spec) {
        Workload::DaemonSet { strategy: Strategy::Rolling { surge, .. } }
            if job.deployment.is_some() && surge.is_zero() =>
        {
            "That node counts against the maxUnavailable of the update"
        }
        Workload::DaemonSet { .. } => return None,
        _ if !pod.is_terminating() && tolerates_failure_for_ever(cluster, pod) => {
            "It is not replaced, because it tolerates the taint node.kubernetes.io/unreachable for ever"
        }
        _ if !pod.is_terminating() => {
            "It is not replaced until it is evicted, and Kubernetes evicts only once its toleration has run out, \
             and never while most of a small zone or the whole cluster is down"
        }
        Workload::StatefulSet(rules) if rules.ordered => {
            "A StatefulSet never has two pods of one name. Until this one is gone, it also makes no pod with a higher \
             number, and updates none"
        }
        Workload::StatefulSet(_) if pod.index < group.spec.count => "A StatefulSet never has two pods of one name",
        Workload::Deployment { strategy: Strategy::Recreate, .. } if is_outdated && job.deployment.is_some() => {
            "Recreate starts no new pod until every old one is gone"
        }
        Workload::Job(rules) if rules.waits_for_terminating && !is_outdated => {
            "Its Job replaces a pod only once that is gone, since its podReplacementPolicy is Failed"
        }
        Workload::Operated => "Its operator cannot make another of the same name",
        Workload::Bare if is_outdated => "No other pod can have its name",
        _ => return None,
    };
    Some(text)
}
