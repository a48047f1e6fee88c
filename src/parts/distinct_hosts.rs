//! The filter that allows a group, or a job, one allocation on a node. Any version counts.

use crate::domain::{GroupId, Scope};
use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};

#[derive(Clone)]
pub struct DistinctHosts;

fn groups<'a>(cx: &Cx<'a>) -> &'a [GroupId] {
    cx.groups(cx.spec().distinct_hosts.unwrap_or(Scope::Group))
}

impl Filter for DistinctHosts {
    fn concern(&self) -> Concern {
        Concern::Peers
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        cx.spec().distinct_hosts.is_some() && !cx.job().kind.on_every_node()
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        site.count(groups(cx)) == 0
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        let blockers = site.allocs_where(|alloc| groups(cx).contains(&alloc.group));
        let old = blockers.iter().any(|id| cx.cluster.alloc(*id).version != cx.request.version);
        let quirk = if old { "; any version counts" } else { "" };
        let reason = format!("the limit is one to a host, and it has {}{quirk}", cx.cluster.alloc_names(&blockers));
        Objection { reason, blockers }
    }
}
