//! The message that kube-scheduler gives a pod for which it finds no node: "0/5 nodes are available: …".
//!
//! Each plugin has its own words, in `reported_as`. This file counts them and puts them together. The real message goes
//! on to a part about preemption, which is left out.

use super::{is_bound, pod};
use crate::engine::pipeline::{Context, FailedSearch, RejectedNode};
use crate::policy::shared::STATUS_FILTER;
use crate::sorting::Sort;
use crate::systems::kubernetes::model::{NODE_NAME, Requirements, Test};
use std::collections::BTreeMap;

pub(super) const CORDONED: &str = "node(s) were unschedulable";
pub(super) const UNTOLERATED_TAINT: &str = "node(s) had untolerated taint(s)";
pub(super) const UNMET_NODE_AFFINITY: &str = "node(s) didn't match Pod's node affinity/selector";
pub(super) const UNMET_ANTI_AFFINITY: &str = "node(s) didn't match pod anti-affinity rules";

/// Returns the message, word for word. A pod that names its node has none, since the scheduler never sees it.
pub fn failure_message(context: &Context, search: &FailedSearch) -> Option<String> {
    if is_bound(&context.shape) {
        return None;
    }
    let all_nodes = context.cluster.node_count();
    if all_nodes == 0 {
        return Some("no nodes available to schedule pods".into());
    }
    let reasons = match search {
        FailedSearch::Refused(reason) => reason.clone(),
        FailedSearch::Rejected(nodes) => count_reasons(context, nodes),
    };
    Some(format!("0/{all_nodes} nodes are available: {reasons}."))
}

fn count_reasons(context: &Context, rejected: &[RejectedNode]) -> String {
    let named_nodes = pod(&context.shape).and_then(|pod| nodes_named_by(&pod.required_nodes));
    if named_nodes.as_ref().is_some_and(Vec::is_empty) {
        return "pod affinity terms conflict".into();
    }
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let mut tried = 0;
    for node in rejected {
        let name = context.cluster.name(node.node);
        if named_nodes.as_ref().is_none_or(|names| names.contains(&name)) {
            tried += 1;
            for reason in reasons_of(node) {
                *counts.entry(reason).or_default() += 1;
            }
        }
    }
    // NodeAffinity narrows the search to the nodes that a pod names, as every pod of a DaemonSet does.
    let untried = context.cluster.node_count() - tried;
    if untried > 0 {
        counts.insert(unsatisfied_plugin("NodeAffinity"), untried);
    }
    let mut clauses: Vec<String> = counts.iter().map(|(reason, nodes)| format!("{nodes} {reason}")).collect();
    // The clauses are sorted as text, numbers and all, so 10 comes before 2.
    clauses.stable_sort();
    clauses.join(", ")
}

/// Returns the plugin's own words. For a filter that kube-scheduler lacks, it returns those of the plugin that would do
/// the same job on a real cluster.
fn reasons_of(node: &RejectedNode) -> Vec<String> {
    if !node.reported.is_empty() {
        return node.reported.clone();
    }
    let reason = match node.filter {
        // The scheduler does not look at a node's health. It sees the taints that a failed node is given.
        STATUS_FILTER => UNTOLERATED_TAINT.into(),
        "pool" | "datacenter" => UNMET_NODE_AFFINITY.into(),
        "job-limit" => UNMET_ANTI_AFFINITY.into(),
        other => unsatisfied_plugin(other),
    };
    vec![reason]
}

fn unsatisfied_plugin(name: &str) -> String {
    format!("node(s) didn't satisfy plugin(s) [{name}]")
}

/// Returns the nodes that a required node affinity allows, if each of its terms asks for nodes by name.
fn nodes_named_by(terms: &[Requirements]) -> Option<Vec<&str>> {
    if terms.is_empty() {
        return None;
    }
    let mut names = Vec::new();
    for term in terms {
        names.extend(nodes_named_by_term(term)?);
    }
    Some(names)
}

/// Returns the names that are in every list of names that the term has, if it has any.
fn nodes_named_by_term(term: &Requirements) -> Option<Vec<&str>> {
    let mut names: Option<Vec<&str>> = None;
    for requirement in term.0.iter().filter(|requirement| requirement.key == NODE_NAME) {
        if let Test::In(listed) = &requirement.test {
            let allowed = names.get_or_insert_with(|| listed.iter().map(String::as_str).collect());
            allowed.retain(|name| listed.iter().any(|other| other == name));
        }
    }
    names
}
