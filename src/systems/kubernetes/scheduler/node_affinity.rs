//! NodeAffinity, as a filter and as a score. A plain job's `require` and a jobspec's affinities go by it too.

use super::{TOP, pod};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Scorer, Sight};
use crate::model::{GroupSpec, Node, NodeId};
use crate::plugins::constraints::NodeMemo;
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::model::{Requirement, Requirements};
use std::{fmt::Display, rc::Rc};

fn matches_any(terms: &[Requirements], node: &Node) -> bool {
    terms.is_empty() || terms.iter().any(|term| term.match_node(node))
}

/// Whether the node has the labels that the pod requires.
pub fn suits(spec: &GroupSpec, node: &Node) -> bool {
    match spec.pod() {
        Some(pod) => pod.node_selector.0.iter().all(|it| it.holds(node)) && matches_any(&pod.required_nodes, node),
        None => spec.constraints.iter().all(|condition| condition.holds(node)),
    }
}

fn unmet(term: &Requirements, node: &Node) -> Option<String> {
    let broken: &Requirement = term.0.iter().find(|each| !each.holds(node))?;
    Some(match broken.value_on(node) {
        Some(value) => format!("{broken}, but it has {}={value}", broken.key),
        None => format!("{broken}, but it lacks that label"),
    })
}

fn none_met(whose: &str, terms: &[Requirements], node: &Node) -> Option<String> {
    let each = terms
        .iter()
        .map(|term| unmet(term, node).unwrap_or_else(|| "an empty term, which none meets".into()));
    (!matches_any(terms, node)).then(|| format!("{whose} needs {}", each.collect::<Vec<_>>().join("; or ")))
}

#[derive(Clone)]
pub struct NodeAffinity {
    profile: Rc<Profile>,
    memo: NodeMemo<bool>,
}

impl NodeAffinity {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self { profile, memo: NodeMemo::default() }
    }
}

impl Filter for NodeAffinity {
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn prepare(&mut self, context: &Context) -> bool {
        self.memo.prepare(context);
        let own = match pod(context) {
            Some(pod) => pod.node_selector.0.len() + pod.required_nodes.len(),
            None => context.spec().constraints.len(),
        };
        own + self.profile.required_nodes.len() > 0
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        let node = site.node();
        self.memo
            .get(context, site, || matches_any(&self.profile.required_nodes, node) && suits(context.spec(), node))
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let node = site.node();
        let own = || match pod(context) {
            Some(pod) => unmet(&pod.node_selector, node)
                .map(|unmet| format!("the nodeSelector needs {unmet}"))
                .or_else(|| none_met("the node affinity", &pod.required_nodes, node)),
            None => {
                let broken = context.spec().constraints.iter().find(|condition| !condition.holds(node));
                broken.map(|it| format!("needs {it}, but {}", it.found_on(node)))
            }
        };
        none_met("the scheduler's addedAffinity", &self.profile.required_nodes, node)
            .or_else(own)
            .unwrap_or_default()
            .into()
    }
}

#[derive(Clone)]
pub struct NodeAffinityScore {
    profile: Rc<Profile>,
    memo: NodeMemo<i64>,
    most: i64,
}

/// Calls `each` with every preference's weight, whether the node meets it, and its words. A jobspec's
/// preference against some nodes is one for all the others.
fn preferences(profile: &Profile, context: &Context, node: &Node, mut each: impl FnMut(u32, bool, &dyn Display)) {
    let own = pod(context).map_or(&[][..], |pod| &pod.preferred_nodes);
    own.iter()
        .chain(&profile.preferred_nodes)
        .for_each(|(weight, term)| each(*weight, term.match_node(node), term));
    for affinity in context.spec().affinities.iter().filter(|_| pod(context).is_none()) {
        let (condition, against) = (&affinity.condition, affinity.weight < 0);
        let words = format_args!("{}{condition}", if against { "anything but " } else { "" });
        each(affinity.weight.unsigned_abs(), condition.holds(node) != against, &words);
    }
}

impl NodeAffinityScore {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self { profile, memo: NodeMemo::default(), most: 0 }
    }

    fn sum(&mut self, context: &Context, site: NodeInfo) -> i64 {
        self.memo.get(context, site, || {
            let mut sum = 0;
            preferences(&self.profile, context, site.node(), |weight, met, _| {
                sum += i64::from(weight) * i64::from(met)
            });
            sum
        })
    }

    /// The node's sum, the highest of any node, and the score.
    fn of(&mut self, context: &Context, site: NodeInfo) -> (i64, i64, i64) {
        let raw = self.sum(context, site);
        let most = self.most.max(raw);
        (raw, most, (TOP * raw).checked_div(most).unwrap_or(0))
    }
}

impl Scorer for NodeAffinityScore {
    fn prepare(&mut self, context: &Context) -> bool {
        self.memo.prepare(context);
        pod(context).map_or(context.spec().affinities.len(), |pod| pod.preferred_nodes.len())
            + self.profile.preferred_nodes.len()
            > 0
    }

    fn compares_nodes(&self) -> bool {
        true
    }

    fn survey(&mut self, context: &Context, nodes: &[NodeId]) {
        self.most = nodes
            .iter()
            .map(|node| self.sum(context, context.site(*node)))
            .max()
            .unwrap_or(0);
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.of(context, site).2 as f64)
    }

    fn raw(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.sum(context, site) as f64)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let mut lines = String::new();
        preferences(&self.profile, context, site.node(), |weight, met, term| {
            lines += &format!("{term}, weight {weight}: {}\n", if met { "met" } else { "not met" });
        });
        match self.of(context, site) {
            (_, 0, _) => format!("{lines}no node being scored meets any, so all get 0"),
            (raw, most, score) => format!(
                "{lines}raw = {raw}; the highest is {most}, and it becomes 100 whatever its weight\n\
                 ⌊100 × {raw} / {most}⌋ = {score}"
            ),
        }
    }
}
