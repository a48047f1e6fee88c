//! TaintToleration, as a filter and as a score.

use super::{TOP, is_bound, pod};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Scorer, Sight};
use crate::model::{Node, NodeId, NodeStatus};
use crate::plugins::constraints::NodeMemo;
use crate::record::list;
use crate::systems::kubernetes::model::{Taint, TaintEffect};

fn untolerated<'a>(context: &Context<'a>, taints: impl Iterator<Item = Taint<'a>>) -> impl Iterator<Item = Taint<'a>> {
    let pod = pod(context);
    taints.filter(move |taint| !pod.is_some_and(|pod| pod.tolerates(*taint)))
}

fn listed(node: &Node) -> impl Iterator<Item = Taint<'_>> {
    node.taints.iter().filter_map(|text| Taint::parse(text))
}

/// The first taint to keep the pod off, of those listed and the one that the node's status brings.
pub fn repelling<'a>(context: &Context<'a>, site: NodeInfo<'a>) -> Option<Taint<'a>> {
    let by_status = match site.state.status {
        NodeStatus::Up => None,
        NodeStatus::Down => Some(Taint::UNREACHABLE),
        _ => Some(Taint::CORDONED),
    };
    untolerated(context, listed(site.node()).chain(by_status)).find(|taint| match taint.effect {
        TaintEffect::NoExecute => true,
        TaintEffect::NoSchedule => !is_bound(context),
        TaintEffect::PreferNoSchedule => false,
    })
}

/// Whether any node lists a taint, for as long as the nodes stay the same.
#[derive(Clone, Default)]
struct AnyTaints(Option<(u64, bool)>);

impl AnyTaints {
    fn get(&mut self, context: &Context) -> bool {
        let (cluster, epoch) = (context.cluster, context.cluster.epoch());
        self.0.take_if(|(then, _)| *then != epoch);
        self.0
            .get_or_insert_with(|| (epoch, cluster.node_ids().any(|id| !cluster.node(id).node.taints.is_empty())))
            .1
    }
}

#[derive(Clone, Default)]
pub struct Taints {
    any: AnyTaints,
    memo: NodeMemo<bool>,
}

impl Filter for Taints {
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn prepare(&mut self, context: &Context) -> bool {
        self.memo.prepare(context);
        self.any.get(context)
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.memo.get(context, site, || repelling(context, site).is_none())
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let reason = |taint| format!("it has the taint {taint}, which the pod does not tolerate");
        repelling(context, site).map(reason).unwrap_or_default().into()
    }
}

#[derive(Clone, Default)]
pub struct TaintScore {
    any: AnyTaints,
    tainted: bool,
    memo: NodeMemo<i64>,
    most: i64,
}

fn discouraging<'a>(context: &Context<'a>, site: NodeInfo<'a>) -> impl Iterator<Item = Taint<'a>> {
    untolerated(context, listed(site.node())).filter(|taint| taint.effect == TaintEffect::PreferNoSchedule)
}

impl TaintScore {
    fn count(&mut self, context: &Context, site: NodeInfo) -> i64 {
        if self.tainted {
            self.memo.get(context, site, || discouraging(context, site).count() as i64)
        } else {
            0
        }
    }

    /// The node's count, the most that any has, and the score.
    fn of(&mut self, context: &Context, site: NodeInfo) -> (i64, i64, i64) {
        let raw = self.count(context, site);
        let most = self.most.max(raw);
        (raw, most, if raw == 0 { TOP } else { TOP - TOP * raw / most })
    }
}

impl Scorer for TaintScore {
    fn prepare(&mut self, context: &Context) -> bool {
        self.memo.prepare(context);
        self.tainted = self.any.get(context);
        true
    }

    fn sight(&self, _: &Context) -> Sight {
        if self.tainted { Sight::Anything } else { Sight::Node }
    }

    fn compares_nodes(&self) -> bool {
        true
    }

    fn survey(&mut self, context: &Context, nodes: &[NodeId]) {
        let nodes = if self.tainted { nodes } else { &[] };
        self.most = nodes
            .iter()
            .map(|node| self.count(context, context.site(*node)))
            .max()
            .unwrap_or(0);
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.of(context, site).2 as f64)
    }

    fn raw(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.count(context, site) as f64)
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        match self.of(context, site) {
            (_, 0, _) => "no node being scored has a PreferNoSchedule taint that the pod minds, so all get 100".into(),
            (raw, most, score) => {
                let taints = if raw == 0 {
                    "none".into()
                } else {
                    list(discouraging(context, site))
                };
                format!(
                    "PreferNoSchedule taints not tolerated: {taints}\nraw = {raw}; the most on any node is {most}\n\
                     100 − ⌊100 × {raw} / {most}⌋ = {score}"
                )
            }
        }
    }
}
