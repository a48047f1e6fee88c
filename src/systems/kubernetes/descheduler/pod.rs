//! A running pod, as the descheduler sees it.
//!
//! An allocation of a job with no manifest counts as a pod of the nearest kind of workload, in the namespace `default`
//! and with no labels. Its job's rules are read in the nearest way that Kubernetes has, as the scheduler reads them.

use crate::engine::cluster::{Alloc, Cluster};
use crate::model::{AllocId, GroupExtension, GroupId, JobSpec, Labels, Node, NodeId, Operand, USUAL_PRIORITY};
use crate::plugins::{datacenter, pool::EVERY_POOL};
use crate::sorting::Sort;
use crate::systems::kubernetes::model::{EvictionFacts, Peers, Pod, PodTerm, Requirements, Role, SkewRule};
use crate::systems::kubernetes::model::{Taint, TaintEffect, TermKind, Toleration, Workload};
use crate::systems::kubernetes::scheduler::{HOSTNAME, PodIdentity, meets_node_affinity};

/// The API server adds a toleration for each of these `NoExecute` taints to a pod that has none.
const TOLERATED_BY_DEFAULT: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

#[derive(Clone, Copy)]
pub struct RunningPod<'a> {
    pub id: AllocId,
    pub alloc: &'a Alloc,
    pub job: &'a JobSpec,
    /// This is `None` for a job with no manifest.
    pub manifest: Option<&'a Pod>,
}

/// The object that directly owns a pod. For a Deployment's pod, that is the ReplicaSet of its version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner<'a> {
    /// An operator's pods are each a group of their own, so they are told by `namespace` and `name` instead.
    group: Option<GroupId>,
    pub version: u32,
    pub kind: &'a str,
    namespace: &'a str,
    pub name: &'a str,
}

/// Pods with the same likeness have the same rules and size, so an answer about one holds for all.
pub type Likeness = [u64; 6];

impl<'a> RunningPod<'a> {
    pub fn new(cluster: &'a Cluster, id: AllocId) -> Self {
        let alloc = cluster.alloc(id);
        Self { id, alloc, job: &cluster.job(alloc.job).spec, manifest: alloc.spec.pod() }
    }

    pub fn identity(self) -> PodIdentity<'a> {
        PodIdentity::placed(self.alloc)
    }

    pub fn likeness(self, cluster: &Cluster) -> Likeness {
        let Alloc { group, version, index, ask, spec, .. } = self.alloc;
        let index = if cluster.allocs_differ(spec) { *index } else { 0 };
        [group.index() as u64, (*version).into(), index.into(), ask.cpu, ask.memory, ask.disk]
    }

    pub fn namespace(self) -> &'a str {
        self.manifest.map_or("default", |pod| &pod.namespace)
    }

    pub fn facts(self) -> &'a EvictionFacts {
        const NONE: &EvictionFacts = &EvictionFacts::NONE;
        self.manifest.map_or(NONE, |pod| &pod.eviction)
    }

    pub fn priority(self) -> i64 {
        let of_plain_job = i64::from(self.job.priority) - i64::from(USUAL_PRIORITY);
        self.manifest.map_or(of_plain_job, |pod| pod.priority.into())
    }

    /// Sorts pods, and keeps the order of those with equal keys.
    pub fn sort(pods: &mut [Self], key: &dyn Fn(&Self) -> [i64; 3]) {
        pods.stable_sort_by_key(key);
    }

    /// Puts first the pods that matter least: by priority, then by quality of service, and then by their wish to stay.
    pub fn sort_by_rank(pods: &mut [Self]) {
        Self::sort(pods, &|pod| [pod.priority(), pod.alloc.spec.qos() as i64, pod.facts().prefers_to_stay.into()]);
    }

    /// Returns `None` for a bare pod.
    pub fn owner(self) -> Option<Owner<'a>> {
        let kind = match self.manifest {
            Some(pod) => pod.eviction.owner_kind.as_deref()?,
            None if self.job.kind.on_every_node() => "DaemonSet",
            None if self.job.kind.is_batch() => "Job",
            None => "ReplicaSet",
        };
        let has_owner_for_each_version = self
            .manifest
            .is_none_or(|pod| pod.workload.version_label().is_some() && kind.starts_with("Replica"));
        let operator = self.facts().operator.as_deref();
        Some(Owner {
            group: operator.is_none().then_some(self.alloc.group),
            version: if has_owner_for_each_version { self.alloc.version } else { 0 },
            kind,
            namespace: self.namespace(),
            name: operator.unwrap_or(&self.job.name),
        })
    }

    /// An import turns a static pod into a DaemonSet that names its one node.
    pub fn is_static(self) -> bool {
        self.manifest
            .is_some_and(|pod| matches!(pod.workload, Workload::DaemonSet { .. }) && pod.only_node().is_some())
    }

    /// Returns the images of its main containers, in order of name.
    pub fn images(self) -> Vec<&'a str> {
        let containers = self.manifest.into_iter().flat_map(|pod| &pod.containers.list);
        let main = containers.filter(|container| container.role == Role::Main);
        let mut images: Vec<&str> = main.map(|container| container.image.as_str()).collect();
        images.stable_sort();
        images
    }

    pub fn has_labels(self, selector: &Requirements) -> bool {
        match self.manifest {
            Some(pod) => pod.meets(selector, self.alloc.index),
            None => selector.accept(&Labels::new()),
        }
    }

    /// Returns the request for a resource, in millicores, bytes or items.
    pub fn request(self, resource: &str) -> u64 {
        match resource {
            "cpu" => self.alloc.requests().cpu,
            "memory" => self.alloc.requests().memory,
            "ephemeral-storage" => self.alloc.requests().disk,
            "pods" => 1,
            _ => self
                .manifest
                .and_then(|pod| pod.extended.get(resource))
                .copied()
                .unwrap_or(0),
        }
    }

    fn tolerations(self) -> &'a [Toleration] {
        self.manifest.map_or(&[], |pod| &pod.tolerations)
    }

    pub fn tolerates(self, taint: Taint) -> bool {
        self.manifest.is_some_and(|pod| pod.tolerates(taint))
    }

    /// Returns how many tolerations the real pod has, with those that the API server adds.
    pub fn toleration_count(self) -> usize {
        let taints = TOLERATED_BY_DEFAULT.map(|key| Taint { key, value: "", effect: TaintEffect::NoExecute });
        self.tolerations().len() + taints.into_iter().filter(|taint| !self.tolerates(*taint)).count()
    }

    /// The DaemonSet controller gives each pod a required node affinity for just its own node.
    pub fn is_tied_to_its_node(self) -> bool {
        self.job.kind.on_every_node()
    }

    /// Returns whether the node meets the `nodeSelector` and the required node affinity of the pod's template.
    pub fn meets_affinity(self, node: &Node) -> bool {
        meets_node_affinity(self.manifest, &self.alloc.spec.constraints, node)
    }

    /// Returns whether the pod's rules let it be on the node. A job's pool and datacenters count among those.
    pub fn accepts(self, id: NodeId, node: &Node) -> bool {
        let JobSpec { pool, datacenters, .. } = self.job;
        (id == self.alloc.node || !self.is_tied_to_its_node())
            && (**pool == *EVERY_POOL || **pool == *node.pool)
            && datacenters
                .iter()
                .any(|pattern| datacenter::matches(pattern, &node.datacenter))
            && self.meets_affinity(node)
    }

    pub fn has_required_affinity(self) -> bool {
        self.manifest
            .map_or(!self.alloc.spec.constraints.is_empty(), |pod| !pod.required_nodes.is_empty())
    }

    pub fn has_preferred_affinity(self) -> bool {
        self.manifest
            .map_or(!self.alloc.spec.affinities.is_empty(), |pod| !pod.preferred_nodes.is_empty())
    }

    pub fn has_node_rules(self) -> bool {
        let has_selector = self.manifest.is_some_and(|pod| !pod.node_selector.0.is_empty());
        has_selector || self.is_tied_to_its_node() || self.has_required_affinity() || self.has_preferred_affinity()
    }

    /// Returns about how much work it is to check the pod's node rules and tolerations on the node.
    pub fn matching_cost(self, node: &Node) -> u64 {
        let spec = &self.alloc.spec;
        self.manifest
            .map_or((spec.constraints.len() + spec.affinities.len() + self.job.datacenters.len()) as u64, |pod| {
                pod.matching_cost(node)
            })
    }

    /// Returns a text that is the same for two pods only if they accept the same nodes.
    pub fn affinity_key(self) -> String {
        if self.is_tied_to_its_node() {
            return self.alloc.node.index().to_string();
        }
        let rules: String = match self.manifest {
            Some(pod) => {
                let terms = std::iter::once(&pod.node_selector).chain(&pod.required_nodes);
                terms.map(|term| format!("{term}\n")).collect()
            }
            None => self.alloc.spec.constraints.iter().map(|rule| format!("{rule}\t")).collect(),
        };
        format!("{}\n{}\n{rules}", self.job.pool, self.job.datacenters.join(" "))
    }

    /// Returns a text that is the same for two pods only if they tolerate the same taints.
    pub fn tolerations_key(self) -> String {
        let mut text = String::new();
        for Toleration { key, value, effect, .. } in self.tolerations() {
            for part in [key.as_deref(), value.as_deref(), effect.map(TaintEffect::name)] {
                text += part.unwrap_or("\t");
                text += "\n";
            }
        }
        text
    }

    /// Returns the terms of the required anti-affinity. The descheduler overlooks a term's `namespaceSelector`.
    pub fn anti_affinity(self) -> Vec<PodTerm> {
        let Some(pod) = self.manifest else {
            let spec = &self.alloc.spec;
            let limits_of_one = spec.limits.iter().filter(|limit| limit.most == 1);
            let hostname = spec.distinct_hosts.map(|_| Operand::Meta(HOSTNAME.into()));
            let keys = limits_of_one.map(|limit| limit.attribute.clone()).chain(hostname);
            return keys
                .map(|key| PodTerm { peers: Peers::OwnVersion, key, kind: TermKind::Forbidden })
                .collect();
        };
        let mut terms: Vec<PodTerm> = pod
            .terms
            .iter()
            .filter(|term| term.kind == TermKind::Forbidden)
            .cloned()
            .collect();
        for term in &mut terms {
            if let Peers::Labelled(selector) = &mut term.peers {
                selector.namespace_labels = None;
            }
        }
        terms
    }

    /// Returns the pod's own spread constraints. The descheduler knows nothing of the scheduler's default ones.
    pub fn spreads(self) -> Vec<SkewRule> {
        match self.manifest {
            Some(pod) => pod.spreads.clone(),
            None => {
                let spreads = self.alloc.spec.spreads.iter();
                spreads
                    .map(|spread| SkewRule::soft(Peers::OwnVersion, spread.attribute.clone(), 1))
                    .collect()
            }
        }
    }
}
