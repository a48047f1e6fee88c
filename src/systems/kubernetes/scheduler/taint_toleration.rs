//! TaintToleration. The filter keeps a pod off a node with a `NoSchedule` or `NoExecute` taint that it does not
//! tolerate. The score steers it away from nodes with such `PreferNoSchedule` taints.

use super::message::UNTOLERATED_TAINT;
use super::{MAX_SCORE, is_bound, pod};
use crate::engine::pipeline::{
    AnyFilter, AnyScorer, Context, Filter, NodeFact, NodeFacts, NodeInfo, Nodes, NormalizingScorer, Objection,
    RawRange, Scorer, Shape,
};
use crate::model::{Node, NodeStatus};
use crate::record::list;
use crate::systems::kubernetes::model::{Taint, TaintEffect};
use std::rc::Rc;

const NO_SOFT_TAINTS: &str = "no node being scored has a PreferNoSchedule taint that the pod minds, so all get 100";

/// Returns the filter. Most clusters have no taints, and it is skipped there. Other filters reject a node for its
/// status.
pub fn taint_toleration_filter() -> AnyFilter {
    AnyFilter::new(TaintToleration).only_if(cluster_has_taints)
}

/// Returns the scorer. The real one is never skipped, so in a cluster without taints it still gives every node 100.
pub fn taint_toleration_score() -> AnyScorer {
    AnyScorer::new(TaintTolerationScore).or(UntaintedScore)
}

fn cluster_has_taints(context: &Context) -> bool {
    *context.derive_from_nodes(any_node_has_taints)
}

fn any_node_has_taints(nodes: Nodes) -> bool {
    nodes.iter().any(|(_, node)| !node.taints.is_empty())
}

fn listed_taints(node: &Node) -> impl Iterator<Item = Taint<'_>> {
    node.taints.iter().filter_map(|text| Taint::parse(text))
}

fn tolerates(shape: &Shape, taint: Taint) -> bool {
    pod(shape).is_some_and(|pod| pod.tolerates(taint))
}

/// Returns the first taint that keeps the pod off the node. Kubernetes also taints a node for its status.
pub(super) fn blocking_taint<'a>(shape: &Shape, node: &'a Node, status: NodeStatus) -> Option<Taint<'a>> {
    let status_taint = match status {
        NodeStatus::Up => None,
        NodeStatus::Down => Some(Taint::UNREACHABLE),
        NodeStatus::Cordoned | NodeStatus::Draining | NodeStatus::Drained => Some(Taint::CORDONED),
    };
    let blocks = |taint: Taint| match taint.effect {
        TaintEffect::NoExecute => true,
        // Only the scheduler checks this effect, and it never sees a pod that names its node.
        TaintEffect::NoSchedule => !is_bound(shape),
        TaintEffect::PreferNoSchedule => false,
    };
    listed_taints(node)
        .chain(status_taint)
        .find(|taint| !tolerates(shape, *taint) && blocks(*taint))
}

/// Returns the node's `PreferNoSchedule` taints that the pod does not tolerate.
fn soft_taints<'a>(shape: &Shape, node: &'a Node) -> impl Iterator<Item = Taint<'a>> {
    listed_taints(node).filter(move |taint| taint.effect == TaintEffect::PreferNoSchedule && !tolerates(shape, *taint))
}

struct TaintToleration;

#[derive(Clone, PartialEq)]
struct HasBlockingTaint;

impl NodeFact for HasBlockingTaint {
    type Value = bool;

    fn compute(&self, shape: &Shape, node: &Node, status: NodeStatus) -> bool {
        blocking_taint(shape, node, status).is_some()
    }
}

impl Filter for TaintToleration {
    fn passes(&self, _: &Shape, node: NodeInfo) -> bool {
        !node.fact(&HasBlockingTaint)
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        match blocking_taint(&context.shape, node.spec(), node.state.status) {
            Some(taint) => format!("it has the taint {taint}, which the pod does not tolerate").into(),
            None => Objection::default(),
        }
    }

    fn reported_as(&self, _: &Shape, _: NodeInfo) -> Vec<String> {
        vec![UNTOLERATED_TAINT.into()]
    }
}

struct TaintTolerationScore;

#[derive(Clone, PartialEq)]
struct SoftTaintCount;

impl NodeFact for SoftTaintCount {
    type Value = i64;

    fn compute(&self, shape: &Shape, node: &Node, _: NodeStatus) -> i64 {
        soft_taints(shape, node).count() as i64
    }
}

impl NormalizingScorer for TaintTolerationScore {
    type State = Rc<NodeFacts<SoftTaintCount>>;

    fn prepare(&self, context: &Context) -> Option<Self::State> {
        cluster_has_taints(context).then(|| context.facts(&SoftTaintCount))
    }

    fn raw_score(&self, counts: &Self::State, _: &Context, node: NodeInfo) -> Option<i64> {
        Some(counts.of(node))
    }

    fn normalize(&self, _: &Self::State, raw: Option<i64>, range: RawRange) -> f64 {
        score(raw.unwrap_or(0), range.highest) as f64
    }

    fn explain(&self, _: &Self::State, context: &Context, node: NodeInfo, raw: Option<i64>, range: RawRange) -> String {
        let raw = raw.unwrap_or(0);
        let most = range.highest;
        if most == 0 {
            return NO_SOFT_TAINTS.into();
        }
        let taints = if raw == 0 {
            "none".into()
        } else {
            list(soft_taints(&context.shape, node.spec()))
        };
        format!(
            "PreferNoSchedule taints not tolerated: {taints}\nraw = {raw}; the most on any node is {most}\n\
             100 − ⌊100 × {raw} / {most}⌋ = {}",
            score(raw, most)
        )
    }
}

/// Returns the score for a number of taints, where the worst node has `most`.
fn score(taints: i64, most: i64) -> i64 {
    if taints == 0 {
        MAX_SCORE
    } else {
        MAX_SCORE - MAX_SCORE * taints / most
    }
}

/// The same score in a cluster without taints, where there is no need to compare the nodes.
struct UntaintedScore;

impl Scorer for UntaintedScore {
    fn score(&self, _: &Shape, _: NodeInfo) -> Option<f64> {
        Some(MAX_SCORE as f64)
    }

    fn raw_score(&self, _: &Shape, _: NodeInfo) -> Option<f64> {
        Some(0.0)
    }

    fn explain(&self, _: &Context, _: NodeInfo) -> String {
        NO_SOFT_TAINTS.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::systems::kubernetes::model::Toleration;
    use crate::systems::kubernetes::scheduler::testing::WithPods;

    /// Returns a fixture with one node for each list of taints.
    fn tainted(taints: &[&[&str]]) -> Fixture {
        let mut fixture = Fixture::new(taints.len());
        for (position, taints) in taints.iter().enumerate() {
            fixture = fixture.node(position, |node| node.taints = taints.iter().map(ToString::to_string).collect());
        }
        fixture
    }

    fn toleration(key: Option<&str>, value: Option<&str>, effect: Option<TaintEffect>) -> Toleration {
        Toleration {
            key: key.map(String::from),
            value: value.map(String::from),
            effect,
            limit: None,
        }
    }

    #[test]
    fn which_nodes_pass() {
        let nodes = || tainted(&[&["gpu=yes:NoSchedule"], &["gpu=yes:NoExecute"], &["gpu=yes:PreferNoSchedule"]]);
        let with = |toleration| nodes().pod(|pod| pod.tolerations.push(toleration));
        let cases = [
            (
                "PreferNoSchedule is the only effect that lets a pod through",
                nodes().pod(|_| {}),
                [false, false, true],
            ),
            ("a job with no manifest tolerates nothing", nodes(), [false, false, true]),
            (
                "a toleration with no effect covers all effects",
                with(toleration(Some("gpu"), None, None)),
                [true; 3],
            ),
            ("a toleration with no key covers all keys", with(toleration(None, None, None)), [true; 3]),
            (
                "a toleration with an effect covers only that one",
                with(toleration(None, None, Some(TaintEffect::NoExecute))),
                [false, true, true],
            ),
            (
                "a toleration with another value covers nothing",
                with(toleration(Some("gpu"), Some("no"), None)),
                [false, false, true],
            ),
            (
                "only NoExecute stops a pod that names its node",
                nodes().pod(|pod| pod.node_name = Some("node1".into())),
                [true, false, true],
            ),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.passes(taint_toleration_filter()), expected, "{rule}");
        }
    }

    #[test]
    fn the_scores() {
        let three = ["a:PreferNoSchedule", "b:PreferNoSchedule", "c:PreferNoSchedule"];
        let nodes = || tainted(&[&[], &three[..1], &three]);
        let cases = [
            ("one taint against the worst node's three costs 33", nodes().pod(|_| {}), [100.0, 67.0, 0.0]),
            (
                "a tolerated taint does not count",
                nodes().pod(|pod| pod.tolerations.push(toleration(Some("a"), None, None))),
                [100.0, 100.0, 0.0],
            ),
            ("a taint of another effect does not count", tainted(&[&[], &[], &["a:NoSchedule"]]), [100.0; 3]),
            ("with no taints at all, every node still gets 100", Fixture::new(3), [100.0; 3]),
        ];
        for (rule, fixture, expected) in cases {
            assert_eq!(fixture.scores(taint_toleration_score()), expected.map(Some), "{rule}");
        }
    }
}
