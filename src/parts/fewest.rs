//! Preferences for where a group is thinnest. They never refuse a node that is the only one left.

use crate::domain::{NodeId, Scope};
use crate::place::{Cx, Narrow, Sight, Site, Usages};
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

    fn held(&self, site: Site, spread: usize) -> Option<u32> {
        let counts = self.usages.of(spread).at(site)?;
        Some(if self.same_version { counts.same_version } else { counts.running() })
    }
}

impl Narrow for FewestByLabel {
    fn prepare(&mut self, cx: &Cx) -> bool {
        self.usages.prepare(cx, cx.spec().spreads.iter().map(|spread| (&spread.attribute, Scope::Group)))
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Domain
    }

    fn keep(&mut self, cx: &Cx, nodes: &mut Vec<NodeId>) {
        for spread in 0..cx.spec().spreads.len() {
            keep_least(nodes, |node| self.held(cx.site(node), spread).unwrap_or(u32::MAX));
        }
    }

    fn evidence(&mut self, cx: &Cx, site: Site) -> Option<(f64, String)> {
        let (attribute, held) = (&cx.spec().spreads.first()?.attribute, self.held(site, 0)?);
        let whose = if self.same_version { format!("version {}", cx.request.version) } else { "the job".into() };
        let (value, many) = (attribute.on(site.node())?, count(held, &cx.words.alloc));
        Some((held.into(), format!("{attribute} \"{value}\" has {many} of {whose}")))
    }
}

/// The nodes that hold the fewest of the version being placed.
#[derive(Clone)]
pub struct FewestOnNode;

fn on_node(cx: &Cx, node: NodeId) -> u32 {
    cx.cluster.node(node).count_version(cx.request.group, cx.request.version)
}

impl Narrow for FewestOnNode {
    fn prepare(&mut self, _: &Cx) -> bool {
        true
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn measure(&self, cx: &Cx, node: NodeId) -> u32 {
        on_node(cx, node)
    }

    fn keep(&mut self, cx: &Cx, nodes: &mut Vec<NodeId>) {
        keep_least(nodes, |node| on_node(cx, node));
    }

    fn evidence(&mut self, cx: &Cx, site: Site) -> Option<(f64, String)> {
        let held = on_node(cx, site.id);
        Some((held.into(), format!("it has {} of version {}", count(held, &cx.words.alloc), cx.request.version)))
    }
}
