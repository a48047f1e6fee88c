//! Preemption by tiers: production work evicts other work and, within a tier, a higher priority evicts a lower.

use crate::engine::pipeline::{Context, NodeInfo, Preempt, VictimSearch};
use crate::model::{AllocId, JobSpec, Millis, Resources};
use crate::sorting::Sort;
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub struct Tiers {
    /// How long a request must have been pending before it may evict.
    pub delay: Millis,
    /// If set, a job for every node may evict any work that is not production, since that work could run elsewhere.
    /// In turn, no such work may evict it.
    pub every_node_first: bool,
    /// If set, the least important work goes first, and none goes that need not. Otherwise the largest goes first.
    pub sparing: bool,
}

fn importance(job: &JobSpec) -> (bool, u32) {
    (job.production, job.priority)
}

impl Tiers {
    fn may_evict(self, job: &JobSpec, victim: &JobSpec) -> bool {
        let outranks = importance(job) > importance(victim);
        if !self.every_node_first || job.kind.on_every_node() == victim.kind.on_every_node() {
            return outranks;
        }
        job.kind.on_every_node() && (outranks || !victim.production)
    }
}

impl Preempt for Tiers {
    type State = ();

    fn delay(&self, _: &Context) -> Option<Millis> {
        Some(self.delay)
    }

    fn victims(&self, _: &mut (), context: &Context, node: NodeInfo, search: &VictimSearch) -> Option<Vec<AllocId>> {
        let cluster = context.cluster;
        let mut victims = node.allocs_where(|alloc| self.may_evict(context.job(), &cluster.job(alloc.job).spec));
        victims.stable_sort_by_key(|id| {
            let alloc = cluster.alloc(*id);
            let Resources { cpu, memory, disk } = alloc.ask;
            (self.sparing.then(|| importance(&cluster.job(alloc.job).spec)), Reverse([cpu, memory, disk]))
        });
        let needed = (1..=victims.len()).find(|count| search.fits_without(&victims[..*count]))?;
        victims.truncate(needed);
        if self.sparing {
            // The last victim is certainly needed, but it may be large enough to make earlier ones needless.
            for position in (0..needed - 1).rev() {
                let spared = victims.remove(position);
                if !search.fits_without(&victims) {
                    victims.insert(position, spared);
                }
            }
        }
        Some(victims)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::JobKind;

    const PLAIN: Tiers = Tiers { delay: Millis(0), every_node_first: false, sparing: false };
    const SPARING: Tiers = Tiers { sparing: true, ..PLAIN };
    const EVERY_NODE_FIRST: Tiers = Tiers { every_node_first: true, ..PLAIN };

    /// Returns a node that is filled by a small job of priority 10 and a large one of priority 20.
    fn full_node(priority: u32, cpu: u64) -> Fixture {
        let with = |fixture: Fixture, name, priority, cpu| {
            fixture.other(name, &[0], |job, group| {
                job.priority = priority;
                group.ask.cpu = cpu;
            })
        };
        let fixture = Fixture::new(1)
            .job(|job| job.priority = priority)
            .group(|group| group.ask.cpu = cpu);
        with(with(fixture, "small", 10, 300), "large", 20, 700)
    }

    #[test]
    fn victims() {
        let on_every_node = || full_node(1, 100).job(|job| job.kind = JobKind::System);
        for (rule, tiers, fixture, expected) in [
            ("the largest goes first", PLAIN, full_node(50, 100), Some("large")),
            ("an equal priority is safe", PLAIN, full_node(20, 400), None),
            (
                "production evicts any priority",
                PLAIN,
                full_node(1, 100).job(|job| job.production = true),
                Some("large"),
            ),
            ("when sparing, the least important goes first", SPARING, full_node(50, 100), Some("small")),
            ("and is spared if a later victim is enough", SPARING, full_node(50, 400), Some("large")),
            ("as many go as are needed", SPARING, full_node(50, 800), Some("small large")),
            ("a job for every node has no rights of its own", PLAIN, on_every_node(), None),
            ("unless it comes first", EVERY_NODE_FIRST, on_every_node(), Some("large")),
        ] {
            assert_eq!(fixture.victims(tiers).map(|jobs| jobs.join(" ")).as_deref(), expected, "{rule}");
        }
    }
}
