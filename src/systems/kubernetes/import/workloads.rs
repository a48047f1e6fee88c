//! Gathers live pods under what looks after them, and submits each of those with its pods in place.

use super::pods::LivePod;
use super::versions::Versions;
use super::{Nodes, printed};
use crate::import::gaps::Gaps;
use crate::scenario::{Cpu, Running, Size, Submit};
use crate::systems::kubernetes::manifest::document::{Body, Document, WorkloadSpec, read_at};
use crate::systems::kubernetes::manifest::pod_schema::{
    Expression, Meta, NodeSelector, NodeTerm, Operator, PodSpec, Template, Toleration,
};
use crate::systems::kubernetes::manifest::requests::requests;
use crate::systems::kubernetes::model::NODE_NAME;
use std::collections::{BTreeMap, BTreeSet};

/// A workload's own manifest, if the export has it, and its pods from the oldest to the newest.
#[derive(Default)]
struct Found<'a> {
    document: Option<&'a Document>,
    pods: Vec<LivePod<'a>>,
}

/// The pods of a workload that has to be left out still take their room, which is noted on `nodes`.
pub fn submits<'a>(
    keepers: &[&'a Document],
    pods: Vec<LivePod<'a>>,
    nodes: &mut Nodes,
    gaps: &mut Gaps,
) -> Vec<Submit> {
    let mut found: BTreeMap<(&str, &str, &str), Found> = BTreeMap::new();
    for document in keepers
        .iter()
        .filter(|it| it.meta.controller().is_none_or(|owner| owner.kind != "Deployment"))
    {
        found
            .entry((document.meta.namespace(), document.name(), &document.kind))
            .or_default()
            .document = Some(document);
    }
    for pod in pods {
        let (kind, name) = pod.keeper();
        found
            .entry((pod.document.meta.namespace(), name, kind))
            .or_default()
            .pods
            .push(pod);
    }
    let mut submits = Vec::new();
    for ((namespace, name, kind), mut found) in found {
        found.pods.sort_by_key(|pod| pod.created);
        let namespace = Some(namespace.to_owned()).filter(|namespace| namespace != "default");
        let meta = Meta { name: Some(name.into()), namespace, ..Meta::default() };
        match found.submit(kind, meta, nodes, gaps) {
            Some(submit) => submits.push(submit),
            None => found.pods.iter().for_each(|pod| keep_room(pod, nodes, gaps)),
        }
    }
    submits
}

fn keep_room(pod: &LivePod, nodes: &mut Nodes, gaps: &mut Gaps) {
    let Some(node) = pod.host().and_then(|name| nodes.get_mut(name)) else {
        return;
    };
    let asked = requests(pod.spec).rounded();
    node.used.cpu = Cpu(node.cpu.0.min(node.used.cpu.0 + asked.cpu));
    node.used.memory = Size(node.memory.0.min(node.used.memory.0 + asked.memory));
    gaps.about(&node.name, "The CPU and memory of pods that are left out count as `used`, on: {}.");
}

/// A node affinity for the nodes that are, or are not, among `names`.
fn by_name(operator: Operator, names: Vec<String>) -> NodeSelector {
    let match_fields = vec![Expression { key: NODE_NAME.into(), operator: Some(operator), values: names }];
    NodeSelector { node_selector_terms: vec![NodeTerm { match_fields, ..NodeTerm::default() }] }
}

/// A static pod stays through a drain, runs nowhere else, and comes back with its node. So does the pod of a
/// DaemonSet that has one node and tolerates every taint.
fn static_pod(mut template: Template, node: &str) -> Body {
    template.spec.affinity.node_affinity.required = Some(by_name(Operator::In, vec![node.into()]));
    template.spec.tolerations = vec![Toleration { operator: Some("Exists".into()), ..Toleration::default() }];
    Body::Workload(WorkloadSpec { template: Some(template), ..WorkloadSpec::default() }.into())
}

impl<'a> Found<'a> {
    fn written(&self) -> Option<&'a WorkloadSpec> {
        if let Body::Workload(spec) = &self.document?.body {
            Some(spec)
        } else {
            None
        }
    }

    /// The number in the name of a StatefulSet's first pod. Without the set, it is the lowest that any pod has.
    fn first_ordinal(&self) -> u32 {
        match self.document {
            Some(document) => read_at(&document.tree, &["spec", "ordinals", "start"]).unwrap_or_default(),
            None => self.pods.iter().filter_map(LivePod::ordinal).min().unwrap_or(0),
        }
    }

    /// The written template with what admission has done to a real pod, such as an added sidecar or a default request.
    fn template(&self, newest: Option<&LivePod>) -> Option<Template> {
        match (self.written().and_then(|spec| spec.template.clone()), newest.map(LivePod::template)) {
            (Some(Template { spec: written, .. }), Some(live)) => {
                let PodSpec { affinity, topology_spread_constraints, node_name, .. } = written;
                Some(Template {
                    spec: PodSpec { affinity, topology_spread_constraints, node_name, ..live.spec },
                    ..live
                })
            }
            (written, live) => written.or(live),
        }
    }

    /// A manifest for pods whose own is not in the export.
    fn guess(&self, kind: &str, template: &mut Template, nodes: &Nodes) -> WorkloadSpec {
        let mut replicas = self.pods.len() as u32;
        if kind == "StatefulSet"
            && let Some(last) = self.pods.iter().filter_map(LivePod::ordinal).max()
        {
            replicas = (last - self.first_ordinal()).saturating_add(1);
        }
        if kind != "DaemonSet" {
            return WorkloadSpec {
                replicas: Some(replicas).filter(|_| kind != "Job"),
                ..WorkloadSpec::default()
            };
        }
        // Each pod's node affinity has been replaced with one that names its node.
        let mut meant: BTreeSet<&str> = self.pods.iter().filter_map(|pod| pod.node).collect();
        for selector in self
            .pods
            .iter()
            .filter_map(|pod| pod.spec.affinity.node_affinity.required.as_ref())
        {
            let fields = selector.node_selector_terms.iter().flat_map(|term| &term.match_fields);
            meant.extend(fields.flat_map(|field| &field.values).map(String::as_str));
        }
        let others: Vec<String> = nodes
            .keys()
            .filter(|node| !meant.contains(node.as_str()))
            .cloned()
            .collect();
        template.spec.affinity.node_affinity.required = (!others.is_empty()).then(|| by_name(Operator::NotIn, others));
        WorkloadSpec::default()
    }

    /// The manifest that stands for the workload in the scenario.
    fn manifest(&self, kind: &str, mut meta: Meta, mut template: Template, nodes: &Nodes) -> Option<Document> {
        let source = self.document.or(self.pods.first().map(|pod| pod.document))?;
        let mirrored_node = self.pods.first().filter(|pod| pod.is_mirror()).and_then(|pod| pod.node);
        let (kind, body) = match (kind, mirrored_node) {
            ("Pod", Some(node)) => ("DaemonSet", static_pod(template, node)),
            ("Pod", None) => {
                meta.labels = template.metadata.labels;
                // A pod that an operator looks after is replaced when it goes.
                meta.owner_references.clone_from(&source.meta.owner_references);
                (kind, Body::Pod(template.spec.into()))
            }
            _ => {
                let mut spec = self
                    .written()
                    .cloned()
                    .unwrap_or_else(|| self.guess(kind, &mut template, nodes));
                if kind == "Job" {
                    (spec.parallelism, spec.completions, spec.selector) = (Some(self.pods.len() as u32), None, None);
                }
                (kind, Body::Workload(WorkloadSpec { template: Some(template), ..spec }.into()))
            }
        };
        Some(Document { kind: kind.into(), meta, body, tree: source.tree.clone() })
    }

    /// Whether it is a Job that has ended, or a ReplicaSet that its owner keeps only as history.
    fn is_spent(&self, kind: &str) -> bool {
        let is_owned = self.document.is_some_and(|document| document.meta.controller().is_some());
        let is_history = kind == "ReplicaSet" && is_owned && self.written().is_some_and(|it| it.replicas == Some(0));
        self.pods.is_empty() && (kind == "Job" || is_history)
    }

    fn submit(&self, kind: &str, meta: Meta, nodes: &Nodes, gaps: &mut Gaps) -> Option<Submit> {
        if self.is_spent(kind) {
            return None;
        }
        let versions = Versions::of(self.document, &self.pods);
        let current = || self.pods.iter().filter(|pod| versions.behind(pod) == 0);
        let template = self.template(current().next_back())?;
        let running = self.running(kind, &template, &versions);
        let document = self.manifest(kind, meta, template, nodes)?;
        let text = printed(&document, gaps)?;

        let name = document.full_name();
        if self.document.is_none() && !matches!(kind, "Pod" | "Job") {
            let lacked = format!("Each {kind} that the export lacks is rebuilt from its pods");
            gaps.about(&name, &format!("{lacked}, with the default strategy: {{}}."));
        }
        if let Some(owner) = document.meta.controller() {
            gaps.about(&owner.kind, "Each pod of an operator is replaced by its like when it goes. They are of: {}.");
        }
        let rolling = self.pods.iter().any(|pod| versions.behind(pod) > 0);
        let placed = || current().filter(|pod| pod.host().is_some());
        let failing = rolling && placed().next().is_some() && placed().all(|pod| !pod.ready);
        if rolling {
            gaps.about(
                &name,
                "In mid-rollout, which goes on at the next change to it; its old pods are given its new rules: {}.",
            );
        }
        if !failing && self.pods.iter().any(|pod| pod.host().is_some() && !pod.ready) {
            gaps.about(&name, "Pods that are not ready are taken as ready, in: {}.");
        }
        Some(Submit {
            kubernetes: Some(text),
            healthy: failing.then_some(false),
            pending: self.pods.iter().filter(|pod| pod.node.is_none()).count() as u32,
            running: (kind != "CronJob").then_some(running),
            ..Submit::default()
        })
    }

    fn running(&self, kind: &str, template: &Template, versions: &Versions) -> Vec<Running> {
        let usual = requests(&template.spec).rounded();
        let first = self.first_ordinal();
        // A pod below the first ordinal is on its way out, as is one past the last.
        let index = |ordinal: u32| ordinal.checked_sub(first).unwrap_or(u32::MAX - ordinal);
        let running = self.pods.iter().filter_map(|pod| {
            let own = requests(pod.spec).rounded();
            Some(Running {
                node: pod.host()?.into(),
                index: pod.ordinal().filter(|_| kind == "StatefulSet").map(index),
                behind: versions.behind(pod),
                cpu: (own.cpu != usual.cpu).then_some(Cpu(own.cpu)),
                memory: (own.memory != usual.memory).then_some(Size(own.memory)),
                disk: (own.disk != usual.disk).then_some(Size(own.disk)),
                ..Running::default()
            })
        });
        running.collect()
    }
}
