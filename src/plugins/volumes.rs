//! The filter for host volumes.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};

#[derive(Clone)]
pub struct Volumes;

fn lack(context: &Context, site: NodeInfo) -> Option<String> {
    context.spec().volumes.iter().find_map(|ask| {
        let name = if ask.per_alloc {
            format!("{}[{}]", ask.source, context.request.index)
        } else {
            ask.source.clone()
        };
        match site.node().volumes.iter().find(|volume| volume.name == name) {
            None => Some(format!("lacks the host volume {name}")),
            Some(volume) if volume.read_only && !ask.read_only => Some(format!("its volume {name} is read-only")),
            Some(_) => None,
        }
    })
}

impl Filter for Volumes {
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn prepare(&mut self, context: &Context) -> bool {
        !context.spec().volumes.is_empty()
    }

    fn sight(&self, context: &Context) -> Sight {
        if context.spec().volumes.iter().any(|ask| ask.per_alloc) {
            Sight::Anything
        } else {
            Sight::Node
        }
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        lack(context, site).is_none()
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        lack(context, site).unwrap_or_default().into()
    }
}
