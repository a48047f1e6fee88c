//! The filter that allows a group, or a job, one allocation on a node. Any version counts.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{GroupId, Scope};

#[derive(Clone)]
pub struct DistinctHosts;

fn groups<'a>(context: &Context<'a>) -> &'a [GroupId] {
    context.groups(context.spec().distinct_hosts.unwrap_or(Scope::Group))
}

impl Filter for DistinctHosts {
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    fn prepare(&mut self, context: &Context) -> bool {
        context.spec().distinct_hosts.is_some() && !context.job().kind.on_every_node()
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        site.count(groups(context)) == 0
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let blockers = site.allocs_where(|alloc| groups(context).contains(&alloc.group));
        let old = blockers
            .iter()
            .any(|id| context.cluster.alloc(*id).version != context.request.version);
        let quirk = if old { "; any version counts" } else { "" };
        let reason =
            format!("the limit is one to a host, and it has {}{quirk}", context.cluster.alloc_names(&blockers));
        Objection { reason, blockers }
    }
}
