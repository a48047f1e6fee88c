//! Rebuilds a Kubernetes cluster from what `kubectl get` prints, as JSON or YAML.

mod pods;
mod workloads;

use super::{File, gaps::Gaps};
use crate::catalog::PolicySpec;
use crate::manifest::document::{self, Body, Document};
use crate::manifest::machine;
use crate::problem::{Key, Problem};
use crate::scenario::{Action, NodeSpec, Scenario, Step, Submit};
use pods::LivePod;
use std::collections::{BTreeMap, BTreeSet};

/// Whether the text is kubectl's, and not Nomad's, whose meta may have any key but whose records have an index.
pub fn is_export(text: &str) -> bool {
    match text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']) {
        true => text.contains("\"apiVersion\":") && text.contains("\"kind\":") && !text.contains("\"CreateIndex\":"),
        false => text.lines().any(|line| line.starts_with("kind:")),
    }
}

/// Every document by kind and name. Of one that is given twice, the later counts.
fn read(files: &[File], gaps: &mut Gaps) -> Result<Vec<Document>, Problem> {
    let (mut documents, mut positions) = (Vec::new(), BTreeMap::new());
    for file in files {
        if !is_export(&file.text) {
            gaps.about(&file.name, "Files that are not kubectl's output are skipped: {}.");
            continue;
        }
        let in_file = |problem: Problem| match problem.path.last() {
            Some(Key::Line(line)) => Problem::new(format!("{}, line {line}: {}", file.name, problem.message)),
            _ => Problem::new(format!("{}: {}", file.name, problem.message)),
        };
        for document in document::split(&file.text).map_err(in_file)? {
            match *positions.entry((document.kind.clone(), document.full_name())).or_insert(documents.len()) {
                at if at < documents.len() => documents[at] = document,
                _ => documents.push(document),
            }
        }
    }
    Ok(documents)
}

fn submit(submit: Submit) -> Step {
    Action::Submit(submit.into()).into()
}

pub fn scenario(files: &[File], gaps: &mut Gaps) -> Result<Scenario, Problem> {
    let documents = read(files, gaps)?;
    let unplaced = |problem: Problem| Problem::new(problem.message);
    let (mut nodes, mut pods, mut keepers, mut objects) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for document in &documents {
        match &document.body {
            Body::Node(fields) => nodes.push(NodeSpec::from(machine::read(document, fields).map_err(unplaced)?)),
            Body::Pod(spec) => pods.extend(LivePod::read(document, spec, gaps).map_err(unplaced)?),
            Body::Workload(_) => keepers.push(document),
            Body::Skipped => gaps.about(&document.kind, "Kinds that are not modelled are skipped: {}."),
            _ => objects.push(document),
        }
    }
    if nodes.is_empty() {
        return Err(Problem::new(
            "the export has no nodes; make it with `kubectl get nodes,pods,deployments -A -o json`",
        ));
    }
    let names: BTreeSet<&str> = nodes.iter().map(|node| node.name.as_str()).collect();
    pods.retain(|pod| {
        let lacked = pod.node.filter(|node| !names.contains(node));
        lacked.inspect(|node| gaps.about(node, "Pods on nodes that the export lacks are left out: {}.")).is_none()
    });
    for (kind, plural, bearing) in
        [("PodDisruptionBudget", "pdb", "drains and preemption"), ("Service", "services", "the built-in spread")]
    {
        if objects.iter().all(|document| document.kind != kind) {
            gaps.say(format!("The export has no {kind}. They bear on {bearing}; add `{plural}` to what you get."));
        }
    }
    gaps.say("The scheduler's configuration is not in an export, so the defaults are assumed.");

    let printed: Vec<String> = objects.iter().map(|document| document.print()).collect();
    let first =
        (!printed.is_empty()).then(|| submit(Submit { kubernetes: Some(printed.join("---\n")), ..Submit::default() }));
    let mut submits = workloads::submits(&keepers, pods, &names, gaps);
    if !documents.iter().any(|document| matches!(document.body, Body::Pod(_))) {
        gaps.say("The export has no pods (`kubectl get pods -A`): any workloads are placed afresh.");
        submits.iter_mut().for_each(|submit| submit.running = None);
    }
    let steps = first.into_iter().chain(submits.into_iter().map(submit)).collect();
    Ok(Scenario { policy: PolicySpec::preset("kubernetes"), nodes, steps, ..Scenario::default() })
}
