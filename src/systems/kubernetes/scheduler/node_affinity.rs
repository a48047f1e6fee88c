//! NodeAffinity. The filter checks a pod's `nodeSelector` and required node affinity, and the score adds up the
//! weights of its preferred terms. The scheduler's configuration can add terms of both kinds to every pod.
//!
//! A job with no manifest is filtered by its constraints, and scored by its affinities.

use super::message::UNMET_NODE_AFFINITY;
use super::{MAX_SCORE, pod};
use crate::engine::pipeline::{
    Context, Filter, NodeFact, NodeFacts, NodeInfo, NormalizingScorer, Objection, RawRange, Shape,
};
use crate::model::{Affinity, Condition, Node, NodeStatus};
use crate::systems::kubernetes::manifest::Profile;
use crate::systems::kubernetes::model::{Pod, Requirements};
use std::fmt;
use std::rc::Rc;

/// Returns whether the node has the labels that a pod requires or, with no pod, meets the constraints.
pub fn meets_node_affinity(pod: Option<&Pod>, constraints: &[Condition], node: &Node) -> bool {
    match pod {
        Some(pod) => {
            let meets_selector = pod.node_selector.0.iter().all(|requirement| requirement.holds(node));
            meets_selector && meets_any_term(&pod.required_nodes, node)
        }
        None => constraints.iter().all(|condition| condition.holds(node)),
    }
}

/// An empty list of terms requires nothing.
fn meets_any_term(terms: &[Requirements], node: &Node) -> bool {
    terms.is_empty() || terms.iter().any(|term| term.match_node(node))
}

#[derive(Clone, PartialEq)]
pub struct NodeAffinity {
    /// The required terms of the configuration's `addedAffinity`.
    added_terms: Vec<Requirements>,
}

impl NodeAffinity {
    pub fn new(profile: &Profile) -> Self {
        Self { added_terms: profile.required_nodes.clone() }
    }
}

impl NodeFact for NodeAffinity {
    type Value = bool;

    fn compute(&self, shape: &Shape, node: &Node, _: NodeStatus) -> bool {
        meets_any_term(&self.added_terms, node) && meets_node_affinity(pod(shape), shape.constraints, node)
    }
}

impl Filter for NodeAffinity {
    fn applies(&self, shape: &Shape) -> bool {
        let has_own_rules = match pod(shape) {
            Some(pod) => !pod.node_selector.0.is_empty() || !pod.required_nodes.is_empty(),
            None => !shape.constraints.is_empty(),
        };
        has_own_rules || !self.added_terms.is_empty()
    }

    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        node.fact(self)
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let reason = describe_unmet_terms("the scheduler's addedAffinity", &self.added_terms, node.spec())
            .or_else(|| describe_unmet_node_rule(pod(&context.shape), context.shape.constraints, node.spec()));
        reason.unwrap_or_default().into()
    }

    fn reported_as(&self, _: &Shape, node: NodeInfo) -> Vec<String> {
        if meets_any_term(&self.added_terms, node.spec()) {
            vec![UNMET_NODE_AFFINITY.into()]
        } else {
            vec!["node(s) didn't match scheduler-enforced node affinity".into()]
        }
    }
}

/// Says why the node fails [`meets_node_affinity`], if it does.
pub fn describe_unmet_node_rule(pod: Option<&Pod>, constraints: &[Condition], node: &Node) -> Option<String> {
    let Some(pod) = pod else {
        let condition = constraints.iter().find(|condition| !condition.holds(node))?;
        return Some(format!("needs {condition}, but {}", condition.found_on(node)));
    };
    match describe_unmet_requirement(&pod.node_selector, node) {
        Some(unmet) => Some(format!("the nodeSelector needs {unmet}")),
        None => describe_unmet_terms("the node affinity", &pod.required_nodes, node),
    }
}

/// Says why the node meets none of the terms. It returns `None` if the node meets one.
fn describe_unmet_terms(owner: &str, terms: &[Requirements], node: &Node) -> Option<String> {
    if meets_any_term(terms, node) {
        return None;
    }
    let reasons: Vec<String> = terms
        .iter()
        .map(|term| describe_unmet_requirement(term, node).unwrap_or_else(|| "an empty term, which none meets".into()))
        .collect();
    Some(format!("{owner} needs {}", reasons.join("; or ")))
}

fn describe_unmet_requirement(term: &Requirements, node: &Node) -> Option<String> {
    let unmet = term.0.iter().find(|requirement| !requirement.holds(node))?;
    Some(match unmet.value_on(node) {
        Some(value) => format!("{unmet}, but it has {}={value}", unmet.key),
        None => format!("{unmet}, but it lacks that label"),
    })
}

#[derive(Clone, PartialEq)]
pub struct NodeAffinityScore {
    /// The preferred terms of the configuration's `addedAffinity`, each with its weight.
    added_terms: Vec<(u32, Requirements)>,
}

impl NodeAffinityScore {
    pub fn new(profile: &Profile) -> Self {
        Self { added_terms: profile.preferred_nodes.clone() }
    }

    fn preferred_terms<'a>(&'a self, shape: &Shape<'a>) -> impl Iterator<Item = PreferredTerm<'a>> {
        let (own_terms, affinities) = match pod(shape) {
            Some(pod) => (&pod.preferred_nodes[..], &[][..]),
            None => (&[][..], shape.affinities),
        };
        let terms = own_terms.iter().chain(&self.added_terms);
        terms
            .map(|(weight, requirements)| PreferredTerm::Labels { weight: *weight, requirements })
            .chain(affinities.iter().map(PreferredTerm::Affinity))
    }
}

/// Something that makes a node more attractive.
enum PreferredTerm<'a> {
    Labels {
        weight: u32,
        requirements: &'a Requirements,
    },
    /// Kubernetes has no negative weights, so an affinity against some nodes counts as one for all the others.
    Affinity(&'a Affinity),
}

impl PreferredTerm<'_> {
    fn weight(&self) -> u32 {
        match self {
            Self::Labels { weight, .. } => *weight,
            Self::Affinity(affinity) => affinity.weight.unsigned_abs(),
        }
    }

    fn is_met_by(&self, node: &Node) -> bool {
        match self {
            Self::Labels { requirements, .. } => requirements.match_node(node),
            Self::Affinity(affinity) if affinity.weight < 0 => !affinity.condition.holds(node),
            Self::Affinity(affinity) => affinity.condition.holds(node),
        }
    }
}

impl fmt::Display for PreferredTerm<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Labels { requirements, .. } => write!(f, "{requirements}"),
            Self::Affinity(affinity) if affinity.weight < 0 => write!(f, "anything but {}", affinity.condition),
            Self::Affinity(affinity) => write!(f, "{}", affinity.condition),
        }
    }
}

impl NodeFact for NodeAffinityScore {
    /// The sum of the weights of the terms that the node meets.
    type Value = i64;

    fn compute(&self, shape: &Shape, node: &Node, _: NodeStatus) -> i64 {
        let met = self.preferred_terms(shape).filter(|term| term.is_met_by(node));
        met.map(|term| i64::from(term.weight())).sum()
    }
}

impl NormalizingScorer for NodeAffinityScore {
    type State = Rc<NodeFacts<Self>>;

    fn prepare(&self, context: &Context) -> Option<Self::State> {
        let has_terms = self.preferred_terms(&context.shape).next().is_some();
        has_terms.then(|| context.facts(self))
    }

    fn raw_score(&self, sums: &Self::State, _: &Context, node: NodeInfo) -> Option<i64> {
        Some(sums.of(node))
    }

    fn normalize(&self, _: &Self::State, raw: Option<i64>, range: RawRange) -> f64 {
        score(raw.unwrap_or(0), range.highest) as f64
    }

    fn explain(&self, _: &Self::State, context: &Context, node: NodeInfo, raw: Option<i64>, range: RawRange) -> String {
        let mut lines = Vec::new();
        for term in self.preferred_terms(&context.shape) {
            let verdict = if term.is_met_by(node.spec()) { "met" } else { "not met" };
            lines.push(format!("{term}, weight {}: {verdict}", term.weight()));
        }
        let raw = raw.unwrap_or(0);
        let highest = range.highest;
        if highest == 0 {
            lines.push("no node being scored meets any, so all get 0".into());
        } else {
            lines.push(format!("raw = {raw}; the highest is {highest}, and it becomes 100 whatever its weight"));
            lines.push(format!("⌊100 × {raw} / {highest}⌋ = {}", score(raw, highest)));
        }
        lines.join("\n")
    }
}

/// The best node always gets 100, so a lone term has the same effect whatever its weight.
fn score(raw: i64, highest: i64) -> i64 {
    (MAX_SCORE * raw).checked_div(highest).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::scheduler::testing::{WithPods, label_is};

    /// Returns four nodes. They have both labels, only `disk=ssd`, only `rack=a`, and neither.
    fn nodes() -> Fixture {
        Fixture::new(4)
            .label("disk", &["ssd", "ssd", "", ""])
            .label("rack", &["a", "", "a", ""])
    }

    fn ssd() -> Requirements {
        label_is("disk", "ssd")
    }

    fn rack() -> Requirements {
        label_is("rack", "a")
    }

    #[test]
    fn which_nodes_pass() {
        let none = Requirements::default;
        let cases = [
            ("with no rules, every node passes", none(), vec![], [true; 4]),
            ("the nodeSelector must hold", ssd(), vec![], [true, true, false, false]),
            ("one of the terms is enough", none(), vec![ssd(), rack()], [true, true, true, false]),
            ("the nodeSelector and a term must both hold", ssd(), vec![rack()], [true, false, false, false]),
            ("an empty term matches no node", none(), vec![none()], [false; 4]),
        ];
        for (rule, selector, terms, expected) in cases {
            let fixture = nodes().pod(|pod| {
                pod.node_selector = selector;
                pod.required_nodes = terms;
            });
            assert_eq!(fixture.passes(NodeAffinity { added_terms: Vec::new() }), expected, "{rule}");
        }
    }

    #[test]
    fn the_added_affinity_must_hold_as_well_as_the_pods_own() {
        let fixture = nodes().pod(|pod| pod.required_nodes = vec![ssd()]);
        assert_eq!(fixture.passes(NodeAffinity { added_terms: vec![rack()] }), [true, false, false, false]);
    }

    #[test]
    fn the_scores() {
        let cases = [
            (
                "weights add up, and are a share of the best sum, rounded down",
                vec![(10, ssd()), (20, rack())],
                vec![],
                [100.0, 33.0, 66.0, 0.0].map(Some),
            ),
            (
                "a lone term gives 100 whatever its weight",
                vec![(1, ssd())],
                vec![],
                [100.0, 100.0, 0.0, 0.0].map(Some),
            ),
            (
                "the added terms count beside the pod's own",
                vec![(10, ssd())],
                vec![(30, rack())],
                [100.0, 25.0, 75.0, 0.0].map(Some),
            ),
            (
                "if no node meets a term, all get 0",
                vec![(10, label_is("disk", "tape"))],
                vec![],
                [Some(0.0); 4],
            ),
            ("with no terms, the scorer is skipped", vec![], vec![], [None; 4]),
        ];
        for (rule, own_terms, added_terms, expected) in cases {
            let fixture = nodes().pod(|pod| pod.preferred_nodes = own_terms);
            assert_eq!(fixture.scores(NodeAffinityScore { added_terms }), expected, "{rule}");
        }
    }
}
