//! The filter that allows a group, or a whole job, only one allocation on a node. Any version counts.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::Scope;

pub struct DistinctHosts;

fn scope(shape: &Shape) -> Scope {
    shape.distinct_hosts.unwrap_or(Scope::Group)
}

impl Filter for DistinctHosts {
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    fn applies(&self, shape: &Shape) -> bool {
        shape.distinct_hosts.is_some() && !shape.kind.on_every_node()
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        node.own_count(scope(shape)) == 0
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let blockers = node.allocs_where(|alloc| node.is_own(scope(&context.shape), alloc));
        let has_old_version = blockers
            .iter()
            .any(|id| context.cluster.alloc(*id).version != context.request.version);
        let note = if has_old_version { "; any version counts" } else { "" };
        let reason = format!("the limit is one to a host, and it has {}{note}", context.cluster.alloc_names(&blockers));
        Objection { reason, blockers }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::JobKind;

    #[test]
    fn hosts() {
        let limited = || Fixture::new(1).group(|group| group.distinct_hosts = Some(Scope::Group));
        for (rule, fixture, expected) in [
            ("a node that has the group is rejected", limited().running(&[0]), false),
            ("the outgoing version counts", limited().running_old(&[0]), false),
            ("another job does not count", limited().other("db", &[0], |_, _| {}), true),
            ("a group without the rule may double up", Fixture::new(1).running(&[0]), true),
            (
                "a job for every node ignores the rule",
                limited().running(&[0]).job(|job| job.kind = JobKind::System),
                true,
            ),
        ] {
            assert_eq!(fixture.passes(DistinctHosts), [expected], "{rule}");
        }
    }
}
