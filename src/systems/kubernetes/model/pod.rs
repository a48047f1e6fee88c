//! What a job that came as a manifest asks for, beyond what every job can.

use super::{Peers, PodRule, Requests, Requirements, Taint, Toleration, Workload};
use crate::model::{Labels, Operand};
use std::{borrow::Cow, collections::BTreeMap};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    pub workload: Workload,
    /// Its manifest gives no `replicas`. Applying it leaves the count as it is, unless the one before had them.
    pub omits_replicas: bool,
    pub namespace: String,
    pub labels: Labels,
    pub numbering: Option<Numbering>,
    /// What its ReplicaSet or StatefulSet selects, less the label for its version.
    pub owner_selector: Option<Requirements>,
    pub requests: Requests,
    /// The padded CPU and memory of its containers alone, if the pod has requests of its own that override them.
    pub by_containers: Option<(u64, u64)>,
    /// GPUs, huge pages and the like.
    pub extended: BTreeMap<String, u64>,
    pub priority: i32,
    pub never_preempts: bool,
    /// It goes to this node without being scheduled.
    pub node_name: Option<String>,
    pub node_selector: Requirements,
    /// A node must match one of these, if there are any.
    pub required_nodes: Vec<Requirements>,
    pub preferred_nodes: Vec<(u32, Requirements)>,
    pub tolerations: Vec<Toleration>,
    pub host_ports: Vec<HostPort>,
    pub terms: Vec<PodTerm>,
    pub spreads: Vec<SkewRule>,
    /// Its rules that the group's own fields cannot express.
    pub untranslated: Vec<PodRule>,
}

impl Pod {
    /// A label of the pod with this index.
    pub fn label(&self, key: &str, index: u32) -> Option<Cow<'_, str>> {
        let numbered = self.numbering.as_ref().and_then(|numbering| numbering.label(key, index));
        numbered.map(Cow::from).or_else(|| self.labels.get(key).map(Cow::from))
    }

    /// Whether the labels of the pod with this index meet the requirements.
    pub fn meets(&self, requirements: &Requirements, index: u32) -> bool {
        requirements
            .0
            .iter()
            .all(|each| each.accepts(self.label(&each.key, index).as_deref()))
    }

    pub fn tolerates(&self, taint: Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.covers(taint))
    }
}

/// The labels that tell one pod of a workload from the next.
#[derive(Clone, Debug, PartialEq)]
pub enum Numbering {
    StatefulSet { name: String, first: u32 },
    IndexedJob,
}

impl Numbering {
    const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
    const POD_INDEX: &str = "apps.kubernetes.io/pod-index";
    const COMPLETION_INDEX: &str = "batch.kubernetes.io/job-completion-index";

    /// Whether a label is one of these.
    pub fn has_key(key: &str) -> bool {
        [Self::POD_NAME, Self::POD_INDEX, Self::COMPLETION_INDEX].contains(&key)
    }

    fn label(&self, key: &str, index: u32) -> Option<String> {
        match (self, key) {
            (Self::StatefulSet { name, first }, Self::POD_NAME) => {
                Some(format!("{name}-{}", first.saturating_add(index)))
            }
            (Self::StatefulSet { first, .. }, Self::POD_INDEX) => Some(first.saturating_add(index).to_string()),
            (Self::IndexedJob, Self::COMPLETION_INDEX) => Some(index.to_string()),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostPort {
    pub number: u16,
    pub protocol: String,
    /// `None` is every address.
    pub address: Option<String>,
}

impl HostPort {
    pub fn clashes(&self, other: &Self) -> bool {
        let apart = self
            .address
            .as_ref()
            .zip(other.address.as_ref())
            .is_some_and(|(a, b)| a != b);
        self.number == other.number && self.protocol == other.protocol && !apart
    }
}

/// An affinity or anti-affinity to the pods that share a node's value of `key`.
#[derive(Clone, Debug, PartialEq)]
pub struct PodTerm {
    pub peers: Peers,
    pub key: Operand,
    pub kind: TermKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    Required,
    Forbidden,
    /// Below zero for an anti-affinity.
    Preferred(i32),
}

/// A topology spread constraint.
#[derive(Clone, Debug, PartialEq)]
pub struct SkewRule {
    pub peers: Peers,
    pub key: Operand,
    pub max_skew: u32,
    /// `DoNotSchedule`, and not `ScheduleAnyway`.
    pub hard: bool,
    pub min_domains: u32,
    /// Whether nodes that the pod's node affinity rules out are left out of the count.
    pub honours_affinity: bool,
    /// The same for nodes whose taints it does not tolerate.
    pub honours_taints: bool,
}

impl SkewRule {
    pub fn soft(peers: Peers, key: Operand, max_skew: u32) -> Self {
        Self {
            peers,
            key,
            max_skew,
            hard: false,
            min_domains: 1,
            honours_affinity: true,
            honours_taints: false,
        }
    }
}
