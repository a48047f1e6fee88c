//! The PodTopologySpread filter: the constraints that say `DoNotSchedule`.

use super::peers::{Member, describe};
use super::skew::Skews;
use super::topology::{domain_name, is_hostname, label_name};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection};
use crate::record::count;
use crate::systems::kubernetes::manifest::Profile;
use std::rc::Rc;

#[derive(Clone)]
pub struct Spread {
    skews: Skews,
    /// For each constraint, 1 if the pod matches its own selector, and the least count of any domain.
    bounds: Vec<(i64, i64)>,
}

impl Spread {
    pub fn new(profile: Rc<Profile>) -> Self {
        Self { skews: Skews::new(profile, true), bounds: Vec::new() }
    }

    /// What the node's domain would hold with the pod, and what the emptiest holds. `None` if it is in no domain.
    fn heights(&mut self, context: &Context, site: NodeInfo, at: usize) -> Option<(i64, i64)> {
        let counted = !site.without.is_empty() && self.skews.counted_in(context, at, site.id).is_some();
        let (tally, (own, lowest)) = (&self.skews.tallies[at], self.bounds[at]);
        let gone = site
            .gone()
            .filter(|alloc| counted && tally.counts_pod(context, Member::of(alloc)))
            .count();
        let here = tally.counts[tally.domains.of(site.id)?] - gone as i64;
        Some((here + own, if counted { lowest.min(here) } else { lowest }))
    }

    fn broken(&mut self, context: &Context, site: NodeInfo) -> Option<usize> {
        (0..self.bounds.len()).find(|at| {
            let max_skew = i64::from(self.skews.tallies[*at].rule.max_skew);
            self.heights(context, site, *at)
                .is_none_or(|(here, lowest)| here - lowest > max_skew)
        })
    }

    /// What holds the least count where it is.
    fn floor(&self, context: &Context, at: usize) -> String {
        let tally = &self.skews.tallies[at];
        let enough = tally.ranked.len() >= tally.rule.min_domains as usize;
        let Some(&(lowest, domain)) = tally.ranked.first().filter(|_| enough) else {
            let (domains, least) = (count(tally.ranked.len(), "domain"), tally.rule.min_domains);
            return format!("with {domains} and a minDomains of {least}, the emptiest counts as 0");
        };
        let first = context.cluster.node(tally.domains.first_node(domain));
        let name = domain_name(&tally.rule.key, &first.node);
        match tally.domains.takes_work(domain) {
            true => format!("{name} has {lowest}"),
            false if is_hostname(&tally.rule.key) => {
                format!("{name}, which is {} but still counts, has {lowest}", first.status.word())
            }
            false => format!("{name}, which has no node in service but still counts, has {lowest}"),
        }
    }
}

impl Filter for Spread {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let (any, me) = (!super::is_bound(context) && self.skews.prepare(context), Member::incoming(context));
        let bounds = self.skews.tallies.iter().filter(|_| any).map(|tally| {
            let lowest = tally
                .ranked
                .first()
                .filter(|_| tally.ranked.len() >= tally.rule.min_domains as usize);
            (
                i64::from(me.selects(context.cluster, &tally.rule.peers, me)),
                lowest.map_or(0, |(count, _)| *count),
            )
        });
        self.bounds = bounds.collect();
        any
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.broken(context, site).is_none()
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let Some(at) = self.broken(context, site) else { return String::new().into() };
        let heights = self.heights(context, site, at);
        let (tally, rule) = (&self.skews.tallies[at], &self.skews.tallies[at].rule);
        let Some(((here, lowest), domain)) = heights.zip(tally.domains.of(site.id)) else {
            return format!("the pod spreads over {}, a label that it lacks", label_name(&rule.key)).into();
        };
        let old = match tally.other_versions[domain] {
            0 => String::new(),
            old => format!(", counting {old} of another version"),
        };
        let reason = format!(
            "{} would have {} {}{old}, while {}: a skew of {}, and maxSkew is {}",
            domain_name(&rule.key, site.node()),
            count(here, "pod"),
            describe(&rule.peers),
            self.floor(context, at),
            here - lowest,
            rule.max_skew
        );
        Objection {
            reason,
            blockers: site.allocs_where(|alloc| tally.counts_pod(context, Member::of(alloc))),
        }
    }
}
