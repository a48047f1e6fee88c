//! The tests that rule a node out altogether.

use super::facts::{describe_load, load};
use super::{DISTRICT_UIDS, district, free_uids, home_zone, zone};
use crate::place::{Concern, Cx, Filter, Objection, Site};

#[derive(Clone)]
pub struct Capacity;

impl Filter for Capacity {
    fn concern(&self) -> Concern {
        Concern::Room
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        load(cx, site.id) < 100.0
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        Objection {
            reason: format!("it is full: {}", describe_load(cx, site.id)),
            blockers: site.allocs_where(|_| true),
        }
    }
}

/// Holds the districts that have no uid left.
#[derive(Clone, Default)]
pub struct District(Vec<String>);

impl Filter for District {
    fn concern(&self) -> Concern {
        Concern::Room
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        self.0.clear();
        if cx.cluster.placed() as i64 >= DISTRICT_UIDS {
            self.0.extend(free_uids(cx).into_iter().filter(|(_, free)| *free <= 0).map(|(name, _)| name.into()));
        }
        !self.0.is_empty()
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        district(cx, site.id).is_none_or(|name| !self.0.iter().any(|full| full == name))
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        format!("its district, {}, has used all {DISTRICT_UIDS} uids", district(cx, site.id).unwrap_or_default()).into()
    }
}

#[derive(Clone)]
pub struct Region;

impl Filter for Region {
    fn concern(&self) -> Concern {
        Concern::Peers
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        home_zone(cx).is_some()
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        zone(cx, site.id).is_some()
    }

    fn objection(&mut self, cx: &Cx, _: Site) -> Objection {
        format!("it has no zone, and the app's first gear is in zone {}", home_zone(cx).unwrap_or_default()).into()
    }
}
