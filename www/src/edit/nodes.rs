//! Edits to nodes, wherever the scenario defines them, that keep the steps which name them working.

use super::{mentions::follow, names};
use placeground::scenario::{Action, NodeSpec, Scenario};

/// The entry that stands for a node: the `add` step that holds it, if any, its index there, and the node's number.
fn locate(doc: &Scenario, name: &str) -> Option<(Option<usize>, usize, u32)> {
    lists(doc).find_map(|(step, specs)| {
        specs
            .iter()
            .enumerate()
            .find_map(|(index, spec)| Some((step, index, number_in(spec, name)?)))
    })
}

fn number_in(spec: &NodeSpec, name: &str) -> Option<u32> {
    let rest = name.strip_prefix(&spec.name)?;
    match spec.count {
        None => rest.is_empty().then_some(1),
        Some(count) => rest
            .parse()
            .ok()
            .filter(|number| (1..=count).contains(number) && number.to_string() == rest),
    }
}

fn lists(doc: &Scenario) -> impl Iterator<Item = (Option<usize>, &Vec<NodeSpec>)> {
    let added = doc.steps.iter().enumerate().filter_map(|(index, step)| match &step.action {
        Action::Add(specs) => Some((Some(index), specs)),
        _ => None,
    });
    [(None, &doc.nodes)].into_iter().chain(added)
}

fn list_mut(doc: &mut Scenario, step: Option<usize>) -> &mut Vec<NodeSpec> {
    match step.map(|step| &mut doc.steps[step].action) {
        Some(Action::Add(specs)) => specs,
        _ => &mut doc.nodes,
    }
}

/// The entry that stands for a node, and the `add` step that holds it.
pub fn entry<'a>(doc: &'a Scenario, name: &str) -> Option<(&'a NodeSpec, Option<usize>)> {
    let (step, index, _) = locate(doc, name)?;
    lists(doc)
        .find(|list| list.0 == step)
        .map(|(_, specs)| (&specs[index], step))
}

/// An entry for just this node.
pub fn alone(doc: &Scenario, name: &str) -> Option<NodeSpec> {
    entry(doc, name).map(|(spec, _)| named(spec, name.into()))
}

fn named(spec: &NodeSpec, name: String) -> NodeSpec {
    NodeSpec { name, count: None, ..spec.clone() }
}

/// Gives a node an entry of its own. Every node keeps its name and its place in the order.
fn isolate(doc: &mut Scenario, name: &str) -> Option<(Option<usize>, usize)> {
    let (step, index, number) = locate(doc, name)?;
    let specs = list_mut(doc, step);
    let spec = specs[index].clone();
    let before = (number > 1).then(|| NodeSpec { count: Some(number - 1), ..spec.clone() });
    let rest = spec
        .names()
        .take(placeground::limits::NODES)
        .skip(number as usize - 1)
        .map(|name| named(&spec, name));
    let own = index + usize::from(before.is_some());
    specs.splice(index..=index, before.into_iter().chain(rest));
    Some((step, own))
}

/// Changes one node, and follows a new name through the steps.
pub fn change(doc: &mut Scenario, name: &str, change: impl FnOnce(&mut NodeSpec)) {
    let Some(before) = alone(doc, name) else { return };
    let mut after = before.clone();
    change(&mut after);
    if after != before
        && let Some((step, index)) = isolate(doc, name)
    {
        let new_name = after.name.clone();
        list_mut(doc, step)[index] = after;
        follow(doc, name, Some(&new_name));
    }
}

/// Makes every node of this one's entry like `spec`, but for their names.
pub fn change_all_like(doc: &mut Scenario, name: &str, spec: &NodeSpec) {
    if let Some((step, index, _)) = locate(doc, name) {
        let entry = &mut list_mut(doc, step)[index];
        *entry = NodeSpec { name: entry.name.clone(), count: entry.count, ..spec.clone() };
    }
}

/// Removes a node, the steps that were only about it, and the pins on it.
pub fn remove(doc: &mut Scenario, name: &str) {
    if let Some((step, index)) = isolate(doc, name) {
        list_mut(doc, step).remove(index);
        follow(doc, name, None);
    }
}

/// Entries for the nodes that `spec` describes, numbered so that no name is taken twice.
pub fn fresh(doc: &Scenario, spec: &NodeSpec) -> Vec<NodeSpec> {
    names::unused(spec, &names::taken(doc, None))
}

/// Adds nodes to the starting cluster. Those that continue its last entry only raise that entry's count.
pub fn add(doc: &mut Scenario, specs: &[NodeSpec]) {
    for spec in specs {
        match doc.nodes.last_mut() {
            Some(last)
                if last
                    .count
                    .is_some_and(|count| *spec == named(last, format!("{}{}", last.name, count + 1))) =>
            {
                last.count = last.count.map(|count| count + 1);
            }
            _ => doc.nodes.push(spec.clone()),
        }
    }
}

/// Turns the `add` step that brings this node into part of the starting cluster.
pub fn add_from_start(doc: &mut Scenario, name: &str) {
    if let Some((Some(step), ..)) = locate(doc, name)
        && let Action::Add(specs) = doc.steps.remove(step).action
    {
        add(doc, &specs);
    }
}

/// Sets a label, or the key of its own that `datacenter`, `class` and `pool` have.
pub fn set_label(spec: &mut NodeSpec, key: &str, value: Option<String>) {
    match (key, spec.labels.contains_key(key)) {
        ("datacenter", false) => spec.datacenter = value,
        ("class", false) => spec.class = value,
        ("pool", false) => spec.pool = value,
        _ => match value {
            Some(value) => drop(spec.labels.insert(key.into(), value)),
            None => drop(spec.labels.remove(key)),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::fixtures::{parse, run};

    const DOC: &str = "
nodes: [{name: node, count: 4, cpu: 1000, memory: 1024}]
steps:
  - {submit: {job: web, count: 3, cpu: 100, memory: 100}, pin: [node1, node2, node3]}
  - crash: {job: web, node: node2}
  - fail: [node2, node4]
  - recover: [node2]
  - {expect: {node: node2, running: 0}, point: [node2], goal: {task: Empty it., expect: [{node: node2, running: 0}]}}
  - submit: {job: old, running: [{node: node2}]}
";

    fn names(doc: &Scenario) -> Vec<String> {
        doc.nodes.iter().flat_map(NodeSpec::names).collect()
    }

    #[test]
    fn renaming_one_of_a_count_keeps_the_order_and_the_steps() {
        let mut doc = parse(DOC);
        change(&mut doc, "node2", |spec| spec.name = "big".into());
        assert_eq!(names(&doc), ["node1", "big", "node3", "node4"]);
        assert_eq!(doc.steps, parse(&DOC.replace("node2", "big")).steps);
        assert_eq!(run(&doc.into()).timeline.error, None);
    }

    #[test]
    fn removing_a_node_drops_only_what_was_about_it() {
        let mut doc = parse(DOC);
        remove(&mut doc, "node2");
        assert_eq!(names(&doc), ["node1", "node3", "node4"]);
        assert_eq!(doc.steps[0].pin.iter().collect::<Vec<_>>(), [(0, "node1"), (2, "node3")]);
        assert_eq!(doc.steps[1..], parse("steps: [fail: [node4], submit: {job: old, running: []}]").steps);
        assert_eq!(run(&doc.into()).timeline.error, None);
    }

    #[test]
    fn a_job_that_is_tied_to_a_node_follows_its_name_and_is_freed_by_its_removal() {
        let text = |require: &str| {
            let submit = format!("submit: {{job: db, require: {{{require}}}}}");
            let nodes = "nodes: [{name: node, count: 2, cpu: 1000, memory: 1024}]";
            parse(&format!("{nodes}\nsteps: [{submit}]\ntry: [{{label: Again, instead: {{{submit}}}}}]"))
        };
        for key in ["host", "kubernetes.io/hostname"] {
            let mut doc = text(&format!("{key}: node2, disk: ssd"));
            change(&mut doc, "node2", |spec| spec.name = "big".into());
            let renamed = text(&format!("{key}: big, disk: ssd"));
            assert_eq!((&doc.steps, &doc.cures), (&renamed.steps, &renamed.cures));
            remove(&mut doc, "big");
            let freed = text("disk: ssd");
            assert_eq!((doc.steps, doc.cures), (freed.steps, freed.cures));
        }
    }

    #[test]
    fn a_copy_of_a_numbered_node_counts_on_from_it() {
        let doc = parse("nodes: [{name: 10.0.0.5, cpu: 1, memory: 1}, {name: gpu09, cpu: 1, memory: 1}]");
        let copies: Vec<_> = doc.nodes.iter().map(|spec| fresh(&doc, spec).remove(0).name).collect();
        assert_eq!(copies, ["10.0.0.6", "gpu10"]);
    }

    #[test]
    fn a_change_that_changes_nothing_leaves_the_count_whole() {
        let mut doc = parse(DOC);
        change(&mut doc, "node2", |_| {});
        assert_eq!(doc, parse(DOC));
    }

    #[test]
    fn like_nodes_continue_a_count() {
        let mut doc = parse(DOC);
        let more = fresh(&doc, &NodeSpec { count: Some(20), ..doc.nodes[0].clone() });
        add(&mut doc, &more);
        assert_eq!((doc.nodes.len(), doc.nodes[0].count), (1, Some(24)));
    }

    #[test]
    fn a_number_with_a_leading_zero_is_another_node() {
        assert!(entry(&parse(DOC), "node02").is_none());
    }
}
