//! Naming new nodes, so that no name is taken twice.

use placeground::limits;
use placeground::scenario::{Action, NodeSpec, Scenario};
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

    /// This name, and those that follow it.
    fn onward(self) -> impl Iterator<Item = String> {
        (self.number..=u64::MAX).map(move |number| format!("{}{number:0width$}", self.stem, width = self.width))
    }
}

pub fn ends_in_number(name: &str) -> bool {
    Numbered::parse(name).is_some()
}

/// The names of the scenario's nodes, leaving out those that one step adds.
pub fn taken(doc: &Scenario, except_step: Option<usize>) -> BTreeSet<String> {
    let others = doc
        .steps
        .iter()
        .enumerate()
        .filter(|(index, _)| Some(*index) != except_step);
    let added = others.filter_map(|(_, step)| if let Action::Add(specs) = &step.action { Some(specs) } else { None });
    doc.nodes
        .iter()
        .chain(added.flatten())
        .flat_map(NodeSpec::names)
        .take(limits::NODES)
        .collect()
}

/// Entries for the nodes that `spec` describes, under names that are not `taken`.
///
/// A node without a count keeps its name if that is free. Otherwise the names count up from the number that
/// the name ends in, or else from 1.
pub fn unused(spec: &NodeSpec, taken: &BTreeSet<String>) -> Vec<NodeSpec> {
    if spec.count.is_none() && !taken.contains(&spec.name) {
        return vec![spec.clone()];
    }
    let first = Numbered::parse(&spec.name).unwrap_or(Numbered { stem: &spec.name, number: 1, width: 1 });
    let counted = NodeSpec { name: first.stem.into(), ..spec.clone() };
    let free = first.onward().filter(|name| !taken.contains(name));
    let names: Vec<String> = free.take(spec.count.unwrap_or(1) as usize).collect();
    // An entry with a count always begins at 1, so any other run of numbers is written out.
    if names.len() > 1 && counted.names().eq(names.iter().cloned()) {
        return vec![counted];
    }
    names
        .into_iter()
        .map(|name| NodeSpec { name, count: None, ..spec.clone() })
        .collect()
}

/// The one description from which [`unused`] makes such entries, if they differ only in their numbers.
pub fn folded(specs: &[NodeSpec]) -> Option<NodeSpec> {
    let first = specs.first()?;
    let unnamed = |spec: &NodeSpec| NodeSpec { name: String::new(), count: None, ..spec.clone() };
    let stem = |spec: &NodeSpec| Some(Numbered::parse(&spec.names().next()?)?.stem.to_owned());
    let is_alike =
        |spec: &NodeSpec| unnamed(spec) == unnamed(first) && stem(spec).is_some() && stem(spec) == stem(first);
    if !specs[1..].iter().all(is_alike) {
        return None;
    }
    let count = specs
        .iter()
        .fold(0, |count: u32, spec| count.saturating_add(spec.count.unwrap_or(1)));
    // A prefix is shown as it is written, unless it would be read as the first node's whole name.
    let is_plain_prefix = count != 1 && !ends_in_number(&first.name);
    let name = first
        .names()
        .next()
        .filter(|_| !is_plain_prefix)
        .unwrap_or_else(|| first.name.clone());
    Some(NodeSpec { name, count: Some(count), ..first.clone() })
}
