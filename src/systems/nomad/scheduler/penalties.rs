//! The two scores that only ever count against a node.

use super::searches;
use crate::engine::pipeline::{Context, NodeInfo, Quirk, Scorer, Sight};
use crate::record::{count, decimal};

#[derive(Clone)]
pub struct AntiAffinity {
    /// Counts only the version being placed, which Nomad does not.
    pub same_version: bool,
}

fn peers(context: &Context, site: NodeInfo, same_version: bool) -> u32 {
    match same_version {
        true => site.state.count_version(context.request.group, context.request.version),
        false => site.state.count(context.request.group),
    }
}

fn penalty(context: &Context, peers: u32) -> Option<f64> {
    (peers > 0).then(|| -f64::from(peers + 1) / f64::from(context.spec().count.max(1)))
}

impl Scorer for AntiAffinity {
    fn prepare(&mut self, context: &Context) -> bool {
        searches(context)
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        penalty(context, peers(context, site, self.same_version))
    }

    fn working(&mut self, context: &Context, site: NodeInfo) -> String {
        let (here, wanted) = (peers(context, site, self.same_version), context.spec().count.max(1));
        let versions = match here - peers(context, site, true) {
            _ if self.same_version => format!(", of version {}", context.request.version),
            0 => String::new(),
            old => format!(", {old} of another version"),
        };
        let (allocs, score) = (count(here, &context.words.alloc), decimal(penalty(context, here).unwrap_or(0.0)));
        format!("{allocs} of the group here{versions}; its count is {wanted}\n−({here} + 1) / {wanted} = {score}")
    }

    fn quirk(&mut self, context: &Context, site: NodeInfo) -> Option<Quirk> {
        let text = "Anti-affinity counts the outgoing version too, though it is about to stop.";
        let same = peers(context, site, true);
        (peers(context, site, self.same_version) != same).then(|| Quirk { text, fair: penalty(context, same) })
    }
}

#[derive(Clone)]
pub struct ReschedulePenalty;

impl Scorer for ReschedulePenalty {
    fn prepare(&mut self, context: &Context) -> bool {
        searches(context) && !context.request.crashes.is_empty()
    }

    fn score(&mut self, context: &Context, site: NodeInfo) -> Option<f64> {
        context
            .request
            .crashes
            .iter()
            .any(|(node, _)| *node == site.id)
            .then_some(-1.0)
    }

    fn working(&mut self, _: &Context, _: NodeInfo) -> String {
        "a forerunner crashed on this node: −1".into()
    }
}
