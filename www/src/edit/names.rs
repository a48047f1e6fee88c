//! Naming new nodes, so that no name is used twice.

use placeground::limits;
use placeground::scenario::{Action, NodeSpec, Scenario};
use placeground::sorting::CollectSorted;
use std::collections::BTreeSet;

/// A name that ends in a number, such as `gpu07`.
struct Numbered<'a> {
    stem: &'a str,
    number: u64,
    /// How many digits the number is padded to.
    width: usize,
}

impl<'a> Numbered<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let digits = &name[stem.len()..];
        Some(Self { stem, number: digits.parse().ok()?, width: digits.len() })
    }

    /// Returns this name and those that follow it: `gpu07`, `gpu08` and so on.
    fn counting_up(self) -> impl Iterator<Item = String> {
        (self.number..=u64::MAX).map(move |number| format!("{}{number:0width$}", self.stem, width = self.width))
    }
}

pub fn ends_in_number(name: &str) -> bool {
    Numbered::parse(name).is_some()
}

/// Returns the names of the scenario's nodes, without those that the step `except_step` adds.
pub fn taken(doc: &Scenario, except_step: Option<usize>) -> BTreeSet<String> {
    let mut specs: Vec<&NodeSpec> = doc.nodes.iter().collect();
    for (index, step) in doc.steps.iter().enumerate() {
        if let Action::Add(added) = &step.action
            && Some(index) != except_step
        {
            specs.extend(added);
        }
    }
    specs
        .into_iter()
        .flat_map(NodeSpec::names)
        .take(limits::NODES)
        .collect_sorted()
}

/// Returns specs for the nodes that `spec` describes, under names that are not `taken`.
///
/// A node without a count keeps its name if that is free. Otherwise the names count up from the number that the name
/// ends in, or else from 1.
pub fn unused(spec: &NodeSpec, taken: &BTreeSet<String>) -> Vec<NodeSpec> {
    if spec.count.is_none() && !taken.contains(&spec.name) {
        return vec![spec.clone()];
    }
    let first = Numbered::parse(&spec.name).unwrap_or(Numbered { stem: &spec.name, number: 1, width: 1 });
    let counted = NodeSpec { name: first.stem.into(), ..spec.clone() };
    let free_names = first.counting_up().filter(|name| !taken.contains(name));
    let names: Vec<String> = free_names.take(spec.count.unwrap_or(1) as usize).collect();
    // A spec with a count always numbers from 1, so any other run of numbers needs a spec for each node.
    if names.len() > 1 && counted.names().eq(names.iter().cloned()) {
        return vec![counted];
    }
    names
        .into_iter()
        .map(|name| NodeSpec { name, count: None, ..spec.clone() })
        .collect()
}

/// Undoes [`unused`]: returns one spec that describes all these nodes, if they differ only in their numbers.
pub fn folded(specs: &[NodeSpec]) -> Option<NodeSpec> {
    let (first, others) = specs.split_first()?;
    if !others.iter().all(|spec| differ_only_in_number(spec, first)) {
        return None;
    }
    let count = specs
        .iter()
        .map(|spec| spec.count.unwrap_or(1))
        .fold(0, u32::saturating_add);
    // A prefix is shown as it is written, unless the form would read it back as the first node's whole name.
    let is_plain_prefix = count != 1 && !ends_in_number(&first.name);
    let name = match first.names().next() {
        Some(whole_name) if !is_plain_prefix => whole_name,
        _ => first.name.clone(),
    };
    Some(NodeSpec { name, count: Some(count), ..first.clone() })
}

fn differ_only_in_number(one: &NodeSpec, other: &NodeSpec) -> bool {
    let unnamed = |spec: &NodeSpec| NodeSpec { name: String::new(), count: None, ..spec.clone() };
    let stem = |spec: &NodeSpec| Some(Numbered::parse(&spec.names().next()?)?.stem.to_owned());
    unnamed(one) == unnamed(other) && stem(one).is_some() && stem(one) == stem(other)
}
