//! Rebuilds a Kubernetes cluster from what `kubectl get` prints, as JSON or YAML.

mod files;
mod objects;
mod pods;
mod versions;
mod workloads;

pub use files::is_export;

use crate::catalog::PolicySpec;
use crate::import::{File, export, gaps::Gaps};
use crate::model::NodeStatus;
use crate::problem::Problem;
use crate::scenario::{NodeSpec, Scenario, Submit};
use crate::systems::kubernetes::manifest::document::{Body, Document};
use crate::systems::kubernetes::manifest::{Reader, machine};
use pods::LivePod;
use std::collections::BTreeMap;

/// By name.
type Nodes = BTreeMap<String, NodeSpec>;

pub fn scenario(files: &[File], gaps: &mut Gaps) -> Result<Scenario, Problem> {
    let documents = files::read(files, gaps)?;
    let mut nodes = Nodes::new();
    let mut pods = Vec::new();
    let mut keepers = Vec::new();
    let mut objects = Vec::new();
    for document in &documents {
        match &document.body {
            Body::Node(fields) => match machine::read(document, fields) {
                Ok(node) => drop(nodes.insert(node.name.clone(), node.into())),
                Err(problem) => leave_out(document, &problem, gaps),
            },
            Body::Pod(spec) => pods.extend(LivePod::read(document, spec, gaps)),
            Body::Workload(_) => keepers.push(document),
            Body::Skipped => gaps.about(&document.kind, "Kinds that are not modelled are skipped: {}."),
            _ => objects.push(document),
        }
    }
    if nodes.is_empty() {
        let remedy = format!("make it with `{}`", export::KUBERNETES);
        return Err(Problem::new(format!("the export has no nodes that can be read; {remedy}")));
    }
    pods.retain_mut(|pod| locate(pod, &nodes, gaps));
    gaps.say("The scheduler's configuration is not in an export, so the defaults are assumed.");

    let mut start = Vec::from_iter(objects::submit(&objects, &pods, gaps));
    let mut steps = Vec::new();
    let workloads = workloads::submits(&keepers, pods, &mut nodes, gaps);
    if documents.iter().any(|document| matches!(document.body, Body::Pod(_))) {
        start.extend(workloads);
    } else {
        gaps.say("The export has no pods (`kubectl get pods -A`): any workloads are placed afresh.");
        steps.extend(together(workloads).map(|submit| crate::scenario::Action::Submit(submit.into()).into()));
    }
    // The scheduler goes through the nodes in the export's order.
    let listed = documents.iter().filter(|document| matches!(document.body, Body::Node(_)));
    let nodes = listed.filter_map(|document| nodes.remove(document.name())).collect();
    Ok(Scenario {
        policy: PolicySpec::preset("kubernetes"),
        nodes,
        start,
        steps,
        ..Scenario::default()
    })
}

/// Marks a pod whose node is down as lost. Says whether the pod still counts for anything.
fn locate(pod: &mut LivePod, nodes: &Nodes, gaps: &mut Gaps) -> bool {
    let Some(name) = pod.node else { return true };
    match nodes.get(name).map(|node| node.status) {
        None => {
            gaps.about(name, "Pods on nodes that the export lacks are left out: {}.");
            false
        }
        Some(NodeStatus::Down) => {
            gaps.about(
                name,
                "Pods on nodes that are not ready are taken as lost, and their successors as pending: {}.",
            );
            pod.lost = true;
            pod.document.meta.controller().is_some() || pod.is_mirror()
        }
        Some(_) => true,
    }
}

/// One `submit` of all the workloads, with none of their pods in place.
fn together(workloads: Vec<Submit>) -> Option<Submit> {
    let texts: Vec<String> = workloads.into_iter().filter_map(|submit| submit.kubernetes).collect();
    (!texts.is_empty()).then(|| Submit { kubernetes: Some(texts.join("---\n")), ..Submit::default() })
}

/// The document as the scenario will hold it, unless the engine would refuse that.
fn printed(document: &Document, gaps: &mut Gaps) -> Option<String> {
    let text = document.print();
    Reader::default()
        .read(&text)
        .inspect_err(|problem| leave_out(document, problem, gaps))
        .ok()?;
    Some(text)
}

fn leave_out(document: &Document, problem: &Problem, gaps: &mut Gaps) {
    let name = format!("{} {}", document.kind, document.full_name());
    let cause = problem
        .message
        .strip_prefix(&format!("{name}: "))
        .unwrap_or(&problem.message);
    gaps.unreadable(&name, cause);
}
