//! Making room for a job, when the cluster has no node that the job may use.

use super::{nodes, steps};
use placeground::scenario::{Action, NodeSpec, Scenario};

/// Adds nodes just before the step at `index`, and returns that step's new index. Before the first step they join the
/// starting cluster. Anywhere else they join in one new `add` step.
pub fn add_nodes(doc: &mut Scenario, index: usize, specs: &[NodeSpec]) -> usize {
    let index = index.min(doc.steps.len());
    let needs_step = index > 0 && !specs.is_empty();
    if needs_step {
        steps::insert(doc, index, Action::Add(Vec::new()).into());
    }
    // They are added one at a time, so that each spec's names avoid those of the specs before it.
    for spec in specs {
        let named = nodes::with_unused_names(doc, spec);
        if needs_step && let Action::Add(added) = &mut doc.steps[index].action {
            added.extend(named);
        } else {
            nodes::add(doc, &named);
        }
    }
    index + usize::from(needs_step)
}

/// Gives every node the datacenter and the pool of one of the `models`, taking them in turn.
pub fn move_all_nodes(doc: &mut Scenario, models: &[NodeSpec]) {
    let added = doc.steps.iter_mut().filter_map(|step| match &mut step.action {
        Action::Add(specs) => Some(specs),
        _ => None,
    });
    let all_specs = doc.nodes.iter_mut().chain(added.flatten());
    for (spec, model) in all_specs.zip(models.iter().cycle()) {
        if model.datacenter.is_some() {
            spec.datacenter.clone_from(&model.datacenter);
        }
        spec.pool.clone_from(&model.pool);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::parse;

    #[test]
    fn nodes_join_from_the_start_or_in_one_step() {
        let specs =
            parse("nodes: [{name: a, count: 2, cpu: 1, memory: 1}, {name: b, count: 2, cpu: 1, memory: 1}]").nodes;
        let mut at_start = parse("steps: [wait: 1s]");
        assert_eq!(add_nodes(&mut at_start, 0, &specs), 0);
        assert_eq!(at_start.nodes, specs);

        let mut later = parse("steps: [wait: 1s]");
        assert_eq!(add_nodes(&mut later, 1, &specs), 2);
        assert_eq!(later.steps[1].action, Action::Add(specs));
    }
}
