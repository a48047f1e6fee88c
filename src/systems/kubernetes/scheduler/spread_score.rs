//! The PodTopologySpread score: the constraints that say `ScheduleAnyway`, or the built-in pair.

use super::TOP;
use super::peers::describe;
use super::skew::{Skews, Tally};
use super::topology::{domain_name, is_hostname, label_name};
use crate::engine::pipeline::{Context, NodeInfo, Scorer};
use crate::model::NodeId;
use crate::record::{count, short};
use crate::systems::kubernetes::manifest::Profile;
use std::rc::Rc;

#[derive(Clone)]
pub struct SpreadScore {
    skews: Skews,
    /// For each constraint, how many domains the nodes being scored are in, and what a pod weighs for that.
    sizes: Vec<(usize, f64)>,
    /// The lowest and highest raw score.
    range: (i64, i64),
    /// For each node, the number of the last placement whose survey took it in, and its raw score there.
    raws: Vec<(u64, i64)>,
    placement: u64,
    /// Scratch space for counting domains. All are false between surveys.
    met: Vec<bool>,
}

/// The nodes that lack the label make one more domain.
fn domains_among(tally: &Tally, nodes: &[NodeId], met: &mut Vec<bool>) -> usize {
    if is_hostname(&tally.rule.key) {
        return nodes.len();
    }
    let slot = |node: &NodeId| tally.domains.of(*node).map_or(0, |domain| domain + 1);
    met.resize(met.len().max(tally.domains.count() + 1), false);
    let size = nodes
        .iter()
        .filter(|node| !std::mem::replace(&mut met[slot(node)], true))
        .count();
    nodes.iter().for_each(|node| met[slot(node)] = false);
    size
}

impl SpreadScore {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self {
            skews: Skews::new(profile, false),
            sizes: Vec::new(),
            range: (0, 0),
            raws: Vec::new(),
            placement: 0,
            met: Vec::new(),
        }
    }

    fn term(tally: &Tally, weight: f64, node: NodeId) -> Option<f64> {
        Some(tally.counts[tally.domains.of(node)?] as f64 * weight + f64::from(tally.rule.max_skew - 1))
    }

    /// `None` for a node that is set aside. Lower is better.
    fn crowding(&self, node: NodeId) -> Option<i64> {
        if let Some((_, raw)) = self
            .raws
            .get(node.index())
            .filter(|(placement, _)| *placement == self.placement)
        {
            return Some(*raw);
        }
        self.skews.has_keys(node).then(|| self.rounded_sum(node))
    }

    fn rounded_sum(&self, node: NodeId) -> i64 {
        let terms = self
            .skews
            .tallies
            .iter()
            .zip(&self.sizes)
            .filter_map(|(tally, size)| Self::term(tally, size.1, node));
        let sum = terms.fold(0.0, |sum, term| sum + term);
        // Half rounds up. This is several times quicker than a call to `round`.
        sum as i64 + i64::from(sum - (sum as i64) as f64 >= 0.5)
    }

    /// The lowest and highest raw score, this one included, and the score.
    fn normalised(&self, raw: i64) -> (i64, i64, i64) {
        let (least, most) = (self.range.0.min(raw), self.range.1.max(raw));
        (least, most, (TOP * (most + least - raw)).checked_div(most).unwrap_or(TOP))
    }

    fn line(tally: &Tally, (size, weight): (usize, f64), site: NodeInfo) -> String {
        let rule = &tally.rule;
        let Some((domain, term)) = tally.domains.of(site.id).zip(Self::term(tally, weight, site.id)) else {
            return format!("it lacks {}, so it escapes that term", label_name(&rule.key));
        };
        let (pods, name) = (tally.counts[domain], domain_name(&rule.key, site.node()));
        let old = match tally.other_versions[domain] {
            0 => String::new(),
            old => format!(" ({old} of another version)"),
        };
        let (has, skew) = (count(pods, "pod"), rule.max_skew);
        format!("{name} has {has}{old}: {pods} × ln({size} + 2) + ({skew} − 1) = {}", short(term))
    }
}

impl Scorer for SpreadScore {
    fn prepare(&mut self, context: &Context) -> bool {
        self.placement += 1;
        self.skews.prepare(context)
    }

    fn compares_nodes(&self) -> bool {
        true
    }

    fn survey(&mut self, context: &Context, nodes: &[NodeId]) {
        let mut nodes = nodes.to_vec();
        nodes.retain(|node| self.skews.has_keys(*node));
        let sizes = self
            .skews
            .tallies
            .iter()
            .map(|tally| domains_among(tally, &nodes, &mut self.met));
        self.sizes = sizes.map(|size| (size, libm::log((size + 2) as f64))).collect();
        self.raws.resize(context.cluster.node_ids().len(), (0, 0));
        self.range = (i64::MAX, 0);
        for node in nodes {
            let raw = self.rounded_sum(node);
            self.raws[node.index()] = (self.placement, raw);
            self.range = (self.range.0.min(raw), self.range.1.max(raw));
        }
    }

    fn score(&mut self, _: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.crowding(site.id).map_or(0, |raw| self.normalised(raw).2) as f64)
    }

    fn raw(&mut self, _: &Context, site: NodeInfo) -> Option<f64> {
        Some(self.crowding(site.id).unwrap_or(0) as f64)
    }

    fn working(&mut self, _: &Context, site: NodeInfo) -> String {
        let tallies = &self.skews.tallies;
        let Some(raw) = self.crowding(site.id) else {
            let lacked = tallies.iter().filter(|tally| tally.domains.of(site.id).is_none());
            return format!(
                "it lacks {}, so it gets 0",
                crate::record::list(lacked.map(|it| label_name(&it.rule.key)))
            );
        };
        let mut lines = Vec::new();
        if self.skews.built_in {
            lines.push("the pod has no spread constraint, so it gets the built-in pair: hostname and zone".into());
        }
        for (at, (tally, size)) in tallies.iter().zip(&self.sizes).enumerate() {
            if at == 0 || tallies[at - 1].rule.peers != tally.rule.peers {
                lines.push(format!(
                    "counting pods {}, as pods × ln(domains + 2) + (maxSkew − 1)",
                    describe(&tally.rule.peers)
                ));
            }
            lines.push(Self::line(tally, *size, site));
        }
        let (least, most, score) = self.normalised(raw);
        lines.push(format!("raw = {raw}, rounded; the nodes range from {least} to {most}, and lower is better"));
        lines.push(match most {
            0 => "all are at 0, so all get 100".into(),
            _ => format!("⌊100 × ({most} + {least} − {raw}) / {most}⌋ = {score}"),
        });
        lines.join("\n")
    }
}
