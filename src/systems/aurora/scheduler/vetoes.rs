//! Aurora's vetoes, each led by the words that it prints.

use crate::engine::pipeline::{Context, Counts, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{NodeStatus, Operand};
use crate::plugins::{constraints::Constraints, distinct_hosts::DistinctHosts, limit::Limits};

const DEDICATED: &str = "dedicated";

#[derive(Clone)]
pub struct Dedicated;

impl Filter for Dedicated {
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let asks = |side: &Operand| matches!(side, Operand::Label(key) | Operand::Meta(key) if key == DEDICATED);
        !context.spec().constraints.iter().any(|condition| asks(&condition.left))
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        !site.node().labels.contains_key(DEDICATED)
    }

    fn objection(&mut self, _: &Context, site: NodeInfo) -> Objection {
        let owner = site.node().meta(DEDICATED).unwrap_or_default();
        format!("Host is dedicated: only a job that requires `{DEDICATED}: {owner}` may use it").into()
    }
}

#[derive(Clone)]
pub struct Maintenance;

impl Filter for Maintenance {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        !matches!(site.state.status, NodeStatus::Draining | NodeStatus::Drained)
    }

    fn objection(&mut self, _: &Context, site: NodeInfo) -> Objection {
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
        Self {
            lead: "Constraint not satisfied",
            filters: vec![(Box::new(Constraints::default()), false)],
        }
    }

    pub fn limit() -> Self {
        let limits = Box::new(Limits::new(Counts::running));
        Self {
            lead: "Limit not satisfied",
            filters: vec![(Box::new(DistinctHosts), false), (limits, false)],
        }
    }

    fn objector(&mut self, context: &Context, site: NodeInfo) -> Option<usize> {
        self.filters
            .iter_mut()
            .position(|(filter, active)| *active && !filter.passes(context, site))
    }
}

impl Filter for Veto {
    fn kind(&self) -> FilterKind {
        self.filters[0].0.kind()
    }

    fn prepare(&mut self, context: &Context) -> bool {
        self.filters
            .iter_mut()
            .for_each(|(filter, active)| *active = filter.prepare(context));
        self.filters.iter().any(|(_, active)| *active)
    }

    fn sight(&self, context: &Context) -> Sight {
        let sights = self
            .filters
            .iter()
            .filter(|(_, active)| *active)
            .map(|(filter, _)| filter.sight(context));
        sights
            .reduce(|a, b| if a == b { a } else { Sight::Anything })
            .unwrap_or(Sight::Node)
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.objector(context, site).is_none()
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let at = self.objector(context, site).unwrap_or(0);
        let objection = self.filters[at].0.objection(context, site);
        Objection { reason: format!("{}: {}", self.lead, objection.reason), ..objection }
    }
}
