//! NodeAffinity, as a filter and as a score. A plain job's `require` and a jobspec's affinities go by it too.

use super::{TOP, pod};
use crate::domain::{GroupSpec, Node, NodeId, Requirement, Requirements};
use crate::manifest::Profile;
use crate::parts::constraints::NodeMemo;
use crate::place::{Concern, Cx, Filter, Objection, Scorer, Sight, Site};
use std::{fmt::Display, rc::Rc};

fn matches_any(terms: &[Requirements], node: &Node) -> bool {
    terms.is_empty() || terms.iter().any(|term| term.match_node(node))
}

/// Whether the node has the labels that the pod requires.
pub fn suits(spec: &GroupSpec, node: &Node) -> bool {
    match &spec.pod {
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
    let each = terms.iter().map(|term| unmet(term, node).unwrap_or_else(|| "an empty term, which none meets".into()));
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
    fn concern(&self) -> Concern {
        Concern::Rules
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        self.memo.prepare(cx);
        let own = match pod(cx) {
            Some(pod) => pod.node_selector.0.len() + pod.required_nodes.len(),
            None => cx.spec().constraints.len(),
        };
        own + self.profile.required_nodes.len() > 0
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        let node = site.node();
        self.memo.get(cx, site, || matches_any(&self.profile.required_nodes, node) && suits(cx.spec(), node))
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        let node = site.node();
        let own = || match pod(cx) {
            Some(pod) => unmet(&pod.node_selector, node)
                .map(|unmet| format!("the nodeSelector needs {unmet}"))
                .or_else(|| none_met("the node affinity", &pod.required_nodes, node)),
            None => {
                let broken = cx.spec().constraints.iter().find(|condition| !condition.holds(node));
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
fn preferences(profile: &Profile, cx: &Cx, node: &Node, mut each: impl FnMut(u32, bool, &dyn Display)) {
    let own = pod(cx).map_or(&[][..], |pod| &pod.preferred_nodes);
    own.iter().chain(&profile.preferred_nodes).for_each(|(weight, term)| each(*weight, term.match_node(node), term));
    for affinity in cx.spec().affinities.iter().filter(|_| pod(cx).is_none()) {
        let (condition, against) = (&affinity.condition, affinity.weight < 0);
        let words = format_args!("{}{condition}", if against { "anything but " } else { "" });
        each(affinity.weight.unsigned_abs(), condition.holds(node) != against, &words);
    }
}

impl NodeAffinityScore {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self { profile, memo: NodeMemo::default(), most: 0 }
    }

    fn sum(&mut self, cx: &Cx, site: Site) -> i64 {
        self.memo.get(cx, site, || {
            let mut sum = 0;
            preferences(&self.profile, cx, site.node(), |weight, met, _| sum += i64::from(weight) * i64::from(met));
            sum
        })
    }

    /// The node's sum, the highest of any node, and the score.
    fn of(&mut self, cx: &Cx, site: Site) -> (i64, i64, i64) {
        let raw = self.sum(cx, site);
        let most = self.most.max(raw);
        (raw, most, (TOP * raw).checked_div(most).unwrap_or(0))
    }
}

impl Scorer for NodeAffinityScore {
    fn prepare(&mut self, cx: &Cx) -> bool {
        self.memo.prepare(cx);
        pod(cx).map_or(cx.spec().affinities.len(), |pod| pod.preferred_nodes.len()) + self.profile.preferred_nodes.len()
            > 0
    }

    fn compares_nodes(&self) -> bool {
        true
    }

    fn survey(&mut self, cx: &Cx, nodes: &[NodeId]) {
        self.most = nodes.iter().map(|node| self.sum(cx, cx.site(*node))).max().unwrap_or(0);
    }

    fn score(&mut self, cx: &Cx, site: Site) -> Option<f64> {
        Some(self.of(cx, site).2 as f64)
    }

    fn raw(&mut self, cx: &Cx, site: Site) -> Option<f64> {
        Some(self.sum(cx, site) as f64)
    }

    fn working(&mut self, cx: &Cx, site: Site) -> String {
        let mut lines = String::new();
        preferences(&self.profile, cx, site.node(), |weight, met, term| {
            lines += &format!("{term}, weight {weight}: {}\n", if met { "met" } else { "not met" });
        });
        match self.of(cx, site) {
            (_, 0, _) => format!("{lines}no node being scored meets any, so all get 0"),
            (raw, most, score) => format!(
                "{lines}raw = {raw}; the highest is {most}, and it becomes 100 whatever its weight\n\
                 ⌊100 × {raw} / {most}⌋ = {score}"
            ),
        }
    }
}
