//! The filter for nodes that take only so many allocations.

use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};

#[derive(Clone)]
pub struct Slots;

impl Filter for Slots {
    fn concern(&self) -> Concern {
        Concern::Room
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        site.node().slots.is_none_or(|slots| site.state.allocs.len() - site.without.len() < slots as usize)
    }

    fn objection(&mut self, _: &Cx, site: Site) -> Objection {
        let reason = format!("all {} of its slots are taken", site.node().slots.unwrap_or(0));
        Objection { reason, blockers: site.allocs_where(|_| true) }
    }
}
