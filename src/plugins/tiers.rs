//! Production and other work: a cap on the first, and who may evict whom.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Preempt, Sight};
use crate::model::{AllocId, JobSpec, Millis, Resources};

/// Keeps production work under a share of each node, so that the rest is free or can be freed.
/// A job for every node is what that room is for, and is not held to it.
#[derive(Clone)]
pub struct ProductionCap {
    pub share: Option<f64>,
    pub memory_too: bool,
}

impl ProductionCap {
    /// The first resource that would pass the cap, with the amount after placing and the node's whole.
    fn excess(&self, context: &Context, site: NodeInfo) -> Option<(&'static str, u64, u64)> {
        let gone = site.gone().filter(|alloc| alloc.production);
        let after =
            gone.fold(site.state.production, |held, alloc| held - alloc.ask) + context.spec().ask_on(site.node());
        let all: Resources = site.node().capacity;
        let checked = [("CPU", after.cpu, all.cpu), ("memory", after.memory, all.memory)];
        let over =
            |(_, after, all): &(_, u64, u64)| self.share.is_some_and(|share| *after as f64 / *all as f64 > share);
        checked.into_iter().take(1 + usize::from(self.memory_too)).find(over)
    }
}

impl Filter for ProductionCap {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&mut self, context: &Context) -> bool {
        self.share.is_some() && context.job().production && !context.job().kind.on_every_node()
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.excess(context, site).is_none()
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let ((resource, after, all), cap) =
            (self.excess(context, site).unwrap_or_default(), self.share.unwrap_or(1.0) * 100.0);
        let reason = format!("production work would hold {after} of its {all} {resource}, past the cap of {cap:.0}%");
        Objection { reason, blockers: site.allocs_where(|alloc| alloc.production) }
    }
}

/// Production evicts other work and, within a tier, a higher priority evicts a lower.
#[derive(Clone, Copy)]
pub struct Tiers {
    pub patience: Millis,
    /// A job for every node evicts work that could run elsewhere, unless that is production, and none of it evicts that job.
    pub every_node_first: bool,
    /// The least important go first, and none that need not. Otherwise the largest go first.
    pub sparing: bool,
}

impl Tiers {
    fn may_evict(self, job: &JobSpec, victim: &JobSpec) -> bool {
        let outranks = (job.production, job.priority) > (victim.production, victim.priority);
        match (job.kind.on_every_node(), victim.kind.on_every_node()) {
            (true, false) if self.every_node_first => outranks || !victim.production,
            (false, true) if self.every_node_first => false,
            _ => outranks,
        }
    }
}

impl Preempt for Tiers {
    fn patience(&self, _: &Context) -> Option<Millis> {
        Some(self.patience)
    }

    fn victims(
        &self,
        context: &Context,
        site: NodeInfo,
        fits: &mut dyn FnMut(&[AllocId]) -> bool,
    ) -> Option<Vec<AllocId>> {
        let mut victims =
            site.allocs_where(|alloc| self.may_evict(context.job(), &context.cluster.job(alloc.job).spec));
        victims.sort_by_key(|id| {
            let alloc = context.cluster.alloc(*id);
            let (job, Resources { cpu, memory, disk }) = (&context.cluster.job(alloc.job).spec, alloc.ask);
            (self.sparing.then_some((job.production, job.priority)), std::cmp::Reverse((cpu, memory, disk)))
        });
        victims.truncate((1..=victims.len()).find(|many| fits(&victims[..*many]))?);
        for at in (0..victims.len() - 1).rev().filter(|_| self.sparing) {
            let spared = victims.remove(at);
            if !fits(&victims) {
                victims.insert(at, spared);
            }
        }
        Some(victims)
    }
}
