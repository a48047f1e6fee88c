//! The filters that decide which nodes a job may consider at all.

use crate::domain::NodeStatus;
use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};
use crate::record::list;
use wildmatch::WildMatch;

#[derive(Clone)]
pub struct Status {
    /// Another filter sees to cordons and drains.
    pub only_down: bool,
}

impl Filter for Status {
    fn concern(&self) -> Concern {
        Concern::Status
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        site.state.status == NodeStatus::Up || self.only_down && site.state.status != NodeStatus::Down
    }

    fn objection(&mut self, _: &Cx, site: Site) -> Objection {
        format!("it is {}", site.state.status.word()).into()
    }
}

#[derive(Clone)]
pub struct Pool;

impl Filter for Pool {
    fn concern(&self) -> Concern {
        Concern::Scope
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        cx.job().pool != "all"
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        *site.node().pool == cx.job().pool
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        format!("it is in the pool {}, and the job runs in {}", site.node().pool, cx.job().pool).into()
    }
}

#[derive(Clone, Default)]
pub struct Datacenter(Vec<WildMatch>);

impl Filter for Datacenter {
    fn concern(&self) -> Concern {
        Concern::Scope
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        let anywhere = cx.job().datacenters.iter().any(|pattern| pattern == "*");
        if !anywhere {
            self.0 = cx.job().datacenters.iter().map(|pattern| WildMatch::new(pattern)).collect();
        }
        !anywhere
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        self.0.iter().any(|pattern| pattern.matches(&site.node().datacenter))
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        format!("it is in {}, and the job runs in {}", site.node().datacenter, list(&cx.job().datacenters)).into()
    }
}
