//! TaintToleration, as a filter and as a score.

use super::{TOP, is_bound, pod};
use crate::domain::{Node, NodeId, NodeStatus, Taint, TaintEffect};
use crate::parts::constraints::NodeMemo;
use crate::place::{Concern, Cx, Filter, Objection, Scorer, Sight, Site};
use crate::record::list;

fn untolerated<'a>(cx: &Cx<'a>, taints: impl Iterator<Item = Taint<'a>>) -> impl Iterator<Item = Taint<'a>> {
    let pod = pod(cx);
    taints.filter(move |taint| !pod.is_some_and(|pod| pod.tolerates(*taint)))
}

fn listed(node: &Node) -> impl Iterator<Item = Taint<'_>> {
    node.taints.iter().filter_map(|text| Taint::parse(text))
}

/// The first taint to keep the pod off, of those listed and the one that the node's status brings.
pub fn repelling<'a>(cx: &Cx<'a>, site: Site<'a>) -> Option<Taint<'a>> {
    let by_status = match site.state.status {
        NodeStatus::Up => None,
        NodeStatus::Down => Some(Taint::UNREACHABLE),
        _ => Some(Taint::CORDONED),
    };
    untolerated(cx, listed(site.node()).chain(by_status)).find(|taint| match taint.effect {
        TaintEffect::NoExecute => true,
        TaintEffect::NoSchedule => !is_bound(cx),
        TaintEffect::PreferNoSchedule => false,
    })
}

/// Whether any node lists a taint, for as long as the nodes stay the same.
#[derive(Clone, Default)]
struct AnyTaints(Option<(u64, bool)>);

impl AnyTaints {
    fn get(&mut self, cx: &Cx) -> bool {
        let (cluster, epoch) = (cx.cluster, cx.cluster.epoch());
        self.0.take_if(|(then, _)| *then != epoch);
        self.0.get_or_insert_with(|| (epoch, cluster.node_ids().any(|id| !cluster.node(id).node.taints.is_empty()))).1
    }
}

#[derive(Clone, Default)]
pub struct Taints {
    any: AnyTaints,
    memo: NodeMemo<bool>,
}

impl Filter for Taints {
    fn concern(&self) -> Concern {
        Concern::Rules
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        self.memo.prepare(cx);
        self.any.get(cx)
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        self.memo.get(cx, site, || repelling(cx, site).is_none())
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        let reason = |taint| format!("it has the taint {taint}, which the pod does not tolerate");
        repelling(cx, site).map(reason).unwrap_or_default().into()
    }
}

#[derive(Clone, Default)]
pub struct TaintScore {
    any: AnyTaints,
    tainted: bool,
    memo: NodeMemo<i64>,
    most: i64,
}

fn discouraging<'a>(cx: &Cx<'a>, site: Site<'a>) -> impl Iterator<Item = Taint<'a>> {
    untolerated(cx, listed(site.node())).filter(|taint| taint.effect == TaintEffect::PreferNoSchedule)
}

impl TaintScore {
    fn count(&mut self, cx: &Cx, site: Site) -> i64 {
        if self.tainted { self.memo.get(cx, site, || discouraging(cx, site).count() as i64) } else { 0 }
    }

    /// The node's count, the most that any has, and the score.
    fn of(&mut self, cx: &Cx, site: Site) -> (i64, i64, i64) {
        let raw = self.count(cx, site);
        let most = self.most.max(raw);
        (raw, most, if raw == 0 { TOP } else { TOP - TOP * raw / most })
    }
}

impl Scorer for TaintScore {
    fn prepare(&mut self, cx: &Cx) -> bool {
        self.memo.prepare(cx);
        self.tainted = self.any.get(cx);
        true
    }

    fn sight(&self, _: &Cx) -> Sight {
        if self.tainted { Sight::Anything } else { Sight::Node }
    }

    fn compares_nodes(&self) -> bool {
        true
    }

    fn survey(&mut self, cx: &Cx, nodes: &[NodeId]) {
        let nodes = if self.tainted { nodes } else { &[] };
        self.most = nodes.iter().map(|node| self.count(cx, cx.site(*node))).max().unwrap_or(0);
    }

    fn score(&mut self, cx: &Cx, site: Site) -> Option<f64> {
        Some(self.of(cx, site).2 as f64)
    }

    fn raw(&mut self, cx: &Cx, site: Site) -> Option<f64> {
        Some(self.count(cx, site) as f64)
    }

    fn working(&mut self, cx: &Cx, site: Site) -> String {
        match self.of(cx, site) {
            (_, 0, _) => "no node being scored has a PreferNoSchedule taint that the pod minds, so all get 100".into(),
            (raw, most, score) => {
                let taints = if raw == 0 { "none".into() } else { list(discouraging(cx, site)) };
                format!(
                    "PreferNoSchedule taints not tolerated: {taints}\nraw = {raw}; the most on any node is {most}\n\
                     100 − ⌊100 × {raw} / {most}⌋ = {score}"
                )
            }
        }
    }
}
