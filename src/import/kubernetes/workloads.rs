//! Gathers live pods under what looks after them, and submits each of those with its pods in place.

use super::pods::LivePod;
use crate::domain::NODE_NAME;
use crate::import::gaps::Gaps;
use crate::manifest::document::{Body, Document, WorkloadSpec, read_at};
use crate::manifest::pod_schema::{Expression, Meta, NodeSelector, NodeTerm, Operator, PodSpec, Template};
use crate::manifest::requests::requests;
use crate::scenario::{Cpu, Running, Size, Submit};
use std::collections::{BTreeMap, BTreeSet};

/// A workload's own manifest, if the export has it, and its pods.
#[derive(Default)]
struct Found<'a> {
    document: Option<&'a Document>,
    pods: Vec<LivePod<'a>>,
}

pub fn submits<'a>(
    keepers: &[&'a Document],
    pods: Vec<LivePod<'a>>,
    nodes: &BTreeSet<&str>,
    gaps: &mut Gaps,
) -> Vec<Submit> {
    let mut found: BTreeMap<(&str, &str, &str), Found> = BTreeMap::new();
    for document in keepers.iter().filter(|it| it.meta.controller().is_none_or(|owner| owner.kind != "Deployment")) {
        found.entry((document.meta.namespace(), document.name(), &document.kind)).or_default().document =
            Some(document);
    }
    for pod in pods {
        let (kind, name) = pod.keeper();
        found.entry((pod.document.meta.namespace(), name, kind)).or_default().pods.push(pod);
    }
    let submits = found.into_iter().filter_map(|((namespace, name, kind), mut found)| {
        found.pods.sort_by_key(|pod| pod.created);
        let namespace = Some(namespace.to_owned()).filter(|namespace| namespace != "default");
        found.submit(kind, Meta { name: Some(name.into()), namespace, ..Meta::default() }, nodes, gaps)
    });
    submits.collect()
}

impl<'a> Found<'a> {
    fn written(&self) -> Option<&'a WorkloadSpec> {
        if let Body::Workload(spec) = &self.document?.body { Some(spec) } else { None }
    }

    /// The hashes of a Deployment's pods, newest first, and whether the first is that of its template.
    fn versions(&self) -> (Vec<&'a str>, bool) {
        let mut hashes: Vec<&str> = Vec::new();
        self.pods.iter().rev().for_each(|pod| hashes.extend((!hashes.contains(&pod.hash())).then_some(pod.hash())));
        let Some((document, template)) = self.document.zip(self.written().and_then(|spec| spec.template.as_ref()))
        else {
            return (hashes, true);
        };
        // Without the ReplicaSets, the signs are the images and how many pods the Deployment calls up to date.
        let updated: Option<u32> = read_at(&document.tree, &["status", "updatedReplicas"]).unwrap_or_default();
        let signs = |hash: &&str| {
            let mut own = self.pods.iter().filter(|pod| pod.hash() == *hash);
            let as_many = updated == Some(own.clone().count() as u32);
            let has = |pod: &LivePod, image| pod.spec.containers.iter().any(|it| it.image == image);
            (own.any(|pod| template.spec.containers.iter().all(|it| has(pod, it.image.clone()))), as_many)
        };
        hashes.sort_by_key(|hash| std::cmp::Reverse(signs(hash)));
        let has_current = hashes.first().is_some_and(|hash| signs(hash).0 || updated > Some(0));
        (hashes, has_current)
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
    fn guess(&self, kind: &str, template: &mut Template, nodes: &BTreeSet<&str>) -> WorkloadSpec {
        let mut replicas = self.pods.len() as u32;
        if kind == "StatefulSet" {
            replicas =
                self.pods.iter().filter_map(LivePod::ordinal).max().map_or(replicas, |last| last.saturating_add(1));
        }
        if kind != "DaemonSet" {
            return WorkloadSpec { replicas: Some(replicas).filter(|_| kind != "Job"), ..WorkloadSpec::default() };
        }
        // Each pod's node affinity has been replaced with one that names its node.
        let fields = |pod: &LivePod<'a>| {
            pod.spec
                .affinity
                .node_affinity
                .required
                .iter()
                .flat_map(|it| &it.node_selector_terms)
                .flat_map(|it| &it.match_fields)
        };
        let meant =
            self.pods.iter().flat_map(|pod| fields(pod).flat_map(|it| &it.values).map(String::as_str).chain(pod.node));
        let values: Vec<String> = nodes.difference(&meant.collect()).map(|node| node.to_string()).collect();
        template.spec.affinity.node_affinity.required = (!values.is_empty()).then(|| {
            let match_fields = vec![Expression { key: NODE_NAME.into(), operator: Some(Operator::NotIn), values }];
            NodeSelector { node_selector_terms: vec![NodeTerm { match_fields, ..NodeTerm::default() }] }
        });
        WorkloadSpec::default()
    }

    fn submit(&self, kind: &str, mut meta: Meta, nodes: &BTreeSet<&str>, gaps: &mut Gaps) -> Option<Submit> {
        if kind == "Job" && self.pods.is_empty() {
            return None;
        }
        let (hashes, has_current) = if kind == "Deployment" { self.versions() } else { (Vec::new(), true) };
        let behind = |pod: &LivePod| {
            hashes.iter().position(|hash| *hash == pod.hash()).unwrap_or(0) as u32 + u32::from(!has_current)
        };
        let current = || self.pods.iter().filter(|pod| behind(pod) == 0);
        let mut template = self.template(current().next_back())?;
        let usual = requests(&template.spec).rounded();
        let body = if kind == "Pod" {
            meta.labels = template.metadata.labels;
            Body::Pod(template.spec.into())
        } else {
            let mut spec = self.written().cloned().unwrap_or_else(|| self.guess(kind, &mut template, nodes));
            if kind == "Job" {
                (spec.parallelism, spec.completions, spec.selector) = (Some(self.pods.len() as u32), None, None);
            }
            Body::Workload(WorkloadSpec { template: Some(template), ..spec }.into())
        };
        let tree = self.document.or(self.pods.first().map(|pod| pod.document))?.tree.clone();
        let document = Document { kind: kind.into(), meta, body, tree };

        let name = document.full_name();
        if self.document.is_none() && !matches!(kind, "Pod" | "Job") {
            gaps.about(
                &name,
                &format!(
                    "Each {kind} that the export lacks is rebuilt from its pods, with the default strategy: {{}}."
                ),
            );
        }
        let rolling = self.pods.iter().any(|pod| behind(pod) > 0);
        let placed = || current().filter(|pod| pod.node.is_some());
        let failing = rolling && placed().next().is_some() && placed().all(|pod| !pod.ready);
        if rolling {
            gaps.about(
                &name,
                "In mid-rollout, which goes on at the next change to it; its old pods are given its new rules: {}.",
            );
        }
        if !failing && self.pods.iter().any(|pod| pod.node.is_some() && !pod.ready) {
            gaps.about(&name, "Pods that are not ready are taken as ready, in: {}.");
        }
        let running = self.pods.iter().filter_map(|pod| {
            let own = requests(pod.spec).rounded();
            Some(Running {
                node: pod.node?.into(),
                index: pod.ordinal().filter(|_| kind == "StatefulSet"),
                behind: behind(pod),
                cpu: (own.cpu != usual.cpu).then_some(Cpu(own.cpu)),
                memory: (own.memory != usual.memory).then_some(Size(own.memory)),
                disk: (own.disk != usual.disk).then_some(Size(own.disk)),
                ..Running::default()
            })
        });
        Some(Submit {
            kubernetes: Some(document.print()),
            healthy: failing.then_some(false),
            running: (kind != "CronJob").then(|| running.collect()),
            ..Submit::default()
        })
    }
}
