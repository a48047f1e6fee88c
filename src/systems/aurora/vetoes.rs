//! Aurora's vetoes, each led by the words that it prints.

use crate::domain::{NodeStatus, Operand};
use crate::parts::{constraints::Constraints, distinct_hosts::DistinctHosts, limit::Limits};
use crate::place::{Concern, Counts, Cx, Filter, Objection, Sight, Site};

const DEDICATED: &str = "dedicated";

#[derive(Clone)]
pub struct Dedicated;

impl Filter for Dedicated {
    fn concern(&self) -> Concern {
        Concern::Rules
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        let asks = |side: &Operand| matches!(side, Operand::Label(key) | Operand::Meta(key) if key == DEDICATED);
        !cx.spec().constraints.iter().any(|condition| asks(&condition.left))
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        !site.node().labels.contains_key(DEDICATED)
    }

    fn objection(&mut self, _: &Cx, site: Site) -> Objection {
        let owner = site.node().meta(DEDICATED).unwrap_or_default();
        format!("Host is dedicated: only a job that requires `{DEDICATED}: {owner}` may use it").into()
    }
}

#[derive(Clone)]
pub struct Maintenance;

impl Filter for Maintenance {
    fn concern(&self) -> Concern {
        Concern::Status
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Cx, site: Site) -> bool {
        !matches!(site.state.status, NodeStatus::Draining | NodeStatus::Drained)
    }

    fn objection(&mut self, _: &Cx, site: Site) -> Objection {
        format!("Host {} for maintenance", site.state.status.word()).into()
    }
}

/// Ordinary filters under one of Aurora's names. Each is paired with whether it has anything to check.
#[derive(Clone)]
pub struct Veto {
    lead: &'static str,
    filters: Vec<(Box<dyn Filter>, bool)>,
}

impl Veto {
    pub fn value() -> Self {
        Self { lead: "Constraint not satisfied", filters: vec![(Box::new(Constraints::default()), false)] }
    }

    pub fn limit() -> Self {
        let limits = Box::new(Limits::new(Counts::running));
        Self { lead: "Limit not satisfied", filters: vec![(Box::new(DistinctHosts), false), (limits, false)] }
    }

    fn objector(&mut self, cx: &Cx, site: Site) -> Option<usize> {
        self.filters.iter_mut().position(|(filter, active)| *active && !filter.passes(cx, site))
    }
}

impl Filter for Veto {
    fn concern(&self) -> Concern {
        self.filters[0].0.concern()
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        self.filters.iter_mut().for_each(|(filter, active)| *active = filter.prepare(cx));
        self.filters.iter().any(|(_, active)| *active)
    }

    fn sight(&self, cx: &Cx) -> Sight {
        let sights = self.filters.iter().filter(|(_, active)| *active).map(|(filter, _)| filter.sight(cx));
        sights.reduce(|a, b| if a == b { a } else { Sight::Anything }).unwrap_or(Sight::Node)
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        self.objector(cx, site).is_none()
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        let at = self.objector(cx, site).unwrap_or(0);
        let objection = self.filters[at].0.objection(cx, site);
        Objection { reason: format!("{}: {}", self.lead, objection.reason), ..objection }
    }
}
