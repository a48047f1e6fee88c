//! The filter for a group's constraints and drivers.

use crate::domain::{Condition, GroupSpec, Node, Requirements};
use crate::place::{Concern, Cx, Filter, Objection, Sight, Site};
use std::rc::Rc;

/// Remembers an answer for each node for as long as the group's spec and the nodes stay the same.
#[derive(Clone, Default)]
pub struct NodeMemo<T> {
    subject: Option<(Rc<GroupSpec>, u64)>,
    stamp: u64,
    answers: Vec<(u64, T)>,
}

impl<T: Copy + Default> NodeMemo<T> {
    pub fn prepare(&mut self, cx: &Cx) {
        let (spec, epoch) = (&cx.request.spec, cx.cluster.epoch());
        if !self.subject.as_ref().is_some_and(|(known, then)| Rc::ptr_eq(known, spec) && *then == epoch) {
            self.subject = Some((spec.clone(), epoch));
            self.stamp += 1;
            self.answers.resize(cx.cluster.node_ids().len(), Default::default());
        }
    }

    pub fn get(&mut self, cx: &Cx, site: Site, work_out: impl FnOnce() -> T) -> T {
        let slot = &mut self.answers[site.id.index()];
        if slot.0 != self.stamp && cx.spend(effort(cx.spec(), site.node())) {
            *slot = (self.stamp, work_out());
        }
        slot.1
    }
}

/// The most that it could cost to put all of a group's rules to a node.
fn effort(spec: &GroupSpec, node: &Node) -> u64 {
    let conditions = spec.constraints.iter().chain(spec.affinities.iter().map(|affinity| &affinity.condition));
    let compared = spec.pod.as_ref().map_or(0, |pod| {
        let terms = pod.required_nodes.iter().chain(pod.preferred_nodes.iter().map(|(_, term)| term));
        let values: usize = terms.chain([&pod.node_selector]).map(Requirements::size).sum();
        values as u64 + pod.tolerations.len() as u64 * node.taints.len() as u64
    });
    conditions.map(|condition| condition.effort(node)).sum::<u64>() + compared / 4
}

#[derive(Clone, Default)]
pub struct Constraints(NodeMemo<bool>);

fn broken<'a>(spec: &'a GroupSpec, node: &Node) -> Option<&'a Condition> {
    spec.constraints.iter().find(|condition| !condition.holds(node))
}

fn missing_driver<'a>(spec: &'a GroupSpec, node: &Node) -> Option<&'a String> {
    spec.drivers.iter().find(|driver| !matches!(node.attribute(&format!("driver.{driver}")), Some("1" | "true")))
}

impl Filter for Constraints {
    fn concern(&self) -> Concern {
        Concern::Rules
    }

    fn prepare(&mut self, cx: &Cx) -> bool {
        let any = !(cx.spec().constraints.is_empty() && cx.spec().drivers.is_empty());
        if any {
            self.0.prepare(cx);
        }
        any
    }

    fn sight(&self, _: &Cx) -> Sight {
        Sight::Node
    }

    fn passes(&mut self, cx: &Cx, site: Site) -> bool {
        self.0.get(cx, site, || {
            broken(cx.spec(), site.node()).is_none() && missing_driver(cx.spec(), site.node()).is_none()
        })
    }

    fn objection(&mut self, cx: &Cx, site: Site) -> Objection {
        let constraint =
            broken(cx.spec(), site.node()).map(|it| format!("needs {it}, but {}", it.found_on(site.node())));
        let driver = || missing_driver(cx.spec(), site.node()).map(|driver| format!("lacks the {driver} driver"));
        constraint.or_else(driver).unwrap_or_default().into()
    }
}
