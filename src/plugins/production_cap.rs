//! The filter that keeps production work under a share of each node, so that the rest is free or can be freed.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};

/// Passes the nodes where production work would stay within the cap.
pub struct ProductionCap {
    /// The largest share, from 0 to 1. With `None` there is no cap.
    pub share: Option<f64>,
    /// Whether the cap holds for memory as well as for CPU.
    pub memory_too: bool,
}

/// How much of a resource production work would hold once the allocation has landed.
#[derive(Default)]
struct Holding {
    resource: &'static str,
    held: u64,
    capacity: u64,
}

impl ProductionCap {
    /// Returns the first resource that would go past the cap.
    fn excess(&self, shape: &Shape, node: NodeInfo) -> Option<Holding> {
        let cap = self.share?;
        let production_victims = node.victims().filter(|victim| victim.production);
        let staying = production_victims.fold(node.state.production, |held, victim| held - victim.ask);
        let held = staying + shape.ask_on(node.spec());
        let capacity = node.spec().capacity;
        let cpu = Holding { resource: "CPU", held: held.cpu, capacity: capacity.cpu };
        let memory = Holding { resource: "memory", held: held.memory, capacity: capacity.memory };
        let mut capped = std::iter::once(cpu).chain(self.memory_too.then_some(memory));
        capped.find(|holding| holding.held as f64 / holding.capacity as f64 > cap)
    }
}

impl Filter for ProductionCap {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn applies(&self, shape: &Shape) -> bool {
        // The room that the cap keeps is meant for jobs that run on every node, so those are not held to it.
        self.share.is_some() && shape.production && !shape.kind.on_every_node()
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        self.excess(shape, node).is_none()
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let Holding { resource, held, capacity } = self.excess(&context.shape, node).unwrap_or_default();
        let cap = self.share.unwrap_or(1.0) * 100.0;
        Objection {
            reason: format!(
                "production work would hold {held} of its {capacity} {resource}, past the cap of {cap:.0}%"
            ),
            blockers: node.allocs_where(|alloc| alloc.production),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::JobKind;

    #[test]
    fn a_cap_of_a_quarter() {
        let production = || Fixture::new(1).job(|job| job.production = true);
        let large_memory = || production().group(|group| group.ask.memory = 300);
        for (rule, fixture, memory_too, expected) in [
            ("the cap itself is allowed", production().group(|group| group.ask.cpu = 250), false, true),
            ("what runs already counts", production().running(&[0, 0]), false, false),
            ("other work does not count", production().other("batch", &[0, 0], |_, _| {}), false, true),
            ("other work is not capped", Fixture::new(1).running(&[0, 0]), false, true),
            (
                "nor is a job for every node",
                production().running(&[0, 0]).job(|job| job.kind = JobKind::System),
                false,
                true,
            ),
            ("memory is free of the cap", large_memory(), false, true),
            ("unless it is capped too", large_memory(), true, false),
        ] {
            assert_eq!(fixture.passes(ProductionCap { share: Some(0.25), memory_too }), [expected], "{rule}");
        }
    }
}
