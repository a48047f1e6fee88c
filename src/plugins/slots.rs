//! The filter for nodes that take only so many allocations.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};

#[derive(Clone)]
pub struct Slots;

impl Filter for Slots {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        site.node()
            .slots
            .is_none_or(|slots| site.state.allocs.len() - site.without.len() < slots as usize)
    }

    fn objection(&mut self, _: &Context, site: NodeInfo) -> Objection {
        let reason = format!("all {} of its slots are taken", site.node().slots.unwrap_or(0));
        Objection { reason, blockers: site.allocs_where(|_| true) }
    }
}
