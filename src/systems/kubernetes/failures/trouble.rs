//! What is wrong with one node, and when that evicts a pod.

use crate::engine::cluster::{Alloc, Cluster, NodeState};
use crate::model::{Millis, NodeStatus};
use crate::record::StopReason;
use crate::systems::kubernetes::model::{Patience, Taint, TaintEffect, patience};

/// An administrator puts a taint with this key on a failed node, to vouch that it is really off.
const OUT_OF_SERVICE: &str = "node.kubernetes.io/out-of-service";

/// A node that is down, or that has `NoExecute` taints, or both.
#[derive(Clone, PartialEq)]
pub(super) struct Trouble {
    /// Its own `NoExecute` taints, each with the time at which it was put on.
    taints: Vec<(String, Millis)>,
    pub is_down: bool,
    is_out_of_service: bool,
    /// When it got, or will get, the `unreachable` taint that evicts. It gets none while evictions are paused.
    pub unreachable_from: Option<Millis>,
}

/// The moment at which a pod has to leave its node.
pub(super) struct Eviction<'a> {
    pub time: Millis,
    taint: Taint<'a>,
    patience: Patience,
}

impl Trouble {
    /// Returns whether anything is wrong with the node.
    pub fn is_on(state: &NodeState) -> bool {
        state.status == NodeStatus::Down || state.node.taints.iter().any(|text| evicts(text))
    }

    /// Returns the node's trouble, if it has any. What it had `before` keeps its time.
    pub fn of(state: &NodeState, before: Option<&Self>, now: Millis) -> Option<Self> {
        if !Self::is_on(state) {
            return None;
        }
        let since = |text: &String| {
            let known = before?.taints.iter().find(|(known, _)| known == text)?;
            Some(known.1)
        };
        let evicting = state.node.taints.iter().filter(|text| evicts(text));
        let is_down = state.status == NodeStatus::Down;
        Some(Self {
            taints: evicting.map(|text| (text.clone(), since(text).unwrap_or(now))).collect(),
            is_down,
            is_out_of_service: is_out_of_service(state),
            unreachable_from: before.and_then(|before| before.unreachable_from).filter(|_| is_down),
        })
    }

    /// Returns the first eviction that any of the taints brings the pod.
    pub fn eviction(&self, cluster: &Cluster, pod: &Alloc) -> Option<Eviction<'_>> {
        let own = self
            .taints
            .iter()
            .filter_map(|(text, since)| Some((Taint::parse(text)?, *since)));
        let for_failure = self.unreachable_from.map(|since| (Taint::UNREACHABLE_EVICTING, since));
        let evictions = own.chain(for_failure).filter_map(|(taint, since)| {
            let patience = patience_of(cluster, pod, taint);
            let stay = match patience {
                Patience::Never => Millis(0),
                Patience::For(stay) => stay,
                Patience::ForEver => return None,
            };
            Some(Eviction { time: since.max(pod.started) + stay, taint, patience })
        });
        evictions.min_by_key(|eviction| eviction.time)
    }
}

impl Eviction<'_> {
    pub fn reason(&self) -> StopReason {
        let taint = self.taint;
        let text = match self.patience {
            Patience::For(stay) => format!("evicted, since it tolerates the taint {taint} for only {stay}"),
            Patience::Never | Patience::ForEver => format!("evicted, since it does not tolerate the taint {taint}"),
        };
        StopReason::System(text.into())
    }
}

fn evicts(text: &str) -> bool {
    Taint::parse(text).is_some_and(|taint| taint.effect == TaintEffect::NoExecute)
}

fn is_out_of_service(state: &NodeState) -> bool {
    let mut taints = state.node.taints.iter().filter_map(|text| Taint::parse(text));
    taints.any(|taint| taint.key == OUT_OF_SERVICE)
}

/// Returns whether a pod that is deleted on this node stays Terminating, because no kubelet confirms that it stopped.
pub fn keeps_deleted_pods(state: &NodeState) -> bool {
    state.status == NodeStatus::Down && !is_out_of_service(state)
}

/// Returns whether the failure of its node never evicts the pod.
pub fn tolerates_failure_for_ever(cluster: &Cluster, pod: &Alloc) -> bool {
    patience_of(cluster, pod, Taint::UNREACHABLE_EVICTING) == Patience::ForEver
}

fn patience_of(cluster: &Cluster, alloc: &Alloc, taint: Taint) -> Patience {
    match alloc.spec.pod() {
        Some(pod) => patience(&pod.tolerations, taint),
        // A job for every node stands for a DaemonSet, even if it has no manifest.
        None if taint.is_about_failure() && cluster.job(alloc.job).spec.kind.on_every_node() => Patience::ForEver,
        None => patience(&[], taint),
    }
}
