//! Giving a job nodes, where the cluster has none that it may use.

use super::{nodes, steps};
use placeground::scenario::{Action, NodeSpec, Scenario};

/// Brings in nodes ahead of the step at `index`, and returns the index that this step then has.
pub fn add(doc: &mut Scenario, index: usize, specs: &[NodeSpec]) -> usize {
    let mut index = index.min(doc.steps.len());
    for (position, spec) in specs.iter().enumerate() {
        let fresh = nodes::fresh(doc, spec);
        match doc.steps[..index].last_mut().map(|step| &mut step.action) {
            None => nodes::add(doc, &fresh),
            Some(Action::Add(joining)) if position > 0 => joining.extend(fresh),
            Some(_) => {
                steps::insert(doc, index, Action::Add(fresh).into());
                index += 1;
            }
        }
    }
    index
}

/// Gives every node the datacenter and pool of one of the `homes`.
pub fn move_all(doc: &mut Scenario, homes: &[NodeSpec]) {
    let added = doc.steps.iter_mut().filter_map(|step| match &mut step.action {
        Action::Add(specs) => Some(specs),
        _ => None,
    });
    for (spec, home) in doc.nodes.iter_mut().chain(added.flatten()).zip(homes.iter().cycle()) {
        (spec.datacenter, spec.pool) = (home.datacenter.clone().or(spec.datacenter.take()), home.pool.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;

    #[test]
    fn nodes_join_from_the_start_or_in_one_step() {
        let homes =
            parse("nodes: [{name: a, count: 2, cpu: 1, memory: 1}, {name: b, count: 2, cpu: 1, memory: 1}]").nodes;
        let (mut early, mut late) = (parse("steps: [wait: 1s]"), parse("steps: [wait: 1s]"));
        assert_eq!([add(&mut early, 0, &homes), add(&mut late, 1, &homes)], [0, 2]);
        assert_eq!((early.nodes, &late.steps[1].action), (homes.clone(), &Action::Add(homes)));
    }
}
