//! Preferences for where a group is thinnest. They never refuse a node that is the only one left.

use crate::engine::pipeline::{Context, NodeInfo, Preference, Sight, Usages};
use crate::model::{NodeId, Scope};
use crate::record::count;

fn keep_least(nodes: &mut Vec<NodeId>, mut measure: impl FnMut(NodeId) -> u32) {
    let measures: Vec<u32> = nodes.iter().map(|node| measure(*node)).collect();
    let (least, mut measures) = (measures.iter().copied().min(), measures.into_iter());
    nodes.retain(|_| measures.next() == least);
}

/// The values of the job's `spread` label that hold the fewest. Nodes without the label come last.
#[derive(Clone)]
pub struct FewestByLabel {
    same_version: bool,
    usages: Usages,
}

impl FewestByLabel {
    pub fn new(same_version: bool) -> Self {
        Self { same_version, usages: Usages::default() }
    }

    fn held(&self, site: NodeInfo, spread: usize) -> Option<u32> {
        let counts = self.usages.of(spread).at(site)?;
        Some(if self.same_version { counts.same_version } else { counts.running() })
    }
}

impl Preference for FewestByLabel {
    fn prepare(&mut self, context: &Context) -> bool {
        self.usages.prepare(
            context,
            context
                .spec()
                .spreads
                .iter()
                .map(|spread| (&spread.attribute, Scope::Group)),
        )
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Domain
    }

    fn keep(&mut self, context: &Context, nodes: &mut Vec<NodeId>) {
        for spread in 0..context.spec().spreads.len() {
            keep_least(nodes, |node| self.held(context.site(node), spread).unwrap_or(u32::MAX));
        }
    }

    fn evidence(&mut self, context: &Context, site: NodeInfo) -> Option<(f64, String)> {
        let (attribute, held) = (&context.spec().spreads.first()?.attribute, self.held(site, 0)?);
        let whose = if self.same_version {
            format!("version {}", context.request.version)
        } else {
            "the job".into()
        };
        let (value, many) = (attribute.on(site.node())?, count(held, &context.words.alloc));
        Some((held.into(), format!("{attribute} \"{value}\" has {many} of {whose}")))
    }
}

/// The nodes that hold the fewest of the version being placed.
#[derive(Clone)]
pub struct FewestOnNode;

fn on_node(context: &Context, node: NodeId) -> u32 {
    context
        .cluster
        .node(node)
        .count_version(context.request.group, context.request.version)
}

impl Preference for FewestOnNode {
    fn prepare(&mut self, _: &Context) -> bool {
        true
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn measure(&self, context: &Context, node: NodeId) -> u32 {
        on_node(context, node)
    }

    fn keep(&mut self, context: &Context, nodes: &mut Vec<NodeId>) {
        keep_least(nodes, |node| on_node(context, node));
    }

    fn evidence(&mut self, context: &Context, site: NodeInfo) -> Option<(f64, String)> {
        let held = on_node(context, site.id);
        Some((
            held.into(),
            format!("it has {} of version {}", count(held, &context.words.alloc), context.request.version),
        ))
    }
}
