//! The filter that allows so many allocations for each value of an attribute. Any version counts.

use crate::engine::pipeline::{Context, Counts, Filter, FilterKind, NodeInfo, Objection, Sight, Usages};
use crate::model::Limit;

#[derive(Clone)]
pub struct Limits {
    /// How the scheduler counts a value's allocations.
    reckon: fn(Counts) -> u32,
    usages: Usages,
}

impl Limits {
    pub fn new(reckon: fn(Counts) -> u32) -> Self {
        Self { reckon, usages: Usages::default() }
    }

    /// The first limit that the node breaks, with its counts unless it lacks the attribute.
    fn broken<'a>(&mut self, context: &Context<'a>, site: NodeInfo) -> Option<(usize, &'a Limit, Option<Counts>)> {
        context.spec().limits.iter().enumerate().find_map(|(at, limit)| {
            let counts = self.usages.of(at).at(site);
            let gone = site
                .gone()
                .filter(|alloc| context.groups(limit.scope).contains(&alloc.group))
                .count() as u32;
            let within = counts.is_some_and(|counts| (self.reckon)(counts).saturating_sub(gone) < limit.most);
            (!within).then_some((at, limit, counts))
        })
    }
}

impl Filter for Limits {
    fn kind(&self) -> FilterKind {
        FilterKind::Peers
    }

    fn prepare(&mut self, context: &Context) -> bool {
        self.usages
            .prepare(context, context.spec().limits.iter().map(|limit| (&limit.attribute, limit.scope)))
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Domain
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.broken(context, site).is_none()
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let Some((at, limit, counts)) = self.broken(context, site) else {
            return String::new().into();
        };
        let (attribute, most) = (&limit.attribute, limit.most);
        let Some((counts, value)) = counts.zip(attribute.on(site.node())) else {
            return format!("the job has a limit for each {attribute}, which this node does not set").into();
        };
        let blockers = self.usages.of(at).holders(context, site, limit.scope);
        let quirk = match counts.running() {
            running if running < most => {
                format!("; they count as {}, since one updated in place counts twice", (self.reckon)(counts))
            }
            _ if counts.same_version < most => "; any version counts".into(),
            _ => String::new(),
        };
        let holders = context.cluster.alloc_names(&blockers);
        let reason = format!("the limit is {most} for each {attribute}, and \"{value}\" has {holders}{quirk}");
        Objection { reason, blockers }
    }
}
