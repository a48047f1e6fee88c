//! Which pods a rule counts, and how a part keeps its counts up as pods come and go.

use crate::engine::cluster::{Alloc, Cluster};
use crate::engine::pipeline::Context;
use crate::model::{AllocId, GroupId, GroupSpec, NodeId};
use crate::systems::kubernetes::model::{Objects, Peers, Pod, PodSelector};
use std::{borrow::Cow, collections::BTreeSet, rc::Rc};

/// A pod, placed or not, as far as selectors can tell it from others.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub group: GroupId,
    pub version: u32,
    pub index: u32,
    pub pod: Option<&'a Pod>,
}

/// A label's value. The one that stands for a version equals no text.
#[derive(PartialEq)]
enum Value<'a> {
    Text(Cow<'a, str>),
    Version(GroupId, u32),
}

impl<'a> Member<'a> {
    pub fn incoming(context: &Context<'a>) -> Self {
        Self {
            group: context.request.group,
            version: context.request.version,
            index: context.request.index,
            pod: super::pod(context),
        }
    }

    pub fn of(alloc: &'a Alloc) -> Self {
        Self {
            group: alloc.group,
            version: alloc.version,
            index: alloc.index,
            pod: alloc.spec.pod(),
        }
    }

    /// Whether it is another version of the other's workload.
    pub fn is_other_version_of(self, other: Self) -> bool {
        self.group == other.group && self.version != other.version
    }

    fn label(self, key: &str) -> Option<Value<'a>> {
        let pod = self.pod?;
        match pod.workload.version_label() == Some(key) {
            true => Some(Value::Version(self.group, self.version)),
            false => pod.label(key, self.index).map(Value::Text),
        }
    }

    /// Whether a rule of this pod's counts the other.
    pub fn selects(self, cluster: &Cluster, peers: &Peers, other: Self) -> bool {
        match peers {
            Peers::Nobody => false,
            Peers::OwnVersion => (self.group, self.version) == (other.group, other.version),
            Peers::Labelled(selector) => self.matches(selector, other) && self.sees(cluster, selector, other),
        }
    }

    fn matches(self, selector: &PodSelector, other: Self) -> bool {
        let text = |key: &str| {
            other.label(key).map(|value| match value {
                Value::Text(text) => text,
                Value::Version(..) => "\0".into(),
            })
        };
        let alike = |key: &String| self.label(key).map(|mine| Some(mine) == other.label(key));
        selector
            .labels
            .0
            .iter()
            .all(|each| each.accepts(text(&each.key).as_deref()))
            && selector.same.iter().all(|key| alike(key) != Some(false))
            && selector.different.iter().all(|key| alike(key) != Some(true))
    }

    fn sees(self, cluster: &Cluster, selector: &PodSelector, other: Self) -> bool {
        let Some(theirs) = other.pod.map(|pod| &pod.namespace) else { return false };
        match &selector.namespace_labels {
            None if selector.namespaces.is_empty() => self.pod.is_some_and(|pod| pod.namespace == *theirs),
            _ if selector.namespaces.contains(theirs) => true,
            None => false,
            Some(wanted) => wanted
                .0
                .iter()
                .all(|it| it.accepts(cluster.kubernetes_objects().namespace_label(theirs, &it.key))),
        }
    }

    /// Whether the selector comes to no test at all.
    pub fn is_blank(self, peers: &Peers) -> bool {
        let Peers::Labelled(selector) = peers else { return false };
        selector.labels.0.is_empty() && selector.same.iter().all(|key| self.label(key).is_none())
    }

    /// The groups that may have pods which a rule of this pod's counts.
    pub fn shortlist(self, cluster: &Cluster, peers: &Peers) -> BTreeSet<GroupId> {
        match peers {
            Peers::Nobody => BTreeSet::new(),
            Peers::OwnVersion => [self.group].into(),
            Peers::Labelled(selector) => cluster.pod_index().groups_matching(&selector.labels),
        }
    }
}

/// The pods that a rule counts, to follow the word "pods".
pub fn describe(peers: &Peers) -> String {
    match peers {
        Peers::Nobody => "of no kind, since there is no labelSelector".into(),
        Peers::OwnVersion => "of this version".into(),
        Peers::Labelled(selector) => {
            let same = selector.same.iter().map(|key| format!("the same {key}"));
            let different = selector.different.iter().map(|key| format!("another {key}"));
            let labels = selector.labels.0.iter().map(ToString::to_string);
            match labels.chain(same).chain(different).collect::<Vec<_>>() {
                tests if tests.is_empty() => "of any kind".into(),
                tests => format!("with {}", tests.join(", ")),
            }
        }
    }
}

/// Tells a part when to count afresh, and otherwise what has changed since it last looked.
#[derive(Clone, Default)]
pub struct Watch {
    spec: Option<Rc<GroupSpec>>,
    stamp: Option<(GroupId, u32, u64, u64)>,
    /// The pod's index, where a selector may go by it.
    index: Option<u32>,
    /// How many of the cluster's moves have been counted. `None` until the first count.
    seen: Option<usize>,
}

impl Watch {
    /// Says whether the counts so far are for another pod, or other nodes, and must be dropped.
    pub fn renew(&mut self, context: &Context) -> bool {
        let request = context.request;
        let stamp = Some((
            request.group,
            request.version,
            context.cluster.epoch(),
            context.cluster.store_revision::<Objects>(),
        ));
        let numbered = super::pod(context).is_some_and(|pod| pod.numbering.is_some());
        let index = (numbered && context.cluster.selects_pods_by_number()).then_some(request.index);
        let stale = self.stamp != stamp
            || self.index != index
            || !self.spec.as_ref().is_some_and(|spec| Rc::ptr_eq(spec, &request.spec));
        if stale {
            *self = Self { spec: Some(request.spec.clone()), stamp, index, seen: None };
        }
        stale
    }

    /// Each pod that is new to the part, with its node and 1, and each that has gone, with −1. The first time,
    /// those are the pods of the `shortlist`.
    pub fn news<'a>(
        &mut self,
        cluster: &'a Cluster,
        shortlist: impl FnOnce() -> BTreeSet<GroupId>,
    ) -> Vec<(Member<'a>, NodeId, i64)> {
        let Some(seen) = self.seen.replace(cluster.alloc_changes().len()) else {
            return running(cluster, shortlist())
                .map(|(_, alloc)| (Member::of(alloc), alloc.node, 1))
                .collect();
        };
        let news = cluster.alloc_changes()[seen..].iter().map(|moved| {
            let member = Member {
                group: moved.group,
                version: moved.version,
                index: moved.index,
                pod: moved.spec.pod(),
            };
            (member, moved.node, if moved.started { 1 } else { -1 })
        });
        news.collect()
    }
}

pub fn running(cluster: &Cluster, groups: BTreeSet<GroupId>) -> impl Iterator<Item = (AllocId, &Alloc)> {
    groups
        .into_iter()
        .flat_map(|group| cluster.group(group).running())
        .map(|id| (id, cluster.alloc(id)))
}
