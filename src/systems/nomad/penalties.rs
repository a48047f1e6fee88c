//! The two scores that only ever count against a node.

use super::searches;
use crate::place::{Cx, Quirk, Scorer, Sight, Site};
use crate::record::{count, decimal};

#[derive(Clone)]
pub struct AntiAffinity {
    /// Counts only the version being placed, which Nomad does not.
    pub same_version: bool,
}

fn peers(cx: &Cx, site: Site, same_version: bool) -> u32 {
    match same_version {
        true => site.state.count_version(cx.request.group, cx.request.version),
        false => site.state.count(cx.request.group),
    }
}

fn penalty(cx: &Cx, peers: u32) -> Option<f64> {
    (peers > 0).then(|| -f64::from(peers + 1) / f64::from(cx.spec().count.max(1)))
}

impl Scorer for AntiAffinity {
    fn prepare(&mut self, cx: &Cx) -> bool {
        searches(cx)
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn score(&mut self, cx: &Cx, site: Site) -> Option<f64> {
        penalty(cx, peers(cx, site, self.same_version))
    }

    fn working(&mut self, cx: &Cx, site: Site) -> String {
        let (here, wanted) = (peers(cx, site, self.same_version), cx.spec().count.max(1));
        let versions = match here - peers(cx, site, true) {
            _ if self.same_version => format!(", of version {}", cx.request.version),
            0 => String::new(),
            old => format!(", {old} of another version"),
        };
        let (allocs, score) = (count(here, &cx.words.alloc), decimal(penalty(cx, here).unwrap_or(0.0)));
        format!("{allocs} of the group here{versions}; its count is {wanted}\n−({here} + 1) / {wanted} = {score}")
    }

    fn quirk(&mut self, cx: &Cx, site: Site) -> Option<Quirk> {
        let text = "Anti-affinity counts the outgoing version too, though it is about to stop.";
        let same = peers(cx, site, true);
        (peers(cx, site, self.same_version) != same).then(|| Quirk { text, fair: penalty(cx, same) })
    }
}

#[derive(Clone)]
pub struct ReschedulePenalty;

impl Scorer for ReschedulePenalty {
    fn prepare(&mut self, cx: &Cx) -> bool {
        searches(cx) && !cx.request.crashes.is_empty()
    }

    fn score(&mut self, cx: &Cx, site: Site) -> Option<f64> {
        cx.request.crashes.iter().any(|(node, _)| *node == site.id).then_some(-1.0)
    }

    fn working(&mut self, _: &Cx, _: Site) -> String {
        "a forerunner crashed on this node: −1".into()
    }
}
