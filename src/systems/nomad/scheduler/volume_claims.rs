//! The filter for claims on host volumes: a single writer has its volume to itself, and a sticky volume calls its
//! group back. Nomad has both only for dynamic host volumes, which a job that asks for either is taken to use.

use crate::engine::cluster::Alloc;
use crate::engine::pipeline::{AnyFilter, ClusterFilter, Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::{AllocId, NodeId, Scope};
use crate::systems::nomad::model::{GroupExtras, StickyClaims};
use std::rc::Rc;

pub fn filter() -> AnyFilter {
    AnyFilter::new(SingleWriter).and(Sticky)
}

struct SingleWriter;

fn single_writer_volumes<'a>(shape: &Shape<'a>) -> &'a [String] {
    shape
        .extension::<GroupExtras>()
        .map_or(&[], |extras| &extras.single_writer_volumes)
}

fn other_writers(shape: &Shape, node: NodeInfo) -> Vec<AllocId> {
    let wanted = single_writer_volumes(shape);
    node.allocs_where(|alloc: &Alloc| {
        alloc
            .spec
            .volumes
            .iter()
            .any(|ask| !ask.read_only && wanted.contains(&ask.source))
    })
}

impl Filter for SingleWriter {
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    fn applies(&self, shape: &Shape) -> bool {
        !single_writer_volumes(shape).is_empty()
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        other_writers(shape, node).is_empty()
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        let blockers = other_writers(&context.shape, node);
        let writers = context.cluster.alloc_names(&blockers);
        Objection {
            reason: format!("the host volume is to have a single writer, and has {writers}"),
            blockers,
        }
    }
}

/// While the group has a claim on a node where it does not run, only such a node passes.
struct Sticky;

struct Claims {
    nodes: Rc<[NodeId]>,
    first_unmet: NodeId,
}

impl ClusterFilter for Sticky {
    type State = Claims;

    fn prepare(&self, context: &Context) -> Option<Claims> {
        context.shape.extension::<GroupExtras>()?.sticky_volumes.first()?;
        let cluster = context.cluster;
        let group = context.request.group;
        let nodes = cluster.store().get::<StickyClaims>()?.get(&group)?.clone();
        let is_unmet = |node: &&NodeId| cluster.has_node(**node) && cluster.node(**node).count(group) == 0;
        let first_unmet = *nodes.iter().find(is_unmet)?;
        Some(Claims { nodes, first_unmet })
    }

    fn passes(&self, claims: &Claims, _: &Context, node: NodeInfo) -> bool {
        claims.nodes.binary_search(&node.id).is_ok() && node.own_count(Scope::Group) == 0
    }

    fn explain(&self, claims: &Claims, context: &Context, _: NodeInfo) -> Objection {
        let home = context.cluster.name(claims.first_unmet);
        format!("its host volume is `sticky`, and the one that the group has claimed is on {home}").into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::{GroupId, StoreEdit, TableEdit, VolumeAsk};

    fn asking(extras: GroupExtras) -> Fixture {
        Fixture::new(3).group(|group| group.extension = Some(Rc::new(extras)))
    }

    #[test]
    fn a_single_writer_shares_only_with_readers() {
        let mount = |read_only| vec![VolumeAsk { source: "data".into(), read_only, per_alloc: false }];
        let fixture = asking(GroupExtras { single_writer_volumes: vec!["data".into()], ..GroupExtras::default() })
            .other("writer", &[0], |_, group| group.volumes = mount(false))
            .other("reader", &[1], |_, group| group.volumes = mount(true));
        assert_eq!(fixture.passes(filter()), [false, true, true]);
    }

    #[test]
    fn a_sticky_volume_calls_its_group_back() {
        let claimed = || {
            let claims = TableEdit::Put(GroupId(0), Rc::from([NodeId(0), NodeId(1)]));
            asking(GroupExtras { sticky_volumes: vec!["data".into()], ..GroupExtras::default() })
                .object(StoreEdit::new::<StickyClaims>(claims))
        };
        assert_eq!(claimed().running(&[0]).passes(filter()), [false, true, false]);
        assert_eq!(claimed().running(&[0, 1]).passes(filter()), [true, true, true]);
    }
}
