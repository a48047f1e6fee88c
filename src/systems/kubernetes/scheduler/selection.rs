//! Decides which pods a label selector picks out. Spread constraints and pod affinity terms both select pods this way.

use super::pod;
use crate::engine::cluster::{Alloc, Cluster};
use crate::engine::pipeline::{Context, CountedAlloc};
use crate::model::GroupId;
use crate::systems::kubernetes::model::{Objects, Peers, Pod, PodSelector};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// The text that a requirement sees for a version label. No manifest can hold it, so it equals none of their values.
const VERSION_PLACEHOLDER: &str = "\0";

/// One pod, placed or incoming, with all that a selector can tell it apart by.
#[derive(Clone, Copy)]
pub struct PodIdentity<'a> {
    group: GroupId,
    version: u32,
    index: u32,
    /// This is `None` for an allocation of a job with no manifest, which has no labels.
    pub pod: Option<&'a Pod>,
}

#[derive(PartialEq)]
enum LabelValue<'a> {
    Text(Cow<'a, str>),
    /// The value of a label such as `pod-template-hash`. The real hash is not computed, since only equality matters.
    Version(GroupId, u32),
}

impl<'a> PodIdentity<'a> {
    pub fn incoming(context: &Context<'a>) -> Self {
        let request = context.request;
        Self {
            group: request.group,
            version: request.version,
            index: request.index,
            pod: pod(&context.shape),
        }
    }

    pub fn placed(alloc: &'a Alloc) -> Self {
        Self {
            group: alloc.group,
            version: alloc.version,
            index: alloc.index,
            pod: alloc.spec.pod(),
        }
    }

    pub fn counted(alloc: CountedAlloc<'a>) -> Self {
        Self {
            group: alloc.group,
            version: alloc.version,
            index: alloc.index,
            pod: alloc.spec.pod(),
        }
    }

    /// Returns whether the two pods belong to one workload, but to different versions of it.
    pub fn is_other_version_of(self, other: Self) -> bool {
        self.group == other.group && self.version != other.version
    }

    /// Returns whether a rule of this pod, with these `peers`, selects the other pod.
    pub fn selects(self, cluster: &Cluster, peers: &Peers, other: Self) -> bool {
        match peers {
            Peers::Nobody => false,
            Peers::OwnVersion => self.group == other.group && self.version == other.version,
            Peers::Labelled(selector) => {
                self.labels_match(selector, other) && self.namespace_matches(cluster, selector, other)
            }
        }
    }

    /// Returns the groups that may have a pod which a rule of this pod selects. It may list more than that.
    pub fn candidate_groups(self, cluster: &Cluster, peers: &Peers) -> BTreeSet<GroupId> {
        match peers {
            Peers::Nobody => BTreeSet::new(),
            Peers::OwnVersion => [self.group].into(),
            Peers::Labelled(selector) => cluster.pod_index().groups_matching(&selector.labels),
        }
    }

    /// Returns whether a selector of this pod tests no label at all.
    pub fn has_empty_selector(self, peers: &Peers) -> bool {
        let Peers::Labelled(selector) = peers else { return false };
        selector.labels.0.is_empty() && selector.same.iter().all(|key| self.label(key).is_none())
    }

    fn label(self, key: &str) -> Option<LabelValue<'a>> {
        let pod = self.pod?;
        if pod.version_label() == Some(key) {
            return Some(LabelValue::Version(self.group, self.version));
        }
        pod.label(key, self.index).map(LabelValue::Text)
    }

    fn label_text(self, key: &str) -> Option<Cow<'a, str>> {
        match self.label(key)? {
            LabelValue::Text(text) => Some(text),
            LabelValue::Version(..) => Some(VERSION_PLACEHOLDER.into()),
        }
    }

    /// Returns whether the other pod has this pod's value of a label, or `None` if this pod lacks the label.
    fn shares_label(self, key: &str, other: Self) -> Option<bool> {
        let own_value = self.label(key)?;
        Some(other.label(key) == Some(own_value))
    }

    fn labels_match(self, selector: &PodSelector, other: Self) -> bool {
        let mut requirements = selector.labels.0.iter();
        // A key in `matchLabelKeys` or `mismatchLabelKeys` is ignored if the pod that has the rule lacks that label.
        requirements.all(|requirement| requirement.accepts(other.label_text(&requirement.key).as_deref()))
            && selector.same.iter().all(|key| self.shares_label(key, other) != Some(false))
            && selector
                .different
                .iter()
                .all(|key| self.shares_label(key, other) != Some(true))
    }

    fn namespace_matches(self, cluster: &Cluster, selector: &PodSelector, other: Self) -> bool {
        let Some(namespace) = other.pod.map(|pod| &pod.namespace) else { return false };
        if selector.namespaces.contains(namespace) {
            return true;
        }
        match &selector.namespace_labels {
            Some(requirements) => requirements.0.iter().all(|requirement| {
                requirement.accepts(cluster.kubernetes_objects().namespace_label(namespace, &requirement.key))
            }),
            // A selector that says nothing about namespaces sees only its own pod's.
            None => selector.namespaces.is_empty() && self.pod.is_some_and(|pod| pod.namespace == *namespace),
        }
    }
}

/// What a count of selected pods depends on, besides the nodes and the incoming pod's spec.
#[derive(PartialEq)]
pub struct SelectionKey {
    /// Services decide the default spread constraints, and the labels of namespaces decide what a term selects.
    objects_revision: u64,
    /// The pod's number in its workload, if a selector may go by that. Otherwise all its pods share one count.
    index: Option<u32>,
}

impl SelectionKey {
    pub(super) fn of(context: &Context) -> Self {
        let is_numbered = pod(&context.shape).is_some_and(|pod| pod.numbering.is_some());
        let index_matters = is_numbered && context.cluster.selects_pods_by_number();
        Self {
            objects_revision: context.cluster.store_revision::<Objects>(),
            index: index_matters.then_some(context.request.index),
        }
    }
}

/// Describes the pods that a rule selects, in a phrase that follows the word "pods".
pub fn describe_peers(peers: &Peers) -> String {
    let selector = match peers {
        Peers::Nobody => return "of no kind, since there is no labelSelector".into(),
        Peers::OwnVersion => return "of this version".into(),
        Peers::Labelled(selector) => selector,
    };
    let mut tests: Vec<String> = selector.labels.0.iter().map(ToString::to_string).collect();
    tests.extend(selector.same.iter().map(|key| format!("the same {key}")));
    tests.extend(selector.different.iter().map(|key| format!("another {key}")));
    if tests.is_empty() {
        "of any kind".into()
    } else {
        format!("with {}", tests.join(", "))
    }
}
