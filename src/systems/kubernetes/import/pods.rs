//! A pod of a live cluster: whose it is, and the template that it must have come from.

use super::files::text_at;
use crate::import::gaps::Gaps;
use crate::systems::kubernetes::manifest::document::{Condition, Document, read_at};
use crate::systems::kubernetes::manifest::is_keeper;
use crate::systems::kubernetes::manifest::pod_schema::{Meta, PodSpec, Selector, Template};

const HASH: &str = "pod-template-hash";
const REVISION: &str = "controller-revision-hash";
/// The labels that a controller gives to one pod, or to one version.
const STAMPED: [&str; 8] = [
    HASH,
    REVISION,
    "pod-template-generation",
    "statefulset.kubernetes.io/pod-name",
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/job-completion-index",
    "batch.kubernetes.io/controller-uid",
    "controller-uid",
];

pub struct LivePod<'a> {
    pub document: &'a Document,
    pub spec: &'a PodSpec,
    pub node: Option<&'a str>,
    pub created: &'a str,
    pub ready: bool,
    /// Its node is down, so it does not run, whatever its status last said.
    pub lost: bool,
}

impl<'a> LivePod<'a> {
    /// `None` for a pod that holds no room, or soon will not.
    pub fn read(document: &'a Document, spec: &'a PodSpec, gaps: &mut Gaps) -> Option<Self> {
        if matches!(text_at(&document.tree, &["status", "phase"]), Some("Succeeded" | "Failed")) {
            gaps.about(&document.full_name(), "Pods that have ended hold no resources, and are left out: {}.");
            return None;
        }
        if text_at(&document.tree, &["metadata", "deletionTimestamp"]).is_some() {
            gaps.about(&document.full_name(), "Pods that are terminating are taken as gone: {}.");
            return None;
        }
        let conditions: Vec<Condition> = read_at(&document.tree, &["status", "conditions"]).unwrap_or_default();
        Some(Self {
            document,
            spec,
            node: spec.node_name.as_deref().filter(|node| !node.is_empty()),
            created: text_at(&document.tree, &["metadata", "creationTimestamp"]).unwrap_or_default(),
            ready: conditions
                .iter()
                .any(|condition| condition.kind == "Ready" && condition.status == "True"),
            lost: false,
        })
    }

    /// The node that it takes room on.
    pub fn host(&self) -> Option<&'a str> {
        self.node.filter(|_| !self.lost)
    }

    /// Tells its workload's versions apart.
    pub fn hash(&self) -> &'a str {
        let labels = &self.document.meta.labels;
        labels.get(HASH).or(labels.get(REVISION)).map_or("", String::as_str)
    }

    /// Whether it stands for a static pod, which the kubelet runs from a file on the node.
    pub fn is_mirror(&self) -> bool {
        self.document.meta.controller().is_some_and(|owner| owner.kind == "Node")
            || text_at(&self.document.tree, &["metadata", "annotations", "kubernetes.io/config.mirror"]).is_some()
    }

    /// The kind and name of what looks after it. A ReplicaSet is named for its Deployment and its hash.
    pub fn keeper(&self) -> (&'a str, &'a str) {
        let Some(owner) = self.document.meta.controller().filter(|owner| is_keeper(&owner.kind)) else {
            return ("Pod", self.document.name());
        };
        let deployment = owner.name.strip_suffix(self.hash()).and_then(|name| name.strip_suffix('-'));
        deployment
            .filter(|_| owner.kind == "ReplicaSet")
            .map_or((&owner.kind, &owner.name), |name| ("Deployment", name))
    }

    /// Its number in a StatefulSet.
    pub fn ordinal(&self) -> Option<u32> {
        self.document.name().rsplit('-').next()?.parse().ok()
    }

    /// The pod, less what its controller, the API server and the scheduler have added.
    pub fn template(&self) -> Template {
        let (mut labels, mut spec) = (self.document.meta.labels.clone(), self.spec.clone());
        labels.retain(|key, _| !STAMPED.contains(&key.as_str()));
        spec.node_name = None;
        spec.scheduler_name.take_if(|name| name == "default-scheduler");
        spec.restart_policy.take_if(|policy| policy == "Always");
        spec.tolerations.retain(|it| {
            it.toleration_seconds.is_none() || !it.key.iter().any(|key| key.starts_with("node.kubernetes.io/"))
        });
        let unmerge = |selector: &mut Option<Selector>, keys: &[&Vec<String>]| {
            selector.iter_mut().for_each(|it| {
                it.match_expressions
                    .retain(|each| !keys.iter().any(|keys| keys.contains(&each.key)))
            });
        };
        for each in &mut spec.topology_spread_constraints {
            unmerge(&mut each.label_selector, &[&each.match_label_keys]);
        }
        for affinity in [&mut spec.affinity.pod_affinity, &mut spec.affinity.pod_anti_affinity] {
            for term in affinity
                .required
                .iter_mut()
                .chain(affinity.preferred.iter_mut().map(|it| &mut it.pod_affinity_term))
            {
                unmerge(&mut term.label_selector, &[&term.match_label_keys, &term.mismatch_label_keys]);
            }
        }
        Template { metadata: Meta { labels, ..Meta::default() }, spec }
    }
}
