//! One plugin's turn in a pass. The plugin chooses pods, and asks here whether it may have them.

use super::evictor::{Evictor, ReplicaCounts};
use super::fit::Destinations;
use super::pod::RunningPod;
use super::policy::Limits;
use super::report::Report;
use super::scope::Scope;
use super::snapshot::Snapshot;
use crate::engine::cluster::AllocStatus;
use crate::format::Eviction;
use crate::model::AllocId;
use crate::record::StopReason;
use crate::systems::kubernetes::budgets::Allowances;
use crate::systems::kubernetes::model::Workload;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// What the plugins of a pass have done so far.
#[derive(Default)]
pub struct Progress<'a> {
    pub evictions: Vec<Eviction>,
    evicted: BTreeSet<AllocId>,
    total: u64,
    per_node: BTreeMap<&'a str, u64>,
    per_namespace: BTreeMap<&'a str, u64>,
    /// No replacement turns ready during a pass, so a budget does not refill.
    allowances: Allowances,
    replicas: ReplicaCounts<'a>,
}

pub struct Turn<'t, 'a> {
    pub snapshot: &'t Snapshot<'a>,
    pub report: Report,
    plugin: Rc<str>,
    evictor: &'t Evictor,
    /// With `nodeFit`, the nodes of which a pod must fit one. The policy's own `nodeSelector` does not narrow them.
    destinations: Option<Destinations>,
    limits: &'t Limits,
    progress: &'t mut Progress<'a>,
}

/// How the attempt to evict a pod has ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Evicted,
    /// This pod stays, but another on its node may go.
    Refused,
    /// No more pods may leave its node in this pass.
    NodeIsDone,
    /// No more pods may leave any node.
    PassIsDone,
}

impl<'t, 'a> Turn<'t, 'a> {
    pub fn new(
        snapshot: &'t Snapshot<'a>,
        plugin: &str,
        evictor: &'t Evictor,
        limits: &'t Limits,
        progress: &'t mut Progress<'a>,
    ) -> Self {
        let node_fit = evictor.node_fit.as_ref();
        Self {
            snapshot,
            report: Report::default(),
            plugin: plugin.into(),
            evictor,
            destinations: node_fit.map(|selector| Destinations::new(snapshot.ready_nodes(selector))),
            limits,
            progress,
        }
    }

    pub fn is_evicted(&self, pod: RunningPod) -> bool {
        self.progress.evicted.contains(&pod.id)
    }

    /// Returns why the plugin may not even count the pod: it is out of scope, protected or evicted already.
    pub fn exclusion(&self, scope: &Scope, pod: RunningPod<'a>) -> Option<Cow<'static, str>> {
        if let Some(reason) = scope.exclusion(self.snapshot, pod) {
            return Some(reason.into());
        }
        if pod.facts().is_always_evictable {
            return None;
        }
        if self.is_evicted(pod) || pod.alloc.is_terminating() {
            return Some("terminating already".into());
        }
        self.evictor.protection(self.snapshot, &self.progress.replicas, pod)
    }

    /// Returns whether the plugin may count the pod. If not, the report says why.
    pub fn admits(&mut self, scope: &Scope, pod: RunningPod<'a>) -> bool {
        let exclusion = self.exclusion(scope, pod);
        if let Some(reason) = &exclusion {
            self.spare(pod, reason);
        }
        exclusion.is_none()
    }

    /// Makes the checks that the DefaultEvictor keeps for a pod that is about to go. No annotation overrules these.
    pub fn passes_last_checks(&mut self, pod: RunningPod<'a>) -> bool {
        let destinations = self.destinations.as_mut();
        let reason = if destinations.is_some_and(|nodes| !nodes.can_take(self.snapshot, pod)) {
            "`nodeFit` finds no other node that fits"
        } else if !self.evictor.selects_namespace(self.snapshot, pod) {
            "outside the DefaultEvictor's `namespaceLabelSelector`"
        } else {
            return true;
        };
        self.spare(pod, reason);
        false
    }

    /// Has the report say that the pod stays, unless it is leaving anyway.
    pub fn spare(&mut self, pod: RunningPod, reason: &str) {
        if !self.is_evicted(pod) {
            self.report.spare(pod.id, reason);
        }
    }

    /// Evicts a pod that the plugin has chosen, unless anything at all forbids it. `why` ends a sentence about it.
    pub fn evict(&mut self, scope: &Scope, pod: RunningPod<'a>, why: &dyn Fn() -> String) -> Attempt {
        if !self.admits(scope, pod) || !self.passes_last_checks(pod) {
            return Attempt::Refused;
        }
        if let Err((attempt, reason)) = self.count_eviction(pod) {
            self.spare(pod, &reason);
            return attempt;
        }
        if pod.alloc.is_running() && self.progress.evicted.insert(pod.id) {
            self.report.evicted += 1;
            // A Job tells a disruption from a pod that failed or was deleted, which stays in its list.
            let is_of_job = pod.manifest.is_some_and(|pod| matches!(pod.workload, Workload::Job(_)));
            self.progress.evictions.push(Eviction {
                alloc: pod.id,
                status: if is_of_job { AllocStatus::Stopped } else { AllocStatus::Evicted },
                reason: StopReason::Descheduled { plugin: self.plugin.clone(), why: why().into() },
            });
        }
        Attempt::Evicted
    }

    /// Counts the pod against the policy's limits and its budget, or says which of them refuses it.
    fn count_eviction(&mut self, pod: RunningPod<'a>) -> Result<(), (Attempt, String)> {
        let cluster = self.snapshot.cluster;
        let is_evicted = self.is_evicted(pod);
        let Progress { total, per_node, per_namespace, allowances, .. } = &mut *self.progress;
        let on_node = per_node.entry(cluster.name(pod.alloc.node)).or_default();
        let in_namespace = per_namespace.entry(pod.namespace()).or_default();
        let counts = [
            (total, self.limits.total, Limits::TOTAL, Attempt::PassIsDone),
            (on_node, self.limits.per_node, Limits::PER_NODE, Attempt::NodeIsDone),
            (in_namespace, self.limits.per_namespace, Limits::PER_NAMESPACE, Attempt::Refused),
        ];
        for (evicted, limit, key, attempt) in &counts {
            if let Some(limit) = limit.filter(|limit| **evicted >= *limit) {
                return Err((*attempt, format!("`{key}` is {limit}")));
            }
        }
        // The API server asks no budget about a pod that is terminating.
        if !is_evicted {
            allowances
                .evict(cluster, pod.id)
                .map_err(|reason| (Attempt::Refused, reason))?;
        }
        for (evicted, ..) in counts {
            *evicted += 1;
        }
        Ok(())
    }
}
