//! Edits to single nodes. A node is defined by a `NodeSpec`, either in the starting cluster or in an `add` step. One
//! spec with a count defines several nodes, so editing one of those first splits the spec.

use super::{mentions, names};
use placeground::limits;
use placeground::scenario::{Action, NodeSpec, Scenario};

/// Where the scenario defines a node.
struct Location {
    /// The `add` step that holds the spec, or `None` for the starting cluster.
    step: Option<usize>,
    /// The index of the spec in that list.
    index: usize,
    /// Which of the spec's nodes it is, counted from 1.
    number: u32,
}

fn locate(doc: &Scenario, name: &str) -> Option<Location> {
    let steps = (0..doc.steps.len()).map(Some);
    for step in [None].into_iter().chain(steps) {
        for (index, spec) in specs(doc, step).iter().enumerate() {
            if let Some(number) = number_in(spec, name) {
                return Some(Location { step, index, number });
            }
        }
    }
    None
}

/// Returns which of a spec's nodes has this name.
fn number_in(spec: &NodeSpec, name: &str) -> Option<u32> {
    let suffix = name.strip_prefix(&spec.name)?;
    let Some(count) = spec.count else {
        return suffix.is_empty().then_some(1);
    };
    let number: u32 = suffix.parse().ok()?;
    // `node02` parses as 2, but it is not `node2`.
    ((1..=count).contains(&number) && number.to_string() == suffix).then_some(number)
}

/// Returns the specs that a step adds or, for `None`, those of the starting cluster.
fn specs(doc: &Scenario, step: Option<usize>) -> &[NodeSpec] {
    match step.map(|step| &doc.steps[step].action) {
        None => &doc.nodes,
        Some(Action::Add(specs)) => specs,
        Some(_) => &[],
    }
}

/// Returns the list that a [`Location`] with this step points into.
fn specs_mut(doc: &mut Scenario, step: Option<usize>) -> &mut Vec<NodeSpec> {
    match step.map(|step| &mut doc.steps[step].action) {
        Some(Action::Add(specs)) => specs,
        _ => &mut doc.nodes,
    }
}

/// Returns the spec that defines a node, and the `add` step that holds the spec if one does.
pub fn definition<'a>(doc: &'a Scenario, name: &str) -> Option<(&'a NodeSpec, Option<usize>)> {
    let Location { step, index, .. } = locate(doc, name)?;
    Some((&specs(doc, step)[index], step))
}

/// Returns how many nodes the scenario defines under a name. A step may add one under the name of a removed one.
pub fn definitions(doc: &Scenario, name: &str) -> usize {
    let lists = [None].into_iter().chain((0..doc.steps.len()).map(Some));
    let all_specs = lists.flat_map(|step| specs(doc, step));
    all_specs.filter(|spec| number_in(spec, name).is_some()).count()
}

/// Returns a spec that defines this node and no other.
pub fn alone(doc: &Scenario, name: &str) -> Option<NodeSpec> {
    let (spec, _) = definition(doc, name)?;
    Some(single(spec, name.into()))
}

fn single(spec: &NodeSpec, name: String) -> NodeSpec {
    NodeSpec { name, count: None, ..spec.clone() }
}

/// Gives a node a spec of its own, and returns where that is. Every node keeps its name and its place in the order.
fn split_out(doc: &mut Scenario, name: &str) -> Option<Location> {
    let Location { step, index, number } = locate(doc, name)?;
    let specs = specs_mut(doc, step);
    let spec = specs[index].clone();
    let mut replacements = Vec::new();
    if number > 1 {
        replacements.push(NodeSpec { count: Some(number - 1), ..spec.clone() });
    }
    let own_index = index + replacements.len();
    // A count always numbers its nodes from 1, so the nodes after this one each need a spec too.
    let remaining_names = spec.names().take(limits::NODES).skip(number as usize - 1);
    replacements.extend(remaining_names.map(|name| single(&spec, name)));
    specs.splice(index..=index, replacements);
    Some(Location { step, index: own_index, number: 1 })
}

/// Changes one node. If that renames it, the steps that mention it follow.
pub fn change(doc: &mut Scenario, name: &str, change: impl FnOnce(&mut NodeSpec)) {
    let Some(before) = alone(doc, name) else { return };
    let mut after = before.clone();
    change(&mut after);
    if after != before
        && let Some(location) = split_out(doc, name)
    {
        let new_name = after.name.clone();
        specs_mut(doc, location.step)[location.index] = after;
        mentions::update(doc, name, Some(&new_name));
    }
}

/// Makes all the nodes that share this node's spec like `model`. They keep their names.
pub fn change_all_like(doc: &mut Scenario, name: &str, model: &NodeSpec) {
    if let Some(location) = locate(doc, name) {
        let spec = &mut specs_mut(doc, location.step)[location.index];
        *spec = NodeSpec { name: spec.name.clone(), count: spec.count, ..model.clone() };
    }
}

/// Removes a node, the steps that were only about it, and the pins on it.
pub fn remove(doc: &mut Scenario, name: &str) {
    if let Some(location) = split_out(doc, name) {
        specs_mut(doc, location.step).remove(location.index);
        mentions::update(doc, name, None);
    }
}

/// Returns specs for the nodes that `spec` describes, under names that the scenario does not use yet.
pub fn with_unused_names(doc: &Scenario, spec: &NodeSpec) -> Vec<NodeSpec> {
    names::unused(spec, &names::taken(doc, None))
}

/// Adds nodes to the starting cluster. A node that continues the last spec's numbering only raises its count.
pub fn add(doc: &mut Scenario, specs: &[NodeSpec]) {
    for spec in specs {
        if let Some(last) = doc.nodes.last_mut()
            && let Some(count) = last.count
            && *spec == single(last, format!("{}{}", last.name, count + 1))
        {
            last.count = Some(count + 1);
        } else {
            doc.nodes.push(spec.clone());
        }
    }
}

/// Removes the `add` step that defines this node, and puts its nodes in the starting cluster.
pub fn add_from_start(doc: &mut Scenario, name: &str) {
    if let Some(Location { step: Some(step), .. }) = locate(doc, name)
        && let Action::Add(specs) = doc.steps.remove(step).action
    {
        add(doc, &specs);
    }
}

/// Sets or removes a label. `datacenter`, `class` and `pool` go to their own fields, unless the spec has such a label.
pub fn set_label(spec: &mut NodeSpec, key: &str, value: Option<String>) {
    let is_label = spec.labels.contains_key(key);
    match (key, value) {
        ("datacenter", value) if !is_label => spec.datacenter = value,
        ("class", value) if !is_label => spec.class = value,
        ("pool", value) if !is_label => spec.pool = value,
        (_, Some(value)) => {
            spec.labels.insert(key.into(), value);
        }
        (_, None) => {
            spec.labels.remove(key);
        }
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
            assert_eq!((&doc.steps, &doc.what_ifs), (&renamed.steps, &renamed.what_ifs));
            remove(&mut doc, "big");
            let freed = text("disk: ssd");
            assert_eq!((doc.steps, doc.what_ifs), (freed.steps, freed.what_ifs));
        }
    }

    #[test]
    fn a_copy_of_a_numbered_node_counts_on_from_it() {
        let doc = parse("nodes: [{name: 10.0.0.5, cpu: 1, memory: 1}, {name: gpu09, cpu: 1, memory: 1}]");
        let copies: Vec<_> = doc
            .nodes
            .iter()
            .map(|spec| with_unused_names(&doc, spec).remove(0).name)
            .collect();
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
        let more = with_unused_names(&doc, &NodeSpec { count: Some(20), ..doc.nodes[0].clone() });
        add(&mut doc, &more);
        assert_eq!((doc.nodes.len(), doc.nodes[0].count), (1, Some(24)));
    }

    #[test]
    fn a_number_with_a_leading_zero_is_another_node() {
        assert!(definition(&parse(DOC), "node02").is_none());
    }
}
