//! The filter for host volumes.

use crate::engine::pipeline::{AnyFilter, ClusterFilter, Context, Filter, FilterKind, NodeInfo, Objection, Shape};
use crate::model::{Node, VolumeAsk};

/// Returns the filter that passes the nodes with all of the group's volumes.
pub fn filter() -> AnyFilter {
    AnyFilter::new(SharedVolumes).and(NumberedVolumes)
}

/// Checks a group whose allocations all mount the same volumes.
struct SharedVolumes;

/// Checks a group with a `per_alloc` volume. Its name ends in the allocation's number, which a shape does not hold.
struct NumberedVolumes;

fn has_numbered_volume(shape: &Shape) -> bool {
    shape.volumes.iter().any(|ask| ask.per_alloc)
}

/// Says why the node cannot serve an ask from its volume of this name, if it cannot.
fn problem(node: &Node, ask: &VolumeAsk, name: &str) -> Option<String> {
    match node.volumes.iter().find(|volume| volume.name == name) {
        None => Some(format!("lacks the host volume {name}")),
        Some(volume) if volume.read_only && !ask.read_only => Some(format!("its volume {name} is read-only")),
        Some(_) => None,
    }
}

fn first_problem(context: &Context, node: &Node) -> Option<String> {
    context.shape.volumes.iter().find_map(|ask| {
        if ask.per_alloc {
            problem(node, ask, &format!("{}[{}]", ask.source, context.request.index))
        } else {
            problem(node, ask, &ask.source)
        }
    })
}

impl Filter for SharedVolumes {
    fn applies(&self, shape: &Shape) -> bool {
        !shape.volumes.is_empty() && !has_numbered_volume(shape)
    }

    fn passes(&self, shape: &Shape, node: NodeInfo) -> bool {
        shape
            .volumes
            .iter()
            .all(|ask| problem(node.spec(), ask, &ask.source).is_none())
    }

    fn explain(&self, context: &Context, node: NodeInfo) -> Objection {
        first_problem(context, node.spec()).unwrap_or_default().into()
    }
}

impl ClusterFilter for NumberedVolumes {
    type State = ();

    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn prepare(&self, context: &Context) -> Option<()> {
        has_numbered_volume(&context.shape).then_some(())
    }

    fn passes(&self, _: &(), context: &Context, node: NodeInfo) -> bool {
        first_problem(context, node.spec()).is_none()
    }

    fn explain(&self, _: &(), context: &Context, node: NodeInfo) -> Objection {
        first_problem(context, node.spec()).unwrap_or_default().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::pipeline::fixture::Fixture;
    use crate::model::Volume;

    #[test]
    fn volumes() {
        let ask = |source: &str| VolumeAsk { source: source.into(), read_only: false, per_alloc: false };
        for (rule, ask, expected) in [
            ("the node must have the volume", ask("logs"), "lacks the host volume logs"),
            ("a writer cannot use a read-only volume", ask("certs"), "its volume certs is read-only"),
            ("a reader can", VolumeAsk { read_only: true, ..ask("certs") }, ""),
            (
                "a numbered volume has the allocation's number",
                VolumeAsk { per_alloc: true, ..ask("data") },
                "",
            ),
            ("and needs it", VolumeAsk { per_alloc: true, ..ask("certs") }, "lacks the host volume certs[2]"),
        ] {
            let volumes = vec![
                Volume { name: "certs".into(), read_only: true },
                Volume { name: "data[2]".into(), read_only: false },
            ];
            let fixture = Fixture::new(1)
                .node(0, |node| node.volumes = volumes)
                .group(|group| group.volumes = vec![ask])
                .request(|request| request.index = 2);
            assert_eq!(fixture.reasons(filter()), [expected], "{rule}");
        }
    }
}
