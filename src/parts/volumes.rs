//! The filter for host volumes.

use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};

#[derive(Clone)]
pub struct Volumes;

fn lack(cx: &Cx, site: Site) -> Option<String> {
    cx.spec().volumes.iter().find_map(|ask| {
        let name = if ask.per_alloc { format!("{}[{}]", ask.source, cx.request.index) } else { ask.source.clone() };
        match site.node().volumes.iter().find(|volume| volume.name == name) {
            None => Some(format!("lacks the host volume {name}")),
            Some(volume) if volume.read_only && !ask.read_only => Some(format!("its volume {name} is read-only")),
            Some(_) => None,
        }
    })
}

impl Filter for Volumes {
    fn concern(&self) -> Concern {
        Concern::Rules
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        !cx.spec().volumes.is_empty()
    }

    fn sight(&self, cx: &Cx) -> Sight {
        if cx.spec().volumes.iter().any(|ask| ask.per_alloc) { Sight::Anything } else { Sight::Node }
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        lack(cx, site).is_none()
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        lack(cx, site).unwrap_or_default().into()
    }
}
