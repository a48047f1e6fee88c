//! Says why a request finds no node: in plain words, and in the message that the real scheduler would print.

use super::active::{ActiveFilter, ActivePlugins};
use super::{Context, Environment, FilterKind, Pipeline, Request};
use crate::engine::cluster::Cluster;
use crate::model::NodeId;
use crate::record::count;
use std::rc::Rc;

/// Writes a real scheduler's message for a request that found no node. It returns `None` if there would be none.
pub type FailureMessage = fn(&Context, &FailedSearch) -> Option<String>;

/// What the filters reported, in the real scheduler's words.
pub enum FailedSearch<'a> {
    /// One filter refused the request before any node was tried.
    Refused(String),
    /// Each node that was tried was rejected.
    Rejected(Vec<RejectedNode<'a>>),
}

/// A node, and the first filter that rejects it.
pub struct RejectedNode<'a> {
    pub node: NodeId,
    pub filter: &'a str,
    /// It is empty if the real scheduler has no such filter.
    pub reported: Vec<String>,
}

/// The nodes that one filter is the first to reject.
pub struct FilterRejections {
    /// The filter's name.
    pub filter: Rc<str>,
    /// How many nodes it rejects.
    pub nodes: usize,
    pub first_node: NodeId,
    /// Why it rejects the first node.
    pub reason: String,
}

/// Why a request finds no node as the cluster now is.
pub struct Diagnosis {
    /// One or more plain sentences.
    pub reason: String,
    /// The real scheduler's own message, if it has one.
    pub message: Option<String>,
}

impl Pipeline {
    /// Puts every node to the filters, and returns what each filter rejects, in the policy's order.
    pub fn rejections(&mut self, environment: Environment, request: &Request) -> Vec<FilterRejections> {
        self.begin_request();
        let context = Context::new(environment, request, &self.services);
        self.active.prepare_filters(&context);
        rejections(&self.active, &context)
    }

    /// Says why the request finds no node. Returns `None` if some node passes the filters.
    pub fn diagnose(&mut self, environment: Environment, request: &Request) -> Option<Diagnosis> {
        self.begin_request();
        let context = Context::new(environment, request, &self.services);
        self.active.prepare_filters(&context);
        let reason = match self.active.refusal(&context) {
            Some((_, refusal)) => format!("No node is tried: {}.", refusal.reason),
            None => {
                let by_filter = describe_rejections(&context, &rejections(&self.active, &context))?;
                describe_hidden_volume(&self.active, &context).unwrap_or_default() + &by_filter
            }
        };
        Some(Diagnosis { reason, message: failure_message(&self.active, &context) })
    }
}

/// Returns the real scheduler's message, if the policy has one and the filters reject every node.
pub(super) fn failure_message(plugins: &ActivePlugins, context: &Context) -> Option<String> {
    let write = plugins.policy.failure_message?;
    if let Some((_, refusal)) = plugins.refusal(context) {
        return write(context, &FailedSearch::Refused(refusal.reported));
    }
    let mut rejected = Vec::new();
    for id in nodes_to_try(context) {
        let node = context.node(id);
        let filter = plugins.first_rejection(node)?;
        rejected.push(RejectedNode {
            node: id,
            filter: plugins.filter_name(filter),
            reported: filter.plugin.reported_as(node),
        });
    }
    write(context, &FailedSearch::Rejected(rejected))
}

fn nodes_to_try(context: &Context) -> Vec<NodeId> {
    match context.request.only {
        Some(only) => Vec::from_iter(context.cluster.has_node(only).then_some(only)),
        None => context.cluster.node_ids().collect(),
    }
}

fn rejections(plugins: &ActivePlugins, context: &Context) -> Vec<FilterRejections> {
    let refusing: Option<&ActiveFilter> = plugins.refusal(context).map(|(filter, _)| filter);
    let mut by_filter: Vec<Option<FilterRejections>> = plugins.policy.filters.iter().map(|_| None).collect();
    for id in nodes_to_try(context) {
        let node = context.node(id);
        let Some(filter) = refusing.or_else(|| plugins.first_rejection(node)) else {
            continue;
        };
        let rejections = by_filter[filter.id.named].get_or_insert_with(|| FilterRejections {
            filter: plugins.filter_name(filter).clone(),
            nodes: 0,
            first_node: id,
            reason: plugins.objection(filter, node).reason,
        });
        rejections.nodes += 1;
    }
    by_filter.into_iter().flatten().collect()
}

/// Returns an opening sentence if the request's volumes rule out every node that seems only to lack room. The filters
/// about room come first, so they would otherwise take all the blame.
fn describe_hidden_volume(plugins: &ActivePlugins, context: &Context) -> Option<String> {
    let mut about_volumes = plugins.filters.iter().filter(|filter| !filter.plugin.volumes().is_empty());
    about_volumes.find_map(|filter| {
        let mut example = None;
        for node in nodes_to_try(context).into_iter().map(|id| context.node(id)) {
            let first = plugins.first_rejection(node)?;
            if first.kind == FilterKind::Room && first.id != filter.id {
                if filter.plugin.passes(node) {
                    return None;
                }
                example.get_or_insert(node);
            }
        }
        let node = example?;
        let reason = plugins.objection(filter, node).reason;
        Some(format!("More room would not help on a node such as {}: {reason}. ", node.spec().name))
    })
}

/// Returns a sentence for each filter, or `None` if some node is left that none of them rejects.
fn describe_rejections(context: &Context, rejections: &[FilterRejections]) -> Option<String> {
    let tried = if context.request.only.is_some() {
        1
    } else {
        context.cluster.node_count()
    };
    if tried == 0 {
        return Some("The cluster has no nodes.".into());
    }
    if rejections.iter().map(|rejections| rejections.nodes).sum::<usize>() < tried {
        return None;
    }
    let sentences: Vec<String> = rejections
        .iter()
        .map(|rejections| rejections.sentence(context.cluster))
        .collect();
    Some(sentences.join(" "))
}

impl FilterRejections {
    /// Returns a sentence such as "NodePorts rejects 3 nodes, such as node1: host port 80/TCP is held by web\[0\]."
    pub fn sentence(&self, cluster: &Cluster) -> String {
        let name = cluster.name(self.first_node);
        let rejected = if self.nodes == 1 {
            name.into()
        } else {
            format!("{}, such as {name}", count(self.nodes, "node"))
        };
        format!("{} rejects {rejected}: {}.", self.filter, self.reason)
    }
}
