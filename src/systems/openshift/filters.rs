//! The tests that rule a node out altogether.

use super::facts::{describe_load, load};
use super::{Areas, DISTRICT_UIDS, home_zone};
use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};

#[derive(Clone)]
pub struct Capacity;

impl Filter for Capacity {
    fn concern(&self) -> Concern {
        Concern::Room
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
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

/// Holds each district's free uids, once there have been enough gears to use up any.
#[derive(Clone, Default)]
pub struct District(Option<(Areas, Vec<i64>)>);

impl Filter for District {
    fn concern(&self) -> Concern {
        Concern::Room
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        let areas = (cx.cluster.placed() as i64 >= DISTRICT_UIDS).then(|| Areas::of(cx));
        self.0 = areas.map(|areas| (areas.clone(), areas.free_uids(cx)));
        self.0.as_ref().is_some_and(|(_, free)| free.iter().any(|free| *free <= 0))
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        self.0.as_ref().and_then(|(areas, free)| Some(free[areas.district(site.id)?])).is_none_or(|free| free > 0)
    }

    fn objection(&mut self, _: &Cx, site: Site) -> Objection {
        let district = site.node().meta("district").unwrap_or("default");
        format!("its district, {district}, has used all {DISTRICT_UIDS} uids").into()
    }
}

#[derive(Clone, Default)]
pub struct Region(Option<Areas>);

impl Filter for Region {
    fn concern(&self) -> Concern {
        Concern::Peers
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        self.0 = home_zone(cx).map(|_| Areas::of(cx));
        self.0.is_some()
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        self.0.as_ref().is_none_or(|areas| areas.zones.of(site.id).is_some())
    }

    fn objection(&mut self, cx: &Cx, _: Site) -> Objection {
        format!("it has no zone, and the app's first gear is in zone {}", home_zone(cx).unwrap_or_default()).into()
    }
}
