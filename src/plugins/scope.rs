//! The filters that decide which nodes a job may consider at all.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::NodeStatus;
use crate::record::list;
use wildmatch::WildMatch;

#[derive(Clone)]
pub struct Status {
    /// Another filter sees to cordons and drains.
    pub only_down: bool,
}

impl Filter for Status {
    fn kind(&self) -> FilterKind {
        FilterKind::Status
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        site.state.status == NodeStatus::Up || self.only_down && site.state.status != NodeStatus::Down
    }

    fn objection(&mut self, _: &Context, site: NodeInfo) -> Objection {
        format!("it is {}", site.state.status.word()).into()
    }
}

#[derive(Clone)]
pub struct Pool;

impl Filter for Pool {
    fn kind(&self) -> FilterKind {
        FilterKind::Scope
    }

    fn prepare(&mut self, context: &Context) -> bool {
        context.job().pool != "all"
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        *site.node().pool == context.job().pool
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        format!("it is in the pool {}, and the job runs in {}", site.node().pool, context.job().pool).into()
    }
}

#[derive(Clone, Default)]
pub struct Datacenter(Vec<WildMatch>);

impl Filter for Datacenter {
    fn kind(&self) -> FilterKind {
        FilterKind::Scope
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let anywhere = context.job().datacenters.iter().any(|pattern| pattern == "*");
        if !anywhere {
            self.0 = context
                .job()
                .datacenters
                .iter()
                .map(|pattern| WildMatch::new(pattern))
                .collect();
        }
        !anywhere
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, _: &Context, site: NodeInfo) -> bool {
        self.0.iter().any(|pattern| pattern.matches(&site.node().datacenter))
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        format!("it is in {}, and the job runs in {}", site.node().datacenter, list(&context.job().datacenters)).into()
    }
}
