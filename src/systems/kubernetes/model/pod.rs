//! A pod: what a manifest's template asks for, beyond what the plain fields of a group can say.

use super::storage::PodVolumes;
use super::{
    AdmissionFields, Containers, EvictionFacts, Manager, Patience, Peers, PodRule, Requests, Requirements, Taint,
    Toleration, Workload, patience,
};
use crate::model::{Labels, Operand};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The template of a workload's pods. It is the extension of the workload's one group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pod {
    /// The kind of object that owns the pods, with its settings.
    pub workload: Workload,
    pub manager: Manager,
    /// An update of its workload is undone if it makes no progress for the group's `progress_deadline`.
    pub has_progress_deadline: bool,
    /// The kind and name of its workload, if an autoscaler can scale that.
    pub scale_target: Option<String>,
    /// The manifest gives no `replicas`. Applying it keeps the count, unless the manifest before it gave them.
    pub omits_replicas: bool,
    pub namespace: String,
    /// The labels that all the pods share.
    pub labels: Labels,
    pub numbering: Option<Numbering>,
    /// The selector of its ReplicaSet or StatefulSet, without the label for its version.
    pub owner_selector: Option<Requirements>,
    /// The next three fields follow from these. [`Pod::set_containers`] keeps them in step.
    pub containers: Rc<Containers>,
    pub requests: Requests,
    /// The padded CPU and memory of its containers alone, if the pod has requests of its own that override them.
    pub by_containers: Option<(u64, u64)>,
    /// The requests for extended resources, such as GPUs and huge pages.
    pub extended: BTreeMap<String, u64>,
    pub admission: AdmissionFields,
    pub priority: i32,
    pub never_preempts: bool,
    /// If set, the pod goes to this node without being scheduled.
    pub node_name: Option<String>,
    pub node_selector: Requirements,
    /// The required node affinity. A node must match one of these terms, if there are any.
    pub required_nodes: Vec<Requirements>,
    /// The preferred node affinity, as pairs of a weight and a term.
    pub preferred_nodes: Vec<(u32, Requirements)>,
    pub tolerations: Vec<Toleration>,
    pub host_ports: Vec<HostPort>,
    /// The pod affinity and anti-affinity.
    pub terms: Vec<PodTerm>,
    pub spreads: Vec<SkewRule>,
    /// It is `None` if the pod has no volume that affects placement.
    pub volumes: Option<Rc<PodVolumes>>,
    pub eviction: EvictionFacts,
    /// The kinds of its rules that the group's plain fields cannot express.
    pub untranslated: Vec<PodRule>,
}

impl Pod {
    /// Gives the pod these containers, and the requests that they add up to.
    pub fn set_containers(&mut self, containers: Containers) {
        self.requests = containers.requests();
        self.by_containers = containers.by_containers();
        self.extended = containers.extended();
        self.containers = Rc::new(containers);
    }

    /// Returns a label of the pod with this index.
    pub fn label(&self, key: &str, index: u32) -> Option<Cow<'_, str>> {
        let numbered = self.numbering.as_ref().and_then(|numbering| numbering.label(key, index));
        numbered.map(Cow::from).or_else(|| self.labels.get(key).map(Cow::from))
    }

    /// Returns whether the labels of the pod with this index meet the requirements.
    pub fn meets(&self, requirements: &Requirements, index: u32) -> bool {
        requirements
            .0
            .iter()
            .all(|requirement| requirement.accepts(self.label(&requirement.key, index).as_deref()))
    }

    /// Returns whether the pod tolerates the taint, if only for a while.
    pub fn tolerates(&self, taint: Taint) -> bool {
        patience(&self.tolerations, taint) != Patience::Never
    }
}

/// The labels that tell one pod of a workload from the next.
#[derive(Clone, Debug, PartialEq)]
pub enum Numbering {
    /// `first` is the ordinal of the pod with index 0.
    StatefulSet {
        name: String,
        first: u32,
    },
    IndexedJob,
}

impl Numbering {
    const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
    const POD_INDEX: &str = "apps.kubernetes.io/pod-index";
    const COMPLETION_INDEX: &str = "batch.kubernetes.io/job-completion-index";

    /// Returns whether the key is that of a label which differs from pod to pod.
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

/// A port of the node that a container binds.
#[derive(Clone, Debug, PartialEq)]
pub struct HostPort {
    pub number: u16,
    pub protocol: String,
    /// With `None`, the port is bound on every address.
    pub address: Option<String>,
}

impl HostPort {
    /// Returns whether the two ports cannot both be bound on one node.
    pub fn clashes(&self, other: &Self) -> bool {
        let addresses_overlap = self.address.is_none() || other.address.is_none() || self.address == other.address;
        self.number == other.number && self.protocol == other.protocol && addresses_overlap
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
    /// A required affinity.
    Required,
    /// A required anti-affinity.
    Forbidden,
    /// The weight is below zero for an anti-affinity.
    Preferred(i32),
}

/// A topology spread constraint.
#[derive(Clone, Debug, PartialEq)]
pub struct SkewRule {
    pub peers: Peers,
    pub key: Operand,
    pub max_skew: u32,
    /// It is `true` for `DoNotSchedule`, and `false` for `ScheduleAnyway`.
    pub hard: bool,
    pub min_domains: u32,
    /// `nodeAffinityPolicy: Honor`. The count leaves out the nodes that the pod's node affinity does not match.
    pub honours_affinity: bool,
    /// `nodeTaintsPolicy: Honor`. The count leaves out the nodes with a taint that the pod does not tolerate.
    pub honours_taints: bool,
}

impl SkewRule {
    /// Returns a `ScheduleAnyway` constraint, with Kubernetes' defaults for the other fields.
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
