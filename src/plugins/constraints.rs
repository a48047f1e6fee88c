//! The filter for a group's constraints and drivers.

use crate::engine::pipeline::{Context, Filter, FilterKind, NodeInfo, Objection, Sight};
use crate::model::{Condition, GroupSpec, Node};
use std::rc::Rc;

/// Remembers an answer for each node for as long as the group's spec and the nodes stay the same.
#[derive(Clone, Default)]
pub struct NodeMemo<T> {
    subject: Option<(Rc<GroupSpec>, u64)>,
    stamp: u64,
    answers: Vec<(u64, T)>,
}

impl<T: Copy + Default> NodeMemo<T> {
    pub fn prepare(&mut self, context: &Context) {
        let (spec, epoch) = (&context.request.spec, context.cluster.epoch());
        if !self
            .subject
            .as_ref()
            .is_some_and(|(known, then)| Rc::ptr_eq(known, spec) && *then == epoch)
        {
            self.subject = Some((spec.clone(), epoch));
            self.stamp += 1;
            self.answers.resize(context.cluster.node_ids().len(), Default::default());
        }
    }

    pub fn get(&mut self, context: &Context, site: NodeInfo, work_out: impl FnOnce() -> T) -> T {
        let slot = &mut self.answers[site.id.index()];
        if slot.0 != self.stamp && context.spend(effort(context.spec(), site.node())) {
            *slot = (self.stamp, work_out());
        }
        slot.1
    }
}

/// The most that it could cost to put all of a group's rules to a node.
fn effort(spec: &GroupSpec, node: &Node) -> u64 {
    let conditions = spec
        .constraints
        .iter()
        .chain(spec.affinities.iter().map(|affinity| &affinity.condition));
    let compared = spec.extension_matching_cost(node);
    conditions.map(|condition| condition.effort(node)).sum::<u64>() + compared / 4
}

#[derive(Clone, Default)]
pub struct Constraints(NodeMemo<bool>);

fn broken<'a>(spec: &'a GroupSpec, node: &Node) -> Option<&'a Condition> {
    spec.constraints.iter().find(|condition| !condition.holds(node))
}

fn missing_driver<'a>(spec: &'a GroupSpec, node: &Node) -> Option<&'a String> {
    spec.drivers
        .iter()
        .find(|driver| !matches!(node.attribute(&format!("driver.{driver}")), Some("1" | "true")))
}

impl Filter for Constraints {
    fn kind(&self) -> FilterKind {
        FilterKind::Rules
    }

    fn prepare(&mut self, context: &Context) -> bool {
        let any = !(context.spec().constraints.is_empty() && context.spec().drivers.is_empty());
        if any {
            self.0.prepare(context);
        }
        any
    }

    fn sight(&self, _: &Context) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, context: &Context, site: NodeInfo) -> bool {
        self.0.get(context, site, || {
            broken(context.spec(), site.node()).is_none() && missing_driver(context.spec(), site.node()).is_none()
        })
    }

    fn objection(&mut self, context: &Context, site: NodeInfo) -> Objection {
        let constraint =
            broken(context.spec(), site.node()).map(|it| format!("needs {it}, but {}", it.found_on(site.node())));
        let driver = || missing_driver(context.spec(), site.node()).map(|driver| format!("lacks the {driver} driver"));
        constraint.or_else(driver).unwrap_or_default().into()
    }
}
