//! The tests that rule a node out altogether.

use super::facts::{describe_load, load};
use super::{Areas, DISTRICT_UIDS, home_zone};
use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};

#[derive(Clone)]
pub struct Capacity;

impl Filter for Capacity {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        load(context, site.id) < 100.0
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        Objection {
            reason: format!("it is full: {}", describe_load(context, site.id)),
            blockers: site.allocs_where(|_| true),
        }
    }
}

/// Holds each district's free uids, once there have been enough gears to use up any.
#[derive(Clone, Default)]
pub struct District(Option<(Areas, Vec<i64>)>);

impl Filter for District {
    fn kind(&self) -> FilterKind {
        FilterKind::Room
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let areas = (context.cluster.placed() as i64 >= DISTRICT_UIDS).then(|| Areas::of(context));
        self.0 = areas.map(|areas| (areas.clone(), areas.free_uids(context)));
        self.0.as_ref().is_some_and(|(_, free)| free.iter().any(|free| *free <= 0))
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        self.0
            .as_ref()
            .and_then(|(areas, free)| Some(free[areas.district(site.id)?]))
            .is_none_or(|free| free > 0)
    }

    fn objection(&mut self, _: &Context, site: NodeInfo) -> Objection {
        let district = site.node().meta("district").unwrap_or("default");
        format!("its district, {district}, has used all {DISTRICT_UIDS} uids").into()
    }
}

#[derive(Clone, Default)]
pub struct Region(Option<Areas>);

impl Filter for Region {
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    fn prepare(&mut self, context: &Context) -> bool {
        self.0 = home_zone(context).map(|_| Areas::of(context));
        self.0.is_some()
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        self.0.as_ref().is_none_or(|areas| areas.zones.of(site.id).is_some())
    }

    fn objection(&mut self, context: &Context, _: NodeInfo) -> Objection {
        format!("it has no zone, and the app's first gear is in zone {}", home_zone(context).unwrap_or_default()).into()
    }
}
